import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";

export interface IDataTextureOptions {
  /** A sampling mode, with mipmaps if `mipmaps` is set. Default bilinear. */
  readonly sampling?: number;
  readonly mipmaps?: boolean;
  readonly tiles?: boolean;
  /** Default RGBA. */
  readonly format?: number;
}

/** A texture of computed texels: bytes, half floats (as a `Uint16Array`) or floats. */
export function createDataTexture(
  name: string,
  scene: Scene,
  texels: Uint8Array | Uint16Array | Float32Array,
  width: number,
  height: number,
  options: IDataTextureOptions = {},
): RawTexture {
  const { TEXTURETYPE_UNSIGNED_BYTE: byte, TEXTURETYPE_HALF_FLOAT: half, TEXTURETYPE_FLOAT: float } = Constants;
  const type = texels.BYTES_PER_ELEMENT === 1 ? byte : texels.BYTES_PER_ELEMENT === 2 ? half : float;
  // Not every device can filter floats.
  const usual = type === float ? Constants.TEXTURE_NEAREST_SAMPLINGMODE : Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
  const { sampling = usual, mipmaps = false, format = Constants.TEXTUREFORMAT_RGBA } = options;
  const texture = new RawTexture(texels, width, height, format, scene, mipmaps, false, sampling, type);
  texture.name = name;
  // Babylon's default of 4 is very slow in software.
  texture.anisotropicFilteringLevel = 1;
  if (options.tiles) texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  return texture;
}

const floatBits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(4));

/** Rounds towards zero. */
export function toHalfFloat(value: number): number {
  floatBits.setFloat32(0, value);
  const size = floatBits.getUint32(0) & 0x7fffffff;
  const bits = size < 0x38800000 ? 0 : (size - 0x38000000) >> 13;
  return value < 0 ? bits | 0x8000 : bits;
}

/** Whether there is nothing to wait for: the texture is absent, ready, disposed, or has failed. */
export function isSettled(texture: BaseTexture | null): boolean {
  return !texture || texture.isReady() || texture.loadingError || !texture.getInternalTexture();
}
