import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { perScene } from "./perScene.js";

/** Meshes that are drawn in the place of others, as shards are for a broken mesh. */
export const standInsOf = /* @__PURE__ */ perScene(() => ({
  originals: new WeakMap<AbstractMesh, AbstractMesh>(),
  replaced: new WeakSet<AbstractMesh>(),
}));

/** The mesh that a stand-in is drawn for. Any other mesh is its own original. */
export function originalOf(mesh: AbstractMesh): AbstractMesh {
  return standInsOf(mesh.getScene()).originals.get(mesh) ?? mesh;
}

/** Whether a stand-in is now drawn for the mesh, so that its own geometry is not what is seen. */
export function isReplaced(mesh: AbstractMesh): boolean {
  return standInsOf(mesh.getScene()).replaced.has(mesh);
}
