import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { perScene } from "../core/perScene.js";
import { PassFollower } from "../deform/vertexPatch.js";
import { inCameraPasses } from "../engine/cameras.js";
import { materialKindOf } from "../engine/materials/materialKinds.js";
import { feedInstancedBuffer, instancesOf, unregisterInstancedBuffer } from "../engine/meshes/meshBuffers.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import { createDataTexture } from "../render/textures.js";
import { layersOf, type IInflateField } from "./field/inflateField.js";
import { listActiveMorphs } from "./field/pointOffset.js";
import type { InflatedMesh } from "./inflatedMesh.js";
import { RefinedBuffers } from "./refinedBuffers.js";
import { PackedVertices } from "./vertexLimits.js";
import { fieldMeshes } from "./shading/fieldMeshes.js";
import {
  createInflatePatch,
  FIELD_SAMPLER,
  FIELD_WIDTH,
  INSTANCE_ATTRIBUTE,
  MAX_ACTIVE_MORPHS,
} from "./shading/inflateChunks.js";
import { MaterialHosts } from "./shading/materialHosts.js";

function describeUnfit(mesh: Mesh, material: Material): string {
  const type = material.getClassName();
  const remedy =
    materialKindOf(material) === "node"
      ? "Take its position through a Transform block with a world matrix"
      : "Use a Standard, PBR, OpenPBR or node material, or place its vertices by the finalWorld of #include<instancesVertex>";
  return `"${mesh.name}" is skipped, since its ${type} "${material.name}" has no place for the step. ${remedy}.`;
}

/** Whether shaders are ready, or why they never will be. */
export type Readiness = boolean | string;

export function worstReadiness(all: readonly Readiness[]): Readiness {
  return all.find((each) => typeof each === "string") ?? all.every(Boolean);
}

/** What the GPU needs to draw one mesh and its instances, each inflated by its own behavior or not at all. */
export class InflatedSource {
  /** A material of the mesh that cannot inflate, for which the mesh is left as it is. */
  public unfitMaterial: Material | null = null;

  private readonly members = new Map<AbstractMesh, InflatedMesh>();
  private readonly atRest = new Vector4();
  private readonly morphs = new Float32Array(2 * MAX_ACTIVE_MORPHS);
  private readonly cleanup = new Cleanup();
  private readonly uploads = new Cleanup();
  private readonly materials: MaterialHosts;
  private readonly follower: PassFollower;
  private readonly packed: PackedVertices;
  private memberList: InflatedMesh[] = [];
  private texture: RawTexture | null = null;
  private refined: RefinedBuffers | null = null;
  private rowsPerLayer = 0;
  private morphLayers = 0;
  private isRound = false;
  private isStale = true;
  private updatedFrame = NaN;

  private constructor(private readonly mesh: Mesh) {
    const { cleanup } = this;
    const sources = inflatedSourcesOf(mesh.getScene());
    this.materials = cleanup.own(new MaterialHosts(mesh));
    this.packed = cleanup.own(new PackedVertices(mesh));
    this.materials.update();
    sources.set(mesh, this);
    fieldMeshes.add(mesh);
    this.follower = cleanup.own(
      new PassFollower(
        mesh,
        createInflatePatch(),
        this.bind,
        (material) => material && this.materials.refuse(material),
      ),
    );
    cleanup.observe(mesh.getEngine().onContextRestoredObservable, () => this.markStale());
    cleanup.add(feedInstancedBuffer(mesh, INSTANCE_ATTRIBUTE, (drawn) => this.valuesOf(drawn)));
    // An instance copies its source's bounds, which must not be the grown ones.
    cleanup.add(
      wrapMethod(mesh, "createInstance", (createInstance) => (name) => {
        const member = this.members.get(mesh);
        member?.restore();
        const instance = createInstance(name);
        this.registerInstances();
        member?.update(member.values.get("amount"), member.values.get("roundness"));
        return instance;
      }),
    );
    cleanup.add(() => {
      sources.delete(mesh);
      fieldMeshes.delete(mesh);
      this.uploads.run();
      unregisterInstancedBuffer(mesh, INSTANCE_ATTRIBUTE);
    });
  }

  public static of(mesh: Mesh): InflatedSource {
    return inflatedSourcesOf(mesh.getScene()).get(mesh) ?? new InflatedSource(mesh);
  }

  public add(member: InflatedMesh): void {
    this.members.set(member.mesh, member);
    this.markStale();
  }

  public remove(member: InflatedMesh): void {
    this.members.delete(member.mesh);
    if (this.members.size === 0) this.cleanup.run();
    this.markStale();
  }

  /** A member has a new field. */
  public markStale(): void {
    this.isStale = true;
  }

