import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { HalfPlane } from "../shape/depthMap.js";
import { visitGroundTriangles } from "./groundTriangles.js";
import { Surface } from "./surface.js";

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

/** A level sheet that fills `hull`, no part of which is further than `reach` from the origin along X or Z. */
export function levelSheet(hull: readonly HalfPlane[], reach: number): Surface {
  const positions: number[] = [];
  const corners = [-1, 1].flatMap((x) => [x, -x].map((z) => new Vector3(x * reach, 0, z * reach)));
  pushClipped(corners, hull, positions);
  return new Surface(positions);
}

/**
 * The part of `host` inside `hull`, on the storey that is nearest to the origin of the space that `fromWorld` leads to.
 * Its heights are measured from `height`, which is NaN if the hull misses the host.
 */
export function cutDecal(
  host: TransformNode,
  fromWorld: Matrix,
  hull: readonly HalfPlane[],
  reach: number,
): { surface: Surface; height: number } {
  const all: number[] = [];
  visitGroundTriangles(host, fromWorld, reach, (corners) => pushClipped(corners, hull, all));
  const storeys = new Surface(all);
  let height = storeys.heightAt(0, 0, 0);
  if (Number.isNaN(height)) {
    for (let at = 1; at < all.length; at += 3) if (!(Math.abs(height) < Math.abs(all[at]))) height = all[at];
  }
  const positions: number[] = [];
  for (let at = 0; at < all.length; at += 9) {
    const [x, y, z] = [0, 1, 2].map((axis) => (all[at + axis] + all[at + axis + 3] + all[at + axis + 6]) / 3);
    const onAnotherStorey = Math.abs(storeys.heightAt(x, z, height) - y) > 0.01 * reach;
    if (onAnotherStorey || Math.abs(y - height) > 1.2 * reach) continue;
    for (let index = 0; index < 9; index++) positions.push(all[at + index] - (index % 3 === 1 ? height : 0));
  }
  return { surface: new Surface(positions), height };
}
