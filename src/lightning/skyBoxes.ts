import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isEffectMesh } from "../core/effectMesh.js";
import { unitsPerMeter } from "../core/units.js";
import { isSkyBox, isUnlit } from "../weather/shelterCasters.js";

const SKY_NAME = /sky[\s_-]?(box|dome|sphere|$)/i;
const SKY_MATERIAL = /^(Sky|Background)Material$/;
/** Half the height of the smallest shell that is taken for a sky without saying so, in metres. */
const HALL_LIMIT = 50;

/** Whether clouds and bolts belong in front of the mesh. Stricter than `isSkyBox`, since a mistake would hide a hall. */
export function isBackdrop(mesh: AbstractMesh, eye: Vector3): boolean {
  const material = mesh.material as StandardMaterial | null;
  if (!material || isEffectMesh(mesh) || !isSkyBox(mesh, eye) || !mesh.isEnabled()) return false;
  if (mesh.infiniteDistance || material.reflectionTexture?.coordinatesMode === Constants.TEXTURE_SKYBOX_MODE)
    return true;
  if (SKY_NAME.test(mesh.name) || SKY_MATERIAL.test(material.getClassName())) return true;
  const lit = material.maxSimultaneousLights !== undefined && !isUnlit(material);
  return !lit && mesh.getBoundingInfo().boundingBox.extendSizeWorld.y >= HALL_LIMIT * unitsPerMeter(mesh.getScene());
}
