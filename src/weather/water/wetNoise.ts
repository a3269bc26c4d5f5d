import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../../core/quality.js";
import { addOctave, NOISE_SIZE } from "../../render/noise/tilingNoise.js";
import { createDataTexture } from "../../render/textures.js";

const RANKS = 1024;

/** The same for every scene, and never changed once made. */
let texels: Uint8Array | undefined;

/** Fills a channel with noise whose values are spread evenly, so that a threshold is also a share of the area. */
function fillEvenly(rgba: Uint8Array, channel: number, seed: number, octaves: number[], falloff: number): void {
  const field = new Float32Array(NOISE_SIZE * NOISE_SIZE).fill(0.5);
  octaves.forEach((cells, index) => addOctave(field, cells, (1 - falloff) * falloff ** index, seed + index));
  const below = new Float32Array(RANKS + 1);
  for (const value of field) below[((value * RANKS) | 0) + 1]++;
  for (let rank = 0; rank < RANKS; rank++) below[rank + 1] += below[rank];
  field.forEach((value, texel) => (rgba[texel * 4 + channel] = (256 * below[(value * RANKS) | 0]) / field.length));
}

/** Tiling noise: red is a broad mottle, green and blue are a fine grain, and alpha a coarser one. */
export function createWetNoise(scene: Scene, quality: Quality): RawTexture {
  if (!texels) {
    texels = new Uint8Array(NOISE_SIZE * NOISE_SIZE * 4);
    fillEvenly(texels, 0, 2, [13, 23, 47, 89], 0.55);
    fillEvenly(texels, 1, 10, [61, 113], 0.45);
    fillEvenly(texels, 2, 21, [59, 109], 0.45);
    fillEvenly(texels, 3, 30, [17, 37, 79], 0.6);
  }
  const sampling = quality === "low" ? Texture.LINEAR_LINEAR_MIPNEAREST : Texture.TRILINEAR_SAMPLINGMODE;
  return createDataTexture("cloudburstWetNoise", scene, texels, NOISE_SIZE, NOISE_SIZE, {
    sampling,
    mipmaps: true,
    tiles: true,
  });
}
