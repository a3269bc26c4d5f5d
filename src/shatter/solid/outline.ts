import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Twice the area of a loop of points, along the axis that it runs anticlockwise about. */
export function areaVectorOf(points: number[], loop: ArrayLike<number>, start = 0, count = loop.length): Vector3 {
  const first = loop[start] * 3;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let index = start + 2; index < start + count; index++) {
    const b = loop[index - 1] * 3;
    const c = loop[index] * 3;
    const abX = points[b] - points[first];
    const abY = points[b + 1] - points[first + 1];
    const abZ = points[b + 2] - points[first + 2];
    const acX = points[c] - points[first];
    const acY = points[c + 1] - points[first + 1];
    const acZ = points[c + 2] - points[first + 2];
    x += abY * acZ - abZ * acY;
    y += abZ * acX - abX * acZ;
    z += abX * acY - abY * acX;
  }
  return new Vector3(x, y, z);
}

/** Joins edges, each a point to start from and one to end at, into loops of three points or more. */
export function chainLoops(edges: readonly number[]): number[][] {
  const firstFrom = new Map<number, number>();
  const nextFrom: number[] = [];
  for (let at = 0; at < edges.length; at += 2) {
    nextFrom.push(firstFrom.get(edges[at]) ?? -1);
    if (edges[at] !== edges[at + 1]) firstFrom.set(edges[at], at);
  }
  const loops = [];
  for (let at = 0; at < edges.length; at += 2) {
    const loop = [];
    let point = edges[at];
    do {
      const edge = firstFrom.get(point) ?? -1;
      if (edge < 0) break;
      firstFrom.set(point, nextFrom[edge / 2]);
      loop.push(point);
      point = edges[edge + 1];
    } while (point !== loop[0]);
    if (loop.length > 2) loops.push(loop);
  }
  return loops;
}

interface ICorner {
  readonly point: number;
  readonly x: number;
  readonly y: number;
}

/** Positive where a, b, c turn left. */
function turn(a: ICorner, b: ICorner, c: ICorner): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/** Of a loop's squared size. A turn below it is rounding. */
const STRAIGHT = 1e-13;

/**
 * Covers what lies to the left of loops in a plane, seen from where `normal` points, with convex polygons. Every edge
 * of the loops is an edge of one polygon, even where loops cross, so a solid that is closed with them is watertight.
 */
export function fillLoops(points: number[], loops: readonly number[][], normal: Vector3): number[][] {
  const longest = Math.max(Math.abs(normal.x), Math.abs(normal.y), Math.abs(normal.z));
  const axis = longest === Math.abs(normal.x) ? 0 : longest === Math.abs(normal.y) ? 1 : 2;
  const side = (axis === 0 ? normal.x : axis === 1 ? normal.y : normal.z) < 0 ? -1 : 1;
  const rings: ICorner[][] = [];
  const holes: ICorner[][] = [];
  for (const loop of loops) {
    const ring = loop.map((point) => ({
      point,
      x: points[point * 3 + ((axis + 1) % 3)] * side,
      y: points[point * 3 + ((axis + 2) % 3)],
    }));
    let area = 0;
    for (let at = 2; at < ring.length; at++) area += turn(ring[0], ring[at - 1], ring[at]);
    (area < 0 ? holes : rings).push(ring);
  }
  if (rings.length === 1 && holes.length === 0) return cover(rings[0]);
  const polygons: number[][] = [];
  // From right to left, so that no hole that is still loose lies across a bridge.
  for (const hole of holes.map(startAtRight).sort((a, b) => b[0].x - a[0].x)) {
    if (bridge(hole, rings)) continue;
    polygons.push(...cover(hole.reverse()).map((polygon) => polygon.reverse()));
  }
  return polygons.concat(...rings.map(cover));
}

function startAtRight(ring: ICorner[]): ICorner[] {
  const start = ring.reduce((best, { x }, at) => (x > ring[best].x ? at : best), 0);
  return [...ring.slice(start), ...ring.slice(0, start)];
}

/** Makes a hole part of the ring around it, by an edge there and back. False if there is no such ring. */
function bridge(hole: ICorner[], rings: ICorner[][]): boolean {
  const [from] = hole;
  const ends = rings
    .flatMap((ring, index) => ring.map(({ x, y }, at) => ({ index, at, gap: (x - from.x) ** 2 + (y - from.y) ** 2 })))
    .filter(({ index, at }) => rings[index][at].x >= from.x)
    .sort((a, b) => a.gap - b.gap);
  for (const { index, at } of ends) {
    const ring = rings[index];
    const [before, to, after] = [ring.at(at - 1)!, ring[at], ring[(at + 1) % ring.length]];
    const [leftOfFirst, leftOfSecond] = [turn(before, to, from) > 0, turn(to, after, from) > 0];
    if (!(turn(before, to, after) > 0 ? leftOfFirst && leftOfSecond : leftOfFirst || leftOfSecond)) continue;
    const crosses = (a: ICorner, b: ICorner): boolean =>
      turn(from, to, a) * turn(from, to, b) < 0 && turn(a, b, from) * turn(a, b, to) < 0;
    if (rings.some((other) => other.some((corner, next) => crosses(other.at(next - 1)!, corner)))) continue;
    rings[index] = [...ring.slice(0, at + 1), ...hole, from, ...ring.slice(at)];
    return true;
  }
  return false;
}

/** A convex ring whole, and any other as the ears that are clipped off it. */
function cover(ring: ICorner[]): number[][] {
  let size = 0;
  for (const { x, y } of ring) size = Math.max(size, (x - ring[0].x) ** 2 + (y - ring[0].y) ** 2);
  const straight = size * STRAIGHT;
  const turnAt = (at: number): number =>
    turn(ring[(at + ring.length - 1) % ring.length], ring[at], ring[(at + 1) % ring.length]);
  if (ring.every((_, at) => turnAt(at) >= -straight)) return [ring.map(({ point }) => point)];
  // Only a corner that does not turn left can lie in an ear.
  const dents = ring.filter((_, at) => turnAt(at) <= straight);
  const isEar = (a: ICorner, b: ICorner, c: ICorner): boolean => {
    if (turn(a, b, c) <= straight) return false;
    for (const dent of dents) {
      if (turn(c, a, dent) < -straight || turn(a, b, dent) < 0 || turn(b, c, dent) < 0) continue;
      if (dent.point !== a.point && dent.point !== b.point && dent.point !== c.point) return false;
    }
    return true;
  };
  const triangles = [];
  for (let at = 0, misses = 0; ring.length > 2; at = (at + 1) % ring.length) {
    // A ring that crosses itself may have no ear. Its flattest corner does the least harm.
    const stuck = misses >= ring.length;
    if (stuck) at = ring.reduce((best, _, next) => (Math.abs(turnAt(next)) < Math.abs(turnAt(best)) ? next : best), 0);
    const [a, b, c] = [ring[(at + ring.length - 1) % ring.length], ring[at], ring[(at + 1) % ring.length]];
    misses++;
    if (!stuck && !isEar(a, b, c)) continue;
    if (a.point !== b.point && b.point !== c.point && c.point !== a.point) triangles.push([a.point, b.point, c.point]);
    ring.splice(at, 1);
    misses = 0;
  }
  return triangles;
}
