import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { restingPositionsOf } from "./restingPositions.js";
import { TriangleTree } from "./triangleTree.js";

const trees = /* @__PURE__ */ new WeakMap<VertexBuffer, TriangleTree>();

/** The tree of a mesh's triangles, which all meshes of that geometry share. It is made on first use. */
export function triangleTreeOf(mesh: Mesh): TriangleTree | undefined {
  const buffer = mesh.getVertexBuffer(VertexBuffer.PositionKind);
  const positions = buffer && !trees.has(buffer) ? restingPositionsOf(mesh) : null;
  if (positions) trees.set(buffer!, new TriangleTree(positions, mesh.isUnIndexed ? null : mesh.getIndices()));
  return trees.get(buffer!);
}

/** For a mesh whose vertices may have been edited in place. */
export function forgetTriangleTree(mesh: Mesh): void {
  const buffer = mesh.getVertexBuffer(VertexBuffer.PositionKind);
  if (buffer?.isUpdatable()) trees.delete(buffer);
}
