import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { drawOnlyWithOwnMaterial } from "./engineInternals.js";
import { isDepthPeeled, isMultiview } from "./limits.js";
import { perScene } from "./perScene.js";
import { keepInSelectionOctree } from "./renderModes.js";

const effectMeshesOf = /* @__PURE__ */ perScene(() => new WeakSet<AbstractMesh>());

/** An empty mesh for an effect to draw with: not pickable, not serialized, and in none of the scene's side passes. */
export function createEffectMesh(name: string, scene: Scene): Mesh {
  const mesh = new Mesh(name, scene);
  mesh.isPickable = false;
  // A pick with a predicate does not ask `isPickable`.
  mesh.intersects = (): PickingInfo => new PickingInfo();
  mesh.doNotSerialize = true;
  drawOnlyWithOwnMaterial(
    mesh,
    () => !isMultiview(scene) && !(mesh.material!.needAlphaBlendingForMesh(mesh) && isDepthPeeled(scene)),
  );
  keepInSelectionOctree(mesh);
  effectMeshesOf(scene).add(mesh);
  return mesh;
}

/** An effect mesh whose shader places it. It is never culled, and does not count towards `scene.getWorldExtends()`. */
export function createUnboundedEffectMesh(name: string, scene: Scene): Mesh {
  const mesh = createEffectMesh(name, scene);
  mesh.infiniteDistance = true;
  mesh.alwaysSelectAsActiveMesh = true;
  mesh.doNotSyncBoundingInfo = true;
  return mesh;
}

export function isEffectMesh(mesh: AbstractMesh): boolean {
  return effectMeshesOf(mesh.getScene()).has(mesh);
}
