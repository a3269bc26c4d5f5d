import { neighbourSteps } from "./flood.js";

/** What `hollowsOf` gives for ground outside any hollow. */
export const SLOPING = -1;
export const FLAT = -2;

/** In metres: the shallowest hollow that counts, and the smallest step that is a kerb and no slope. */
const MIN_DEPTH = 0.004;
const KERB = 0.02;
const FLAT_SLOPE = 0.004;

/** Along the axis on which the next cell is `step` away. */
function isFlat(heights: Float32Array, step: number, at: number, cell: number): boolean {
  const ahead = Math.abs(heights[at + step] - heights[at]);
  const behind = Math.abs(heights[at - step] - heights[at]);
  const isAheadGentler = ahead < behind || Number.isNaN(behind);
  const gentler = isAheadGentler ? ahead : behind;
  const steeper = isAheadGentler ? behind : ahead;
  return !(gentler > FLAT_SLOPE * cell || (steeper > FLAT_SLOPE * cell && steeper < KERB));
}

/**
 * For each cell, how far down its hollow it lies: 1 at the bottom, 0 at the shore of a full pool, and less on the bank
 * above that. So a pool that is a share f full covers the cells above 1 - f, and is level. It yields often.
 */
export function* hollowsOf(
  heights: Float32Array,
  levels: Float32Array,
  size: number,
  cell: number,
): Generator<void, Float32Array> {
  const result = new Float32Array(heights.length).fill(NaN);
  const steps = neighbourSteps(size);
  for (let first = 0; first < heights.length; first++) {
    if (first % (64 * size) === 0) yield;
    if (!(levels[first] > heights[first]) || result[first] >= 0) continue;
    const level = levels[first];
    const pool = [first];
    const bank: number[] = [];
    let depth = 0;
    result[first] = 0;
    for (const at of pool) {
      depth = Math.max(depth, level - heights[at]);
      for (const step of steps) {
        if (result[at + step] >= 0) continue;
        if (levels[at + step] === level && heights[at + step] < level) result[pool[pool.push(at + step) - 1]] = 0;
        else if (heights[at + step] >= level) bank.push(at + step);
      }
    }
    // One that is too shallow keeps its mark of 0 for now.
    if (depth < MIN_DEPTH) continue;
    for (const at of pool) result[at] = (level - heights[at]) / depth;
    for (const at of bank)
      result[at] = Math.min(-1e-4, Math.max(SLOPING, (level - heights[at]) / depth, result[at] || SLOPING));
  }
  for (let at = 0; at < heights.length; at++) {
    if (at % (64 * size) === 0) yield;
    if (result[at]) continue;
    const isLevel = !Number.isNaN(heights[at]) && isFlat(heights, 1, at, cell) && isFlat(heights, size, at, cell);
    result[at] = isLevel ? FLAT : SLOPING;
  }
  return result;
}
