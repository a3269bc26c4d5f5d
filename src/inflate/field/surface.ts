import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { loop, type Steps } from "../../core/slices/steps.js";
import type { IMeshGeometry } from "../../deform/meshGeometry.js";
import { weldInSteps } from "../../deform/weld.js";

export type SurfacePart = Pick<IMeshGeometry, "positions" | "normals" | "indices" | "facing">;

/** Several meshes as one, joined wherever their vertices coincide. */
export interface ISurface {
  readonly points: Float32Array;
  /** Indices of points, wound so that (b − a) × (c − a) is outward. None is degenerate or has a corner that is not finite. */
  readonly triangles: Uint32Array;
  /** For each part, the point of each of its vertices. */
  readonly ids: readonly Uint32Array[];
}

const cross = /* @__PURE__ */ new Vector3();

// What runs for each triangle as a behavior attaches is in plain numbers. For a model of a few thousand, it is over
// before the JavaScript engine has inlined any vector's methods.

/** (b − a) × (c − a), which is twice the triangle's area long. The vector is reused by the next call. */
export function areaNormal(points: ArrayLike<number>, a: number, b: number, c: number): Vector3 {
  const abX = points[b * 3] - points[a * 3];
  const abY = points[b * 3 + 1] - points[a * 3 + 1];
  const abZ = points[b * 3 + 2] - points[a * 3 + 2];
  const acX = points[c * 3] - points[a * 3];
  const acY = points[c * 3 + 1] - points[a * 3 + 1];
  const acZ = points[c * 3 + 2] - points[a * 3 + 2];
  return cross.set(abY * acZ - abZ * acY, abZ * acX - abX * acZ, abX * acY - abY * acX);
}

/** (b − a) · (c − a). */
export function dotAt(points: Float32Array, a: number, b: number, c: number): number {
  const x = points[a * 3];
  const y = points[a * 3 + 1];
  const z = points[a * 3 + 2];
  return (
    (points[b * 3] - x) * (points[c * 3] - x) +
    (points[b * 3 + 1] - y) * (points[c * 3 + 1] - y) +
    (points[b * 3 + 2] - z) * (points[c * 3 + 2] - z)
  );
}

export function addTo(sums: Float32Array | Float64Array, at: number, vector: Vector3, scale = 1): void {
  sums[at] += vector.x * scale;
  sums[at + 1] += vector.y * scale;
  sums[at + 2] += vector.z * scale;
}

/** An array of `length` numbers, each worked out from its index. */
export function* tabulate(length: number, valueAt: (index: number) => number): Steps<Float32Array> {
  const values = new Float32Array(length);
  yield* loop(length, (index) => (values[index] = valueAt(index)));
  return values;
}

/** Of numbers that are not negative. */
export function* largestOf(values: Float32Array): Steps<number> {
  let largest = 0;
  yield* loop(values.length, (index) => (largest = Math.max(largest, values[index])));
  return largest;
}

/** For each triangle, 1 or −1 as its outside is along or against (b − a) × (c − a). Normals outrank the winding. */
function* findOutsides({ positions, normals, indices, facing }: SurfacePart): Steps<Int8Array> {
  const outsides = new Int8Array(indices.length / 3);
  let vote = 0;
  if (!normals) return outsides.fill(facing);
  yield* loop(outsides.length, (triangle) => {
    const at = triangle * 3;
    const { x, y, z } = areaNormal(positions, indices[at], indices[at + 1], indices[at + 2]);
    let agreement = 0;
    for (let corner = at; corner < at + 3; corner++) {
      const own = indices[corner] * 3;
      const length = Math.sqrt(normals[own] ** 2 + normals[own + 1] ** 2 + normals[own + 2] ** 2);
      agreement += (x * normals[own] + y * normals[own + 1] + z * normals[own + 2]) / (length || 1);
    }
    if (Math.abs(agreement) > 2 * Math.sqrt(x * x + y * y + z * z)) vote += outsides[triangle] = Math.sign(agreement);
  });
  const usual = Math.sign(vote) || facing;
  yield* loop(outsides.length, (triangle) => (outsides[triangle] ||= usual));
  return outsides;
}

