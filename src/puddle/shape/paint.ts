/** Colours this close, as a share of a channel's range, are one paper: scans and JPEGs are never flat. */
const PAPER_TOLERANCE = 0.15;
/** The share of the border that paper covers. Light paper must cover more, since white on black may touch the border. */
const PAPER_SHARE = { dark: 0.5, light: 0.75 };
const DARKEST_LIGHT_PAPER = 0.35;

type Colour = readonly number[];

export const largest = (values: Float32Array): number => values.reduce((most, value) => Math.max(most, value), 0);

const quantile = (values: number[], share: number): number =>
  values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];

const contrast = (a: Colour, b: Colour): number =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

/** The colour that most of the border has, and how far its grain strays from that. Black if there is none. */
function findPaper(colours: readonly Colour[], side: number): { paper: Colour; grain: number } {
  const isAtEdge = (at: number): boolean => at === 0 || at === side - 1;
  const border = colours.filter((_, index) => isAtEdge(index % side) || isAtEdge(Math.floor(index / side)));
  const paper = [0, 1, 2].map((channel) =>
    quantile(
      border.map((colour) => colour[channel]),
      0.5,
    ),
  );
  const strays = border.map((colour) => contrast(colour, paper)).filter((stray) => stray < PAPER_TOLERANCE);
  const share = PAPER_SHARE[Math.max(...paper) < DARKEST_LIGHT_PAPER ? "dark" : "light"];
  // A picture of one colour is all paint.
  const isPaper =
    strays.length >= share * border.length && colours.some((colour) => contrast(colour, paper) > PAPER_TOLERANCE);
  return isPaper ? { paper, grain: quantile(strays, 0.9) } : { paper: [0, 0, 0], grain: 0 };
}

/**
 * How deep each pixel of a square RGBA picture is painted, from 0 to 1: by its contrast with the paper, or by its opacity
 * alone if the paint is black on transparent.
 */
export function paintedDepths(pixels: Uint8Array, side: number): Float32Array {
  const alpha = new Float32Array(side * side).map((_, index) => pixels[index * 4 + 3] / 255);
  const colours = Array.from(alpha, (a, index) => [0, 1, 2].map((channel) => (a * pixels[index * 4 + channel]) / 255));
  const { paper, grain } = findPaper(colours, side);
  const marks = alpha.map((_, index) => Math.max(0, contrast(colours[index], paper) - grain));
  const paint = largest(marks) < 0.2 && alpha.some((a) => a < 0.1) ? alpha : marks;
  const deepest = Math.max(largest(paint), 0.1);
  return paint.map((value) => value / deepest);
}
