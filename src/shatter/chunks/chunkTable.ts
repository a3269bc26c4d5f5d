import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { SHARD_FLOATS, SHARDS_PER_ROW } from "../cutting/measure.js";
import { RESTING_SIDES, type IHull } from "../solid/hull.js";
import type { ILaunch } from "./launch.js";

/**
 * A chunk's entry in the table is a shard's, but its heading stands for the normal, and in place of the depth is minus
 * the texel at which its hull starts. A hull's texels are, from there:
 */
export const HULL = {
  /** The chunk's number in the whole model, its count of corners, its least height, and whether it is aimed. */
  HEADER: 0,
  /** Its shares of speed, spin and delay. */
  LAUNCH: 1,
  SIDES: 2,
  CORNERS: 2 + RESTING_SIDES,
};
export const TABLE_WIDTH = SHARDS_PER_ROW * 2;

export interface IFlyingChunk {
  readonly number: number;
  readonly centre: Vector3;
  readonly hull: IHull;
  readonly launch: ILaunch;
}

/** Describes chunks in the space of a mesh, which `matrix` takes to theirs. */
export function writeChunkTable(chunks: readonly IFlyingChunk[], matrix: Matrix): Float32Array {
  const inverse = Matrix.Invert(matrix);
  const transpose = Matrix.Transpose(matrix);
  const inRows = (texels: number): number => (Math.ceil(texels / TABLE_WIDTH) || 1) * TABLE_WIDTH;
  let texel = inRows(chunks.length * 2);
  const table = new Float32Array(
    4 * inRows(chunks.reduce((sum, { hull }) => sum + HULL.CORNERS + hull.corners.length / 3, texel)),
  );
  const vector = new Vector3();
  chunks.forEach(({ number, centre, hull, launch }, index) => {
    const at = index * SHARD_FLOATS;
    Vector3.TransformCoordinatesToRef(centre, inverse, vector).toArray(table, at);
    Vector3.TransformNormalToRef(launch.heading, inverse, vector).toArray(table, at + 4);
    table[at + 3] = hull.radius;
    table[at + 7] = -texel;
    const { corners, depth } = hull;
    table.set([number, corners.length / 3, depth, +launch.aimed, launch.speed, launch.spin, launch.delay], texel * 4);
    texel += HULL.SIDES;
    for (const side of hull.sides) Vector3.TransformNormalToRef(side, transpose, vector).toArray(table, 4 * texel++);
    for (let corner = 0; corner < corners.length; corner += 3) {
      Vector3.TransformNormalToRef(vector.fromArray(corners, corner), inverse, vector).toArray(table, 4 * texel++);
    }
  });
  return table;
}
