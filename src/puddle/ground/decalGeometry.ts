import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { HalfPlane } from "../shape/depthMap.js";
import { visitGroundTriangles } from "./groundTriangles.js";
import { heightOn, Surface } from "./surface.js";

export interface IDecalGeometry {
  readonly surface: Surface;
  /** What the surface's heights are measured from. NaN if it missed the host. */
  readonly height: number;
  /** The ground's texture coordinates at each corner of the surface, and the meshes that it was cut from. */
  readonly uvs: readonly number[];
  readonly meshes: readonly AbstractMesh[];
}

function clipPolygon(polygon: readonly Vector3[], [normalX, normalZ, limit]: HalfPlane): readonly Vector3[] {
  const excess = (point: Vector3): number => point.x * normalX + point.z * normalZ - limit;
  if (polygon.every((point) => excess(point) <= 0)) return polygon;
  const kept: Vector3[] = [];
  polygon.forEach((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    if (excess(from) <= 0) kept.push(from);
    if (excess(from) <= 0 !== excess(to) <= 0)
      kept.push(Vector3.Lerp(from, to, excess(from) / (excess(from) - excess(to))));
  });
  return kept;
}

function pushClipped(corners: readonly Vector3[], hull: readonly HalfPlane[], positions: number[]): void {
  const polygon = hull.reduce(clipPolygon, corners);
  for (let last = 2; last < polygon.length; last++) {
    for (const { x, y, z } of [polygon[0], polygon[last - 1], polygon[last]]) positions.push(x, y, z);
  }
}

/** Adds the texture coordinates of those `positions` that have none yet, which all lie in the triangle `a`, `b`, `c`. */
function pushUvs(
  [a, b, c]: readonly Vector3[],
  known: readonly number[],
  positions: readonly number[],
  uvs: number[],
): void {
  // Each coordinate varies across the triangle as a height does.
  const planes = [0, 1].map((axis) => [a.x, known[axis], a.z, b.x, known[2 + axis], b.z, c.x, known[4 + axis], c.z]);
  for (let at = 1.5 * uvs.length; at < positions.length; at += 3)
    for (const plane of planes) uvs.push(heightOn(plane, 0, 3, 6, positions[at], positions[at + 2]) || 0);
}

/** A level sheet that fills `hull`, no part of which is further than `reach` from the origin along X or Z. */
export function levelSheet(hull: readonly HalfPlane[], reach: number): IDecalGeometry {
  const positions: number[] = [];
  const corners = [-1, 1].flatMap((x) => [x, -x].map((z) => new Vector3(x * reach, 0, z * reach)));
  pushClipped(corners, hull, positions);
  return {
    surface: new Surface(positions),
    height: 0,
    uvs: new Array<number>(positions.length / 1.5).fill(0),
    meshes: [],
  };
}

/** The part of `host` inside `hull`, on the storey that is nearest to the origin of the space that `fromWorld` leads to. */
export function cutDecal(
  host: TransformNode,
  fromWorld: Matrix,
  hull: readonly HalfPlane[],
  reach: number,
): IDecalGeometry {
  const all: number[] = [];
  const allUvs: number[] = [];
  const owners: AbstractMesh[] = [];
  visitGroundTriangles(host, fromWorld, reach, (corners, mesh, known) => {
    pushClipped(corners, hull, all);
    if (9 * owners.length < all.length) pushUvs(corners, known, all, allUvs);
    while (9 * owners.length < all.length) owners.push(mesh);
  });
  const storeys = new Surface(all);
  let height = storeys.heightAt(0, 0, 0);
  if (Number.isNaN(height)) {
    for (let at = 1; at < all.length; at += 3) if (!(Math.abs(height) < Math.abs(all[at]))) height = all[at];
  }
  const positions: number[] = [];
  const uvs: number[] = [];
  const meshes = new Set<AbstractMesh>();
  for (let at = 0; at < all.length; at += 9) {
    const [x, y, z] = [0, 1, 2].map((axis) => (all[at + axis] + all[at + axis + 3] + all[at + axis + 6]) / 3);
    const onAnotherStorey = Math.abs(storeys.heightAt(x, z, height) - y) > 0.01 * reach;
    if (onAnotherStorey || Math.abs(y - height) > 1.2 * reach) continue;
    for (let index = 0; index < 9; index++) positions.push(all[at + index] - (index % 3 === 1 ? height : 0));
    uvs.push(...allUvs.slice(at / 1.5, at / 1.5 + 6));
    meshes.add(owners[at / 9]);
  }
  return { surface: new Surface(positions), height, uvs, meshes: [...meshes] };
}
