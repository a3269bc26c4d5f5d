import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { loop, type Steps } from "../../core/slices/steps.js";
import { addTo, areaNormal, findBorders, type ISurface } from "./surface.js";

/** The most that a corner moves, in amounts. A box's moves 1.73, a needle's would move without limit. */
export const SPIKE_LIMIT = 2.3;

// Each step of the solver is damped, so that planes which hardly differ cannot throw a point sideways.
const DAMPING = 0.01;
const STEPS = 8;

/** For each point, the angle-weighted sums over its planes of n (3), n nᵀ (6: xx, yy, zz, xy, xz, yz) and 1. */
function* sumPlanes({ points, triangles }: ISurface, authored: Float32Array | null): Steps<Float64Array> {
  const sums = new Float64Array((points.length / 3) * 10);
  const borders = authored && findBorders(points.length / 3, triangles);
  const [corner, toNext, toLast, own] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  yield* loop(triangles.length / 3, (triangle) => {
    const first = 3 * triangle;
    const face = areaNormal(points, triangles[first], triangles[first + 1], triangles[first + 2]);
    const doubleArea = face.length();
    // A morph target may flatten a triangle that is sound at rest.
    if (!(doubleArea > 0 && doubleArea < Infinity)) return;
    face.scaleInPlace(1 / doubleArea);
    for (let index = 0; index < 3; index++) {
      const id = triangles[first + index];
      corner.fromArray(points, id * 3);
      toNext.fromArray(points, triangles[first + ((index + 1) % 3)] * 3).subtractInPlace(corner);
      toLast.fromArray(points, triangles[first + ((index + 2) % 3)] * 3).subtractInPlace(corner);
      const angle = Math.atan2(doubleArea, toNext.dot(toLast));
      // On an open border the author's normal knows of the surface beyond, such as a mirrored half.
      const normal = borders?.[id] && own.fromArray(authored!, id * 3).dot(face) > 0.3 ? own : face;
      const { x, y, z } = normal;
      const at = id * 10;
      addTo(sums, at, normal, angle);
      sums[at + 3] += x * x * angle;
      sums[at + 4] += y * y * angle;
      sums[at + 5] += z * z * angle;
      sums[at + 6] += x * y * angle;
      sums[at + 7] += x * z * angle;
      sums[at + 8] += y * z * angle;
      sums[at + 9] += angle;
    }
  });
  return sums;
}

/**
 * For each point, the move that takes all the faces around it outward by 1, or comes closest to that.
 * @param authored Each point's unit normal where all its vertices have the same one, and otherwise zero.
 */
export function* evenDirections(surface: ISurface, authored: Float32Array | null = null): Steps<Float32Array> {
  const sums = yield* sumPlanes(surface, authored);
  const directions = new Float32Array(surface.points.length);
  const [mean, move, target] = [new Vector3(), new Vector3(), new Vector3()];
  const rows = [new Vector3(), new Vector3(), new Vector3()];
  const inverse = [new Vector3(), new Vector3(), new Vector3()];
  yield* loop(directions.length / 3, (id) => {
    const at = id * 10;
    const total = sums[at + 9];
    if (total === 0) return;
    const damping = DAMPING * total;
    Vector3.FromArrayToRef(sums, at, mean);
    rows[0].set(sums[at + 3] + damping, sums[at + 6], sums[at + 7]);
    rows[1].set(sums[at + 6], sums[at + 4] + damping, sums[at + 8]);
    rows[2].set(sums[at + 7], sums[at + 8], sums[at + 5] + damping);
    for (let row = 0; row < 3; row++) Vector3.CrossToRef(rows[(row + 1) % 3], rows[(row + 2) % 3], inverse[row]);
    const determinant = rows[0].dot(inverse[0]);
    mean.scaleToRef(1 / total, move);
    for (let step = 0; step < STEPS; step++) {
      move
        .scaleToRef(damping, target)
        .addInPlace(mean)
        .scaleInPlace(1 / determinant);
      move.set(inverse[0].dot(target), inverse[1].dot(target), inverse[2].dot(target));
    }
    addTo(directions, id * 3, move, Math.min(1, SPIKE_LIMIT / move.length()));
  });
  return directions;
}
