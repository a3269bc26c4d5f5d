import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";

export type Triangle = [Vector3, Vector3, Vector3];

/** A mesh's triangles in the world, wound so that (b − a) × (c − a) points out of their fronts. */
export function worldTriangles(mesh: AbstractMesh): Triangle[] {
  const world = mesh.computeWorldMatrix(true);
  const positions = mesh.getPositionData(true, true)!;
  const own = mesh.getIndices();
  const indices = own?.length ? own : Array.from({ length: positions.length / 3 }, (_, at) => at);
  const { sideOrientation } = (mesh as { sourceMesh?: object }).sourceMesh ?? (mesh as any); // eslint-disable-line @typescript-eslint/no-explicit-any
  const clockwise = (mesh.material?.sideOrientation ?? sideOrientation) === 0;
  const order =
    (clockwise !== mesh.getScene().useRightHandedSystem) === world.determinant() > 0 ? [0, 1, 2] : [0, 2, 1];
  return Array.from(
    { length: indices.length / 3 },
    (_, at) =>
      order.map((corner) =>
        Vector3.TransformCoordinates(Vector3.FromArray(positions, indices[at * 3 + corner] * 3), world),
      ) as Triangle,
  );
}

export function volumeOf(triangles: Triangle[]): number {
  const [[apex]] = triangles;
  return triangles.reduce((sum, [a, b, c]) => sum + a.subtract(apex).dot(b.subtract(a).cross(c.subtract(a))) / 6, 0);
}

/** The edges that have none running the other way between the very same positions. */
export function countOpenEdges(mesh: AbstractMesh): number {
  const positions = mesh.getVerticesData("position")!;
  const names = Array.from(mesh.getIndices()!, (vertex) => String(positions.slice(vertex * 3, vertex * 3 + 3)));
  const balance = new Map<string, number>();
  names.forEach((from, at) => {
    const to = names[at % 3 === 2 ? at - 2 : at + 1];
    const key = from < to ? `${from}/${to}` : `${to}/${from}`;
    if (from !== to) balance.set(key, (balance.get(key) ?? 0) + (from < to ? 1 : -1));
  });
  return [...balance.values()].filter((count) => count !== 0).length;
}

/** The volume of all that closed surfaces enclose, overlaps once, by a grid of rays. Good to about 0.5%. */
export function enclosedVolume(triangles: Triangle[], side = 160): number {
  const askew = triangles.map((corners) =>
    corners.map(({ x, y, z }) => [0.6 * x + 0.48 * y + 0.64 * z, 0.8 * y - 0.6 * z, -0.8 * x + 0.36 * y + 0.48 * z]),
  );
  const ranges = [0, 1].map((axis) =>
    askew
      .flat()
      .reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [1e30, -1e30]),
  );
  const steps = ranges.map(([low, high]) => (high - low) / side);
  const hits = Array.from({ length: side * side }, (): number[][] => []);
  for (const corners of askew) {
    const [xs, ys] = [0, 1].map((axis) =>
      corners.map((point) => (point[axis] - ranges[axis][0]) / steps[axis] - 0.4871),
    );
    for (let y = Math.ceil(Math.min(...ys)); y <= Math.max(...ys); y++) {
      for (let x = Math.ceil(Math.min(...xs)); x <= Math.max(...xs); x++) {
        const shares = [1, 2, 0].map((b) => (xs[b] - x) * (ys[(b + 1) % 3] - y) - (ys[b] - y) * (xs[(b + 1) % 3] - x));
        const whole = shares[0] + shares[1] + shares[2];
        if (!shares.every((share) => share * whole > 0)) continue;
        const z = shares.reduce((sum, share, corner) => sum + (share * corners[corner][2]) / whole, 0);
        hits[y * side + x].push([z, -Math.sign(whole)]);
      }
    }
  }
  let length = 0;
  for (const ray of hits) {
    let depth = 0;
    ray.sort((a, b) => a[0] - b[0]);
    ray.forEach(([z, step], at) => {
      if (depth > 0) length += z - ray[at - 1][0];
      depth += step;
    });
  }
  return length * steps[0] * steps[1];
}
