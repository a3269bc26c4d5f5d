import { randomAt } from "./random.js";

/** The side of a field of noise, in texels. */
export const NOISE_SIZE = 256;

/** Adds smooth noise of `cells` a side, which tiles, to `field`. */
export function addOctave(field: Float32Array, cells: number, weight: number, seed: number): void {
  // Globals are slow to look up in a test runner's sandbox.
  const { floor } = Math;
  const corners = Float32Array.from({ length: cells * cells }, (_, index) => weight * (randomAt(seed, index) - 0.5));
  const ease = (share: number): number => share * share * (3 - 2 * share);
  for (let texel = 0; texel < field.length; texel++) {
    // Sheared by a whole tile, so that the octaves' grids do not line up.
    const y = ((texel >> 8) * cells) / NOISE_SIZE;
    const x = ((texel & 255) * cells) / NOISE_SIZE + (seed % 2) * y;
    const left = floor(x) % cells;
    const right = (left + 1) % cells;
    const low = floor(y) * cells;
    const high = (low + cells) % corners.length;
    const across = ease(x % 1);
    const below = corners[low + left] + (corners[low + right] - corners[low + left]) * across;
    const above = corners[high + left] + (corners[high + right] - corners[high + left]) * across;
    field[texel] += below + (above - below) * ease(y % 1);
  }
}
