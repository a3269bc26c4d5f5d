import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isEffectMesh } from "./effectMesh.js";
import { perScene } from "./perScene.js";

const mirroredEffectMeshesOf = /* @__PURE__ */ perScene(() => new WeakSet<AbstractMesh>());

/**
 * Lets puddles mirror an effect mesh, which they otherwise skip. In that pass the view and projection matrices are the
 * mirror's, while `scene.activeCamera` stays the camera above the water.
 */
export function showInMirrors(mesh: AbstractMesh): void {
  mirroredEffectMeshesOf(mesh.getScene()).add(mesh);
}

export function showsInMirrors(mesh: AbstractMesh): boolean {
  return !isEffectMesh(mesh) || mirroredEffectMeshesOf(mesh.getScene()).has(mesh);
}
