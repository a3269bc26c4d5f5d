import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { randomAt } from "../core/random.js";
import type { IBed } from "./bed.js";

const NOISE_SIDE = 128;
const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Uint32Array(float.buffer);
let noiseTexels: Uint8Array | undefined;

/** Also switches off anisotropic filtering, which is on by default, slow in software and of no use without mipmaps. */
function named<T extends BaseTexture>(texture: T, name: string): T {
  return Object.assign(texture, { name, anisotropicFilteringLevel: 1 });
}

function toHalfFloat(value: number): number {
  float[0] = value;
  const size = floatBits[0] & 0x7fffffff;
  const bits = size < 0x38800000 ? 0 : (size - 0x38000000) >> 13;
  return value < 0 ? bits | 0x8000 : bits;
}

/** The bed and the puddle's share of each cell. Half floats, since eight bits would show as steps in a moving shore. */
export function bedTexels({ cells }: IBed, shareOf: (cell: number) => number = () => 1): Uint16Array {
  return new Uint16Array(cells.length * 2).map((_, at) => toHalfFloat(at % 2 ? shareOf(at >> 1) : cells[at >> 1]));
}

export function createBedTexture(bed: IBed, scene: Scene): RawTexture {
  const { TEXTUREFORMAT_RG: format, TEXTURE_BILINEAR_SAMPLINGMODE: bilinear, TEXTURETYPE_HALF_FLOAT: type } = Constants;
  const texture = new RawTexture(bedTexels(bed), bed.side, bed.side, format, scene, false, false, bilinear, type);
  return named(texture, "puddleBed");
}

/**
 * A tile of noise around 0.5: the slopes of a choppy surface along X and Z, a broad cloudy pattern, and a fine grain.
 * It is a sum of waves that fit the tile, so it has neither a seam nor the grain of a grid.
 */
function makeNoise(): Uint8Array {
  const sums = new Float32Array(NOISE_SIDE * NOISE_SIDE * 4);
  const sines = Float32Array.from({ length: NOISE_SIDE }, (_, step) => Math.sin((2 * Math.PI * step) / NOISE_SIDE));
  for (let wave = 0; wave < 96; wave++) {
    const isChop = wave % 2 === 0;
    const turns = isChop ? 5 + 11 * randomAt(1, wave) : 1.4 * 9 ** randomAt(1, wave);
    const [cos, sin] = [Math.cos(wave * 1.2), Math.sin(wave * 1.2)];
    const [alongX, alongZ] = [Math.round(turns * cos), Math.round(turns * sin)];
    const phase = Math.floor(randomAt(2, wave) * NOISE_SIDE);
    for (let index = 0; index < NOISE_SIDE * NOISE_SIDE; index++) {
      const value = sines[(alongX * index + alongZ * ((index / NOISE_SIDE) | 0) + phase) & (NOISE_SIDE - 1)];
      if (isChop) {
        sums[index * 4] += 0.05 * cos * value;
        sums[index * 4 + 1] += 0.05 * sin * value;
      } else sums[index * 4 + 2] += (0.11 * value) / turns;
    }
  }
  return new Uint8Array(
    new Uint8ClampedArray(sums.map((sum, at) => 255 * (at % 4 === 3 ? randomAt(3, at) : sum + 0.5))),
  );
}

export function createNoiseTexture(scene: Scene): RawTexture {
  const texture = RawTexture.CreateRGBATexture(
    (noiseTexels ??= makeNoise()),
    NOISE_SIDE,
    NOISE_SIDE,
    scene,
    false,
    false,
  );
  texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  return named(texture, "puddleNoise");
}
