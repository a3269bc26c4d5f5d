import sharp from "sharp";
import { seededRandom } from "../../src/core/random.js";
import type { Unwrap } from "./solids.js";

const SIZE = 1024;
const [WHITE, ORANGE, SLATE, SEAM] = ["#dcdcd6", "#e8560f", "#2b323b", "#1a1d22"];

// The atlas: the hull across the top (nose at the left), and below it the wing, the nacelle and the fin.
export const unwrapHull: Unwrap = ([, , z], around) => [(3.05 - z) / 5.65, around * 0.5];
export const unwrapWing: Unwrap = ([x, , z]) => [((1.6 - z) / 4.4) * 0.5, 0.51 + ((x - 0.5) / 2.7) * 0.48];
export const unwrapNacelle: Unwrap = ([, , z], around) => [0.51 + ((0.45 - z) / 2.95) * 0.48, 0.51 + around * 0.28];
export const unwrapFin: Unwrap = ([, y, z]) => [0.51 + ((-0.95 - z) / 1.95) * 0.48, 0.81 + ((1.52 - y) / 1.1) * 0.18];

const rect = (x: number, y: number, width: number, height: number, fill: string, opacity = 1): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" opacity="${opacity}"/>`;
const shape = (path: string, fill: string): string => `<path d="${path}" fill="${fill}"/>`;
const repeat = (count: number, draw: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => draw(index)).join("");

/** Covers a rectangle with plates of uneven size and tone, some with a hatch, a vent or rivets. */
function plates(x: number, y: number, width: number, height: number, random: () => number): string {
  if (width > 130 || height > 75) {
    const share = 0.35 + 0.3 * random();
    const [left, upper] = [Math.round(width * share), Math.round(height * share)];
    return width / 130 > height / 75
      ? plates(x, y, left, height, random) + plates(x + left, y, width - left, height, random)
      : plates(x, y, width, upper, random) + plates(x, y + upper, width, height - upper, random);
  }
  const details = [
    repeat(5, (slot) => rect(x + 12 + slot * 6, y + 10, 3, 14, SEAM, 0.75)),
    rect(x + 10, y + 9, 22, 13, SEAM, 0.5) + rect(x + 11, y + 10, 20, 11, WHITE, 0.6),
    repeat(Math.floor(width / 10) - 1, (rivet) => rect(x + 8 + rivet * 10, y + 6, 2, 2, SEAM, 0.5)),
  ];
  return (
    rect(x, y, width, height, SEAM, [0, 0, 0.06, 0.14][Math.floor(random() * 4)]) +
    rect(x, y, width, 2, SEAM, 0.5) +
    rect(x, y, 2, height, SEAM, 0.5) +
    (details[Math.floor(random() * 8)] ?? "")
  );
}

function drawing(): string {
  const random = seededRandom(7);
  const flank = [
    shape("M0 0H1024V112H560L530 92H0Z", SLATE),
    shape("M60 100H525L555 120H1024V146H540L510 126H60Z", ORANGE),
    shape("M0 0H70L50 256H0Z", SLATE),
    shape("M70 256L90 222H190L230 190H560L640 226H700V256Z", SLATE),
    shape("M700 256V232H960V256Z", ORANGE),
    repeat(3, (i) => shape(`M${300 + i * 26} 140h14l18 30h-14Z`, SLATE)),
    rect(968, 0, 56, 256, SLATE),
    plates(0, 0, 1024, 256, random),
  ].join("");
  const wing = [
    shape("M0 516H50L250 712L372 950L452 1024H420L330 950L190 712Z", SLATE),
    rect(0, 868, 516, 52, ORANGE),
    rect(0, 930, 516, 8, ORANGE),
    rect(0, 962, 516, 62, ORANGE),
    shape("M405 760H516V860H420Z", SLATE),
    plates(0, 516, 516, 508, random),
  ];
  const nacelleAndFin = [
    rect(516, 516, 28, 300, SLATE),
    rect(544, 516, 70, 300, ORANGE),
    rect(624, 516, 10, 300, ORANGE),
    rect(930, 516, 94, 300, SLATE),
    plates(516, 516, 508, 300, random),
    rect(516, 820, 508, 70, ORANGE),
    rect(516, 898, 508, 9, SLATE),
    plates(516, 820, 508, 204, random),
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE}" height="${SIZE}" shape-rendering="crispEdges">
    ${rect(0, 0, SIZE, SIZE, WHITE)}${flank}<g transform="matrix(1 0 0 -1 0 512)">${flank}</g>
    ${wing.join("")}${nacelleAndFin.join("")}</svg>`;
}

/** The panelled paintwork, as a PNG of few colors. */
export function paintLiveryAsync(): Promise<Buffer> {
  return sharp(Buffer.from(drawing())).removeAlpha().png({ palette: true, dither: 0, compressionLevel: 9 }).toBuffer();
}
