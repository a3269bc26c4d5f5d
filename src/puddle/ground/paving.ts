import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { ISurfaceMaterial } from "../../engine/materials/materialKinds.js";
import { definePacked, type ValueOf } from "../../render/shader/packed.js";
import { JOINT_RULES } from "../../weather/water/joints.js";

/** How to read the depth of a joint from one of the ground's maps. All of it is 0 where there is no such map. */
export const Paving = /* @__PURE__ */ definePacked("Paving", "Matrix", {
  /** From the ground's texture coordinates to the map's. */
  toU: "0.xyz",
  toV: "1.xyz",
  /** The depth is this much of each channel, plus `base`. */
  channels: "2.xyzw",
  base: "0.w",
  isPaved: "1.w",
});

export interface IJointMap {
  readonly texture: BaseTexture;
  readonly channels: readonly number[];
  readonly base: number;
}

const UNPAVED = { channels: [0, 0, 0, 0], base: 0, isPaved: false };

/** A map on a second set of coordinates holds baked shadows. */
function isUsable(texture: BaseTexture | null | undefined): texture is BaseTexture {
  return texture?.coordinatesIndex === 0;
}

function jointMapOf(material: ISurfaceMaterial | null): IJointMap | null {
  if (!material) return null;
  const { OCCLUSION_CAVITY, HEIGHT_CAVITY, BEVEL_CAVITY } = JOINT_RULES;
  const packed = material.useAmbientOcclusionFromMetallicTextureRed ? material.metallicTexture : null;
  const [occlusion, bumps] = [packed ?? material.ambientTexture, material.bumpTexture];
  if (isUsable(occlusion)) {
    const factor = OCCLUSION_CAVITY[0] * (material.ambientTextureStrength ?? 1);
    return { texture: occlusion, channels: [-factor, 0, 0, 0], base: factor - OCCLUSION_CAVITY[1] };
  }
  if (!isUsable(bumps)) return null;
  if (material.useParallax) return { texture: bumps, channels: [0, 0, 0, -HEIGHT_CAVITY], base: 1 };
  // Blue runs from -1 to 1, and what it lacks of 1 grows with the square of the tilt.
  const factor = 2 * BEVEL_CAVITY * bumps.level ** 2;
  return { texture: bumps, channels: [0, 0, -factor, 0], base: factor };
}

/** The map that shows the joints in all of `meshes`, if they share one. */
export function sharedJointMapOf(meshes: readonly AbstractMesh[]): IJointMap | null {
  const map = jointMapOf(meshes[0]?.material ?? null);
  return map && meshes.every(({ material }) => jointMapOf(material)?.texture === map.texture) ? map : null;
}

export function pavingToRef(map: IJointMap | null, result: ValueOf<typeof Paving>): void {
  if (map?.texture.isReady()) {
    const { m } = map.texture.getTextureMatrix();
    result.set({
      toU: [m[0], m[4], m[8]],
      toV: [m[1], m[5], m[9]],
      channels: map.channels,
      base: map.base,
      isPaved: true,
    });
  } else if (result.get("isPaved")) result.set(UNPAVED);
}