/** Where the parts' points are after the matrix has turned and scaled them. */
export function* placePoints(
  parts: readonly { positions: Float32Array }[],
  ids: ISurface["ids"],
  count: number,
  matrix: Matrix,
): Steps<Float32Array> {
  const points = new Float32Array(count * 3);
  const point = new Vector3();
  for (const [part, { positions }] of parts.entries()) {
    const own = ids[part];
    yield* loop(own.length, (vertex) =>
      Vector3.TransformNormalToRef(point.fromArray(positions, vertex * 3), matrix, point).toArray(
        points,
        own[vertex] * 3,
      ),
    );
  }
  return points;
}

/** Welds parts that share a local space, and takes them through `matrix`. */
export function* buildSurface(parts: readonly SurfacePart[], matrix: Matrix): Steps<ISurface> {
  const all = new Float32Array(parts.reduce((sum, part) => sum + part.positions.length, 0));
  let end = 0;
  for (const { positions } of parts) all.set(positions, (end += positions.length) - positions.length);
  const welding = yield* weldInSteps(all);
  end = 0;
  const ids = parts.map(({ positions }) => welding.ids.subarray(end, (end += positions.length / 3)));
  const points = yield* placePoints(parts, ids, welding.count, matrix);

  const triangles = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
  const handedness = Math.sign(matrix.determinant());
  end = 0;
  for (const [index, part] of parts.entries()) {
    const outsides = yield* findOutsides(part);
    yield* loop(outsides.length, (triangle) => {
      const flip = outsides[triangle] === handedness ? 0 : 1;
      const a = ids[index][part.indices[triangle * 3]];
      const b = ids[index][part.indices[triangle * 3 + 1 + flip]];
      const c = ids[index][part.indices[triangle * 3 + 2 - flip]];
      const area = areaNormal(points, a, b, c).length();
      // The normal of a triangle that is flat to within rounding is noise.
      if (!(area > 1e-6 * (dotAt(points, a, b, b) + dotAt(points, a, c, c)) && area < Infinity)) return;
      triangles[end++] = a;
      triangles[end++] = b;
      triangles[end++] = c;
    });
  }
  return { points, triangles: yield* withoutLining(points, triangles.subarray(0, end)), ids };
}

/** For each point, 0 if its triangles close round it, and otherwise that it lies on an open border. */
export function* findBorders(pointCount: number, triangles: Uint32Array): Steps<Int32Array> {
  const borders = new Int32Array(pointCount);
  yield* loop(triangles.length / 3, (triangle) => {
    const a = triangles[3 * triangle];
    const b = triangles[3 * triangle + 1];
    const c = triangles[3 * triangle + 2];
    borders[a] += b - c;
    borders[b] += c - a;
    borders[c] += a - b;
  });
  return borders;
}

/** Drops the inner faces of a closed shape that is built double-sided, which would cancel the outer ones. */
function* withoutLining(points: Float32Array, triangles: Uint32Array): Steps<Uint32Array> {
  const half = triangles.length / 2;
  for (let at = 0; at < half; at++) {
    const first = half + at - (at % 3);
    const corner = triangles[at];
    if (corner !== triangles[first] && corner !== triangles[first + 1] && corner !== triangles[first + 2])
      return triangles;
  }
  const front = triangles.subarray(0, half);
  if ((yield* findBorders(points.length / 3, front)).some(Boolean)) return triangles;
  const point = new Vector3();
  let volume = 0;
  yield* loop(half / 3, (triangle) => {
    const at = 3 * triangle;
    volume += areaNormal(points, front[at], front[at + 1], front[at + 2]).dot(point.fromArray(points, front[at] * 3));
  });
  return volume > 0 ? front : triangles.subarray(half);
}
