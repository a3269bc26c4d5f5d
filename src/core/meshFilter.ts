import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";

/** Picks out meshes: a list of nodes, their descendants included, or a predicate. */
export type MeshFilter = readonly Node[] | ((mesh: AbstractMesh) => boolean);

export function matchesFilter(filter: MeshFilter | null, mesh: AbstractMesh): boolean {
  if (filter === null) return false;
  if (typeof filter === "function") return filter(mesh);
  for (let node: Node | null = mesh; node; node = node.parent) {
    if (filter.includes(node)) return true;
  }
  return false;
}
