import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { matchesFilter, type MeshFilter } from "../../core/meshFilter.js";
import { unitsPerMeter } from "../../core/units.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { isSkyBox } from "../../render/sky/skyBoxes.js";
import { isOpenWater } from "./openWater.js";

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

export function hasSurface(mesh: AbstractMesh): boolean {
  return !NO_SURFACE.test(mesh.getClassName());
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

/** Whether it is a surface of the user's that a camera of that layer mask draws. */
export function showsSurface(mesh: AbstractMesh, layers: number): boolean {
  if (!mesh.isVisible || mesh.visibility <= 0 || mesh.isBlocked || !(mesh.layerMask & layers)) return false;
  return mesh.isEnabled() && mesh.subMeshes?.length > 0 && !isEffectMesh(mesh) && hasSurface(mesh);
}

/** Whether the mesh keeps rain off, as seen from `viewpoint` by a camera of that layer mask. Updates its world matrix. */
export function shelters(mesh: AbstractMesh, exclude: MeshFilter | null, viewpoint: Vector3, layers: number): boolean {
  if (!showsSurface(mesh, layers) || matchesFilter(exclude, mesh)) return false;
  if (!mesh.subMeshes.some(stopsRain)) return false;
  worldMatrixNow(mesh);
  return !isSkyBox(mesh, viewpoint);
}

/** A figure, a small thing on the move, or open water: each keeps drops off, but what is under it is wet. */
export function leavesNoDrySpot(mesh: AbstractMesh, moves: boolean): boolean {
  const { x, y, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
  const width = (2 * Math.max(x, z)) / unitsPerMeter(mesh.getScene());
  if (isOpenWater(mesh)) return true;
  if (mesh.skeleton) return width < 2.5;
  // A figure may stand still, but a roof may be built of instanced blocks.
  const upright = y > 0.6 * Math.max(x, z) && !mesh.isAnInstance && !mesh.hasInstances;
  return !mesh.hasThinInstances && width < (moves ? 1.8 : upright ? 1.2 : 0);
}
