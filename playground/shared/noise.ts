import { randomAt } from "../../src/core/random.js";

const ease = (t: number): number => t * t * (3 - 2 * t);

/** A square of cloudy values about 0.5 that tiles. The coarsest octave has `cells` cells a side. */
export function tilingNoise(size: number, cells: number, octaves: number, seed: number, gain = 0.6): Float32Array {
  const values = new Float32Array(size * size).fill(0.5);
  for (let octave = 0, weight = 0.5; octave < octaves; octave++, cells *= 2, weight *= gain) {
    const lattice = Float32Array.from({ length: cells * cells }, (_, cell) => randomAt(seed + octave, cell) - 0.5);
    for (let index = 0; index < values.length; index++) {
      const [x, y] = [((index % size) * cells) / size, (Math.floor(index / size) * cells) / size];
      const [left, top] = [Math.floor(x), Math.floor(y)];
      const [right, upper, lower] = [(left + 1) % cells, top * cells, ((top + 1) % cells) * cells];
      const above = lattice[upper + left] + (lattice[upper + right] - lattice[upper + left]) * ease(x - left);
      const below = lattice[lower + left] + (lattice[lower + right] - lattice[lower + left]) * ease(x - left);
      values[index] += weight * (above + (below - above) * ease(y - top));
    }
  }
  return values;
}
