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
const MAX_SKY_VERTICES = 20_000;
const NO_SURFACE = /Line|Gaussian/;

export function isUnlit(material: AnyMaterial | null): boolean {
  return Boolean(material?.disableLighting || material?.unlit);
}

/** Whether the mesh says that it is a sky, or is a big, even shell around `viewpoint`. */
export function isSkyBox(mesh: AbstractMesh, viewpoint: Vector3): boolean {
  const material: AnyMaterial | null = mesh.material;
  if (mesh.infiniteDistance || material?.reflectionTexture?.coordinatesMode === Texture.SKYBOX_MODE) return true;
  // In its own axes: the world's box around tilted ground is a cube too.
  const { extendSize, centerWorld, directions } = mesh.getBoundingInfo().boundingBox;
  const x = extendSize.x * directions[0].length();
  const y = extendSize.y * directions[1].length();
  const z = extendSize.z * directions[2].length();
  const meter = unitsPerMeter(mesh.getScene());
  const least = Math.min(x, y, z);
  if (least < 5 * meter || mesh.hasThinInstances) return false;
  if (SKY_NAME.test(mesh.name) || material?.getClassName() === "SkyMaterial") return true;
  const unlit = isUnlit(material);
  if (Math.max(x, y, z) > (unlit ? 1.5 : 1.15) * least || least < (unlit ? 15 : 40) * meter) return false;
  if (mesh.getTotalVertices() > MAX_SKY_VERTICES || Vector3.Distance(viewpoint, centerWorld) > least) return false;
  // A hall stands on the ground, so the eye is near its floor. A sky has the ground about half-way up.
  return least >= 100 * meter || Math.abs(viewpoint.y - centerWorld.y) < 0.4 * least;
}

/** Whether the mesh keeps rain off, as seen from `viewpoint` by a camera of that layer mask. Updates its world matrix. */
export function shelters(mesh: AbstractMesh, exclude: MeshFilter | null, viewpoint: Vector3, layers: number): boolean {
  if (!mesh.isVisible || mesh.visibility <= 0 || mesh.isBlocked || !(mesh.layerMask & layers)) return false;
  if (!mesh.isEnabled() || !mesh.subMeshes?.length || mesh.material?.alpha === 0) return false;
  if (isEffectMesh(mesh) || NO_SURFACE.test(mesh.getClassName()) || matchesFilter(exclude, mesh)) return false;
  mesh.computeWorldMatrix(!mesh.isSynchronized());
  return !isSkyBox(mesh, viewpoint);
}
