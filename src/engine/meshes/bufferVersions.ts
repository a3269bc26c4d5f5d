import type { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { wrapMethod } from "../wrapMethod.js";

/** The buffers that someone has asked about. */
const uploads = /* @__PURE__ */ new WeakMap<DataBuffer, number>();

/** Counts uploads for `bufferVersionOf`, until the returned function is called. Babylon announces none. */
export function watchUploads(engine: AbstractEngine): () => void {
  return wrapMethod(engine, "updateDynamicVertexBuffer", (update) => (buffer, data, offset, length) => {
    const count = uploads.get(buffer);
    if (count !== undefined) uploads.set(buffer, (count + 1) % 1024);
    update(buffer, data, offset, length);
  });
}

/** Changes whenever the GPU is given other contents, at a cost that does not depend on their size. */
export function bufferVersionOf(buffer: Buffer | VertexBuffer | null | undefined): number {
  const data = buffer?.getBuffer();
  if (!data) return 0;
  if (!uploads.has(data)) uploads.set(data, 0);
  return data.uniqueId * 1024 + uploads.get(data)!;
}

export function thinInstanceVersionOf(mesh: Mesh): number {
  return bufferVersionOf(mesh._thinInstanceDataStorage.matrixBuffer);
}
