import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { matchesFilter, type MeshFilter } from "../../core/meshFilter.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { isSkyBox } from "../../render/sky/skyBoxes.js";

const NO_SURFACE = /Line|Gaussian/;

const clearColors = /* @__PURE__ */ new WeakMap<VertexBuffer, boolean>();

function hasClearVertices(mesh: Mesh): boolean {
  const colors = mesh.hasVertexAlpha && mesh.useVertexColors ? mesh.getVertexBuffer(VertexBuffer.ColorKind) : null;
  if (colors?.getSize() !== 4 || colors.isUpdatable()) return false;
  if (!clearColors.has(colors)) {
    const data = mesh.getVerticesData(VertexBuffer.ColorKind) as Float32Array | null;
    clearColors.set(colors, data?.every((value, at) => at % 4 < 3 || value === 0) ?? false);
  }
  return clearColors.get(colors)!;
}

/** False for a part that is no surface: one that draws nothing, or only adds light, as a sunbeam does. */
export function stopsRain(subMesh: SubMesh): boolean {
  const material = subMesh.getMaterial();
  const mesh = subMesh.getRenderingMesh();
  if (!material) return true;
  if (material.disableDepthWrite || material.disableColorWrite) return false;
  if (!material.needAlphaBlendingForMesh(mesh)) return material.alpha > 0 || !material.needAlphaTestingForMesh(mesh);
  const addsLight = material.alphaMode === Constants.ALPHA_ADD || material.alphaMode === Constants.ALPHA_ONEONE;
  return material.alpha > 0 && !addsLight && !hasClearVertices(mesh);
}

/** Whether the mesh keeps rain off, as seen from `viewpoint` by a camera of that layer mask. Updates its world matrix. */
export function shelters(mesh: AbstractMesh, exclude: MeshFilter | null, viewpoint: Vector3, layers: number): boolean {
  if (!mesh.isVisible || mesh.visibility <= 0 || mesh.isBlocked || !(mesh.layerMask & layers)) return false;
  if (!mesh.isEnabled() || !mesh.subMeshes?.length) return false;
  if (isEffectMesh(mesh) || NO_SURFACE.test(mesh.getClassName()) || matchesFilter(exclude, mesh)) return false;
  if (!mesh.subMeshes.some(stopsRain)) return false;
  worldMatrixNow(mesh);
  return !isSkyBox(mesh, viewpoint);
}
