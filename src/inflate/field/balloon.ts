import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { loop, type Steps } from "../../core/slices/steps.js";
import { findCrumpled } from "./crumpling.js";
import { addTo, areaNormal, largestOf, tabulate, type ISurface } from "./surface.js";
import { edgesOf, groupConnected, SurfaceBlur, type IGroups } from "./surfaceBlur.js";

/** At an amount `a` from `fullAt` on, a point lies at its rest + fill + `a` × normal. */
export interface IBalloon {
  readonly fills: Float32Array;
  readonly normals: Float32Array;
  /** For each point, 1, or 0 if its piece would crumple and has to swell evenly. */
  readonly roundness: Float32Array;
  readonly fullAt: number;
}

// Lengths are in sizes of the piece that is rounded.
/** The amount that makes a piece fully round, and a cube a ball. */
const FULL_DEPTH = 0.17;
const BLUR = { cell: 0.1, passes: 32, flatness: 0.68 };
/** The share of the shape at rest that is kept, so that layers which are pressed flat do not fight for depth. */
const RELIEF = 0.06;
const ROUNDS = 3;
const LONGEST_STEP = 0.12;
/** How full a balloon is when it is looked over for crumpling. */
const TRIED_FILLS = [0.25, 0.6, 1];

/** The connected pieces, and for each point the size of its own: the side of a cube with as much surface. */
export function* findPieces({ points, triangles }: ISurface): Steps<IGroups & { sizes: Float32Array }> {
  const { ids, count } = yield* groupConnected(points.length / 3, yield* edgesOf(triangles));
  const areas = new Float64Array(count);
  yield* loop(triangles.length / 3, (triangle) => {
    const at = 3 * triangle;
    areas[ids[triangles[at]]] += areaNormal(points, triangles[at], triangles[at + 1], triangles[at + 2]).length() / 2;
  });
  return { ids, count, sizes: yield* tabulate(ids.length, (point) => Math.sqrt(areas[ids[point]] / 6)) };
}

/** For each point, `size` numbers, of which the first four are its share of the area and of the area times the normal. */
function* areasAndNormals(
  points: Float32Array,
  triangles: Uint32Array,
  size: number,
  outsides: Float32Array,
): Steps<Float64Array> {
  const sums = new Float64Array((points.length / 3) * size);
  const outside = new Vector3();
  yield* loop(triangles.length / 3, (triangle) => {
    const at = 3 * triangle;
    const face = areaNormal(points, triangles[at], triangles[at + 1], triangles[at + 2]);
    const area = face.length();
    for (let corner = at; corner < at + 3; corner++) {
      const id = triangles[corner];
      // A triangle that has folded over in a crease counts for next to nothing.
      const share = face.dot(outside.fromArray(outsides, id * 3)) < 0 ? 1e-4 : 1 / 6;
      sums[id * size] += area * share;
      addTo(sums, id * size + 1, face, share);
    }
  });
  return sums;
}

function* smoothNormals(
  points: Float32Array,
  triangles: Uint32Array,
  blur: SurfaceBlur,
  outsides: Float32Array,
): Steps<Float32Array> {
  const means = yield* blur.means(yield* areasAndNormals(points, triangles, 4, outsides), 4);
  const normals = new Float32Array(points.length);
  const normal = new Vector3();
  yield* loop(points.length / 3, (id) => {
    const length = Vector3.FromArrayToRef(means, id * 4 + 1, normal).length();
    addTo(normals, id * 3, normal, 1 / Math.max(length, 1e-3));
  });
  return normals;
}

/** Moves each point onto the sphere or plane that best fits the surface around it, and gives it that one's normal. */
function* roundOff(
  points: Float32Array,
  normals: Float32Array,
  triangles: Uint32Array,
  blur: SurfaceBlur,
  sizes: Float32Array,
): Steps {
  const [point, normal, centre, outward] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const means = yield* areasAndNormals(points, triangles, 9, normals);
  yield* loop(sizes.length, (id) => {
    const at = 9 * id;
    if (means[at] === 0) return;
    addTo(means, at + 4, point.fromArray(points, id * 3), means[at]);
    means[at + 7] = point.dot(Vector3.FromArrayToRef(means, at + 1, normal));
    means[at + 8] = point.lengthSquared() * means[at];
  });
  yield* blur.means(means, 9, BLUR.passes, BLUR.flatness);
  yield* loop(sizes.length, (id) => {
    const at = 9 * id;
    Vector3.FromArrayToRef(means, at + 1, normal);
    Vector3.FromArrayToRef(means, at + 4, centre);
    const spread = means[at + 8] - centre.lengthSquared();
    const curvature = (means[at + 7] - centre.dot(normal)) / spread;
    point.fromArray(points, id * 3).subtractInPlace(centre);
    // The fitted surface is where `height` is 0, and `outward` is its gradient.
    const height = normal.dot(point) + (curvature / 2) * (point.lengthSquared() - spread);
    const slope = point.scaleToRef(curvature, outward).addInPlace(normal).length();
    const step = (-2 * height) / (slope + Math.sqrt(Math.max(0, slope * slope - 2 * curvature * height)));
    if (!(slope > 1e-3) || !Number.isFinite(step)) return;
    outward.scaleInPlace(1 / slope).toArray(normals, id * 3);
    addTo(points, id * 3, outward, Math.sign(step) * Math.min(Math.abs(step), LONGEST_STEP * sizes[id]));
  });
}

