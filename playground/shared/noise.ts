import { addOctave, NOISE_SIZE } from "../../src/render/noise/tilingNoise.js";

export { NOISE_SIZE };

/** A square of cloudy values about 0.5 that tiles. The coarsest octave has `cells` cells a side. */
export function tilingNoise(cells: number, octaves: number, seed: number, gain = 0.6): Float32Array {
  const values = new Float32Array(NOISE_SIZE * NOISE_SIZE).fill(0.5);
  for (let octave = 0; octave < octaves; octave++) {
    addOctave(values, cells * 2 ** octave, 0.5 * gain ** octave, 2 * (seed + octave));
  }
  return values;
}
