import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";

/**
 * On WebGL, binding a texture leaves these on it. They are those that a post-process expects: some drivers blur an
 * anisotropic lookup even at one texel a pixel.
 */
export function plainTexture(texture: InternalTexture | null): ThinTexture {
  const clamped = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  return Object.assign(new ThinTexture(texture), { anisotropicFilteringLevel: 1, wrapU: clamped, wrapV: clamped });
}
