import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Voronoi, type IPieceCorner, type ISite } from "../cutting/voronoi.js";
import { addFace, BROKEN, type Faces, type IBody } from "./body.js";
import { Columns } from "./columns.js";
import { chainLoops, fillLoops } from "./outline.js";
import { stretches } from "./unite.js";

/** In cells. Two ways to one point differ by less, and it is looked for in boxes of `BOX`. */
const SAME = 1e-10;
const BOX = 2 ** -20;
const FAR_CELLS = 64;

/** Where two cells meet. */
interface IWall {
  readonly near: ISite;
  readonly far: ISite;
  /** Where the body's surface crosses it, anticlockwise about what is inside, seen from `far`. */
  readonly edges: number[];
  /** The points at which those meet its border: the third cell there, and 1 where one ends or −1 where it starts. */
  readonly ends: { point: number; beyond: number; step: number }[];
}

interface ICell {
  readonly faces: Faces;
  /** Those with cells of a greater id. */
  readonly walls: Map<number, IWall>;
}

/**
 * Cuts a body along a Voronoi pattern with one cell to a cube of `size`, and gives the closed faces in each cell. The
 * surface is cut once and each wall is filled once, so the work is in proportion to triangles plus cells.
 */
export function cutBodyIntoCells(body: IBody, size: number): Faces[] {
  const { points, corners, sources } = body;
  // A model that is far from its origin is brought near, where `SAME` is well above rounding.
  const start = [0, 1, 2].map((axis) => Math.round(points[corners[0] * 3 + axis] / size / FAR_CELLS) * FAR_CELLS);
  for (let at = 0; at < points.length; at++) points[at] = points[at] / size - start[at % 3];
  const voronoi = new Voronoi();
  const columns = new Columns(body);
  const pointAt = pointFinder(points);
  const cells = new Map<number, ICell>();
  const cellOf = ({ id }: ISite): ICell => cells.get(id) ?? cells.set(id, { faces: [], walls: new Map() }).get(id)!;
  const walls: IWall[] = [];
  const wallBetween = (near: ISite, far: ISite): IWall => {
    if (far.id < near.id) return wallBetween(far, near);
    const known = cellOf(near).walls;
    if (!known.has(far.id)) known.set(far.id, walls[walls.push({ near, far, edges: [], ends: [] }) - 1]);
    return known.get(far.id)!;
  };
  const sites = new Array<ISite | undefined>(points.length / 3).fill(undefined);
  const siteOf = (point: number): ISite =>
    (sites[point] ??= voronoi.nearest(points[point * 3], points[point * 3 + 1], points[point * 3 + 2]));
  const cornerAt = (point: number): IPieceCorner => {
    const at = point * 3;
    return { u: 0, v: 0, x: points[at], y: points[at + 1], z: points[at + 2], site: siteOf(point), beyond: null };
  };

  let [lastId, lastFaces]: [number, Faces] = [-1, []];
  for (let triangle = 0; triangle < sources.length; triangle++) {
    const a = corners[triangle * 3];
    const b = corners[triangle * 3 + 1];
    const c = corners[triangle * 3 + 2];
    const { id } = siteOf(a);
    if (id === siteOf(b).id && id === siteOf(c).id) {
      if (id !== lastId) [lastId, lastFaces] = [id, cellOf(siteOf(a)).faces];
      lastFaces.push(sources[triangle], 3, a, b, c);
      continue;
    }
    const whole = [cornerAt(a), cornerAt(b), cornerAt(c)];
    voronoi.cut(whole, (site, piece) => {
      const ring = piece.map((corner) => {
        const own = whole.indexOf(corner);
        return own < 0 ? pointAt(corner) : corners[triangle * 3 + own];
      });
      const distinct = ring.filter((point, at) => point !== ring[(at + 1) % ring.length]);
      if (distinct.length > 2) addFace(cellOf(site).faces, sources[triangle], distinct);
      for (let at = 0; at < piece.length; at++) {
        const { beyond } = piece[at];
        if (!beyond || beyond.id < site.id) continue;
        const { edges, ends } = wallBetween(site, beyond);
        const next = (at + 1) % piece.length;
        const before = piece[(at + piece.length - 1) % piece.length].beyond;
        const after = piece[next].beyond;
        edges.push(ring[next], ring[at]);
        if (before) ends.push({ point: ring[at], beyond: before.id, step: 1 });
        if (after) ends.push({ point: ring[next], beyond: after.id, step: -1 });
      }
    });
  }

  // The list grows: a border that lies inside the body leads to two more walls.
  for (const { near, far, edges, ends } of walls) {
    const border = voronoi.wall(near, far);
    if (border.length < 3) continue;
    let winding = columns.windingAt(border[0].x, border[0].y, border[0].z);
    for (let at = 0; at < border.length; at++) {
      const beyond = border[at].beyond!;
      const stops = ends.filter((end) => end.beyond === beyond.id);
      if (winding === 0 && stops.length === 0) continue;
      wallBetween(near, beyond);
      wallBetween(far, beyond);
      const [start, end] = [pointAt(border[at]), pointAt(border[(at + 1) % border.length])];
      for (const [from, to] of stretches(points, start, end, new Set(stops.map(({ point }) => point)))) {
        for (let left = Math.abs(winding); left > 0; left--)
          edges.push(winding > 0 ? from : to, winding > 0 ? to : from);
        for (const { point, step } of stops) if (point === to && from !== to) winding += step;
      }
    }
    const normal = new Vector3(far.x - near.x, far.y - near.y, far.z - near.z);
    for (const polygon of fillLoops(points, chainLoops(edges), normal)) {
      addFace(cellOf(near).faces, BROKEN, polygon);
      addFace(cellOf(far).faces, BROKEN, polygon.reverse());
    }
  }
  for (let at = 0; at < points.length; at++) points[at] = (points[at] + start[at % 3]) * size;
  return [...cells.values()].map(({ faces }) => faces);
}

/** Gives the point at a place, which it adds to `points` the first time. */
function pointFinder(points: number[]): (place: IPieceCorner) => number {
  const first = points.length / 3;
  const lastIn = new Map<number, number>();
  const earlier: number[] = [];
  // Boxes are slabs across a slanting axis, so that a search looks in two at most.
  const boxOf = (along: number): number => Math.floor(along / BOX) & 0x3fffffff;
  return ({ x, y, z }) => {
    const along = 0.53 * x + 0.31 * y + 0.16 * z;
    const [low, high] = [boxOf(along - SAME), boxOf(along + SAME)];
    for (let box = low; ; box = high) {
      for (let point = lastIn.get(box) ?? -1; point >= 0; point = earlier[point - first]) {
        const at = point * 3;
        if (Math.abs(points[at] - x) + Math.abs(points[at + 1] - y) + Math.abs(points[at + 2] - z) < SAME) return point;
      }
      if (box === high) break;
    }
    earlier.push(lastIn.get(boxOf(along)) ?? -1);
    lastIn.set(boxOf(along), points.length / 3);
    return points.push(x, y, z) / 3 - 1;
  };
}
