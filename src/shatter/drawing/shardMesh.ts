import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { removeFrom } from "../../core/lists.js";
import { fillModeOf, isStripOrFan } from "../../deform/modelMeshes.js";
import { keepOutOfContainers } from "../../engine/keepOutOfContainers.js";
import { materialKindOf } from "../../engine/materials/materialKinds.js";
import { beforeEachSubMesh, hideFromPicks, interceptDraws, interceptEffects } from "../../engine/meshes/drawHooks.js";
import { markLightsChanged, setEffectiveSideOrientation } from "../../engine/meshes/meshState.js";
import { proxiesOf } from "../../engine/meshes/proxies.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import { Interior } from "../chunks/interiors.js";
import type { BoneSheet } from "../flight/boneSheet.js";
import type { ShardSet } from "../shardSet.js";
import { isDrawingGeometryBuffer, shardEffectOf } from "./shardEffects.js";
import { ShardSkeleton } from "./shardSkeleton.js";

// The material is first, because setting it on a mesh with an unusual side orientation changes the material.
const FOLLOWED = (
  "material sideOrientation receiveShadows visibility renderingGroupId alphaIndex hasVertexAlpha useVertexColors " +
  "applyFog renderOutline outlineColor outlineWidth renderOverlay overlayColor overlayAlpha decalMap metadata"
).split(" ");

/**
 * Draws a mesh's shards, with its material, lights and settings. Like a level of detail, it is blocked: no pass draws
 * it unless the original's `getLOD` hands it over, so it appears wherever the original is listed, and nowhere else.
 */
export class ShardMesh extends Mesh {
  public sheet: BoneSheet | null = null;
  /** The user's, for the broken faces of chunks. */
  public interiorMaterial: Material | null = null;
  /** Lets passes see the mesh while they are asked to compile for it. */
  public exposed = false;
  public sharesId = false;

  private readonly bones: ShardSkeleton;
  private readonly ownId = this.uniqueId;
  private readonly model: Mesh;
  /** By the model's submesh: its material, and what is made of that for broken faces. */
  private readonly interiors: ({ source: Material | null; made: Interior | null } | undefined)[] = [];
  private cullsBacks = false;
  private drawing = false;

  /** The shaders of one that `drawsCopies` have to be told which of the sheet's copies to draw. */
  public constructor(
    public original: AbstractMesh,
    private readonly drawsCopies: boolean,
  ) {
    super(`${original.name} shards`, original.getScene());
    const model = (this.model = sourceOf(original));
    this.standFor(original);
    // Without one, Babylon would make the scene a default material.
    this.material = model.material;
    this.subMeshes = [];
    this.isPickable = false;
    hideFromPicks(this);
    keepOutOfContainers(this, "meshes");
    this.doNotSerialize = true;
    this.alwaysSelectAsActiveMesh = true;
    this.doNotSyncBoundingInfo = true;
    this.numBoneInfluencers = 1;
    this.skeleton = this.bones = new ShardSkeleton(this.getScene());
    // Babylon keeps the last frame's matrices by id too, and those must not be mixed up with the original's.
    Object.defineProperty(this, "uniqueId", {
      get: () =>
        this.sharesId && !this.drawing && !isDrawingGeometryBuffer(this.getScene()) ? model.uniqueId : this.ownId,
      set: () => {},
    });
    // Bones do all the moving. The mesh itself is only put in its place, at the moment of breaking.
    interceptDraws(this, (effect) => void effect.setMatrix("previousWorld", this.getWorldMatrix()));
    beforeEachSubMesh(this, (index) => this.beforeDrawing(index));
    this.onBeforeBindObservable.add(() => {
      // A shard has an inner face with normals of its own, which a double-sided outer face would fight with.
      if (this.cullsBacks) this.getEngine().depthCullingState.cull = true;
      // A highlight layer sets its stencil from these two.
      model.onBeforeBindObservable.notifyObservers(model);
    });
    this.onAfterRenderObservable.add(() => model.onAfterRenderObservable.notifyObservers(model));
  }

  public get set(): ShardSet | null {
    return this.sheet?.set ?? null;
  }

  public override get isBlocked(): boolean {
    return !this.exposed;
  }

  /** The side orientation that the triangles were made for, which an interior material need not know of. */
  public get winding(): number {
    return this.material?.sideOrientation ?? this.sideOrientation;
  }

  public override getBoundingInfo(): BoundingInfo {
    return this.original?.getBoundingInfo() ?? super.getBoundingInfo();
  }

  public override refreshBoundingInfo(): Mesh {
    return this;
  }

  public override getMaterialForRenderPass(renderPassId: number): Material | undefined {
    return this.model.getMaterialForRenderPass(renderPassId);
  }

  /** The GPU picker's material looks up the mesh that it is bound for, and waits for ever on one that it does not know. */
  public override render(subMesh: SubMesh, enableAlphaMode: boolean, replacement?: AbstractMesh): Mesh {
    const bound = this.getMaterialForRenderPass(this.getEngine().currentRenderPassId)?.onBindObservable;
    const unwrap = bound && wrapMethod(bound, "notifyObservers", (notify) => () => notify(this.model));
    const { sideOrientation } = this;
    this.sideOrientation = this.winding;
    this.drawing = true;
    try {
      return super.render(subMesh, enableAlphaMode, replacement);
    } finally {
      this.drawing = false;
      this.sideOrientation = sideOrientation;
      unwrap?.();
    }
  }

  /** Any one of the instances that it draws. */
  public standFor(original: AbstractMesh): void {
    this.original = original;
    proxiesOf(this.getScene()).originals.set(this, original);
  }

