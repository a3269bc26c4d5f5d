import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { matchesFilter, type MeshFilter } from "../../core/meshFilter.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { isSkyBox } from "../../render/sky/skyBoxes.js";

const NO_SURFACE = /Line|Gaussian/;

/** Whether the mesh keeps rain off, as seen from `viewpoint` by a camera of that layer mask. Updates its world matrix. */
export function shelters(mesh: AbstractMesh, exclude: MeshFilter | null, viewpoint: Vector3, layers: number): boolean {
  if (!mesh.isVisible || mesh.visibility <= 0 || mesh.isBlocked || !(mesh.layerMask & layers)) return false;
  if (!mesh.isEnabled() || !mesh.subMeshes?.length || mesh.material?.alpha === 0) return false;
  if (isEffectMesh(mesh) || NO_SURFACE.test(mesh.getClassName()) || matchesFilter(exclude, mesh)) return false;
  worldMatrixNow(mesh);
  return !isSkyBox(mesh, viewpoint);
}
