import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { wrapMethod } from "../wrapMethod.js";
import { detailMasterOf } from "./meshState.js";

/** Spares a geometry from copying and searching its positions for bounds that nobody reads. */
export function presetGeometryBounds(geometry: Geometry, bounds: BoundingInfo): void {
  geometry._boundingInfo = bounds;
  geometry.useBoundingInfoFromGeometry = true;
}

/** Binds other vertices and indices than the mesh's own, beside its per-instance data. */
export function bindInPlaceOfGeometry(
  mesh: Mesh,
  effect: Effect,
  buffers: Record<string, VertexBuffer>,
  indices: DataBuffer | null,
): void {
  const perInstance = mesh.hasThinInstances ? undefined : mesh._userInstancedBuffersStorage?.vertexBuffers;
  mesh.getEngine().bindBuffers(buffers, indices, effect, perInstance);
}

/** The indices that a draw of the submesh reads. */
export function indexBufferOf(subMesh: SubMesh, fillMode: number): DataBuffer | null {
  const mesh = subMesh.getRenderingMesh();
  if (fillMode !== Constants.MATERIAL_WireFrameFillMode) return mesh.geometry!.getIndexBuffer();
  return subMesh._getLinesIndexBuffer(mesh.getIndices()!, mesh.getEngine());
}

export function bindMorphTexture(morphs: NonNullable<Mesh["morphTargetManager"]>, effect: Effect): void {
  morphs._bind(effect);
}

/**
 * Fills one of the mesh's instanced buffers from `valueOf`, for just the instances that a pass draws with it, until the
 * returned function is called. They may have been made since the frame began, or belong to the mesh that it is a level of.
 */
export function feedInstancedBuffer(
  mesh: Mesh,
  kind: string,
  valueOf: (drawn: Mesh | InstancedMesh) => unknown,
): () => void {
  return wrapMethod(mesh, "_processInstancedBuffers", (process) => (instances, renderSelf) => {
    if (mesh.instancedBuffers?.[kind] !== undefined) {
      mesh.instancedBuffers[kind] = valueOf(mesh);
      // Babylon leaves the clone of an instance without them.
      for (const instance of instances ?? []) (instance.instancedBuffers ??= {})[kind] = valueOf(instance);
    }
    process(instances, renderSelf);
  });
}

/** The instances that are drawn with a mesh: its own, or those of the mesh that it is a level of detail of. */
export function instancesOf(mesh: Mesh): InstancedMesh[] {
  return (detailMasterOf(mesh) as Mesh).instances;
}

/** The opposite of `mesh.registerInstancedBuffer`, which Babylon lacks. */
export function unregisterInstancedBuffer(mesh: Mesh, kind: string): void {
  const storage = mesh._userInstancedBuffersStorage;
  if (!storage) return;
  for (const buffers of [storage.vertexBuffers, ...Object.values(storage.renderPasses ?? {})]) {
    buffers[kind]?.dispose();
    delete buffers[kind];
  }
  for (const { instancedBuffers } of [mesh, ...instancesOf(mesh)]) delete instancedBuffers?.[kind];
  // The rest of the storage stays, since the buffers of the instances' matrices have moved into it.
  mesh._invalidateInstanceVertexArrayObject();
}

export function releaseBuffer(engine: AbstractEngine, buffer: DataBuffer): void {
  engine._releaseBuffer(buffer);
}

/** Whether shaders can read bones from more than the first row of a texture, which early versions of 9 cannot. */
export function hasBoneTextureRows(skeleton: Skeleton): boolean {
  return "_textureWidth" in skeleton;
}

export function setBoneTextureWidth(skeleton: Skeleton, width: number): void {
  if (hasBoneTextureRows(skeleton)) skeleton._textureWidth = width;
}