  /** Glow and highlight layers know a mesh by its id, and users' callbacks by its name. */
  public useOriginalId(shared: boolean): void {
    // A search of the scene has to find the original first, even if that came out of a pool or a container later.
    const { meshes } = this.getScene();
    const place = shared ? meshes.indexOf(this.original) : -1;
    if (place >= 0 && !meshes.includes(this, place)) {
      removeFrom(meshes, this);
      meshes.push(this);
    }
    this.sharesId = place >= 0;
    this.name = this.sharesId ? this.original.name : this.id;
  }

  /** The submeshes are kept, and with them their compiled shaders. */
  public setShards(sheet: BoneSheet): void {
    const { set } = sheet;
    const { shards } = set;
    const kept = this.subMeshes.splice(0);
    const kinds = String(this.getVerticesDataKinds());
    this.dropShards();
    this.sheet = sheet;
    set.hold();
    // An empty submesh that has bounds fits any geometry, and keeps Babylon from reading all positions to find some.
    const placeholder = new SubMesh(0, 0, 0, 0, 0, this, this, false);
    placeholder.setBoundingInfo(new BoundingInfo(this.position, this.position));
    set.geometry.applyToMesh(this);
    this.subMeshes = shards.batches.map(({ part, start, count }, index) => {
      const subMesh = kept[index] ?? this.addSubMesh(index);
      subMesh.materialIndex = shards.materialIndices[part];
      subMesh.verticesCount = this.getTotalVertices();
      subMesh.indexStart = start;
      subMesh.indexCount = count;
      return subMesh;
    });
    for (const spare of [placeholder, ...kept.slice(this.subMeshes.length)]) {
      this.subMeshes.push(spare);
      spare.dispose();
    }
    const inStrips = this.model.subMeshes.some((part) => isStripOrFan(fillModeOf(part)));
    this.overrideRenderingFillMode = inStrips
      ? Constants.MATERIAL_TriangleFillMode
      : this.model.overrideRenderingFillMode;
    if (kinds !== String(this.getVerticesDataKinds())) this.resetDrawCache();
  }

  /** Copies what the user has changed on the original. */
  public follow(): void {
    const from = this.model as unknown as Record<string, unknown>;
    const to = this as unknown as Record<string, unknown>;
    for (const name of FOLLOWED) {
      if (to[name] !== from[name]) to[name] = from[name];
    }
    this.layerMask = this.original.layerMask;
    this.followInteriors();
    const lights = this.model.lightSources;
    let same = lights.length === this.lightSources.length;
    for (let index = 0; same && index < lights.length; index++) same = lights[index] === this.lightSources[index];
    if (same) return;
    this.lightSources.splice(0, Infinity, ...lights);
    markLightsChanged(this);
  }

  /** What has been made for a submesh of broken faces. */
  public interiorAt(subMeshIndex: number): Interior | null {
    const { interior, part } = this.set!.shards.batches[subMeshIndex];
    return interior && !this.interiorMaterial ? (this.interiors[part]?.made ?? null) : null;
  }

  public override dispose(): void {
    if (this.isDisposed()) return;
    this.useOriginalId(false);
    this.dropShards();
    this.bones.dispose();
    for (const interior of this.interiors.splice(0)) interior?.made?.release();
    super.dispose();
  }

  private dropShards(): void {
    this.geometry?.releaseForMesh(this);
    this.set?.release();
    this.sheet = null;
  }

  private addSubMesh(index: number): SubMesh {
    this.subMeshes.length = index;
    const subMesh = new SubMesh(0, 0, 0, 0, 0, this, this, false);
    wrapMethod(subMesh, "getBoundingInfo", () => () => this.getBoundingInfo());
    interceptEffects(subMesh, (effect) => shardEffectOf(effect, this.drawsCopies));
    wrapMethod(subMesh, "getMaterial", (getOwn) => (orDefault) => this.materialAt(index, getOwn(orDefault)));
    return subMesh;
  }

  private materialAt(subMeshIndex: number, own: Material | null): Material | null {
    const interior = this.set?.shards.batches[subMeshIndex]?.interior;
    if (!interior || this.getMaterialForRenderPass(this.getEngine().currentRenderPassId)) return own;
    return this.interiorMaterial ?? this.interiorAt(subMeshIndex)?.material ?? own;
  }

  private followInteriors(): void {
    const { interiors: looks, materialIndices } = this.set!.shards;
    for (let part = 0; looks && !this.interiorMaterial && part < looks.length; part++) {
      const whole = this.material ?? this.getScene().defaultMaterial;
      const several = materialKindOf(whole) === "multi";
      const source = several ? (whole as MultiMaterial).getSubMaterial(materialIndices[part]) : whole;
      const known = this.interiors[part];
      if (known?.source === source) {
        known.made?.follow();
        continue;
      }
      const made = source && Interior.hold(source, `${this.model.geometry?.uniqueId}/${part}`, looks[part]);
      this.interiors[part] = { source, made };
      known?.made?.release();
    }
  }

  private beforeDrawing(subMeshIndex: number): void {
    const { batches, hasBacks } = this.set!.shards;
    this.bones.readFrom(this.sheet!.pageAt(batches[subMeshIndex].page));
    this.cullsBacks = hasBacks && !batches[subMeshIndex].interior;
    const orientation = this.subMeshes[subMeshIndex].getMaterial()?.sideOrientation ?? this.winding;
    setEffectiveSideOrientation(this, this.scaling.x < 0 ? 1 - orientation : orientation);
  }
}
