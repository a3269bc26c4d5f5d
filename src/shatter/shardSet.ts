import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { presetGeometryBounds } from "../engine/meshes/meshBuffers.js";
import { createDataTexture } from "../render/textures.js";
import type { ICut, Triple } from "./cutting/cut.js";
import { measureShards, SHARD_FLOATS, SHARDS_PER_ROW } from "./cutting/measure.js";
import type { IShape } from "./cutting/shape.js";
import { closeIntoSolids, fillVertices, strideOf, type IBatch } from "./cutting/solids.js";
import { bonesPerPageOf } from "./shardSkeleton.js";

/** The sets in use, by the key of the shape and size that they were cut from. */
export const shardSetsOf = /* @__PURE__ */ perScene(() => new Map<string, ShardSet>());

/** A shape's shards on the GPU, shared by all meshes that break from that shape. */
export class ShardSet {
  public readonly geometry: Geometry;
  /** `SHARD_FLOATS` for each shard, here and in `texture`. */
  public readonly shards: Float32Array;
  public readonly texture: RawTexture;
  public readonly shardCount: number;
  /** Those of the cut surface, without inner faces and walls. */
  public readonly triangleCount: number;
  public readonly bonesPerPage: number;
  public readonly batches: readonly IBatch[];
  public readonly materialIndices: readonly number[];
  public readonly scale: Triple;
  /** Around the shards' centres. */
  public readonly min = new Vector3(Infinity, Infinity, Infinity);
  public readonly max = new Vector3(-Infinity, -Infinity, -Infinity);
  public radius = 0;

  private users = 0;

  public constructor(
    private readonly scene: Scene,
    private readonly key: string,
    shape: IShape,
    cut: ICut,
    public readonly bonesPerShard: 1 | 2,
  ) {
    this.bonesPerPage = bonesPerPageOf(scene);
    const solids = closeIntoSolids(cut, bonesPerShard, this.bonesPerPage);
    const vertices = fillVertices(solids, shape.channels, shape.facing);
    const stride = strideOf(shape.channels);
    const width = Math.min(cut.shardCount, SHARDS_PER_ROW) || 1;
    const height = Math.ceil(cut.shardCount / width) || 1;
    this.shardCount = cut.shardCount;
    this.triangleCount = cut.parts.reduce((sum, part) => sum + part.triangles.length / 3, 0);
    this.batches = solids.batches;
    this.materialIndices = shape.materialIndices;
    this.scale = shape.scale;
    this.shards = new Float32Array(width * height * SHARD_FLOATS);
    measureShards(cut, vertices, stride, shape.scale, shape.facing, this.shards);
    this.enclose();
    this.texture = createDataTexture("shards", scene, this.shards, width * 2, height);
    // It is no material's, and is not to be saved.
    scene.removeTexture(this.texture);

    this.geometry = new Geometry(Geometry.RandomId(), scene);
    shardSetsOf(scene).set(key, this);
    if (cut.shardCount === 0) return;
    // One buffer for all attributes, since WebGPU allows only eight.
    const engine = scene.getEngine();
    const buffer = new Buffer(engine, vertices, false, stride);
    const bones = [VertexBuffer.MatricesIndicesKind, VertexBuffer.MatricesWeightsKind].map((kind) => ({
      kind,
      size: 1,
    }));
    presetGeometryBounds(this.geometry, new BoundingInfo(this.min, this.max));
    let offset = 0;
    for (const { kind, size } of [...shape.channels, ...bones]) {
      const options = { stride, offset, size, takeBufferOwnership: true };
      this.geometry.setVerticesBuffer(new VertexBuffer(engine, buffer, kind, options), solids.vertexCount);
      offset += size;
    }
    this.geometry.setIndices(solids.indices);
  }

  public hold(): this {
    this.users++;
    return this;
  }

  public release(): void {
    if (--this.users > 0) return;
    shardSetsOf(this.scene).delete(this.key);
    this.geometry.dispose();
    this.texture.dispose();
  }

  private enclose(): void {
    const { shards } = this;
    for (let at = 0; at < this.shardCount * SHARD_FLOATS; at += SHARD_FLOATS) {
      this.min.minimizeInPlaceFromFloats(shards[at], shards[at + 1], shards[at + 2]);
      this.max.maximizeInPlaceFromFloats(shards[at], shards[at + 1], shards[at + 2]);
      this.radius = Math.max(this.radius, shards[at + 3]);
    }
  }
}
