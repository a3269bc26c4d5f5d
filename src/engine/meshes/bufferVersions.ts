import type { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { wrapMethod } from "../wrapMethod.js";

/** The buffers that someone has asked about. */
const uploads = /* @__PURE__ */ new WeakMap<DataBuffer, number>();
/** What each of those was last given. */
const lastUploads = /* @__PURE__ */ new WeakMap<DataBuffer, unknown>();
/** For each engine: how many watch it, and how often the last of them has stopped. */
const watches = /* @__PURE__ */ new WeakMap<AbstractEngine, { watchers: number; gaps: number }>();

/** Counts uploads for `bufferVersionOf`, until the returned function is called. Babylon announces none. */
export function watchUploads(engine: AbstractEngine): () => void {
  const watch = watches.get(engine) ?? { watchers: 0, gaps: 0 };
  watches.set(engine, watch);
  watch.watchers++;
  const unwrap = wrapMethod(engine, "updateDynamicVertexBuffer", (update) => (buffer, data, offset, length) => {
    const count = uploads.get(buffer);
    if (count !== undefined) {
      uploads.set(buffer, count + 1);
      lastUploads.set(buffer, ArrayBuffer.isView(data) ? data.buffer : data);
    }
    update(buffer, data, offset, length);
  });
  return () => {
    unwrap();
    if (--watch.watchers === 0) watch.gaps++;
  };
}

/** Changes whenever the GPU is given other contents, at a cost that does not depend on their size. */
export function bufferVersionOf(buffer: Buffer | VertexBuffer | null | undefined): number {
  const data = buffer?.getBuffer();
  if (!data) return 0;
  if (!uploads.has(data)) uploads.set(data, 0);
  return data.uniqueId * 1024 + (uploads.get(data)! % 1024);
}

/** Stays the same for as long as the buffer surely has. It is NaN for an updatable one while nobody watches. */
export function uploadStampOf(buffer: VertexBuffer): number {
  if (!buffer.isUpdatable()) return 0;
  const watch = watches.get(buffer.engine);
  return watch?.watchers && bufferVersionOf(buffer) ? watch.gaps + uploads.get(buffer.getBuffer()!)! : NaN;
}

export function thinInstanceVersionOf(mesh: Mesh): number {
  return bufferVersionOf(mesh._thinInstanceDataStorage.matrixBuffer);
}

/** False if the GPU was last given matrices that the mesh has no copy of. */
export function areThinInstancesKnown(mesh: Mesh): boolean {
  const { matrixBuffer, matrixData } = mesh._thinInstanceDataStorage;
  const buffer = matrixBuffer?.getBuffer();
  return Boolean(buffer && matrixData && (lastUploads.get(buffer) ?? matrixData.buffer) === matrixData.buffer);
}
