import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { addTo, areaNormal, type ISurface } from "./surface.js";
import { edgesOf, groupConnected, SurfaceBlur } from "./surfaceBlur.js";

/** At an amount `a` from `fullAt` on, a point lies at its rest + fill + `a` × normal. */
export interface IBalloon {
  readonly fills: Float32Array;
  readonly normals: Float32Array;
  readonly fullAt: number;
}

export const T = { full: 0.17, cell: 0.12, passes: 14, rounds: 3, keep: 0.75, start: 3 };

/** For each point, the size of the connected piece that it is on: the side of a cube with as much surface. */
export function pieceSizes({ points, triangles }: ISurface): Float32Array {
  const { ids, count } = groupConnected(points.length / 3, edgesOf(triangles));
  const areas = new Float64Array(count);
  for (let at = 0; at < triangles.length; at += 3) {
    areas[ids[triangles[at]]] += areaNormal(points, triangles[at], triangles[at + 1], triangles[at + 2]).length() / 2;
  }
  return Float32Array.from(ids, (id) => Math.sqrt(areas[id] / 6));
}

/** For each point, its share of the area and of the area times the normal. */
function areasAndNormals(points: Float32Array, triangles: Uint32Array): Float64Array {
  const sums = new Float64Array((points.length / 3) * 4);
  for (let at = 0; at < triangles.length; at += 3) {
    const face = areaNormal(points, triangles[at], triangles[at + 1], triangles[at + 2]);
    const area = face.length();
    for (let corner = at; corner < at + 3; corner++) {
      sums[triangles[corner] * 4] += area / 6;
      addTo(sums, triangles[corner] * 4 + 1, face, 1 / 6);
    }
  }
  return sums;
}

function smoothNormals(points: Float32Array, triangles: Uint32Array, blur: SurfaceBlur, passes: number): Float32Array {
  const means = blur.means(areasAndNormals(points, triangles), 4, passes);
  const normals = new Float32Array(points.length);
  const normal = new Vector3();
  for (let id = 0; id < points.length / 3; id++) {
    const length = Vector3.FromArrayToRef(means, id * 4 + 1, normal).length();
    addTo(normals, id * 3, normal, 1 / Math.max(length, 1e-3));
  }
  return normals;
}

/** Moves each point onto the sphere or plane that best fits the surface around it. */
function roundOff(points: Float32Array, triangles: Uint32Array, blur: SurfaceBlur, sizes: Float32Array): void {
  const [point, normal, centre, outward] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const shares = areasAndNormals(points, triangles);
  const moments = new Float64Array(sizes.length * 9);
  for (let id = 0; id < sizes.length; id++) {
    const area = (moments[id * 9] = shares[id * 4]);
    if (area === 0) continue;
    addTo(moments, id * 9 + 1, point.fromArray(points, id * 3), area);
    addTo(moments, id * 9 + 4, Vector3.FromArrayToRef(shares, id * 4 + 1, normal));
    moments[id * 9 + 7] = point.dot(normal);
    moments[id * 9 + 8] = point.lengthSquared() * area;
  }
  const means = blur.means(moments, 9, T.passes);
  const outwards = new Float32Array(points.length);
  const steps = new Float32Array(sizes.length);
  const growth = new Float64Array(sizes.length * 2);
  for (let id = 0; id < sizes.length; id++) {
    Vector3.FromArrayToRef(means, id * 9 + 1, centre);
    Vector3.FromArrayToRef(means, id * 9 + 4, normal);
    const spread = means[id * 9 + 8] - centre.lengthSquared();
    const curvature = (means[id * 9 + 7] - centre.dot(normal)) / spread;
    point.fromArray(points, id * 3).subtractInPlace(centre);
    // The fitted surface is where `height` is 0, and `outward` is its gradient.
    const height = normal.dot(point) + (curvature / 2) * (point.lengthSquared() - spread);
    const slope = point.scaleToRef(curvature, outward).addInPlace(normal).length();
    const step = (-2 * height) / (slope + Math.sqrt(Math.max(0, slope * slope - 2 * curvature * height)));
    if (!(slope > 1e-3) || !Number.isFinite(step)) continue;
    addTo(outwards, id * 3, outward, 1 / slope);
    steps[id] = Math.max(-0.3 * sizes[id], Math.min(0.3 * sizes[id], step));
    growth[id * 2] = shares[id * 4];
    growth[id * 2 + 1] = shares[id * 4] * steps[id];
  }
  // A sphere fitted to a limb is wider than the limb. Taking most of that back keeps limbs from swallowing the body.
  const meanGrowth = blur.means(growth, 2, T.passes);
  for (let id = 0; id < sizes.length; id++) {
    addTo(points, id * 3, outward.fromArray(outwards, id * 3), steps[id] - T.keep * meanGrowth[id * 2 + 1]);
  }
}

/** The shape that a finely cut surface takes when it is blown up. Each connected piece rounds at its own size. */
export function findBalloon(surface: ISurface): IBalloon {
  const { points, triangles } = surface;
  const sizes = pieceSizes(surface);
  const blur = new SurfaceBlur(
    surface,
    sizes.map((size) => size * T.cell),
  );
  const depthAt = (index: number): number => sizes[Math.floor(index / 3)] * T.full;
  let normals = smoothNormals(points, triangles, blur, 0);
  const plump = points.map((value, index) => value + normals[index] * depthAt(index));
  for (let round = 0; round < T.rounds; round++) roundOff(plump, triangles, blur, sizes);
  normals = smoothNormals(plump, triangles, blur, 0);
  const fills = plump.map((value, index) => value - points[index] - normals[index] * depthAt(index) || 0);
  return { fills, normals, fullAt: T.full * sizes.reduce((a, b) => Math.max(a, b), 0) };
}
