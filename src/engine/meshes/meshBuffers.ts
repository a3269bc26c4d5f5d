import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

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
  indices: DataBuffer,
): void {
  const perInstance = mesh.hasThinInstances ? undefined : mesh._userInstancedBuffersStorage?.vertexBuffers;
  mesh.getEngine().bindBuffers(buffers, indices, effect, perInstance);
}

export function bindMorphTexture(morphs: NonNullable<Mesh["morphTargetManager"]>, effect: Effect): void {
  morphs._bind(effect);
}

/** The opposite of `mesh.registerInstancedBuffer`, which Babylon lacks. */
export function unregisterInstancedBuffer(mesh: Mesh, kind: string): void {
  const storage = mesh._userInstancedBuffersStorage;
  if (!storage) return;
  for (const buffers of [storage.vertexBuffers, ...Object.values(storage.renderPasses ?? {})]) {
    buffers[kind]?.dispose();
    delete buffers[kind];
  }
  for (const { instancedBuffers } of [mesh, ...mesh.instances]) delete instancedBuffers?.[kind];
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