/** Lets windows, eyes and the like ride on the larger pieces beside them, whose bulge would swallow them. */
function* carrySmallPieces(
  points: Float32Array,
  fills: Float32Array,
  normals: Float32Array,
  sizes: Float32Array,
): Steps {
  const largest = yield* largestOf(sizes);
  const stride = Math.ceil(Math.max(sizes.length / 1000, sizes.length ** 2 / 2e7));
  const [carried, normal] = [new Vector3(), new Vector3()];
  const bulges = yield* tabulate(sizes.length, (id) =>
    Math.max(0, carried.fromArray(fills, id * 3).dot(normal.fromArray(normals, id * 3))),
  );
  // Not in the generator itself, whose loops the JavaScript engine is late to optimise.
  const carry = (id: number): void => {
    const size = sizes[id];
    let total = 0.02;
    carried.setAll(0);
    for (let other = 0; other < sizes.length; other += stride) {
      if (sizes[other] < 2 * size) continue;
      const x = points[other * 3] - points[id * 3];
      const y = points[other * 3 + 1] - points[id * 3 + 1];
      const z = points[other * 3 + 2] - points[id * 3 + 2];
      const far = (x * x + y * y + z * z) / (FULL_DEPTH * sizes[other]) ** 2;
      if (far > 9) continue;
      const weight = Math.exp(-far);
      total += weight;
      normal.fromArray(normals, other * 3).scaleAndAddToRef(weight * bulges[other], carried);
    }
    addTo(fills, id * 3, carried, 1 / total);
  };
  for (let id = 0; id < sizes.length; id++) {
    if (sizes[id] === 0 || 2 * sizes[id] > largest) continue;
    carry(id);
    yield;
  }
}

/** The surface swollen along rough directions, which shows how finely a balloon has to be cut. */
export function* swell(points: Float32Array, directions: Float32Array, sizes: Float32Array): Steps<Float32Array> {
  const swollen = points.slice();
  const direction = new Vector3();
  yield* loop(sizes.length, (id) =>
    addTo(swollen, id * 3, direction.fromArray(directions, id * 3).normalize(), sizes[id] * FULL_DEPTH),
  );
  return swollen;
}

/** The shape that a finely cut surface takes when it is blown up. Each connected piece rounds at its own size. */
export function* findBalloon(surface: ISurface, directions: Float32Array): Steps<IBalloon> {
  const { points, triangles } = surface;
  const pieces = yield* findPieces(surface);
  const { sizes } = pieces;
  let plump = yield* swell(points, directions, sizes);
  const blur = yield* SurfaceBlur.over(
    { ...surface, points: plump },
    yield* tabulate(sizes.length, (id) => sizes[id] * BLUR.cell),
  );
  let normals = yield* smoothNormals(plump, triangles, blur, directions);
  plump = yield* swell(points, normals, sizes);
  for (let round = 0; round < ROUNDS; round++) yield* roundOff(plump, normals, triangles, blur, sizes);
  normals = yield* smoothNormals(plump, triangles, blur, normals);
  const unfilled = yield* swell(points, normals, sizes);
  const fills = yield* tabulate(plump.length, (at) => (1 - RELIEF) * (plump[at] - unfilled[at]) || 0);
  // Back-to-back faces have no outside, and stay put.
  const direction = new Vector3();
  yield* loop(sizes.length, (id) => {
    const at = 3 * id;
    if (direction.fromArray(directions, at).length() > 1e-3) return;
    fills.fill(0, at, at + 3);
    normals.fill(0, at, at + 3);
  });
  const shapes: Float32Array[] = [];
  for (const filled of TRIED_FILLS) {
    const share = 1 - (1 - filled) ** 2;
    const moveAt = (at: number): number =>
      fills[at] * share + normals[at] * filled * FULL_DEPTH * sizes[Math.floor(at / 3)];
    shapes.push(yield* tabulate(points.length, (at) => points[at] + moveAt(at)));
  }
  const crumpled = yield* findCrumpled(surface, pieces, shapes);
  const roundness = yield* tabulate(sizes.length, (id) => Number(!crumpled[pieces.ids[id]]));
  yield* loop(sizes.length, (id) => roundness[id] === 0 && fills.fill(0, id * 3, id * 3 + 3));
  yield* carrySmallPieces(points, fills, normals, sizes);
  return { fills, normals, roundness, fullAt: FULL_DEPTH * (yield* largestOf(sizes)) };
}
