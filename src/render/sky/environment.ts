import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { lerp } from "../../core/math.js";

/** What the environment texture's texels are multiplied by. */
export function environmentLevelOf(scene: Scene): number {
  return Math.max(0, (scene.environmentTexture?.level ?? 0) * scene.environmentIntensity * scene.iblIntensity);
}

/** An environment's irradiance is worked out on the first request, and arrives later. */
export function isEnvironmentReady({ environmentTexture: environment }: Scene): boolean {
  return !environment?.isCube || !environment.isReady() || environment.sphericalPolynomial !== null;
}

/** The environment's diffuse light, blended from that on level ground (`upShare` 1) over its mean from all round (0) to that on a ceiling (-1). */
export function environmentLightToRef(scene: Scene, upShare: number, result: Color3): Color3 {
  const environment = scene.environmentTexture;
  const harmonics = environment?.isReady() ? environment.sphericalPolynomial : null;
  if (!harmonics?.yy) return result.setAll(0);
  const { xx, yy, zz, y } = harmonics;
  const level = environmentLevelOf(scene);
  const along = (axis: "x" | "y" | "z"): number =>
    level *
    Math.max(0, lerp((xx[axis] + yy[axis] + zz[axis]) / 3, yy[axis] + Math.sign(upShare) * y[axis], Math.abs(upShare)));
  return result.set(along("x"), along("y"), along("z"));
}

/** Takes a direction of the world to where materials look it up in the environment. */
export function environmentTurnToRef(scene: Scene, environment: BaseTexture, result: Matrix): Matrix {
  result.copyFrom(environment.getReflectionTextureMatrix());
  const flipY = environment.coordinatesMode === Constants.TEXTURE_INVCUBIC_MODE ? -1 : 1;
  const flipZ = environment.invertZ === scene.useRightHandedSystem ? 1 : -1;
  for (let row = 0; row < 12; row += 4) result.multiplyAtIndex(row + 1, flipY).multiplyAtIndex(row + 2, flipZ);
  return result;
}
