import { smoothstep } from "../../core/math.js";
import { randomAt } from "../../core/random.js";

/** The side of a field of noise, in texels. */
export const NOISE_SIZE = 256;

/** Adds smooth noise of `cells` a side, which tiles, to `field`. */
export function addOctave(field: Float32Array, cells: number, weight: number, seed: number): void {
  // Globals are slow to look up in a test runner's sandbox.
  const { floor } = Math;
  const corners = Float32Array.from({ length: cells * cells }, (_, index) => weight * (randomAt(seed, index) - 0.5));
  for (let texel = 0; texel < field.length; texel++) {
    // Sheared by a whole tile, so that the octaves' grids do not line up.
    const y = ((texel >> 8) * cells) / NOISE_SIZE;
    const x = ((texel & 255) * cells) / NOISE_SIZE + (seed % 2) * y;
    const left = floor(x) % cells;
    const right = (left + 1) % cells;
    const low = floor(y) * cells;
    const high = (low + cells) % corners.length;
    const across = smoothstep(x % 1);
    const below = corners[low + left] + (corners[low + right] - corners[low + left]) * across;
    const above = corners[high + left] + (corners[high + right] - corners[high + left]) * across;
    field[texel] += below + (above - below) * smoothstep(y % 1);
  }
}

/** Smooth noise from -1 to 1 at any point from the origin on, with a knot at each whole number. It repeats after `size`. */
export function valueNoise(seed: number, size: number): (x: number, y: number) => number {
  const count = size * size;
  const knots = new Float64Array(count).map((_, index) => randomAt(seed, index + 64) * 2 - 1);
  // Written out, since a puddle's outline takes 46,000 of these.
  return (x, y) => {
    const knot = (y | 0) * size + (x | 0);
    const u = x - (x | 0);
    const v = y - (y | 0);
    const across = u * u * (3 - 2 * u);
    const low = knots[knot % count] * (1 - across) + knots[(knot + 1) % count] * across;
    const high = knots[(knot + size) % count] * (1 - across) + knots[(knot + size + 1) % count] * across;
    return low + (high - low) * v * v * (3 - 2 * v);
  };
}
