import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { IShape } from "../cutting/shape.js";

/** One submesh of one mesh. */
export interface IModelPart {
  readonly mesh: number;
  readonly part: number;
}

/** A model's meshes as one list of triangles in one space. A solid may be split among them by material. */
export interface IJoinedModel {
  readonly shapes: readonly IShape[];
  /** From each mesh's own space. */
  readonly matrices: readonly Matrix[];
  /** For each mesh, whether its triangles are wound the other way here, and the number of its first vertex. */
  readonly reversed: readonly boolean[];
  readonly firstVertices: readonly number[];
  readonly positions: Float32Array;
  /** Three for each triangle, wound so that (b − a) × (c − a) points out of its front. */
  readonly vertices: Uint32Array;
  readonly parts: readonly IModelPart[];
  /** For each triangle, its entry in `parts`. */
  readonly partOf: Uint32Array;
}

export function joinModel(shapes: readonly IShape[], matrices: readonly Matrix[]): IJoinedModel {
  const positions = new Float32Array(shapes.reduce((sum, shape) => sum + shape.positions.length, 0));
  const vertices = new Uint32Array(shapes.flatMap((shape) => shape.parts).reduce((sum, { length }) => sum + length, 0));
  const partOf = new Uint32Array(vertices.length / 3);
  const reversed = shapes.map((shape, mesh) => shape.facing * matrices[mesh].determinant() < 0);
  const parts: IModelPart[] = [];
  const point = new Vector3();
  let [vertexCount, written] = [0, 0];
  const firstVertices = shapes.map((shape, mesh) => {
    const first = vertexCount;
    for (let at = 0; at < shape.positions.length; at += 3) {
      Vector3.TransformCoordinatesToRef(point.fromArray(shape.positions, at), matrices[mesh], point);
      point.toArray(positions, 3 * vertexCount++);
    }
    const second = reversed[mesh] ? 2 : 1;
    shape.parts.forEach((corners, part) => {
      partOf.fill(parts.push({ mesh, part }) - 1, written / 3, (written + corners.length) / 3);
      for (let at = 0; at < corners.length; at += 3) {
        vertices[written++] = first + corners[at];
        vertices[written++] = first + corners[at + second];
        vertices[written++] = first + corners[at + 3 - second];
      }
    });
    return first;
  });
  return { shapes, matrices, reversed, firstVertices, positions, vertices, parts, partOf };
}
