import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { loop, type Steps } from "../../core/slices/steps.js";
import { areaNormal, dotAt, findBorders, type ISurface } from "./surface.js";

/** The most that a corner moves, in amounts. A box's moves 1.73, a needle's would move without limit. */
export const SPIKE_LIMIT = 2.3;

// Each step of the solver is damped, so that planes which hardly differ cannot throw a point sideways.
const DAMPING = 0.01;
const STEPS = 8;

/** For each point, the angle-weighted sums over its planes of n (3), n nᵀ (6: xx, yy, zz, xy, xz, yz) and 1. */
function* sumPlanes({ points, triangles }: ISurface, authored: Float32Array | null): Steps<Float64Array> {
  const sums = new Float64Array((points.length / 3) * 10);
  const borders = authored && (yield* findBorders(points.length / 3, triangles));
  const own = new Vector3();
  yield* loop(triangles.length / 3, (triangle) => {
    const first = 3 * triangle;
    const face = areaNormal(points, triangles[first], triangles[first + 1], triangles[first + 2]);
    const doubleArea = face.length();
    // A morph target may flatten a triangle that is sound at rest.
    if (!(doubleArea > 0 && doubleArea < Infinity)) return;
    const { x: faceX, y: faceY, z: faceZ } = face.scaleInPlace(1 / doubleArea);
    for (let index = 0; index < 3; index++) {
      const id = triangles[first + index];
      const along = dotAt(points, id, triangles[first + ((index + 1) % 3)], triangles[first + ((index + 2) % 3)]);
      const angle = Math.atan2(doubleArea, along);
      // On an open border the author's normal knows of the surface beyond, such as a mirrored half.
      const isOwn = borders?.[id] && own.fromArray(authored!, id * 3).dot(face) > 0.3;
      const x = isOwn ? own.x : faceX;
      const y = isOwn ? own.y : faceY;
      const z = isOwn ? own.z : faceZ;
      const at = id * 10;
      sums[at] += x * angle;
      sums[at + 1] += y * angle;
      sums[at + 2] += z * angle;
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
  yield* loop(directions.length / 3, (id) => solve(sums, id, directions));
  return directions;
}

/** In plain numbers, since for a small model it is over before the JavaScript engine has inlined any vector's methods. */
function solve(sums: Float64Array, id: number, directions: Float32Array): void {
  const at = id * 10;
  const total = sums[at + 9];
  if (total === 0) return;
  const damping = DAMPING * total;
  const xx = sums[at + 3] + damping;
  const yy = sums[at + 4] + damping;
  const zz = sums[at + 5] + damping;
  const xy = sums[at + 6];
  const xz = sums[at + 7];
  const yz = sums[at + 8];
  // The matrix's inverse, but for the determinant.
  const overXx = yy * zz - yz * yz;
  const overYy = zz * xx - xz * xz;
  const overZz = xx * yy - xy * xy;
  const overXy = yz * xz - xy * zz;
  const overXz = xy * yz - yy * xz;
  const overYz = xz * xy - yz * xx;
  const scale = 1 / (xx * overXx + xy * overXy + xz * overXz);
  let x = sums[at] * (1 / total);
  let y = sums[at + 1] * (1 / total);
  let z = sums[at + 2] * (1 / total);
  for (let step = 0; step < STEPS; step++) {
    const toX = (x * damping + sums[at]) * scale;
    const toY = (y * damping + sums[at + 1]) * scale;
    const toZ = (z * damping + sums[at + 2]) * scale;
    x = overXx * toX + overXy * toY + overXz * toZ;
    y = overXy * toX + overYy * toY + overYz * toZ;
    z = overXz * toX + overYz * toY + overZz * toZ;
  }
  const kept = Math.min(1, SPIKE_LIMIT / Math.sqrt(x * x + y * y + z * z));
  directions[id * 3] += x * kept;
  directions[id * 3 + 1] += y * kept;
  directions[id * 3 + 2] += z * kept;
}
