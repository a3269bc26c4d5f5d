import type { Material } from "@babylonjs/core/Materials/material.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { countText, MAX_CHUNKS } from "./cutting/limits.js";
import { strideOf } from "./cutting/solids.js";
import type { Flight } from "./flight/flight.js";
import { shardPose, type IShardPose } from "./flight/shardPose.js";
import type { Piece } from "./piece.js";

/** The triangles of one shard that one submesh draws. */
interface IRun {
  readonly piece: Piece;
  readonly batch: number;
  readonly pose: IShardPose;
  readonly indices: number[];
}

/** A plain mesh for each shard that has not faded away, where `flight` has it. */
export function bakeShards(owner: string, pieces: readonly Piece[], flight: Flight): Mesh[] {
  // The meshes of a solid model each draw a part of the same chunks.
  const skins = pieces.map(({ shardMesh }) => shardMesh.set!.shards).filter(({ interiors }) => !interiors);
  const count = skins.reduce((sum, { shardCount }) => sum + shardCount, 0);
  if (count > MAX_CHUNKS) {
    throw new RangeError(
      `${owner}: bake() would make about ${countText(count)} meshes, over the limit of ${countText(MAX_CHUNKS)}. Use a larger shardSize.`,
    );
  }
  const shards = new Map<string, IRun[]>();
  pieces.forEach((piece, pieceIndex) => {
    const set = piece.shardMesh.set!.shards;
    const stride = strideOf(set.channels);
    const poses = Array.from({ length: set.shardCount }, (_, index) => shardPose(set.table, index, piece, flight));
    set.batches.forEach(({ page, start, count }, batch) => {
      const runs: IRun[] = [];
      for (const vertex of set.indices.subarray(start, start + count)) {
        const shard = Math.floor(
          (page * piece.shardMesh.set!.bonesPerPage + set.vertices[(vertex + 1) * stride - 2]) / set.bonesPerShard,
        );
        (runs[shard] ??= { piece, batch, pose: poses[shard], indices: [] }).indices.push(vertex);
      }
      for (const run of runs.filter(({ pose }) => pose.size > 0)) {
        const name = `${set.interiors ? "" : pieceIndex}/${run.pose.number}`;
        shards.set(name, [...(shards.get(name) ?? []), run]);
      }
    });
  });
  const dress = materialSharer();
  return [...shards.values()].map((runs, index) => dress(bakeShard(runs, index), runs));
}

function materialOf({ piece, batch }: IRun): Material | null {
  return piece.shardMesh.subMeshes[batch].getMaterial(false);
}

