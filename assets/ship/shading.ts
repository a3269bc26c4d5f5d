import { cross, dot, minus, unit, type Point, type Solid } from "./solids.js";

export interface IVertices {
  positions: number[];
  normals: number[];
  uvs: number[];
  indices: number[];
}

/** A solid, and the angle in degrees above which its edges are hard. */
export type Piece = [solid: Solid, creaseAngle: number];

// Rounding hides the last bits of the trigonometric functions, which differ between machines.
const rounded = (value: number): number => Math.round(value * 16384) / 16384 + 0;

function cornerNormals([solid, creaseAngle]: Piece): Point[] {
  const faces = solid.map(({ point }, index) => {
    const [next, previous] = [1, 2].map((step) => solid[index - (index % 3) + ((index + step) % 3)].point);
    const [a, b] = [unit(minus(next, point)), unit(minus(previous, point))];
    return { place: `${point}`, normal: unit(cross(a, b)), weight: Math.acos(dot(a, b)) };
  });
  const limit = Math.cos((creaseAngle * Math.PI) / 180);
  return faces.map((own) => {
    const smooth = faces.filter((face) => face.place === own.place && dot(face.normal, own.normal) > limit);
    return unit([0, 1, 2].map((i) => smooth.reduce((sum, face) => sum + face.normal[i] * face.weight, 0)) as Point);
  });
}

/** Indexed vertices with normals, split at hard edges and UV seams. */
export function toVertices(pieces: Piece[]): IVertices {
  const vertices: IVertices = { positions: [], normals: [], uvs: [], indices: [] };
  const indexOf = new Map<string, number>();
  for (const piece of pieces) {
    const normals = cornerNormals(piece);
    piece[0].forEach((corner, index) => {
      const [position, normal, uv] = [corner.point, normals[index], corner.uv].map((values) => values.map(rounded));
      const key = `${position} ${normal} ${uv}`;
      if (!indexOf.has(key)) {
        indexOf.set(key, indexOf.size);
        vertices.positions.push(...position);
        vertices.normals.push(...normal);
        vertices.uvs.push(...uv);
      }
      vertices.indices.push(indexOf.get(key)!);
    });
  }
  return vertices;
}
