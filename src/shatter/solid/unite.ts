import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { randomAt } from "../../core/random.js";
import { addPolygon, measureShells, type IBody } from "./body.js";
import { Columns } from "./columns.js";
import { findRims } from "./edges.js";
import { areaVectorOf, chainLoops, fillLoops } from "./outline.js";
import { patch } from "./repair.js";

/** Each part grows by one to two times this share, so that faces which touch overlap and none lie in one plane. */
const NUDGE = 1e-5;

/** Where another shell's triangle passes through one. What is in front of the other lies to the left. */
interface ICrossing {
  readonly other: number;
  readonly from: number;
  readonly to: number;
}

interface ICrossings {
  /** The lines across each triangle, and the points at which they end on each edge. */
  readonly crossings: Map<number, ICrossing[]>;
  readonly stops: Map<string, Set<number>>;
  readonly pointNamed: (name: string, place: Vector3) => number;
}

/** The surface around all that a body's shells enclose: what lies within another shell is cut away. */
export function unite(body: IBody): IBody {
  const { points, corners, sources, shells } = body;
  if (shells.every((shell) => shell === 0)) return body;
  const { areas, volumes } = measureShells(body);
  nudge(body, areas);
  const columns = new Columns(body);
  const { crossings, stops, pointNamed } = findCrossings(body, columns);
  const cavity = (triangle: number): number => Number(volumes[shells[triangle]] < 0);
  const united: IBody = { points, corners: [], sources: [], shells: [] };
  const windings: number[] = new Array(points.length / 3).fill(NaN);
  const windingBetween = (from: number, to: number, triangle: number, other = triangle): number => {
    const middle = (axis: number): number => (points[from * 3 + axis] + points[to * 3 + axis]) / 2;
    return columns.windingAt(middle(0), middle(1), middle(2), shells[triangle], shells[other]);
  };
  for (let triangle = 0; triangle < shells.length; triangle++) {
    const own = corners.slice(triangle * 3, triangle * 3 + 3);
    const lines = crossings.get(triangle);
    // The surface of a part shows where no other encloses it, and that of a cavity where one does.
    const shown = cavity(triangle);
    if (!lines) {
      if (Number.isNaN(windings[own[0]])) windings[own[0]] = windingBetween(own[0], own[0], triangle);
      if (windings[own[0]] === shown) addPolygon(united, own, sources[triangle], 0);
      continue;
    }
    const edges: number[] = [];
    own.forEach((start, corner) => {
      const end = own[(corner + 1) % 3];
      for (const [from, to] of stretches(points, start, end, stops.get(edgeName(start, end)) ?? [])) {
        if (windingBetween(from, to, triangle) === shown) edges.push(from, to);
      }
    });
    for (const line of lines) {
      const meetings = lines.flatMap(({ other }) => {
        const place = shells[other] !== shells[line.other] && pierce(body, line.from, line.to, other);
        return place ? pointNamed(String([triangle, line.other, other].sort()), place) : [];
      });
      for (const [from, to] of stretches(points, line.from, line.to, meetings)) {
        const inFront = windingBetween(from, to, triangle, line.other) - cavity(line.other);
        if (inFront === shown) edges.push(from, to);
        if (inFront + 1 === shown) edges.push(to, from);
      }
    }
    for (const polygon of fillLoops(points, chainLoops(edges), areaVectorOf(points, own))) {
      addPolygon(united, polygon, sources[triangle], 0);
    }
  }
  // A shell that passes through itself leaves gaps where it meets another.
  patch(united, findRims(united.corners, united.shells, points.length / 3).get(0) ?? [], 0);
  return united;
}

function nudge({ points, corners, shells }: IBody, areas: number[]): void {
  const shellOf = new Int32Array(points.length / 3).fill(-1);
  corners.forEach((point, at) => (shellOf[point] = shells[(at / 3) | 0]));
  for (let axis = 0; axis < 3; axis++) {
    const [sums, counts] = [0, 0].map(() => new Float64Array(areas.length));
    shellOf.forEach((shell, point) => {
      if (shell < 0) return;
      sums[shell] += points[point * 3 + axis];
      counts[shell]++;
    });
    const growths = areas.map((_, shell) => NUDGE * (1 + randomAt(shell, 3)));
    // About a point a little off its middle, which faces of a regular shape may pass through.
    const centres = areas.map(
      (area, at) => sums[at] / counts[at] + 0.03 * Math.sqrt(area) * (randomAt(at, axis) - 0.5),
    );
    shellOf.forEach((shell, point) => {
      if (shell >= 0) points[point * 3 + axis] += (points[point * 3 + axis] - centres[shell]) * growths[shell];
    });
  }
}

