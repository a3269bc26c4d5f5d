import { seededRandom } from "../../core/random.js";
import { flood } from "./flood.js";
import { FLAT, hollowsOf, SLOPING } from "./hollows.js";

const SIZE = 28;

function finish(steps) {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

function grid(heightAt) {
  return Float32Array.from({ length: SIZE * SIZE }, (_, cell) => heightAt(cell % SIZE, Math.floor(cell / SIZE)));
}

/** Covers everything with water, then lets it run off until nothing changes. */
function slowFlood(heights, maxDepth) {
  const at = (values, x, z) => (x < 0 || z < 0 || x >= SIZE || z >= SIZE ? NaN : values[z * SIZE + x]);
  const around = (values, x, z) => [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => at(values, x + dx, z + dz)));
  let levels = heights.map((height) => height + maxDepth);
  for (let last = null; String(last) !== String(levels);) {
    last = levels;
    levels = grid((x, z) =>
      Math.max(
        at(heights, x, z),
        Math.min(...around(last, x, z).map((level) => (Number.isNaN(level) ? -Infinity : level))),
      ),
    );
  }
  return levels;
}

test.each([1, 2, 3, 4, 5, 6])(
  "the flood of seeded terrain %i is that of a slow one, with holes and at any depth",
  (seed) => {
    const random = seededRandom(seed);
    const [a, b] = [random(), random()];
    const rounded = (height) => (seed % 2 ? height : Math.round(5 * height + 20) / 5);
    const heights = grid((x, z) =>
      random() < 0.01 ? NaN : rounded(Math.sin(a * x) * Math.cos(b * z) + 0.3 * random()),
    );
    for (const maxDepth of [0, 0.25, Infinity]) {
      const levels = finish(flood(heights, SIZE, maxDepth));
      expect(levels).toEqual(slowFlood(heights, maxDepth));
      expect(levels.some((level, cell) => level > heights[cell])).toBe(maxDepth > 0);
    }
  },
);

test("a pool is level at every filling, while a crown, a slope and flat ground are told apart", () => {
  const hollowsIn = (heights) => finish(hollowsOf(heights, finish(flood(heights, SIZE, Infinity)), SIZE, 0.25));
  const bowl = grid((x, z) => Math.min(0, 0.02 * Math.hypot(x - 14, z - 14) - 0.2));
  const hollows = hollowsIn(bowl);
  bowl.forEach((height, cell) => height < -1e-4 && expect(hollows[cell]).toBeCloseTo(height / -0.2, 4));
  expect(hollows[SIZE + 1]).toBe(FLAT);
  const inner = (values) => new Set(values.filter((_, cell) => cell % SIZE > 0 && cell % SIZE < SIZE - 1));
  expect(inner(hollowsIn(grid((x) => -0.005 * Math.abs(x - 14))))).toEqual(new Set([SLOPING]));
  expect(inner(hollowsIn(grid((x) => 0.003 * x)))).toEqual(new Set([SLOPING]));
  expect(inner(hollowsIn(grid((x) => (x > 14 ? 0.15 : 0))))).toEqual(new Set([FLAT]));
});
