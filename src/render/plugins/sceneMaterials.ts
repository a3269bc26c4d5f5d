import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";
import { sourceMeshesOf } from "../../engine/meshes/sourceMesh.js";
import { isEffectMesh } from "../effectMesh.js";

/** The materials that the user's meshes are drawn with. */
export function materialsOf(scene: Scene): Set<Material> {
  const materials = new Set<Material | null>();
  for (const mesh of sourceMeshesOf(scene)) {
    if (!isEffectMesh(mesh)) for (const part of mesh.subMeshes ?? []) materials.add(part.getMaterial());
  }
  materials.delete(null);
  return materials as Set<Material>;
}

const latestOf = /* @__PURE__ */ perScene(() => ({ frame: NaN, materials: new Set<Material>() }));

/** The same, found once for all who ask within a frame. */
export function frameMaterialsOf(scene: Scene): ReadonlySet<Material> {
  const latest = latestOf(scene);
  if (latest.frame !== scene.getFrameId()) latest.materials = materialsOf(scene);
  latest.frame = scene.getFrameId();
  return latest.materials;
}
