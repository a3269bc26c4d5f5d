import type { Scene } from "@babylonjs/core/scene.js";
import { viewpointOf } from "../../engine/cameras.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { shelters } from "./shelterCasters.js";

const GROUPS = 4;

/** The rendering group whose meshes cover the most ground: the level's, and not the sky's, a weapon's or a marker's. */
export function levelGroupOf(scene: Scene, layers: number): number {
  if (!scene.meshes.some((mesh) => mesh.renderingGroupId > 0 && !isEffectMesh(mesh))) return 0;
  const viewpoint = viewpointOf(scene);
  const areas = new Array<number>(GROUPS).fill(0);
  for (const mesh of scene.meshes) {
    if (!(mesh.renderingGroupId < GROUPS) || !shelters(mesh, null, viewpoint, layers)) continue;
    const { x, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
    areas[mesh.renderingGroupId] += x * z || 0;
  }
  return areas.indexOf(Math.max(...areas));
}
