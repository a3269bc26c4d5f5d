import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { FloatArray } from "@babylonjs/core/types.js";

const unpacked = /* @__PURE__ */ new WeakMap<VertexBuffer, FloatArray>();

/** Babylon copies an interleaved or quantized buffer each time that it is asked for one. */
export function vertexDataOf(mesh: Mesh, kind: string): FloatArray | null {
  const buffer = mesh.getVertexBuffer(kind);
  if (!buffer) return null;
  const data = unpacked.get(buffer) ?? mesh.getVerticesData(kind);
  if (data && !buffer.isUpdatable()) unpacked.set(buffer, data);
  return data;
}

export function restingPositionsOf(mesh: Mesh): FloatArray | null {
  return vertexDataOf(mesh, VertexBuffer.PositionKind);
}
