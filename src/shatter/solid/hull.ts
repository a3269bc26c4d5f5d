import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IChunk } from "./chunks.js";

/** What a chunk meets the floor with. All is measured from its centre of mass. */
export interface IHull {
  readonly radius: number;
  /** Its outermost points, x, y, z, among them those that it rests on. */
  readonly corners: number[];
  /** `RESTING_SIDES` directions that may point down when it lies still, and its least height then. */
  readonly sides: Vector3[];
  readonly depth: number;
}

export const RESTING_SIDES = 4;
/** A chunk with no more points than this keeps them all as corners. */
const FEW_POINTS = 64;
const MAX_TOPPLES = 40;
/** A chunk does not stay on a side that holds it this many times higher than its lowest does. */
const HIGHEST_REST = 1.5;

// The corners of a tetrahedron, askew so that a regular shape is not balanced on one.
const STARTS = [0.61, 0.52, 0.6, 0.55, -0.63, -0.55, -0.6, 0.57, -0.56, -0.53, -0.58, 0.62];
/** Its outermost points are looked for both ways along this many axes. */
const AXES = 32;
const GOLDEN_ANGLE = 2.399963;

/** A plate, whose `flat` side faces about that way, is tried on its two faces only. */
export function hullOf(points: number[], { members, centre }: IChunk, flat: Vector3 | null): IHull {
  const own = offsetsOf(points, members, centre);
  const starts = flat ? [flat.clone(), flat.negate()] : [0, 3, 6, 9].map((at) => Vector3.FromArray(STARTS, at));
  const rests = starts.map((start) => topple(own, start));
  const lowest = rests.reduce((best, rest) => (rest.depth < best.depth ? rest : best));
  const sides = rests.map((rest) => (rest.still && rest.depth <= HIGHEST_REST * lowest.depth ? rest : lowest).down);
  if (flat) sides.push(...sides);
  const hull = { radius: radiusOf(own), corners: own, sides, depth: lowest.depth };
  if (members.length <= FEW_POINTS) return hull;
  const kept = new Set(rests.flatMap(({ feet }) => feet));
  for (let axis = 0; axis < AXES; axis++) {
    const z = (axis + 0.5) / AXES;
    const across = Math.sqrt(1 - z * z);
    addExtremes(own, across * Math.cos(axis * GOLDEN_ANGLE), across * Math.sin(axis * GOLDEN_ANGLE), z, kept);
  }
  hull.corners = [];
  for (const at of kept) hull.corners.push(own[at], own[at + 1], own[at + 2]);
  return hull;
}

function offsetsOf(points: number[], members: number[], { x, y, z }: Vector3): number[] {
  const offsets = [];
  for (let at = 0; at < members.length; at++) {
    const point = members[at] * 3;
    offsets.push(points[point] - x, points[point + 1] - y, points[point + 2] - z);
  }
  return offsets;
}

function radiusOf(points: number[]): number {
  let radius = 0;
  for (let at = 0; at < points.length; at += 3) {
    const square = points[at] * points[at] + points[at + 1] * points[at + 1] + points[at + 2] * points[at + 2];
    if (square > radius * radius) radius = Math.sqrt(square);
  }
  return radius;
}

/** Adds where the first and the last point along an axis start. */
function addExtremes(points: number[], x: number, y: number, z: number, found: Set<number>): void {
  let least = Infinity;
  let most = -Infinity;
  let first = 0;
  let last = 0;
  for (let at = 0; at < points.length; at += 3) {
    const along = points[at] * x + points[at + 1] * y + points[at + 2] * z;
    if (along < least) {
      least = along;
      first = at;
    }
    if (along > most) {
      most = along;
      last = at;
    }
  }
  found.add(first).add(last);
}

/**
 * Lets a solid fall over from where `start` is down: about a corner, then an edge, then from face to face until its
 * centre is above the three points that it stands on. The floor is the plane `floor` · p = 1, which every step brings
 * nearer to the centre.
 */
function topple(points: number[], start: Vector3): { down: Vector3; depth: number; feet: number[]; still: boolean } {
  const floor = new Vector3();
  const feet: number[] = [];
  const [a, b, c, axis] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  let way = start;
  let still = false;
  for (let step = 0, stalls = 0; !still && (step < MAX_TOPPLES || feet.length < 3); step++) {
    const { x, y, z } = way.normalize();
    const { x: floorX, y: floorY, z: floorZ } = floor;
    let nearest = Infinity;
    let foot = -1;
    for (let at = 0; at < points.length; at += 3) {
      const closing = points[at] * x + points[at + 1] * y + points[at + 2] * z;
      if (closing <= 0) continue;
      // A little more than 1, so that of the points of one flat face the furthest is taken.
      const gap = 1 + 1e-6 - points[at] * floorX - points[at + 1] * floorY - points[at + 2] * floorZ;
      if (gap >= nearest * closing || at === feet[0] || at === feet[1]) continue;
      nearest = gap / closing;
      foot = at;
    }
    if (foot < 0) return { down: way.clone(), depth: 0, feet, still: true };
    const travel = Math.max(0, (1 - c.fromArray(points, foot).dot(floor)) / c.dot(way));
    way.scaleAndAddToRef(travel, floor);
    stalls = travel < 1e-5 * floor.length() ? stalls + 1 : 0;
    feet.push(foot);
    a.fromArray(points, feet[0]);
    if (feet.length === 1) {
      way = floor.subtract(a.scale(1 / a.lengthSquared()));
      if (way.lengthSquared() === 0) way = a.cross(Vector3.FromArray(STARTS, 0));
      continue;
    }
    b.fromArray(points, feet[1]);
    if (feet.length === 3) {
      const whole = Vector3.CrossToRef(a, b, axis).dot(c);
      const shareC = axis.dot(floor) / whole;
      const shareA = Vector3.CrossToRef(b, c, axis).dot(floor) / whole;
      const shareB = Vector3.CrossToRef(c, a, axis).dot(floor) / whole;
      const least = Math.min(shareA, shareB, shareC);
      still = !(least < 0) || stalls > 6;
      if (still || step + 1 >= MAX_TOPPLES) break;
      feet.splice(least === shareA ? 0 : least === shareB ? 1 : 2, 1);
    }
    Vector3.CrossToRef(a.fromArray(points, feet[0]), b.fromArray(points, feet[1]), way);
    if (way.dot(floor) < 0) way.negateInPlace();
  }
  const depth = 1 / floor.length();
  return { down: floor.scaleInPlace(depth), depth, feet, still };
}