function edgeName(a: number, b: number): string {
  return a < b ? `${a}-${b}` : `${b}-${a}`;
}

function findCrossings(body: IBody, columns: Columns): ICrossings {
  const { points, corners } = body;
  const crossings = new Map<number, ICrossing[]>();
  const stops = new Map<string, Set<number>>();
  // Points are known by what meets in them, so that neighbours agree whatever the rounding.
  const named = new Map<string, number>();
  const pointNamed = (name: string, { x, y, z }: Vector3): number =>
    named.get(name) ?? named.set(name, points.push(x, y, z) / 3 - 1).get(name)!;
  const addEnds = (ends: number[], triangle: number, other: number): void => {
    for (let corner = 0; corner < 3; corner++) {
      const a = corners[triangle * 3 + corner];
      const b = corners[triangle * 3 + ((corner + 1) % 3)];
      const place = pierce(body, Math.min(a, b), Math.max(a, b), other);
      if (!place) continue;
      const edge = edgeName(a, b);
      const point = pointNamed(`${edge}/${other}`, place);
      stops.set(edge, (stops.get(edge) ?? new Set<number>()).add(point));
      ends.push(point);
    }
  };
  const addLine = (triangle: number, line: ICrossing): unknown =>
    crossings.get(triangle)?.push(line) ?? crossings.set(triangle, [line]);
  columns.visitPairs((first, second) => {
    const ends: number[] = [];
    addEnds(ends, first, second);
    addEnds(ends, second, first);
    if (ends.length !== 2) return;
    const along = areaVectorOf(points, corners, second * 3, 3).cross(areaVectorOf(points, corners, first * 3, 3));
    const step = Vector3.FromArray(points, ends[1] * 3).subtractInPlace(Vector3.FromArray(points, ends[0] * 3));
    const [from, to] = step.dot(along) > 0 ? ends : ends.reverse();
    addLine(first, { other: second, from, to });
    addLine(second, { other: first, from: to, to: from });
  });
  return { crossings, stops, pointNamed };
}

/** Six times the volume between four points. */
function spanOf(points: number[], apex: number, a: number, b: number, c: number): number {
  let volume = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const apexU = points[apex * 3 + u];
    const apexV = points[apex * 3 + v];
    volume +=
      (points[a * 3 + axis] - points[apex * 3 + axis]) *
      ((points[b * 3 + u] - apexU) * (points[c * 3 + v] - apexV) -
        (points[b * 3 + v] - apexV) * (points[c * 3 + u] - apexU));
  }
  return volume;
}

/** Where the line between two points passes through a triangle, if it does. */
function pierce({ points, corners }: IBody, from: number, to: number, triangle: number): Vector3 | null {
  const a = corners[triangle * 3];
  const b = corners[triangle * 3 + 1];
  const c = corners[triangle * 3 + 2];
  const before = spanOf(points, a, b, c, from);
  const after = spanOf(points, a, b, c, to);
  if (before > 0 === after > 0) return null;
  const side = spanOf(points, from, to, a, b) > 0;
  if (spanOf(points, from, to, b, c) > 0 !== side || spanOf(points, from, to, c, a) > 0 !== side) return null;
  const [start, end] = [from, to].map((point) => Vector3.FromArray(points, point * 3));
  return Vector3.Lerp(start, end, before / (before - after));
}

/** The line from `start` to `end`, in the stretches between the points on it. */
export function stretches(points: number[], start: number, end: number, stops: Iterable<number>): number[][] {
  const gapTo = (point: number): number =>
    (points[point * 3] - points[start * 3]) ** 2 +
    (points[point * 3 + 1] - points[start * 3 + 1]) ** 2 +
    (points[point * 3 + 2] - points[start * 3 + 2]) ** 2;
  const row = [...stops].sort((a, b) => gapTo(a) - gapTo(b));
  row.push(end);
  return row.map((point, at) => [at > 0 ? row[at - 1] : start, point]);
}
