import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { matchesFilter, type MeshFilter } from "../core/meshFilter.js";
import type { Quality } from "../core/quality.js";
import { isRecompiled, recompile } from "../engine/materials/recompile.js";
import { detailMasterOf } from "../engine/meshes/meshState.js";
import { originalOf } from "../engine/meshes/proxies.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import { backdropOf, isPicturePass } from "../render/backdrop/backdrop.js";
import { isEffectMesh } from "../render/effectMesh.js";
import { FullPass } from "../render/shader/fullPass.js";
import type { ShaderDefines } from "../render/shader/shaderVariant.js";
import type { View } from "../render/view.js";
import { ShelterReader } from "../weather/shelter/shelterReader.js";
import { exposureAt } from "../weather/shelter/exposure.js";
import { DropInputs, isInView, type IDropWater } from "../weather/water/drops/dropInputs.js";
import { viewpointOf } from "../engine/cameras.js";
import { isSeeThrough } from "../engine/materials/seeThrough.js";
import { dropSurfacesOf, type IDropSource } from "../weather/water/drops/dropSurfaces.js";
import { Pane } from "../weather/water/drops/pane.js";
import { weatherOf } from "../weather/weather.js";
import { WipeMap } from "./wipeMap.js";
import { wipeShader } from "./wipeShader.js";

const FRAMES_BETWEEN_SEARCHES = 30;

export interface IGlassSettings {
  readonly enabled: boolean;
  readonly amount: number | null;
  readonly dropSize: number;
  readonly refraction: boolean;
  readonly airflow: boolean;
  readonly wipers: MeshFilter | null;
  readonly quality: Quality;
}

interface IGlassPane {
  readonly pane: Pane;
  readonly cleanup: Cleanup;
  wipes?: WipeMap;
  /** What it was last compiled with. */
  materials: Material[];
  variant: string;
}

function materialsOf(mesh: AbstractMesh): Material[] {
  return (mesh.subMeshes ?? []).map((part) => part.getMaterial()).filter((material) => material !== null);
}

/** The meshes of one `WetGlass`: those under its node that are see-through, or all of them if none is. */
export class GlassPanes implements IDropSource {
  private readonly scene: Scene;
  private readonly inputs: DropInputs;
  /** By the mesh that draws it. */
  private readonly panes = new Map<AbstractMesh, IGlassPane>();
  private wipePass: FullPass | null = null;
  private wipers: AbstractMesh[] | null = null;
  private defines: ShaderDefines = {};
  private isWet = false;

  public constructor(
    private readonly root: TransformNode,
    private readonly settings: IGlassSettings,
    private readonly cleanup: Cleanup,
    private readonly warn: (message: string) => void,
  ) {
    const scene = (this.scene = root.getScene());
    this.inputs = new DropInputs(scene, cleanup.own(new ShelterReader(scene, settings.quality)));
    cleanup.add(backdropOf(scene).hold());
    cleanup.add(dropSurfacesOf(scene).add(this, true));
    cleanup.add(() => this.cover([]));
    for (const observable of [scene.onNewMeshAddedObservable, scene.onMeshRemovedObservable])
      cleanup.observe(observable, () => this.findWipersAgain());
  }

  public findWipersAgain(): void {
    this.wipers = null;
  }

  /** Forgets the past. */
  public reset(): void {
    this.inputs.reset();
    for (const { pane, wipes } of this.panes.values()) {
      pane.reset();
      wipes?.refill(1);
    }
  }

  /** Catches up with the node's meshes, their materials and the options. */
  public scan(): void {
    const { root, settings, inputs } = this;
    inputs.shelter.active = settings.enabled && settings.amount === null;
    if (settings.wipers) this.wipePass ??= new FullPass(this.scene, wipeShader, this.cleanup);
    this.defines = {
      CB_NO_PANE: false,
      CB_NO_BACKDROP: !settings.refraction,
      CB_NO_WIPES: !settings.wipers,
    };
    const meshes = (settings.enabled ? [root, ...root.getChildMeshes()] : []).filter(
      (node): node is AbstractMesh =>
        node instanceof AbstractMesh &&
        node.subMeshes?.length > 0 &&
        !isEffectMesh(node) &&
        !matchesFilter(settings.wipers, node),
    );
    const clear = meshes.filter((mesh) => materialsOf(mesh).some((material) => isSeeThrough(material, mesh)));
    this.cover(clear.length > 0 ? clear : meshes);
  }

