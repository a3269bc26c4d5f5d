import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { randomAt } from "../core/random.js";
import type { IBed } from "./bed.js";

const NOISE_SIDE = 128;

function toHalfFloat(value: number): number {
  const size = Math.abs(value);
  const exponent = Math.floor(Math.log2(size));
  const bits = exponent < -14 ? 0 : ((exponent + 14) << 10) + Math.round((size / 2 ** exponent) * 1024);
  return value < 0 ? bits | 0x8000 : bits;
}

/** Half floats, since eight bits would show as steps in a moving shore. */
export function createBedTexture({ side, cells }: IBed, scene: Scene): RawTexture {
  const { TEXTURE_BILINEAR_SAMPLINGMODE: bilinear, TEXTURETYPE_HALF_FLOAT: type } = Constants;
  const data = Uint16Array.from(cells, toHalfFloat);
  return Object.assign(RawTexture.CreateRTexture(data, side, side, scene, false, false, bilinear, type), {
    name: "puddleBed",
  });
}

/**
 * A tile of noise around 0.5: the slopes of a choppy surface along X and Z, a broad cloudy pattern, and a fine grain.
 * It is a sum of waves that fit the tile, so it has neither a seam nor the grain of a grid.
 */
export function createNoiseTexture(scene: Scene): RawTexture {
  const sums = new Float32Array(NOISE_SIDE * NOISE_SIDE * 4);
  const sines = Float32Array.from({ length: NOISE_SIDE }, (_, step) => Math.sin((2 * Math.PI * step) / NOISE_SIDE));
  for (let wave = 0; wave < 96; wave++) {
    const isChop = wave % 2 === 0;
    const turns = isChop ? 5 + 11 * randomAt(1, wave) : 1.4 * 9 ** randomAt(1, wave);
    const [cos, sin] = [Math.cos(wave * 1.2), Math.sin(wave * 1.2)];
    const [alongX, alongZ] = [Math.round(turns * cos), Math.round(turns * sin)];
    const phase = Math.floor(randomAt(2, wave) * NOISE_SIDE);
    for (let index = 0; index < NOISE_SIDE * NOISE_SIDE; index++) {
      const value = sines[(alongX * index + alongZ * Math.floor(index / NOISE_SIDE) + phase) & (NOISE_SIDE - 1)];
      if (isChop) {
        sums[index * 4] += 0.05 * cos * value;
        sums[index * 4 + 1] += 0.05 * sin * value;
      } else sums[index * 4 + 2] += (0.11 * value) / turns;
    }
  }
  const bytes = Uint8ClampedArray.from(sums, (sum, at) => 255 * (at % 4 === 3 ? randomAt(3, at) : sum + 0.5));
  const texture = RawTexture.CreateRGBATexture(new Uint8Array(bytes), NOISE_SIDE, NOISE_SIDE, scene, false, false);
  texture.name = "puddleNoise";
  texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  return texture;
}
