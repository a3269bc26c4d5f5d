import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hideFromPicks, hideFromSidePasses } from "../engine/meshes/drawHooks.js";
import { keepInSelectionOctree } from "../engine/meshes/drawLists.js";
import { isDepthPeeled, isGeometryPass, isMultiview } from "../engine/unsupportedModes.js";
import { wrapMethod } from "../engine/wrapMethod.js";

export interface IEffectMeshOptions {
  /** Its vertices are where it is drawn, so it can be culled. Otherwise its shader places it. */
  readonly bounded?: boolean;
  /**
   * Water mirrors it. In that pass the view and projection matrices are the mirror's, while `scene.activeCamera` stays
   * the camera above the water.
   */
  readonly mirrored?: boolean;
}

const effectMeshes = /* @__PURE__ */ new WeakMap<AbstractMesh, IEffectMeshOptions>();

/** An empty mesh for an effect to draw with: not pickable, not serialized, and in none of the scene's side passes. */
export function createEffectMesh(name: string, scene: Scene, options: IEffectMeshOptions = { bounded: true }): Mesh {
  const mesh = new Mesh(name, scene);
  mesh.isPickable = false;
  mesh.doNotSerialize = true;
  mesh.doNotSyncBoundingInfo = !options.bounded;
  // This keeps it out of `scene.getWorldExtends()` too.
  if (!options.bounded) mesh.infiniteDistance = mesh.alwaysSelectAsActiveMesh = true;
  hideFromPicks(mesh);
  hideFromSidePasses(mesh);
  wrapMethod(mesh, "render", (render) => (subMesh, enableAlphaMode, replacement) => {
    const unsupported = isMultiview(scene) || (mesh.material?.needAlphaBlendingForMesh(mesh) && isDepthPeeled(scene));
    return unsupported || isGeometryPass(scene) ? mesh : render(subMesh, enableAlphaMode, replacement);
  });
  mesh.onDisposeObservable.addOnce(keepInSelectionOctree(mesh));
  effectMeshes.set(mesh, options);
  return mesh;
}

export function isEffectMesh(mesh: AbstractMesh): boolean {
  return effectMeshes.has(mesh);
}

export function showsInMirrors(mesh: AbstractMesh): boolean {
  return !isEffectMesh(mesh) || effectMeshes.get(mesh)!.mirrored === true;
}
