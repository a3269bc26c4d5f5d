import { randomAt } from "../core/random.js";
import { addOctave, NOISE_SIZE } from "../render/noise/tilingNoise.js";

/** A step in texels to a far part of a field. */
const UNRELATED = NOISE_SIZE * 100.5;

type Field = Float32Array;

/** Adds `weight` times rounded lumps, `cells` of them across, that meet in creases. */
function addLumps(field: Field, cells: number, weight: number, warp: Field): void {
  // Globals are slow to look up in a test runner's sandbox.
  const { floor, min } = Math;
  const points = Float32Array.from({ length: cells * cells * 2 }, (_, index) => randomAt(cells, index));
  for (let texel = 0; texel < field.length; texel++) {
    const x = (((texel % NOISE_SIZE) + warp[texel]) / NOISE_SIZE + 1) * cells;
    const y = ((floor(texel / NOISE_SIZE) + warp[(texel + UNRELATED) % warp.length]) / NOISE_SIZE + 1) * cells;
    let nearest = 1;
    for (let row = floor(y) - 1; row <= y + 1; row++) {
      for (let column = floor(x) - 1; column <= x + 1; column++) {
        const at = ((row % cells) * cells + (column % cells)) * 2;
        const dx = column + points[at] - x;
        const dy = row + points[at + 1] - y;
        nearest = min(nearest, dx * dx + dy * dy);
      }
    }
    field[texel] -= weight * nearest;
  }
}

/** Smooth noise from `coarsest` cells across down to cells of two texels, each octave `falloff` times the last. */
function fractal(seed: number, coarsest: number, weight: number, falloff: number): Field {
  const field = new Float32Array(NOISE_SIZE * NOISE_SIZE);
  for (let cells = coarsest; cells < NOISE_SIZE / 2; cells = cells * 2 - 1, weight *= falloff)
    addOctave(field, cells, weight, seed + 2 * cells);
  return field;
}

/** Writes a field to one channel, with its mean at a half and three deviations to either end. */
function writeChannel(field: Field, texels: Uint8ClampedArray, channel: number): void {
  const mean = field.reduce((sum, value) => sum + value) / field.length;
  const deviation = Math.sqrt(field.reduce((sum, value) => sum + (value - mean) ** 2, 0) / field.length);
  field.forEach((value, texel) => (texels[texel * 4 + channel] = 127.5 + (42.5 * (value - mean)) / deviation));
}

/**
 * The tiling RGBA texels that all clouds are made of. R: how far billows hang down. G and B: their slope along U and V,
 * from which they are lit. A: wisps.
 */
export function cloudNoise(): Uint8Array {
  return (generated ??= generate());
}

// The same for every scene, and never written to.
let generated: Uint8Array | undefined;

function generate(): Uint8Array {
  const warp = fractal(1000, 8, 11, 0.55);
  const billows = fractal(3000, 4, 0.9, 0.5);
  for (let cells = 5, weight = 1; cells < 60; cells = cells * 2 + 1, weight *= 0.5)
    addLumps(billows, cells, weight, warp);
  const at = (texel: number, dx: number, dy: number): number =>
    billows[
      (texel - (texel % NOISE_SIZE) + ((texel + dx + NOISE_SIZE) % NOISE_SIZE) + (dy + NOISE_SIZE) * NOISE_SIZE) %
        billows.length
    ];
  // Slopes over several distances, since light soaks far into a cloud.
  const slope = (dx: number, dy: number): Field =>
    billows.map((_, texel) => {
      let sum = 0;
      for (let reach = 1; reach <= 8; reach *= 2)
        sum += at(texel, dx * reach, dy * reach) - at(texel, -dx * reach, -dy * reach);
      return sum;
    });
  const texels = new Uint8ClampedArray(billows.length * 4);
  [billows, slope(1, 0), slope(0, 1), fractal(4000, 8, 1, 0.6)].forEach((field, channel) =>
    writeChannel(field, texels, channel),
  );
  return new Uint8Array(texels.buffer);
}
