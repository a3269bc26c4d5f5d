import type { Material } from "@babylonjs/core/Materials/material.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isEffectMesh } from "../core/effectMesh.js";
import { matchesFilter, type MeshFilter } from "../core/meshFilter.js";
import { unitsPerMeter } from "../core/units.js";

type AnyMaterial = Material & { disableLighting?: boolean; unlit?: boolean; reflectionTexture?: BaseTexture | null };

const SKY_NAME = /sky[\s_-]?(box|dome|sphere)|^sky$/i;
const NO_SURFACE = /Line|Gaussian/;

export function isUnlit(material: AnyMaterial | null): boolean {
  return Boolean(material?.disableLighting || material?.unlit);
}

/** Whether the mesh says that it is a sky, or is a big, even shell around `viewpoint`. */
export function isSkyBox(mesh: AbstractMesh, viewpoint: Vector3): boolean {
  const material: AnyMaterial | null = mesh.material;
  if (mesh.infiniteDistance || material?.reflectionTexture?.coordinatesMode === Texture.SKYBOX_MODE) return true;
  const { extendSizeWorld: half, centerWorld } = mesh.getBoundingInfo().boundingBox;
  const meter = unitsPerMeter(mesh.getScene());
  const least = Math.min(half.x, half.y, half.z);
  if (least < 5 * meter || mesh.hasThinInstances) return false;
  if (SKY_NAME.test(mesh.name) || material?.getClassName() === "SkyMaterial") return true;
  const even = Math.max(half.x, half.y, half.z) < 1.5 * least;
  const big = least >= (isUnlit(material) ? 15 : 40) * meter;
  return even && big && Vector3.Distance(viewpoint, centerWorld) < 0.9 * least;
}

/** Whether the mesh keeps rain off, as seen from `viewpoint` by a camera of that layer mask. Updates its world matrix. */
export function shelters(mesh: AbstractMesh, exclude: MeshFilter | null, viewpoint: Vector3, layers: number): boolean {
  if (!mesh.isVisible || mesh.visibility <= 0 || mesh.isBlocked || !(mesh.layerMask & layers)) return false;
  if (!mesh.isEnabled() || !mesh.subMeshes?.length || mesh.material?.alpha === 0) return false;
  if (isEffectMesh(mesh) || NO_SURFACE.test(mesh.getClassName()) || matchesFilter(exclude, mesh)) return false;
  if (!mesh.isSynchronized()) mesh.computeWorldMatrix(true);
  return !isSkyBox(mesh, viewpoint);
}
