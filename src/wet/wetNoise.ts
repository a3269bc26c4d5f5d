import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { randomAt } from "../core/random.js";

const SIZE = 256;
const RANKS = 1024;

/** Adds smooth noise of `cells` a side, which tiles, to `field`. */
function addOctave(field: Float32Array, cells: number, weight: number, seed: number): void {
  const corners = Float32Array.from({ length: cells * cells }, (_, index) => weight * (randomAt(seed, index) - 0.5));
  const ease = (share: number): number => share * share * (3 - 2 * share);
  for (let texel = 0; texel < field.length; texel++) {
    // Sheared by a whole tile, so that the octaves' grids do not line up.
    const y = ((texel >> 8) * cells) / SIZE;
    const x = ((texel & 255) * cells) / SIZE + (seed % 2) * y;
    const left = Math.floor(x) % cells;
    const right = (left + 1) % cells;
    const low = Math.floor(y) * cells;
    const high = (low + cells) % corners.length;
    const across = ease(x % 1);
    const below = corners[low + left] + (corners[low + right] - corners[low + left]) * across;
    const above = corners[high + left] + (corners[high + right] - corners[high + left]) * across;
    field[texel] += below + (above - below) * ease(y % 1);
  }
}

/** Noise whose values are spread evenly over 0 to 255, so that a threshold is also a share of the area. */
function evenNoise(seed: number, octaves: readonly number[], falloff: number): Uint8Array {
  const field = new Float32Array(SIZE * SIZE).fill(0.5);
  octaves.forEach((cells, index) => addOctave(field, cells, (1 - falloff) * falloff ** index, seed + index));
  const below = new Float32Array(RANKS + 1);
  for (const value of field) below[Math.floor(value * RANKS) + 1]++;
  for (let rank = 0; rank < RANKS; rank++) below[rank + 1] += below[rank];
  return Uint8Array.from(field, (value) => (256 * below[Math.floor(value * RANKS)]) / field.length);
}

/** Tiling noise: red is the lie of the ground, green and blue are a fine grain, and alpha a coarser one. */
export function createWetNoise(scene: Scene): RawTexture {
  const channels = [
    evenNoise(2, [13, 23, 47, 89], 0.55),
    evenNoise(10, [61, 113], 0.45),
    evenNoise(21, [59, 109], 0.45),
    evenNoise(30, [17, 37, 79], 0.6),
  ];
  const texels = new Uint8Array(SIZE * SIZE * 4).map((_, index) => channels[index & 3][index >> 2]);
  const texture = RawTexture.CreateRGBATexture(texels, SIZE, SIZE, scene, true, false, Texture.TRILINEAR_SAMPLINGMODE);
  texture.name = "cloudburstWetNoise";
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  texture.anisotropicFilteringLevel = 1;
  return texture;
}
