export type Point = [x: number, y: number, z: number];
export type Uv = [u: number, v: number];

export interface ICorner {
  point: Point;
  uv: Uv;
}

/** A closed surface: three corners a triangle, counter-clockwise from outside. */
export type Solid = ICorner[];

/** Where a corner lies in the texture. `around` runs from 0 to 1 about a ring, so it makes a seam. */
export type Unwrap = (point: Point, around: number) => Uv;

export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Point, b: Point): Point => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const unit = (a: Point): Point => a.map((value) => value / Math.hypot(...a)) as Point;

function centerOf(ring: Point[]): Point {
  return [0, 1, 2].map((axis) => ring.reduce((sum, point) => sum + point[axis], 0) / ring.length) as Point;
}

function facingOutward(solid: Solid): Solid {
  let volume = 0;
  for (let i = 0; i < solid.length; i += 3)
    volume += dot(solid[i].point, cross(solid[i + 1].point, solid[i + 2].point));
  return volume < 0 ? solid.reverse() : solid;
}

/** Skins rings that have equally many points, and caps both ends. */
export function loft(rings: Point[][], unwrap: Unwrap = () => [0, 0]): Solid {
  const sides = rings[0].length;
  const corner = (ring: number, side: number): ICorner => {
    const point = rings[ring][side % sides];
    return { point, uv: unwrap(point, side / sides) };
  };
  const hub = (ring: number): ICorner => ({ point: centerOf(rings[ring]), uv: unwrap(centerOf(rings[ring]), 0.5) });
  const last = rings.length - 1;
  const solid: Solid = [];
  for (let side = 0; side < sides; side++) {
    for (let ring = 0; ring < last; ring++) {
      const [a, b] = [corner(ring, side), corner(ring, side + 1)];
      const [c, d] = [corner(ring + 1, side + 1), corner(ring + 1, side)];
      // The diagonal flips half way round, so that both flanks shade alike.
      solid.push(...(side < sides / 2 ? [a, b, c, a, c, d] : [a, b, d, b, c, d]));
    }
    solid.push(hub(0), corner(0, side + 1), corner(0, side), hub(last), corner(last, side), corner(last, side + 1));
  }
  return facingOutward(solid);
}

/** A ring of points by their angle from straight down. */
export function ring(sides: number, pointAt: (sin: number, cos: number) => Point): Point[] {
  const angles = Array.from({ length: sides }, (_, side) => (2 * Math.PI * side) / sides);
  return angles.map((angle) => pointAt(Math.sin(angle), Math.cos(angle)));
}

/** Turns a profile about a line along Z through (x, y). */
export function lathe(x: number, y: number, profile: number[][], sides: number, unwrap?: Unwrap): Solid {
  const rings = profile.map(([z, radius]) => ring(sides, (sin, cos) => [x + radius * sin, y - radius * cos, z]));
  return loft(rings, unwrap);
}

/** A six-sided bar between two points. */
export function strut(from: Point, to: Point, radius: number): Solid {
  const axis = unit(minus(to, from));
  const across = unit(cross(axis, Math.abs(axis[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  const other = cross(axis, across);
  const around = (end: Point): Point[] =>
    ring(6, (sin, cos) => end.map((value, i) => value + radius * (across[i] * sin + other[i] * cos)) as Point);
  return loft([around(from), around(to)]);
}

/** A block that stands on `base` and narrows towards its top. */
export function block([x, y, z]: Point, [width, height, length]: Point, taper = 0.7): Solid {
  const level = (rise: number, scale: number): Point[] =>
    ring(4, (sin, cos) => [x + ((sin + cos) * width * scale) / 2, y + rise, z + ((sin - cos) * length * scale) / 2]);
  return loft([level(0, 1), level(height, taper)]);
}

/** Rows on a Catmull-Rom curve through the given ones, `steps` for each gap. */
export function smoothRows(rows: number[][], steps: number): number[][] {
  const rowAt = (index: number): number[] => rows[Math.min(Math.max(index, 0), rows.length - 1)];
  return Array.from({ length: (rows.length - 1) * steps + 1 }, (_, step) => {
    const index = Math.floor(step / steps);
    const t = step / steps - index;
    return rows[0].map((_value, column) => {
      const [a, b, c, d] = [-1, 0, 1, 2].map((offset) => rowAt(index + offset)[column]);
      return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    });
  });
}
