import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { FloatArray } from "@babylonjs/core/types.js";

const positionsOf = /* @__PURE__ */ new WeakMap<VertexBuffer, FloatArray>();

/** Babylon copies an interleaved or quantized buffer each time that it is asked for one. */
export function restingPositionsOf(mesh: Mesh): FloatArray | null {
  const buffer = mesh.getVertexBuffer(VertexBuffer.PositionKind);
  if (!buffer) return null;
  const positions = positionsOf.get(buffer) ?? mesh.getVerticesData(VertexBuffer.PositionKind);
  if (positions && !buffer.isUpdatable()) positionsOf.set(buffer, positions);
  return positions;
}
