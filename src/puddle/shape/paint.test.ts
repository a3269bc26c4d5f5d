import { seededRandom } from "../../core/random.js";
import { paintedDepths } from "./paint.js";

const SIDE = 40;
const cells = Array.from({ length: SIDE * SIDE }, (_, index) => [
  (index % SIDE) / SIDE,
  Math.floor(index / SIDE) / SIDE,
]);
const disc = (x, y) => Math.hypot(x - 0.35, y - 0.35) < 0.25;
const COLOURS = {
  black: [0, 0, 0, 255],
  white: [255, 255, 255, 255],
  charcoal: [38, 38, 38, 255],
  blue: [48, 112, 208, 255],
  yellow: [255, 230, 0, 255],
  cream: [245, 235, 210, 255],
  grey: [128, 128, 128, 255],
  pencil: [150, 150, 150, 255],
  clear: [0, 0, 0, 0],
  "clear white": [255, 255, 255, 0],
};

/** The cells that are wet where the shape is not, or dry where it is. */
function countWrong(shape, ink, paper, grain = 0): number {
  const random = seededRandom(1);
  const pixels = cells.flatMap(([x, y]) =>
    COLOURS[shape(x, y) ? ink : paper].map((value, channel) =>
      channel < 3 ? value + grain * (2 * random() - 1) : value,
    ),
  );
  const depths = paintedDepths(new Uint8Array(new Uint8ClampedArray(pixels)), SIDE);
  return cells.filter(([x, y], index) => depths[index] > 0.1 !== shape(x, y)).length;
}

test.each([
  ["white", "black"],
  ["black", "white"],
  ["blue", "white"],
  ["yellow", "white"],
  ["pencil", "cream"],
  ["white", "charcoal"],
  ["black", "grey"],
  ["white", "grey"],
  ["black", "clear"],
  ["blue", "clear white"],
])("a %s disc on %s is the water, also as a grainy scan", (ink, paper) => {
  expect([countWrong(disc, ink, paper), countWrong(disc, ink, paper, 12)]).toEqual([0, 0]);
});

test.each([
  ["white", "black", "the top half", (_x, y) => y < 0.5],
  ["white", "black", "all but a corner", (x, y) => x < 0.3 || y < 0.3],
  ["white", "black", "everything", () => true],
  ["white", "charcoal", "a river", (x) => Math.abs(x - 0.5) < 0.3],
  ["black", "white", "a bay", (x, y) => Math.hypot(x, y - 0.5) < 0.3],
])("%s on %s may reach the border, as %s", (ink, paper, _what, shape) => {
  expect(countWrong(shape, ink, paper)).toBe(0);
});
