import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isEffectMesh } from "../core/effectMesh.js";
import { detailMasterOf } from "../core/engineInternals.js";
import { matchesFilter, type MeshFilter } from "../core/meshFilter.js";
import { perScene } from "../core/perScene.js";
import type { Quality } from "../core/quality.js";
import { originalOf } from "../core/standIn.js";
import { sourceOf } from "../core/sourceMesh.js";
import { isSkyBox } from "../weather/shelterCasters.js";
import { CubeFilterFix } from "./cubeFilterFix.js";
import { ShaderRenewal } from "./shaderRenewal.js";
import type { WetInputs } from "./wetInputs.js";
import { createWetNoise } from "./wetNoise.js";
import { hostWetPlugin, type IWetMeshes } from "./wetMaterialPlugin.js";

/** One attached `WetSurfaces`. */
export interface IWetCover {
  readonly settings: { readonly enabled: boolean; readonly exclude: MeshFilter | null; readonly quality: Quality };
  /** Null for the whole scene. */
  readonly root: Node | null;
  readonly inputs: WetInputs;
  warn(message: string): void;
}

/** Decides for each mesh of a scene which `WetSurfaces` wets it, and gives its materials the plugin. */
class WetMeshes implements IWetMeshes {
  /** There while any cover is. */
  public noise: Texture | null = null;

  private readonly covers: IWetCover[] = [];
  private readonly coverOf = new WeakMap<AbstractMesh, IWetCover | null>();
  private readonly variants = new WeakMap<AbstractMesh, number>();
  private readonly hosts = new WeakMap<Material, boolean>();
  private readonly renewal: ShaderRenewal;
  private readonly dry = new Matrix();

  private blank: ThinTexture | undefined;
  private surveyedFrame = -1;
  private readonly cubeFix: CubeFilterFix;

  public constructor(private readonly scene: Scene) {
    this.renewal = new ShaderRenewal(scene);
    this.cubeFix = new CubeFilterFix(scene);
  }

  /** Counts `cover` in, until the returned function is called. */
  public add(cover: IWetCover): () => void {
    this.covers.push(cover);
    this.noise ??= createWetNoise(this.scene, cover.settings.quality);
    return () => {
      this.covers.splice(this.covers.indexOf(cover), 1);
      if (!this.scene.isDisposed) this.survey();
      if (this.covers.length > 0) return;
      this.noise?.dispose();
      this.noise = null;
    };
  }

  public surveyOnceAFrame(): void {
    if (this.surveyedFrame !== this.scene.getFrameId()) this.survey();
    this.surveyedFrame = this.scene.getFrameId();
  }

  /** Catches up with new meshes, new materials and changed filters. */
  public survey(): void {
    const { meshes } = this.scene;
    let anyWet = false;
    for (let index = 0; index < meshes.length; index++) {
      const mesh = meshes[index];
      if (!mesh.subMeshes?.length || isEffectMesh(mesh)) continue;
      const cover = this.choose(mesh);
      const before = this.coverOf.get(mesh);
      if (cover !== before) this.coverOf.set(mesh, cover);
      if (mesh.isAnInstance) {
        if (cover !== before && cover !== this.choose(sourceOf(mesh))) this.warnOfInstance(mesh, cover);
        continue;
      }
      anyWet ||= cover !== null;
      const variant = cover?.inputs.variant ?? 0;
      const switched = variant !== (this.variants.get(mesh) ?? 0);
      this.variants.set(mesh, variant);
      for (let part = 0; (cover || switched) && part < mesh.subMeshes.length; part++) {
        const material = mesh.subMeshes[part].getMaterial();
        if (!material) continue;
        const isNew = cover && !this.hosts.has(material);
        if (isNew) this.hosts.set(material, hostWetPlugin(material, this));
        if ((isNew || switched) && this.hosts.get(material)) this.renewal.add(material);
      }
    }
    this.renewal.start();
    this.cubeFix.update(anyWet);
  }

  public isReady(): boolean {
    this.survey();
    return this.renewal.isDone();
  }

  public variantOf(mesh: AbstractMesh): number {
    const source = sourceOf(mesh);
    // A new mesh may prepare its shader before the next survey.
    if (!this.variants.has(source) && !isEffectMesh(source))
      this.variants.set(source, this.choose(source)?.inputs.variant ?? 0);
    return this.variants.get(source) ?? 0;
  }

  public bind(effect: Effect, mesh: AbstractMesh): void {
    const { scene } = this;
    const cover = this.coverOf.get(sourceOf(mesh));
    // WebGPU refuses an empty slot, and a wet shader may outlast its cover while the dry one compiles.
    this.blank ??= new ThinTexture(scene.getEngine().emptyTexture);
    effect.setTexture("cbWetNoise", this.noise ?? this.blank);
    if (cover && scene.activeCamera) return cover.inputs.bind(effect, mesh, scene.activeCamera, this.blank);
    effect.setTexture("cbWetShelter", this.blank);
    effect.setMatrix("cbWetState", this.dry);
  }

  /** The cover on the nearest ancestor wins, and the scene's comes last. */
  private choose(drawn: AbstractMesh): IWetCover | null {
    const { covers, scene } = this;
    const mesh = detailMasterOf(originalOf(drawn));
    for (let node: Node | null = mesh; covers.length > 0; node = node.parent) {
      for (let index = 0; index < covers.length; index++) {
        const { root, settings } = covers[index];
        if (root !== node || !settings.enabled || matchesFilter(settings.exclude, mesh)) continue;
        const viewpoint = (scene.activeCamera ?? scene.cameras[0])?.globalPosition ?? Vector3.ZeroReadOnly;
        return isSkyBox(mesh, viewpoint) ? null : covers[index];
      }
      if (!node) break;
    }
    return null;
  }

  private warnOfInstance(instance: AbstractMesh, cover: IWetCover | null): void {
    const { name } = sourceOf(instance);
    const message = `instances of "${name}" are drawn with it, and are as wet as it is. Use a clone for one that should differ.`;
    (cover ?? this.choose(sourceOf(instance)))?.warn(message);
  }
}

export const wetMeshesOf = /* @__PURE__ */ perScene((scene) => new WetMeshes(scene));