  public isReady(): boolean {
    this.scan();
    const parts = [this.inputs.shelter, backdropOf(this.scene), this.wipePass];
    return [...parts.map((part) => part?.isReady() ?? true), isRecompiled(this.scene)].every(Boolean);
  }

  /** `refill` is the share of a swept arc that fills again in this frame. */
  public update(water: IDropWater, seconds: number, refill: number): void {
    const { scene, settings, inputs } = this;
    this.scan();
    this.isWet = water.amount > 0;
    inputs.update(water);
    inputs.shelter.idle = true;
    // A list can be edited, and a blade given another parent, with no notice.
    if (scene.getFrameId() % FRAMES_BETWEEN_SEARCHES === 0) this.findWipersAgain();
    let turn = scene.getFrameId() % this.panes.size;
    for (const own of this.panes.values()) {
      own.wipes?.refill(refill);
      if (!this.isWet || !isInView(own.pane.mesh)) {
        own.wipes?.loseTrack();
        continue;
      }
      inputs.shelter.idle = false;
      own.pane.update(water.time, seconds, settings.airflow, !water.everywhere, turn-- === 0);
      if (!settings.wipers) continue;
      this.wipers ??= scene.meshes.filter(
        (mesh) => mesh.getTotalVertices() > 0 && matchesFilter(settings.wipers, mesh),
      );
      (own.wipes ??= own.cleanup.own(new WipeMap(own.pane, this.wipePass!))).sweep(this.wipers);
    }
    const refracts = settings.refraction && !inputs.shelter.idle;
    if (refracts && weatherOf(scene).rain && exposureAt(scene, viewpointOf(scene), null) === 0)
      weatherOf(scene).windowFrame = scene.getFrameId();
  }

  public definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null {
    const materials = this.paneOf(mesh)?.materials;
    return materials && (materials.includes(material) || !this.panes.has(mesh)) ? this.defines : null;
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material, view: View): void {
    const { pane, wipes } = this.paneOf(mesh) ?? {};
    if (!pane) return;
    this.inputs.bind(effect, pane.mesh, material, view, pane);
    backdropOf(this.scene).bind(effect);
    wipes?.bind(effect, 1000 / this.settings.dropSize);
  }

  private paneOf(drawn: AbstractMesh): IGlassPane | undefined {
    return this.panes.get(sourceOf(detailMasterOf(originalOf(drawn))));
  }

  private cover(meshes: AbstractMesh[]): void {
    const { scene, panes } = this;
    const bySource = new Map(meshes.map((mesh) => [sourceOf(mesh) as AbstractMesh, mesh]));
    for (const [source, own] of panes) {
      if (bySource.get(source) === own.pane.mesh) continue;
      panes.delete(source);
      own.cleanup.run();
      if (!scene.isDisposed && !source.isDisposed()) recompile(scene, new Set(own.materials), [source]);
    }
    const variant = JSON.stringify(this.defines);
    for (const [source, mesh] of bySource) {
      const own = panes.get(source) ?? this.addPane(mesh);
      const all = materialsOf(source);
      const clear = all.filter((material) => isSeeThrough(material, mesh));
      const materials = clear.length > 0 ? clear : all;
      if (own.variant === variant && materials.every((material, part) => material === own.materials[part])) continue;
      Object.assign(own, { materials, variant });
      for (const material of materials) {
        if (dropSurfacesOf(scene).host(material)) continue;
        this.warn(
          `"${mesh.name}" stays dry, since a ${material.getClassName()} cannot take drops. Use a Standard or PBR material.`,
        );
      }
      recompile(scene, new Set(all), [source]);
    }
  }

  private addPane(mesh: AbstractMesh): IGlassPane {
    const { scene } = this;
    const source = sourceOf(mesh);
    const own = { pane: new Pane(mesh), cleanup: new Cleanup(), materials: [] as Material[], variant: "" };
    this.panes.set(source, own);
    own.cleanup.add(
      wrapMethod(source, "render", (render) => (subMesh, blends, replacement) => {
        const draw = (): typeof source => render(subMesh, blends, replacement);
        const refracts = blends && this.isWet && this.settings.refraction && isPicturePass(scene);
        return refracts ? backdropOf(scene).during(draw) : draw();
      }),
    );
    return own;
  }
}
