import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { IMeshGeometry } from "../../deform/meshGeometry.js";
import { weldPositions } from "../../deform/weld.js";

export type SurfacePart = Pick<IMeshGeometry, "positions" | "normals" | "indices" | "facing">;

/** Several meshes as one, joined wherever their vertices coincide. */
export interface ISurface {
  readonly points: Float32Array;
  /** Indices of points, wound so that (b − a) × (c − a) is outward. None is degenerate or has a corner that is not finite. */
  readonly triangles: Uint32Array;
  /** For each part, the point of each of its vertices. */
  readonly ids: readonly Uint32Array[];
}

const [edge1, edge2, cross] = /* @__PURE__ */ (() => [new Vector3(), new Vector3(), new Vector3()])();

/** (b − a) × (c − a), which is twice the triangle's area long. The vector is reused by the next call. */
export function areaNormal(points: ArrayLike<number>, a: number, b: number, c: number): Vector3 {
  const x = points[a * 3];
  const y = points[a * 3 + 1];
  const z = points[a * 3 + 2];
  edge1.set(points[b * 3] - x, points[b * 3 + 1] - y, points[b * 3 + 2] - z);
  edge2.set(points[c * 3] - x, points[c * 3 + 1] - y, points[c * 3 + 2] - z);
  return Vector3.CrossToRef(edge1, edge2, cross);
}

export function addTo(sums: Float32Array | Float64Array, at: number, vector: Vector3, scale = 1): void {
  sums[at] += vector.x * scale;
  sums[at + 1] += vector.y * scale;
  sums[at + 2] += vector.z * scale;
}

/** For each triangle, 1 or −1 as its outside is along or against (b − a) × (c − a). Normals outrank the winding. */
function findOutsides({ positions, normals, indices, facing }: SurfacePart): Int8Array {
  const outsides = new Int8Array(indices.length / 3);
  const normal = new Vector3();
  let vote = 0;
  for (let triangle = 0; normals && triangle < outsides.length; triangle++) {
    const at = triangle * 3;
    const face = areaNormal(positions, indices[at], indices[at + 1], indices[at + 2]).normalize();
    let agreement = 0;
    for (let corner = at; corner < at + 3; corner++) {
      agreement += face.dot(normal.fromArray(normals, indices[corner] * 3).normalize());
    }
    if (Math.abs(agreement) > 2) vote += outsides[triangle] = Math.sign(agreement);
  }
  const usual = Math.sign(vote) || facing;
  return outsides.map((outside) => outside || usual);
}

/** Where the parts' points are after the matrix has turned and scaled them. */
export function placePoints(
  parts: readonly { positions: Float32Array }[],
  ids: ISurface["ids"],
  count: number,
  matrix: Matrix,
): Float32Array {
  const points = new Float32Array(count * 3);
  const point = new Vector3();
  parts.forEach(({ positions }, part) =>
    ids[part].forEach((id, vertex) => {
      Vector3.TransformNormalToRef(point.fromArray(positions, vertex * 3), matrix, point).toArray(points, id * 3);
    }),
  );
  return points;
}

/** Welds parts that share a local space, and takes them through `matrix`. */
export function buildSurface(parts: readonly SurfacePart[], matrix: Matrix): ISurface {
  const all = new Float32Array(parts.reduce((sum, part) => sum + part.positions.length, 0));
  let end = 0;
  for (const { positions } of parts) all.set(positions, (end += positions.length) - positions.length);
  const welding = weldPositions(all);
  end = 0;
  const ids = parts.map(({ positions }) => welding.ids.subarray(end, (end += positions.length / 3)));
  const points = placePoints(parts, ids, welding.count, matrix);

  const triangles = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
  const handedness = Math.sign(matrix.determinant());
  end = 0;
  parts.forEach((part, index) => {
    findOutsides(part).forEach((outside, triangle) => {
      const flip = outside === handedness ? 0 : 1;
      const a = ids[index][part.indices[triangle * 3]];
      const b = ids[index][part.indices[triangle * 3 + 1 + flip]];
      const c = ids[index][part.indices[triangle * 3 + 2 - flip]];
      const area = areaNormal(points, a, b, c).length();
      // The normal of a triangle that is flat to within rounding is noise.
      if (!(area > 1e-6 * (edge1.lengthSquared() + edge2.lengthSquared()) && area < Infinity)) return;
      triangles[end++] = a;
      triangles[end++] = b;
      triangles[end++] = c;
    });
  });
  return { points, triangles: withoutLining(points, triangles.subarray(0, end)), ids };
}

/** For each point, 0 if its triangles close round it, and otherwise that it lies on an open border. */
export function findBorders(pointCount: number, triangles: Uint32Array): Int32Array {
  const borders = new Int32Array(pointCount);
  for (let at = 0; at < triangles.length; at++) {
    const first = at - (at % 3);
    borders[triangles[at]] += triangles[first + ((at + 1) % 3)] - triangles[first + ((at + 2) % 3)];
  }
  return borders;
}

/** Drops the inner faces of a closed shape that is built double-sided, which would cancel the outer ones. */
function withoutLining(points: Float32Array, triangles: Uint32Array): Uint32Array {
  const half = triangles.length / 2;
  for (let at = 0; at < half; at++) {
    const first = half + at - (at % 3);
    const corner = triangles[at];
    if (corner !== triangles[first] && corner !== triangles[first + 1] && corner !== triangles[first + 2])
      return triangles;
  }
  const front = triangles.subarray(0, half);
  if (findBorders(points.length / 3, front).some(Boolean)) return triangles;
  const point = new Vector3();
  let volume = 0;
  for (let at = 0; at < half; at += 3) {
    volume += areaNormal(points, front[at], front[at + 1], front[at + 2]).dot(point.fromArray(points, front[at] * 3));
  }
  return volume > 0 ? front : triangles.subarray(half);
}
