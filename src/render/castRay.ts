import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { thinInstanceMatricesOf } from "../engine/meshes/meshState.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { entryOf, TriangleTree } from "./triangleTree.js";

/** A mesh with more thin instances than this counts as its bounding box. */
const MAX_COPIES = 2000;

const trees = /* @__PURE__ */ new WeakMap<VertexBuffer, TriangleTree>();
const toMesh = /* @__PURE__ */ new Matrix();
const scratch = /* @__PURE__ */ new Vector3();

function treeOf(mesh: Mesh): TriangleTree | undefined {
  const buffer = mesh.getVertexBuffer(VertexBuffer.PositionKind);
  const positions = buffer && !trees.has(buffer) ? mesh.getVerticesData(VertexBuffer.PositionKind) : null;
  if (positions) trees.set(buffer!, new TriangleTree(positions, mesh.isUnIndexed ? null : mesh.getIndices()));
  return trees.get(buffer!);
}

function castAtMesh(mesh: AbstractMesh, origin: Vector3, direction: Vector3, entry: number, limit: number): number {
  const source = sourceOf(mesh);
  const copies = thinInstanceMatricesOf(mesh);
  if (source.skeleton || (copies && source.thinInstanceCount > MAX_COPIES)) return entry > 0 ? entry : limit;
  for (let copy = 0; copy < (copies ? source.thinInstanceCount : 1); copy++) {
    if (copies) Matrix.FromArrayToRef(copies, 16 * copy, toMesh).multiplyToRef(mesh.getWorldMatrix(), toMesh);
    else toMesh.copyFrom(mesh.getWorldMatrix());
    toMesh.invert();
    const from = Vector3.TransformCoordinatesToRef(origin, toMesh, scratch).asArray();
    limit =
      treeOf(source)?.cast(from, Vector3.TransformNormalToRef(direction, toMesh, scratch).asArray(), limit) ?? limit;
  }
  return limit;
}

/**
 * The distance along a unit direction to the first mesh that `counts`, or infinity. It is for estimates: it takes a
 * skinned mesh's box, and any other mesh's shape as it was at first.
 */
export function castRay(
  scene: Scene,
  origin: Vector3,
  direction: Vector3,
  counts: (mesh: AbstractMesh) => boolean,
): number {
  const from = origin.asArray();
  const along = direction.asArray();
  const box = new Array<number>(6);
  const met: [entry: number, mesh: AbstractMesh][] = [];
  for (const mesh of scene.meshes) {
    if (!mesh.subMeshes?.length) continue;
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
    minimumWorld.toArray(box, 0);
    maximumWorld.toArray(box, 3);
    const entry = entryOf(box, 0, from, along);
    if (entry < Infinity) met.push([entry, mesh]);
  }
  let nearest = Infinity;
  for (const [entry, mesh] of met.sort((first, second) => first[0] - second[0])) {
    if (entry < nearest && counts(mesh)) nearest = castAtMesh(mesh, origin, direction, entry, nearest);
  }
  return nearest;
}
