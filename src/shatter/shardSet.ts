import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { keepOutOfContainers } from "../engine/keepOutOfContainers.js";
import { presetGeometryBounds } from "../engine/meshes/meshBuffers.js";
import { createDataTexture } from "../render/textures.js";
import { SHARD_FLOATS } from "./cutting/measure.js";
import type { IShards } from "./cutting/shards.js";
import { strideOf } from "./cutting/solids.js";
import { bonesPerPageOf } from "./drawing/shardSkeleton.js";

/** The sets in use, by the key of the shape and size that they were cut from. */
export const shardSetsOf = /* @__PURE__ */ perScene(() => new Map<string, ShardSet>());

/** A shape's shards on the GPU, shared by all meshes that break from that shape. */
export class ShardSet {
  public readonly geometry: Geometry;
  /** Of `shards.table`. */
  public readonly texture: RawTexture;
  public readonly bonesPerPage: number;
  public readonly bonesPerShard: number;
  /** Around the shards' centres. */
  public readonly min = new Vector3(Infinity, Infinity, Infinity);
  public readonly max = new Vector3(-Infinity, -Infinity, -Infinity);
  public radius = 0;

  private users = 0;

  public constructor(
    private readonly scene: Scene,
    private readonly key: string,
    public readonly shards: IShards,
  ) {
    const { vertices, channels, table, tableWidth } = shards;
    const stride = strideOf(channels);
    this.bonesPerPage = bonesPerPageOf(scene);
    this.bonesPerShard = shards.bonesPerShard;
    this.enclose();
    this.texture = createDataTexture("shards", scene, table, tableWidth, table.length / 4 / tableWidth);
    // It is no material's, and is not to be saved.
    scene.removeTexture(this.texture);

    this.geometry = new Geometry(Geometry.RandomId(), scene);
    keepOutOfContainers(this.geometry, "geometries");
    shardSetsOf(scene).set(key, this);
    if (shards.shardCount === 0) return;
    // One buffer for all attributes, since WebGPU allows only eight.
    const engine = scene.getEngine();
    const buffer = new Buffer(engine, vertices, false, stride);
    const bones = [VertexBuffer.MatricesIndicesKind, VertexBuffer.MatricesWeightsKind].map((kind) => ({
      kind,
      size: 1,
    }));
    presetGeometryBounds(this.geometry, new BoundingInfo(this.min, this.max));
    let offset = 0;
    for (const { kind, size } of [...channels, ...bones]) {
      const options = { stride, offset, size, takeBufferOwnership: true };
      this.geometry.setVerticesBuffer(new VertexBuffer(engine, buffer, kind, options), vertices.length / stride);
      offset += size;
    }
    this.geometry.setIndices(shards.indices);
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
    const { table, shardCount } = this.shards;
    for (let at = 0; at < shardCount * SHARD_FLOATS; at += SHARD_FLOATS) {
      this.min.minimizeInPlaceFromFloats(table[at], table[at + 1], table[at + 2]);
      this.max.maximizeInPlaceFromFloats(table[at], table[at + 1], table[at + 2]);
      this.radius = Math.max(this.radius, table[at + 3]);
    }
  }
}
