import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { canHostPlugin, type IReliefMaterial } from "../../engine/materials/materialKinds.js";
import { definePacked, type ValueOf } from "../../render/shader/packed.js";
import { JOINT_RULES } from "../../weather/water/joints.js";

/** How to read the depth of a joint from one of the ground's maps. It gives 0 where there is no such map. */
export const Paving = /* @__PURE__ */ definePacked("Paving", "Matrix", {
  /** From the ground's texture coordinates to the map's. */
  toU: "0.xyzw",
  toV: "1.xyzw",
  /** The depth is this much of each channel, plus `base`. */
  channels: "2.xyzw",
  base: "3.x",
});

/** A map on a second set of coordinates holds baked shadows. */
function onFirstUvs(texture: BaseTexture | null | undefined): BaseTexture | null {
  return texture?.coordinatesIndex === 0 ? texture : null;
}

function packedOcclusionOf(material: IReliefMaterial): BaseTexture | null | undefined {
  return material.useAmbientOcclusionFromMetallicTextureRed ? material.metallicTexture : null;
}

function occlusionOf(material: IReliefMaterial): BaseTexture | null {
  return onFirstUvs(packedOcclusionOf(material) ?? material.ambientTexture ?? material.occlusionTexture);
}

/** The map that shows a material's joints. Tiling that is broken up moves them away from the map's own. */
function jointMapOf(material: IReliefMaterial | null): BaseTexture | null {
  if (!material || !canHostPlugin(material) || material.textureRepetitionMode) return null;
  const bumps = material.bumpTexture ?? material.normalTexture ?? material.geometryNormalTexture;
  return occlusionOf(material) ?? (material.useObjectSpaceNormalMap ? null : onFirstUvs(bumps));
}

/** One of the materials of `meshes`, if all of them show their joints by the same map. */
export function pavedMaterialOf(meshes: readonly AbstractMesh[]): IReliefMaterial | null {
  let first: IReliefMaterial | null = null;
  for (const mesh of meshes) {
    for (const material of (mesh.material as MultiMaterial | null)?.subMaterials ?? [mesh.material]) {
      const map = jointMapOf(material);
      if (!map || map !== jointMapOf((first ??= material))) return null;
    }
    if (!mesh.isVerticesDataPresent(VertexBuffer.UVKind)) return null;
  }
  return first;
}

/** Returns the map of a material's joints, and puts how to read it into `result`. */
export function readPaving(material: IReliefMaterial | null, result: ValueOf<typeof Paving>): BaseTexture | null {
  const { OCCLUSION_CAVITY, HEIGHT_CAVITY, BEVEL_CAVITY } = JOINT_RULES;
  const map = jointMapOf(material);
  let [red, blue, alpha, base] = [0, 0, 0, 0];
  if (material && map?.isReady()) {
    const { m } = map.getTextureMatrix();
    result.setField("toU", m[0], m[4], m[8]);
    result.setField("toV", m[1], m[5], m[9]);
    if (map === occlusionOf(material)) {
      const factor = OCCLUSION_CAVITY[0] * (material.ambientTextureStrength ?? material.occlusionStrength ?? 1);
      red = -factor * (packedOcclusionOf(material) ? 1 : map.level);
      base = factor - OCCLUSION_CAVITY[1];
    } else if (material.useParallax) {
      alpha = -HEIGHT_CAVITY;
      base = 1;
    } else {
      // Blue runs from -1 to 1, and what it lacks of 1 grows with the square of the tilt.
      base = 2 * BEVEL_CAVITY * map.level ** 2;
      blue = -base;
    }
  }
  result.setField("channels", red, 0, blue, alpha);
  result.setField("base", base);
  return map;
}
