import { unwrapFin, unwrapHull, unwrapNacelle, unwrapWing } from "./livery.js";
import type { Piece } from "./shading.js";
import { block, lathe, loft, ring, smoothRows, strut, type Point, type Solid } from "./solids.js";

export type MaterialName = "paint" | "metal" | "glass" | "glow";

/** One glTF mesh: its pieces by material. The nose points along +Z, and lengths are metres. */
export type Part = Partial<Record<MaterialName, Piece[]>>;

const GROUND = -1.2;

const smooth = (solid: Solid): Piece => [solid, 48];
const faceted = (solid: Solid): Piece => [solid, 11];
const rod = (from: Point, to: Point, radius: number): Piece => [strut(from, to, radius), 70];

// z, half width, top, bottom
const HULL = [
  [3.0, 0.07, -0.16, -0.21],
  [2.88, 0.25, -0.07, -0.29],
  [2.35, 0.5, 0.1, -0.41],
  [1.5, 0.71, 0.29, -0.5],
  [0.5, 0.84, 0.46, -0.55],
  [-0.45, 0.88, 0.76, -0.55],
  [-1.4, 0.83, 0.74, -0.5],
  [-2.15, 0.68, 0.56, -0.38],
  [-2.55, 0.55, 0.44, -0.28],
];
const CANOPY = [
  [2.1, 0.06, 0.17, 0.08],
  [1.85, 0.27, 0.39, 0.02],
  [1.25, 0.43, 0.69, 0.02],
  [0.55, 0.48, 0.86, 0.1],
  [-0.15, 0.42, 0.87, 0.25],
  [-0.75, 0.16, 0.79, 0.55],
];

/** A squarish oval that narrows towards its top. */
function section([z, halfWidth, top, bottom]: number[], sides: number, grow = 0): Point[] {
  const square = (value: number): number => Math.sign(value) * Math.max(Math.abs(value) - 1e-9, 0) ** 0.8;
  return ring(sides, (sin, cos) => [
    (halfWidth + grow) * square(sin) * (0.9 + 0.2 * cos),
    (top + bottom) / 2 - ((top - bottom) / 2 + grow) * square(cos),
    z,
  ]);
}

/** A six-sided aerofoil at (x, y), whose thickness lies along the angle `tilt` from upright. */
function foil([x, y, front, back, thickness, tilt]: number[]): Point[] {
  const at = (chord: number, side: number): Point => [
    x - (side * thickness * Math.sin(tilt)) / 2,
    y + (side * thickness * Math.cos(tilt)) / 2,
    front + (back - front) * chord,
  ];
  return [at(0, 0), at(0.18, 1), at(0.78, 1), at(1, 0), at(0.78, -1), at(0.18, -1)];
}

function leg(hip: Point, x: number, z: number): Piece[] {
  const ankle: Point = [x, GROUND + 0.08, z];
  const knee = hip.map((value, i) => value + 0.6 * (ankle[i] - value)) as Point;
  return [
    rod(hip, knee, 0.085),
    rod(knee, ankle, 0.05),
    rod([hip[0], hip[1], hip[2] - 0.65], knee, 0.035),
    faceted(block([x, GROUND, z], [0.34, 0.1, 0.66])),
  ];
}

/** A nozzle whose mouth is at `z`, and the flame that fills it. */
function thruster(x: number, y: number, z: number, size: number): [nozzle: Piece, flame: Piece] {
  const scaled = (profile: number[][]): number[][] => profile.map(([back, radius]) => [z + back * size, radius * size]);
  // prettier-ignore
  const nozzle = scaled([[1.5, 0.8], [0.75, 1], [0, 0.86], [0, 0.74], [0.5, 0.66]]);
  // prettier-ignore
  const flame = scaled([[0.55, 0.7], [0.2, 0.66], [0.02, 0.3]]);
  return [[lathe(x, y, nozzle, 14), 35], smooth(lathe(x, y, flame, 10))];
}

export function fuselage(): Part {
  const [nozzle, flame] = thruster(0, 0.08, -2.85, 0.33);
  const rings = smoothRows(HULL, 3).map((row) => section(row, 24));
  return {
    paint: [smooth(loft(rings, unwrapHull))],
    metal: [nozzle, ...leg([0, -0.4, 1.6], 0, 1.8), rod([0, 0.7, -1.0], [0, 1.15, -1.3], 0.015)],
    glow: [flame],
  };
}

export function canopy(): Part {
  const rows = smoothRows(CANOPY, 2);
  const rib = ([z, ...shape]: number[]): Piece =>
    smooth(loft([0.035, -0.035].map((offset) => section([z + offset, ...shape], 16, 0.025))));
  return {
    glass: [smooth(loft(rows.map((row) => section(row, 16))))],
    metal: [rib(rows[4]), rib(rows[8]), faceted(block([0, 0.35, 0.2], [0.42, 0.4, 0.2], 0.6))],
  };
}

/** The left wing with its engine, fin and leg. The right one is its mirror image. */
export function wing(): Part {
  // x, y, leading edge, trailing edge, thickness, tilt
  const span = [
    [0.55, -0.14, 1.55, -2.1, 0.3, 0],
    [1.55, -0.14, -0.15, -2.2, 0.22, -0.1],
    [2.85, -0.36, -1.35, -2.45, 0.1, 0.35],
    [3.15, 0.16, -2.1, -2.7, 0.05, 1.05],
  ];
  const fin = [
    [1.3, 0.45, -1.0, -2.35, 0.13, 1.25],
    [1.68, 1.5, -2.25, -2.85, 0.05, 1.25],
  ];
  // prettier-ignore
  const nacelle = [[0.1, 0.28], [0.42, 0.31], [0.42, 0.36], [0.1, 0.42], [-0.6, 0.46], [-1.7, 0.46], [-2.45, 0.39]];
  const [nozzle, flame] = thruster(1.28, 0.14, -2.98, 0.42);
  // prettier-ignore
  const [intake, probe] = [[[0.05, 0.3], [0.16, 0.29], [0.2, 0.15], [0.55, 0.02]], [[-0.55, 0.012], [-1.1, 0.03], [-1.25, 0.075], [-2.5, 0.075]]];
  return {
    paint: [
      faceted(loft(span.map(foil), unwrapWing)),
      faceted(loft(fin.map(foil), unwrapFin)),
      smooth(lathe(1.28, 0.14, nacelle, 18, unwrapNacelle)),
    ],
    metal: [
      nozzle,
      smooth(lathe(1.28, 0.14, intake, 10)),
      [lathe(2.85, -0.36, probe, 6), 65],
      ...leg([1.28, -0.2, -1.0], 1.6, -1.2),
    ],
    glow: [flame, rod([2.85, -0.36, -2.48], [2.85, -0.36, -2.62], 0.05)],
  };
}
