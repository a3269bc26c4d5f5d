import type { ICut, Triple } from "./cut.js";
import { measureShards, SHARD_FLOATS, SHARDS_PER_ROW } from "./measure.js";
import type { IShape } from "./shape.js";
import { closeIntoSolids, fillVertices, strideOf, type IBatch, type IChannel } from "./solids.js";

/** One mesh's shards as plain arrays, in its local space. */
export interface IShards {
  /** Interleaved: each channel in turn, then a bone's index and its weight. */
  readonly vertices: Float32Array;
  readonly channels: readonly Omit<IChannel, "data">[];
  readonly indices: Uint32Array;
  readonly batches: readonly IBatch[];
  readonly materialIndices: readonly number[];
  readonly shardCount: number;
  readonly bonesPerShard: 1 | 2;
  /** Those of the cut surface, without inner faces and walls. */
  readonly triangleCount: number;
  /** The texels of a texture: `SHARD_FLOATS` for each shard, and after them the hulls of chunks. */
  readonly table: Float32Array;
  readonly tableWidth: number;
  /** What radii in the table are measured after. */
  readonly scale: Triple;
  /** Whether surfaces have been given a back, which a double-sided material must not draw a second time. */
  readonly hasBacks: boolean;
  /** For chunks, the point of the whole model that each vertex lies on. */
  readonly pointOf?: Uint32Array;
  /** For chunks, what their broken faces show where no material is given for them. */
  readonly interiors?: readonly IInteriorLook[];
}

/** A sample of one submesh's surface, from which its mean colour is found. */
export interface IInteriorLook {
  readonly glass: boolean;
  /** Spread evenly over its area, by kind of attribute. */
  readonly uvs: Readonly<Record<string, number[]>>;
  /** The mean of its vertex colours, if it has any. */
  readonly tint: readonly number[] | null;
}

/** The shards of a surface's skin. */
export function skinShards(shape: IShape, cut: ICut, bonesPerShard: 1 | 2, bonesPerPage: number): IShards {
  const solids = closeIntoSolids(cut, bonesPerShard, bonesPerPage);
  const vertices = fillVertices(solids, shape.channels, shape.facing);
  const width = Math.min(cut.shardCount, SHARDS_PER_ROW) || 1;
  const table = new Float32Array(width * (Math.ceil(cut.shardCount / width) || 1) * SHARD_FLOATS);
  measureShards(cut, vertices, strideOf(shape.channels), shape.scale, shape.facing, table);
  return {
    vertices,
    channels: shape.channels.map(({ kind, size }) => ({ kind, size })),
    indices: solids.indices,
    batches: solids.batches,
    materialIndices: shape.materialIndices,
    shardCount: cut.shardCount,
    bonesPerShard,
    triangleCount: cut.parts.reduce((sum, part) => sum + part.triangles.length / 3, 0),
    table,
    tableWidth: width * 2,
    scale: shape.scale,
    hasBacks: true,
  };
}
