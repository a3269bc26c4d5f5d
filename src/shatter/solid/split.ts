import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { addFace, BROKEN, type Faces } from "./body.js";
import { chainLoops, fillLoops } from "./outline.js";

/** Splits closed faces by the plane `normal` · p = `offset` into those behind it and those in front, closed too. */
export function split(points: number[], faces: Faces, normal: Vector3, offset: number): [Faces, Faces] {
  const { x, y, z } = normal;
  const heightOf = (point: number): number =>
    points[point * 3] * x + points[point * 3 + 1] * y + points[point * 3 + 2] * z - offset;
  const first = points.length / 3;
  const made = new Map<number, number>();
  const pointBetween = (behind: number, inFront: number): number => {
    const known = made.get(behind * first + inFront);
    if (known !== undefined) return known;
    made.set(behind * first + inFront, points.length / 3);
    const share = heightOf(behind) / (heightOf(behind) - heightOf(inFront));
    for (let axis = 0; axis < 3; axis++) {
      points.push(points[behind * 3 + axis] + (points[inFront * 3 + axis] - points[behind * 3 + axis]) * share);
    }
    return points.length / 3 - 1;
  };
  const sides: [Faces, Faces] = [[], []];
  const edges: number[] = [];
  for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
    const count = faces[at + 1];
    const end = at + 2 + count;
    let inFront = 0;
    for (let corner = at + 2; corner < end; corner++) if (heightOf(faces[corner]) > 0) inFront++;
    if (inFront === 0 || inFront === count) {
      const side = sides[inFront > 0 ? 1 : 0];
      for (let index = at; index < end; index++) side.push(faces[index]);
      continue;
    }
    const halves: number[][] = [[], []];
    for (let corner = at + 2, from = faces[end - 1]; corner < end; from = faces[corner++]) {
      const to = faces[corner];
      const side = heightOf(to) > 0 ? 1 : 0;
      if (heightOf(from) > 0 !== side > 0) {
        const point = side > 0 ? pointBetween(from, to) : pointBetween(to, from);
        halves[0].push(point);
        halves[1].push(point);
      }
      halves[side].push(to);
    }
    for (let index = 0, half = halves[0]; index < half.length; index++) {
      const next = half[(index + 1) % half.length];
      if (half[index] >= first && next >= first) edges.push(next, half[index]);
    }
    addFace(sides[0], faces[at], halves[0]);
    addFace(sides[1], faces[at], halves[1]);
  }
  if (edges.length === 0) return sides;
  for (const polygon of fillLoops(points, chainLoops(edges), normal)) {
    addFace(sides[0], BROKEN, polygon);
    addFace(sides[1], BROKEN, polygon.reverse());
  }
  return sides;
}