function bakeShard(runs: readonly IRun[], number: number): Mesh {
  const { shardMesh, mesh: original } = runs[0].piece;
  const channels = new Map<string, { size: number; data: number[] }>();
  for (const { kind, size } of runs.flatMap(({ piece }) => piece.shardMesh.set!.shards.channels)) {
    channels.set(kind, { size: Math.max(size, channels.get(kind)?.size ?? 0), data: [] });
  }
  const positions = channels.get("position")!.data;
  const indices: number[] = [];
  const vector = new Vector3();
  // Each mesh rounds a point its own way, which would open the seams between them.
  const places = new Map<number, number>();
  for (const run of runs) {
    const { piece, pose } = run;
    const { vertices, bonesPerShard, pointOf, channels: own } = piece.shardMesh.set!.shards;
    const stride = strideOf(own);
    const normalMatrix = Matrix.Invert(pose.matrix).transpose();
    const mirrored = pose.matrix.determinant() < 0;
    const copies = new Map([...new Set(run.indices)].map((vertex, at) => [vertex, positions.length / 3 + at]));
    for (const [kind, { size, data }] of channels) {
      const index = own.findIndex((channel) => channel.kind === kind);
      const offset = strideOf(own.slice(0, index)) - 2;
      for (const vertex of copies.keys()) {
        const at = data.length;
        for (let part = 0; part < size; part++) {
          data.push(part < own[index]?.size ? vertices[vertex * stride + offset + part] : Number(kind === "color"));
        }
        if (!/^(position|normal|tangent)$/.test(kind)) continue;
        vector.fromArray(data, at);
        if (kind === "position") {
          Vector3.TransformCoordinatesToRef(vector, pose.matrix, vector);
          if (vertices[(vertex + 1) * stride - 2] % bonesPerShard) vector.addInPlace(pose.inward);
          if (pointOf && !places.has(pointOf[vertex])) places.set(pointOf[vertex], at);
          else if (pointOf) vector.fromArray(data, places.get(pointOf[vertex]));
        } else Vector3.TransformNormalToRef(vector, kind === "normal" ? normalMatrix : pose.matrix, vector).normalize();
        vector.toArray(data, at);
        if (kind === "tangent" && size === 4 && mirrored) data[at + 3] *= -1;
      }
    }
    const otherSide =
      (materialOf(run)?.sideOrientation ?? null) === null && piece.shardMesh.winding !== shardMesh.sideOrientation;
    run.indices.forEach((vertex, at, all) =>
      indices.push(copies.get(mirrored === otherSide ? vertex : all[at + 2 - 2 * (at % 3)])!),
    );
  }
  const centre = centreOfMass(positions, indices);
  const shift = centre.asArray();
  positions.forEach((value, at) => (positions[at] = value - shift[at % 3]));

  const baked = new Mesh(`${original.name} shard ${number}`, original.getScene());
  baked.position = runs[0].pose.centre.add(centre);
  for (const [kind, { size, data }] of channels) baked.setVerticesData(kind, new Float32Array(data), false, size);
  baked.setIndices(indices);
  baked.subMeshes = [];
  runs.reduce(
    (start, run, at) => start + SubMesh.CreateFromIndices(at, start, run.indices.length, baked).indexCount,
    0,
  );
  // Before the material, which setting the orientation would otherwise write to.
  const { sideOrientation, receiveShadows, hasVertexAlpha, useVertexColors, renderingGroupId } = shardMesh;
  const { layerMask } = original;
  Object.assign(baked, {
    sideOrientation,
    receiveShadows,
    hasVertexAlpha,
    useVertexColors,
    layerMask,
    renderingGroupId,
  });
  baked.visibility = shardMesh.visibility;
  baked.overrideRenderingFillMode = shardMesh.overrideRenderingFillMode;
  return baked;
}

/** Of the solid within the triangles. The origin, which is near its middle, if they enclose nothing. */
function centreOfMass(positions: number[], indices: number[]): Vector3 {
  const sum = new Vector3();
  let [volume, reach] = [0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = indices.slice(at, at + 3).map((vertex) => Vector3.FromArray(positions, vertex * 3));
    const part = a.dot(b.cross(c));
    volume += part;
    reach = Math.max(reach, a.length());
    a.addInPlace(b)
      .addInPlace(c)
      .scaleAndAddToRef(part / 4, sum);
  }
  const solid = Math.abs(volume) > 1e-5 * reach ** 3 && sum.length() < reach * Math.abs(volume);
  return sum.scaleInPlace(solid ? 1 / volume : 0);
}

/** Gives meshes their materials. What is made for them lasts until the last that uses it is disposed. */
function materialSharer(): (baked: Mesh, runs: readonly IRun[]) => Mesh {
  const shared = new Map<string, { material: Material | null; users: number; cleanup: Cleanup }>();
  return (baked, runs) => {
    const materials = runs.map(materialOf);
    const key = String(materials.map((material) => material?.uniqueId));
    if (!shared.has(key)) {
      const cleanup = new Cleanup();
      for (const { piece, batch } of runs) {
        const interior = piece.shardMesh.interiorAt(batch)?.hold();
        if (interior) cleanup.add(() => interior.release());
      }
      const several = runs.length > 1 && cleanup.own(new MultiMaterial("shards", baked.getScene()));
      const material = several ? Object.assign(several, { subMaterials: materials }) : materials[0];
      shared.set(key, { material, users: 0, cleanup });
    }
    const entry = shared.get(key)!;
    entry.users++;
    baked.material = entry.material;
    baked.onDisposeObservable.addOnce(() => --entry.users === 0 && entry.cleanup.run());
    return baked;
  };
}
