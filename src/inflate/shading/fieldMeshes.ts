import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";

/** The meshes for whose draws a behavior binds a field. */
export const fieldMeshes = /* @__PURE__ */ new WeakSet<AbstractMesh>();

/** Whether the mesh's shaders have to read a field. */
export function hasInflateField(mesh: AbstractMesh): boolean {
  return fieldMeshes.has(sourceOf(mesh));
}
