import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { chooseShadersAfresh } from "../core/engineInternals.js";
import { perScene } from "../core/perScene.js";
import { sourceOf } from "../core/sourceMesh.js";
import type { InflatedSource } from "./inflatedSource.js";

export const inflatedSourcesOf = /* @__PURE__ */ perScene(() => new Map<AbstractMesh, InflatedSource>());

/** Whether a behavior binds a field for the mesh's draws, so that its shaders have to read one. */
export function hasInflateField(mesh: AbstractMesh): boolean {
  return inflatedSourcesOf(mesh.getScene()).has(sourceOf(mesh));
}

/** Has every mesh of a material pick up a change in its code. Marking it dirty would not reach frozen ones. */
export function refreshShadersOf(material: Material): void {
  const scene = material.getScene();
  for (const mesh of scene.meshes) {
    const drawsWithIt = mesh.subMeshes?.some((subMesh) => subMesh.getMaterial(false) === material);
    if (drawsWithIt) chooseShadersAfresh(mesh);
  }
}
