import { valueNoise } from "../../render/noise/tilingNoise.js";
import { largest, paintedDepths } from "./paint.js";

/**
 * The shape of a puddle, as a square of cells: 1 at the deepest point, 0 on the shore of a full puddle, and negative
 * beyond it. The shader and `depthAt` read the same cells.
 */
export interface IDepthMap {
  readonly side: number;
  readonly cells: Float32Array;
}

/** A depth map is this much wider than its puddle's `size`, to hold the damp margin. */
export const MAP_SPAN = 1.25;

/** Nothing is drawn where the depth map is lower than this. */
export const MARGIN_DEPTH = -0.27;

/** The side of the image that `paintedDepthMap` takes. */
export const MASK_SIDE = 160;

// Looked up once, since globals are slow in a test runner's sandbox.
const { floor, max, min } = Math;
const NATURAL_SIDE = 96;
/** More would save little area, and thin triangles waste pixels. */
const HULL_SIDES = 8;

/** A hollow with bays and spits, always under water at its centre. */
export function naturalDepthMap(seed: number): IDepthMap {
  const side = NATURAL_SIDE;
  const noise = valueNoise(seed, 32);
  const cells = new Float32Array(side * side).map((_, index) => {
    const x = (((index % side) + 0.5) / side - 0.5) * 2 * MAP_SPAN;
    const y = ((floor(index / side) + 0.5) / side - 0.5) * 2 * MAP_SPAN;
    const bowl = x * x + y * y;
    const bays = noise(1.7 * x + 0.8 * y + 4, 1.7 * y - 0.8 * x + 4) + 0.5 * noise(3.7 * x + 12, 3.7 * y + 12);
    const detail = 0.1 * noise(6 * x - 4 * y + 15, 6 * y + 4 * x + 15) + 0.035 * noise(15 * x + 20, 15 * y + 20);
    const depth = 1 - 1.55 * bowl + (0.55 * bays + detail) * min(1, 0.1 + 2 * bowl);
    const inside = min(depth, 2.6 * (1 - bowl), 1);
    // The damp margin is wide in some places and narrow in others.
    return max(-1, inside * (inside > 0 ? 1 : 0.62 + 0.25 * noise(2.5 * y + 25, 2.5 * x + 25)));
  });
  return { side, cells };
}

/** For each cell, about how many cells away the nearest one is for which `isTarget` holds. */
function distances(side: number, isTarget: (index: number) => boolean): Float32Array {
  const result = new Float32Array(side * side).map((_, index) => (isTarget(index) ? 0 : side));
  for (const step of [1, -1]) {
    for (let count = side + 1; count < result.length - side - 1; count++) {
      const index = step > 0 ? count : result.length - 1 - count;
      const above = index - step * side;
      const straight = min(result[index - step], result[above]) + 1;
      result[index] = min(result[index], straight, min(result[above - 1], result[above + 1]) + Math.SQRT2);
    }
  }
  return result;
}

/** Each cell averaged with its neighbours. The border of a depth map is dry, so rows may run into each other. */
function blurred(cells: Float32Array, side: number): Float32Array {
  const along = (from: Float32Array, step: number): Float32Array =>
    from.map((value, index) => ((from[index - step] ?? value) + value + (from[index + step] ?? value)) / 3);
  return along(along(cells, 1), side);
}

/**
 * The depth map under a painted image. Paint is often flat with a hard edge, so the depth map also slopes with the distance from
 * that edge: this is what lets the shore be soft, and move with the level.
 */
export function paintedDepthMap(pixels: Uint8Array): IDepthMap {
  const side = MASK_SIDE * MAP_SPAN;
  const border = (side - MASK_SIDE) / 2;
  const depths = paintedDepths(pixels, MASK_SIDE);
  const paint = new Float32Array(side * side);
  for (let row = 0; row < MASK_SIDE; row++) {
    paint.set(depths.subarray(row * MASK_SIDE, (row + 1) * MASK_SIDE), (row + border) * side + border);
  }
  // Above the specks that JPEG leaves around an edge.
  const isWet = (index: number): boolean => paint[index] > 0.1;
  const inward = distances(side, (index) => !isWet(index));
  const outward = distances(side, isWet);
  const widest = largest(inward);
  const cells = paint.map((value, index) =>
    isWet(index)
      ? min(value, 1 - (1 - (inward[index] - 0.5) / widest) ** 2.5)
      : max(-1, (0.5 - outward[index]) * 0.026),
  );
  return { side, cells: blurred(blurred(cells, side), side) };
}

/** The depth map at texture coordinates (u, v), filtered as the GPU does it. */
export function sampleDepthMap({ side, cells }: IDepthMap, u: number, v: number): number {
  const x = u * side - 0.5;
  const y = v * side - 0.5;
  if (!(x >= 0 && y >= 0 && x < side - 1 && y < side - 1)) return -1;
  const index = floor(y) * side + floor(x);
  const low = cells[index] + (cells[index + 1] - cells[index]) * (x % 1);
  const high = cells[index + side] + (cells[index + side + 1] - cells[index + side]) * (x % 1);
  return low + (high - low) * (y % 1);
}

/** A half-plane: the points with `x * normalX + z * normalZ <= limit`. */
export type HalfPlane = readonly [normalX: number, normalZ: number, limit: number];

/** A convex outline around all that is ever drawn of a depth map `width` by `length` large, from its centre. */
export function hullOf({ side, cells }: IDepthMap, width: number, length: number): HalfPlane[] {
  const rowEnds: [u: number, v: number][] = [];
  for (let row = 0; row < side; row++) {
    let [first, last] = [0, side - 1];
    while (first <= last && !(cells[row * side + first] > MARGIN_DEPTH)) first++;
    while (first <= last && !(cells[row * side + last] > MARGIN_DEPTH)) last--;
    for (const column of first <= last ? [first, last] : [])
      rowEnds.push([(column + 0.5) / side - 0.5, (row + 0.5) / side - 0.5]);
  }
  return Array.from({ length: HULL_SIDES }, (_, index) => {
    const angle = (2 * Math.PI * index) / HULL_SIDES;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const limit = rowEnds.reduce((most, [u, v]) => max(most, u * cos + v * sin), 0);
    return [cos / width, sin / length, limit + 1 / side];
  });
}
