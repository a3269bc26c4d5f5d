/** The source of a face that the model does not have: a broken one, or the patch over a hole. */
export const BROKEN = -1;

/** The source of the far side of a sheet's triangle, and the other way round. */
export function backOf(source: number): number {
  return -2 - source;
}

/** Closed surfaces. Triangles are wound so that (b − a) × (c − a) points out. */
export interface IBody {
  /** x, y, z. Cutting adds to them. */
  readonly points: number[];
  /** Three points for each triangle. */
  readonly corners: number[];
  /** For each triangle: the model's triangle that it lies in, `backOf` one, or `BROKEN`. */
  readonly sources: number[];
  /** For each triangle, the number of its surface. Surfaces share no point. */
  readonly shells: number[];
}

/** Convex polygons in a row, each as its source, its number of corners, and their points. */
export type Faces = number[];

export function addFace(faces: Faces, source: number, polygon: readonly number[]): void {
  faces.push(source, polygon.length);
  for (const point of polygon) faces.push(point);
}

/** Adds a convex polygon as a fan of triangles. */
export function addPolygon(body: IBody, polygon: readonly number[], source: number, shell: number): void {
  for (let at = 2; at < polygon.length; at++) {
    body.corners.push(polygon[0], polygon[at - 1], polygon[at]);
    body.sources.push(source);
    body.shells.push(shell);
  }
}

/** The area of each surface, and the volume in it, which is negative if it faces inwards. */
export function measureShells({ points, corners, shells }: IBody): { areas: number[]; volumes: number[] } {
  const count = shells.reduce((most, shell) => Math.max(most, shell + 1), 0);
  const [areas, volumes, apexes] = [0, 0, -1].map((value) => new Array<number>(count).fill(value));
  for (let triangle = 0; triangle < shells.length; triangle++) {
    const shell = shells[triangle];
    const a = corners[triangle * 3] * 3;
    const b = corners[triangle * 3 + 1] * 3;
    const c = corners[triangle * 3 + 2] * 3;
    const apex = apexes[shell] < 0 ? (apexes[shell] = a) : apexes[shell];
    let square = 0;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const across =
        (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]) -
        (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
      square += across * across;
      volumes[shell] += (across * (points[a + axis] - points[apex + axis])) / 6;
    }
    areas[shell] += Math.sqrt(square) / 2;
  }
  return { areas, volumes };
}

/** The root of a set in a disjoint-set forest. */
export function rootOf(parents: Int32Array, member: number): number {
  while (parents[member] !== member) member = parents[member] = parents[parents[member]];
  return member;
}
