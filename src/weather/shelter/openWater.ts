import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { unitsPerMeter } from "../../core/units.js";
import type { ISurfaceMaterial } from "../../engine/materials/materialKinds.js";

const WATER_NAME = /(?:^|[^a-z])(?:water|sea|ocean|lake|river|pond)(?![a-z])/i;
/** A see-through sheet counts as water from this width on, in metres, if it is this much more blue or green than red. */
const SMALLEST_SEA = 8;
const SEA_HUE = 1.5;
/** Height over width. */
const FLATNESS = 0.05;

/** Whether the mesh is the surface of a sea or a lake. Rain ends on it, but the ground under it is not dry for that. */
export function isOpenWater(mesh: AbstractMesh): boolean {
  const { x, y, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
  const material: ISurfaceMaterial | null = mesh.material;
  if (!material || y > FLATNESS * Math.min(x, z)) return false;
  const words = `${mesh.name} ${material.name} ${material.getClassName()}`.replace(/([a-z])([A-Z])/g, "$1 $2");
  if (WATER_NAME.test(words)) return true;
  const color = material.albedoColor ?? material.baseColor ?? material.diffuseColor;
  const isWide = 2 * Math.min(x, z) >= SMALLEST_SEA * unitsPerMeter(mesh.getScene());
  return (
    isWide &&
    material.needAlphaBlendingForMesh(mesh) &&
    color !== undefined &&
    Math.max(color.g, color.b) > SEA_HUE * color.r
  );
}
