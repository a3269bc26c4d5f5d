import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { perScene } from "../../core/perScene.js";

/** Meshes that are drawn in the place of others, as shards are for a broken mesh. */
export const proxiesOf = /* @__PURE__ */ perScene(() => ({
  originals: new WeakMap<AbstractMesh, AbstractMesh>(),
  replaced: new WeakSet<AbstractMesh>(),
}));

/** The mesh that a proxy is drawn for. Any other mesh is its own original. */
export function originalOf(mesh: AbstractMesh): AbstractMesh {
  return proxiesOf(mesh.getScene()).originals.get(mesh) ?? mesh;
}

/** Whether a proxy is now drawn for the mesh, so that its own geometry is not what is seen. */
export function isReplaced(mesh: AbstractMesh): boolean {
  return proxiesOf(mesh.getScene()).replaced.has(mesh);
}