  /** Makes ready to draw. Each instance may have a behavior that asks, so a frame's later calls do nothing. */
  public update(warn: (message: string) => void, frameId = NaN): void {
    const { mesh } = this;
    if (frameId === this.updatedFrame && !this.isStale) return;
    this.updatedFrame = frameId;
    if (this.isStale) this.upload();
    const unfit = this.materials.update();
    if (unfit && unfit !== this.unfitMaterial) warn(describeUnfit(mesh, unfit));
    this.unfitMaterial = unfit;
    this.follower.update();
    this.isRound = false;
    for (const member of this.memberList) this.isRound ||= member.values.get("roundness") > 0;

    if (!this.isInstanced()) return;
    this.registerInstances();
    this.packed.update(warn);
  }

  /** Starts the shaders that the next frame will use. */
  public readiness(): Readiness {
    return worstReadiness(inCameraPasses(this.mesh.getScene(), () => this.readinessInPass()));
  }

  private readinessInPass(): Readiness {
    const { mesh } = this;
    // Babylon looks at the defines once for each render id, and calls a material ready while it draws with its last shader.
    mesh.getScene().incrementRenderId();
    let ready = mesh.isReady(true, this.isInstanced()) && !mesh.subMeshes.some((part) => part.materialDefines?.isDirty);
    // Babylon draws a mirrored instance by itself, but does not wait for that shader.
    for (const instance of mesh.instances) {
      if (instance.computeWorldMatrix().determinant() * mesh.computeWorldMatrix().determinant() >= 0) continue;
      for (const subMesh of instance.subMeshes) {
        ready =
          (subMesh.getMaterial()?.isReadyForSubMesh(mesh, subMesh, false) ?? true) &&
          !subMesh.materialDefines?.isDirty &&
          ready;
      }
    }
    const failed = mesh.subMeshes.find(({ effect }) => effect?.getCompilationError() && effect.allFallbacksProcessed());
    const failure = failed && `the shader of "${mesh.name}" does not compile: ${failed.effect!.getCompilationError()}`;
    return failure ?? ready;
  }

  private registerInstances(): void {
    const { mesh } = this;
    if (mesh.hasThinInstances || mesh.instancedBuffers?.[INSTANCE_ATTRIBUTE] !== undefined) return;
    // Babylon expects them on every instance, and leaves a clone without.
    for (const instance of mesh.instances) instance.instancedBuffers ??= {};
    mesh.registerInstancedBuffer(INSTANCE_ATTRIBUTE, 4);
  }

  /** A mesh that has once been drawn with instances goes on being drawn as one of them. */
  private isInstanced(): boolean {
    const { mesh } = this;
    return Boolean(instancesOf(mesh).length || mesh.instancedBuffers || mesh.getVertexBuffer("world0"));
  }

  private valuesOf(mesh: AbstractMesh): Vector4 {
    return (!this.unfitMaterial && this.members.get(mesh)?.values.value) || this.atRest;
  }

  private upload(): void {
    const { mesh, uploads } = this;
    const scene = mesh.getScene();
    uploads.run();
    this.isStale = false;
    this.memberList = [...this.members.values()];
    const fields = [...new Set(this.memberList.map((member) => member.field))];
    const refinement = fields.find((field) => field.balloon?.refinement)?.balloon?.refinement ?? null;
    this.refined = refinement?.parents.length ? new RefinedBuffers(mesh, refinement, uploads) : null;
    this.morphLayers = fields.reduce((fewest, field) => Math.min(fewest, field.morphs.length), Infinity);

    const layers = fields.flatMap((field) => layersOf(field, refinement));
    const width = Math.min(FIELD_WIDTH, layers[0].length / 4);
    this.rowsPerLayer = Math.ceil(layers[0].length / 4 / width);
    const layerLength = width * this.rowsPerLayer * 4;
    const data = new Float32Array(layers.length * layerLength);
    layers.forEach((layer, index) => data.set(layer.subarray(0, layerLength), index * layerLength));
    const rows = new Map<IInflateField, number>();
    let layer = 0;
    for (const field of fields) {
      rows.set(field, (layer += field.balloon ? 2 : 0) * this.rowsPerLayer);
      layer += 1 + field.morphs.length;
    }
    for (const member of this.memberList) member.values.set({ firstRow: rows.get(member.field)! });

    const height = layers.length * this.rowsPerLayer;
    this.texture = uploads.own(createDataTexture(`${mesh.name} inflation`, scene, data, width, height));
  }

  private readonly bind = (effect: Effect, subMesh: SubMesh, fillMode: number, instanceCount?: number): boolean => {
    effect.setVector4("cbInflate", this.valuesOf(subMesh.getEffectiveMesh()));
    effect.setFloat("cbInflateRows", this.rowsPerLayer);
    effect.setMatrices("cbInflateMorphs", listActiveMorphs(this.mesh, this.morphLayers, this.morphs));
    effect.setTexture(FIELD_SAMPLER, this.texture);
    if (this.isRound && this.refined?.draw(effect, subMesh, fillMode, instanceCount)) return true;
    this.packed.bind(effect, subMesh, fillMode);
    return false;
  };
}

const inflatedSourcesOf = /* @__PURE__ */ perScene(() => new Map<AbstractMesh, InflatedSource>());
