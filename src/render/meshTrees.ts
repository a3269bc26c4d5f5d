import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { uploadStampOf } from "../engine/meshes/bufferVersions.js";
import { restingPositionsOf } from "./restingPositions.js";
import { TriangleTree } from "./triangleTree.js";

interface IKnownTree {
  readonly tree: TriangleTree;
  /** What it was made from. */
  readonly parts: readonly unknown[];
  /** Of the positions that its boxes fit. */
  readonly stamp: number;
  isForgotten: boolean;
}

const trees = /* @__PURE__ */ new WeakMap<Geometry, IKnownTree>();

function treeOf(mesh: Mesh, mustBeCurrent: boolean): TriangleTree | undefined {
  const { geometry } = mesh;
  const buffer = geometry?.getVertexBuffer(VertexBuffer.PositionKind);
  if (!geometry || !buffer) return undefined;
  const indices = mesh.isUnIndexed || !mesh.getIndices()?.length ? null : mesh.getIndices();
  const isStrip = mesh.subMeshes?.some((part) => part.getMaterial()?.fillMode === Material.TriangleStripDrawMode);
  const parts = [buffer, indices, geometry.getIndexBuffer(), Boolean(isStrip)];
  const stamp = uploadStampOf(buffer);
  const known = trees.get(geometry);
  const same = known?.parts.every((part, at) => part === parts[at]) ? known : undefined;
  if (same && (same.stamp === stamp || !(mustBeCurrent || same.isForgotten))) return same.tree;
  const positions = restingPositionsOf(mesh);
  if (!positions) return undefined;
  const tree = new TriangleTree(positions, indices, isStrip ? 1 : 3, same?.tree.order);
  trees.set(geometry, { tree, parts, stamp, isForgotten: false });
  return tree;
}

/**
 * The tree of a mesh's triangles, which all meshes of that geometry share. It is made on first use, and is for estimates:
 * vertices that were updated since may not count.
 */
export function triangleTreeOf(mesh: Mesh): TriangleTree | undefined {
  return treeOf(mesh, false);
}

/** The shared tree, fitted to the vertices as they are now. That is free while `watchUploads` sees no change. */
export function currentTreeOf(mesh: Mesh): TriangleTree | undefined {
  return treeOf(mesh, true);
}

/** As `currentTreeOf`, with bones and morph targets applied. */
export function posedTreeOf(mesh: Mesh): TriangleTree | undefined {
  if (!mesh.skeleton && !mesh.morphTargetManager?.numInfluencers) return currentTreeOf(mesh);
  const resting = triangleTreeOf(mesh);
  return resting && new TriangleTree(mesh.getPositionData(true, true)!, resting.indices, resting.stride, resting.order);
}

/** For a mesh whose vertices may have been edited in place. */
export function forgetTriangleTree({ geometry }: Mesh): void {
  const known = geometry && trees.get(geometry);
  if (known) known.isForgotten = true;
}
