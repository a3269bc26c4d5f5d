import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { thinInstanceMatricesOf } from "../engine/meshes/meshState.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { triangleTreeOf } from "./meshTrees.js";
import { entryOf } from "./triangleTree.js";

/** A mesh with more thin instances than this counts as its bounding box. */
const MAX_COPIES = 2000;

const toMesh = /* @__PURE__ */ new Matrix();
const scratch = /* @__PURE__ */ new Vector3();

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
      triangleTreeOf(source)?.cast(from, Vector3.TransformNormalToRef(direction, toMesh, scratch).asArray(), limit) ??
      limit;
  }
  return limit;
}

/**
 * The first mesh that `counts` along a unit direction, and how far it is, which is infinity if there is none. It is for
 * estimates: it takes a skinned mesh's box, and any other mesh's shape as it was at first.
 */
export function castRay(
  meshes: readonly AbstractMesh[],
  origin: Vector3,
  direction: Vector3,
  counts: (mesh: AbstractMesh) => boolean,
): { distance: number; mesh: AbstractMesh | null } {
  const from = origin.asArray();
  const along = direction.asArray();
  const box = new Array<number>(6);
  const met: [entry: number, mesh: AbstractMesh][] = [];
  for (const mesh of meshes) {
    if (!mesh.subMeshes?.length) continue;
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
    minimumWorld.toArray(box, 0);
    maximumWorld.toArray(box, 3);
    const entry = entryOf(box, 0, from, along);
    if (entry < Infinity) met.push([entry, mesh]);
  }
  const hit = { distance: Infinity, mesh: null as AbstractMesh | null };
  for (const [entry, mesh] of met.sort((first, second) => first[0] - second[0])) {
    const distance =
      entry < hit.distance && counts(mesh) ? castAtMesh(mesh, origin, direction, entry, hit.distance) : Infinity;
    if (distance < hit.distance) Object.assign(hit, { distance, mesh });
  }
  return hit;
}
