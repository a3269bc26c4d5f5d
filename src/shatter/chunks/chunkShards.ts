import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { areaOf, axisLengthsOf } from "../cutting/cut.js";
import type { IShape } from "../cutting/shape.js";
import type { IInteriorLook, IShards } from "../cutting/shards.js";
import { backOf, BROKEN, type Faces } from "../solid/body.js";
import type { IChunk } from "../solid/chunks.js";
import { hullOf } from "../solid/hull.js";
import { areaVectorOf } from "../solid/outline.js";
import type { IRepair } from "../solid/repair.js";
import { ChunkMesh } from "./chunkMesh.js";
import { TABLE_WIDTH, writeChunkTable } from "./chunkTable.js";
import type { IJoinedModel } from "./joinedModel.js";
import type { Launcher } from "./launch.js";

const COLOR_SAMPLES = 256;

/** A model in chunks. */
export interface IBrokenModel {
  readonly points: number[];
  readonly chunks: readonly IChunk[];
  readonly launch: Launcher;
  /** That of the pane, if it is glass. */
  readonly paneNormal: Vector3 | null;
}

/** Shares the chunks' faces out among the model's meshes. Those that draw parts of one chunk move them alike. */
export function chunkShards(
  model: IJoinedModel,
  { pointOf, sheetArea }: IRepair,
  { points, chunks, launch, paneNormal }: IBrokenModel,
  units: number,
  bonesPerPage: number,
): IShards[] {
  const { shapes, matrices, vertices, parts, partOf, firstVertices } = model;
  const glass = paneNormal !== null;
  const meshes = shapes.map(
    (shape, mesh) => new ChunkMesh(shape, points, matrices[mesh], model.reversed[mesh], units, bonesPerPage),
  );
  const copies = new Int32Array(model.positions.length / 3);
  const copiedAt = new Int32Array(copies.length).fill(-1);
  const corners = new Int32Array(3);
  const ring: number[] = [];
  const vertexAt = (mesh: number, source: number, point: number): number => {
    const at = 3 * (source < 0 ? backOf(source) : source);
    const first = firstVertices[mesh];
    for (let corner = 0; corner < 3; corner++) {
      if ((corners[corner] = pointOf[at + corner]) !== point) continue;
      const vertex = vertices[at + corner];
      if (copiedAt[vertex] !== point) copies[vertex] = meshes[mesh].addCopy(point, vertex - first);
      copiedAt[vertex] = point;
      return copies[vertex];
    }
    const [a, b, c] = [vertices[at] - first, vertices[at + 1] - first, vertices[at + 2] - first];
    return meshes[mesh].addBlend(point, a, b, c, corners, source < 0);
  };

  const hosts = findHosts(model, points, chunks);
  chunks.forEach(({ faces }, number) => {
    for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
      const source = faces[at];
      const count = faces[at + 1];
      const { mesh, part } = parts[source === BROKEN ? hosts[number] : partOf[source < 0 ? backOf(source) : source]];
      meshes[mesh].enter(number);
      if (source === BROKEN) {
        const polygon = faces.slice(at + 2, at + 2 + count);
        meshes[mesh].addBrokenFace(part, polygon, areaVectorOf(points, polygon));
        continue;
      }
      for (let corner = 0; corner < count; corner++) ring[corner] = vertexAt(mesh, source, faces[at + 2 + corner]);
      meshes[mesh].addPolygon(part, false, ring, count);
    }
  });

  const flying = chunks.map((chunk, number) => ({
    number,
    centre: chunk.centre,
    hull: hullOf(points, chunk, paneNormal),
    launch: launch(chunk, number),
  }));
  return meshes.map((mesh, index) => {
    const geometry = mesh.finish();
    const own = mesh.numbers.map((number) => flying[number]);
    return {
      ...geometry,
      channels: mesh.channels.map(({ kind, size }) => ({ kind, size })),
      materialIndices: shapes[index].materialIndices,
      shardCount: own.length,
      bonesPerShard: 1,
      triangleCount: geometry.indices.length / 3,
      table: writeChunkTable(own, matrices[index]),
      tableWidth: TABLE_WIDTH,
      scale: axisLengthsOf(matrices[index]),
      hasBacks: sheetArea > 0,
      interiors: shapes[index].parts.map((part) => lookOf(shapes[index], glass ? [] : part, glass)),
    };
  });
}

/** The part that draws each chunk's broken faces: the one with most of its skin, or of the model's if it has none. */
function findHosts({ parts, partOf }: IJoinedModel, points: number[], chunks: readonly IChunk[]): number[] {
  if (parts.length === 1) return chunks.map(() => 0);
  const overall = new Map<number, number>();
  const widest = (areas: Map<number, number>): number | undefined => [...areas].sort((a, b) => b[1] - a[1])[0]?.[0];
  const hostOf = (faces: Faces): number | undefined => {
    const areas = new Map<number, number>();
    for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
      if (faces[at] < 0) continue;
      const part = partOf[faces[at]];
      areas.set(part, (areas.get(part) ?? 0) + areaVectorOf(points, faces, at + 2, faces[at + 1]).length());
    }
    for (const [part, area] of areas) overall.set(part, (overall.get(part) ?? 0) + area);
    return widest(areas);
  };
  const hosts = chunks.map(({ faces }) => hostOf(faces));
  const usual = widest(overall) ?? 0;
  return hosts.map((host) => host ?? usual);
}

function lookOf(shape: IShape, corners: ArrayLike<number>, glass: boolean): IInteriorLook {
  const channels = shape.channels.filter(({ kind }) => /^(uv\d?|color)$/.test(kind));
  const samples = Object.fromEntries(channels.map(({ kind }) => [kind, [] as number[]]));
  const areas = new Float64Array(corners.length / 3);
  let step = 0;
  for (let at = 0; at < areas.length; at++) step += (areas[at] = areaOf(shape, corners, at * 3)) / COLOR_SAMPLES;
  for (let triangle = 0, passed = 0, sample = 0; triangle < areas.length; triangle++) {
    for (passed += areas[triangle]; (sample + 0.5) * step < passed; sample++) {
      // Steps by the plastic number cover a square evenly, and folding it covers the triangle.
      let [u, v] = [(sample * 0.7548777) % 1, (sample * 0.5698403) % 1];
      if (u + v > 1) [u, v] = [1 - u, 1 - v];
      for (const { kind, size, data } of channels) {
        for (let index = 0; index < Math.min(size, 3); index++) {
          const valueAt = (corner: number): number => data[corners[triangle * 3 + corner] * size + index];
          samples[kind].push(valueAt(0) * (1 - u - v) + valueAt(1) * u + valueAt(2) * v);
        }
      }
    }
  }
  const { color, ...uvs } = samples;
  const meanOf = (channel: number): number =>
    color.reduce((sum, value, at) => (at % 3 === channel ? sum + (3 * value) / color.length : sum), 0);
  return { glass, uvs, tint: color?.length ? [0, 1, 2].map(meanOf) : null };
}
