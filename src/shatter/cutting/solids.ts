import type { ICut } from "./cut.js";

/** One vertex attribute of a mesh, as floats. */
export interface IChannel {
  readonly kind: string;
  readonly size: number;
  readonly data: Float32Array;
}

/** A run of triangles that share a submesh and a page of bones. */
export interface IBatch {
  readonly part: number;
  readonly page: number;
  /** Whether they are the broken faces of chunks. */
  readonly interior?: boolean;
  readonly start: number;
  readonly count: number;
}

/**
 * A cut surface closed into solids. The vertices are those of the cut, the same again for the inner faces, and four
 * for the wall under each crack. A shard with walls has a second bone, which holds its inner face.
 */
export interface ISolids {
  readonly cut: ICut;
  readonly bonesPerShard: 1 | 2;
  readonly bonesPerPage: number;
  readonly vertexCount: number;
  readonly indices: Uint32Array;
  readonly batches: readonly IBatch[];
}

export function closeIntoSolids(cut: ICut, bonesPerShard: 1 | 2, bonesPerPage: number): ISolids {
  const { shardOf } = cut;
  const inner = shardOf.length;
  const pages = Math.ceil((cut.shardCount * bonesPerShard) / bonesPerPage);
  const indexCount = cut.parts.reduce((sum, part) => sum + part.triangles.length * 2 + part.cracks.length * 3, 0);
  const indices = new Uint32Array(indexCount);
  const batches: IBatch[] = [];
  const pageOf = new Uint16Array(inner);
  for (let vertex = 0; pages > 1 && vertex < inner; vertex++) {
    pageOf[vertex] = (shardOf[vertex] * bonesPerShard) / bonesPerPage;
  }
  let wall = inner * 2;
  let end = 0;
  for (const [part, { triangles, cracks }] of cut.parts.entries()) {
    const cursors = new Uint32Array(pages);
    for (let at = 0; at < triangles.length; at += 3) cursors[pageOf[triangles[at]]] += 6;
    for (let at = 0; at < cracks.length; at += 2) cursors[pageOf[cracks[at]]] += 6;
    for (const [page, count] of cursors.entries()) {
      if (count > 0) batches.push({ part, page, start: end, count });
      cursors[page] = end;
      end += count;
    }
    // Inner faces go first, so that glass blends from the inside out.
    writeFaces(indices, cursors, pageOf, triangles, inner);
    for (let at = 0; at < cracks.length; at += 2, wall += 4) {
      indices.set([wall + 1, wall, wall + 2, wall + 1, wall + 2, wall + 3], (cursors[pageOf[cracks[at]]] += 6) - 6);
    }
    writeFaces(indices, cursors, pageOf, triangles, 0);
  }
  return { cut, bonesPerShard, bonesPerPage, vertexCount: wall, indices, batches };
}

/** Writes each triangle at its page's cursor. With the `offset` of the inner vertices it is wound the other way. */
function writeFaces(
  indices: Uint32Array,
  cursors: Uint32Array,
  pageOf: Uint16Array,
  triangles: ArrayLike<number>,
  offset: number,
): void {
  const second = offset > 0 ? 2 : 1;
  for (let at = 0; at < triangles.length; at += 3) {
    const end = (cursors[pageOf[triangles[at]]] += 3);
    indices[end - 3] = triangles[at] + offset;
    indices[end - 2] = triangles[at + second] + offset;
    indices[end - 1] = triangles[at + 3 - second] + offset;
  }
}

/** The floats in a vertex of `fillVertices`: each channel in turn, then a bone's index and its weight. */
export function strideOf(channels: readonly Pick<IChannel, "size">[]): number {
  return channels.reduce((sum, channel) => sum + channel.size, 2);
}

/** The solids' interleaved vertices. The first channel is the position, and the normal, if any, the second. */
export function fillVertices(solids: ISolids, channels: readonly IChannel[], facing: number): Float32Array {
  const { cut, bonesPerShard, bonesPerPage } = solids;
  const { shardOf, sourceOf, blends } = cut;
  const stride = strideOf(channels);
  const bone = stride - 2;
  const source = interleave(channels, bone);
  const vertices = new Float32Array(solids.vertexCount * stride);
  const inner = shardOf.length * stride;
  const hasNormals = channels[1]?.kind === "normal";
  for (let vertex = 0, at = 0; at < inner; vertex++, at += stride) {
    const from = sourceOf[vertex];
    if (from >= 0) for (let index = 0; index < bone; index++) vertices[at + index] = source[from * bone + index];
    else blend(vertices, at, source, bone, blends, ~from);
    vertices[at + bone] = (shardOf[vertex] * bonesPerShard) % bonesPerPage;
    vertices[at + bone + 1] = 1;
  }
  vertices.copyWithin(inner, 0, inner);
  for (let at = inner; at < inner * 2; at += stride) {
    vertices[at + bone] += bonesPerShard - 1;
    if (hasNormals) for (let axis = 3; axis < 6; axis++) vertices[at + axis] *= -1;
  }
  let wall = inner * 2;
  for (const { cracks } of cut.parts) {
    for (let at = 0; at < cracks.length; at += 2) {
      const a = cracks[at] * stride;
      const b = cracks[at + 1] * stride;
      for (let corner = 0; corner < 4; corner++, wall += stride) {
        const from = (corner & 1 ? b : a) + (corner & 2 ? inner : 0);
        for (let index = 0; index < stride; index++) vertices[wall + index] = vertices[from + index];
        if (hasNormals) setWallNormal(vertices, wall, a, b, facing);
      }
    }
  }
  return vertices;
}

export function interleave(channels: readonly IChannel[], stride: number): Float32Array {
  const vertices = new Float32Array((channels[0].data.length / 3) * stride);
  let offset = 0;
  for (const { size, data } of channels) {
    for (let from = 0, at = offset; at < vertices.length; at += stride) {
      for (let index = 0; index < size; index++) vertices[at + index] = data[from++];
    }
    offset += size;
  }
  return vertices;
}

function blend(
  to: Float32Array,
  at: number,
  from: Float32Array,
  size: number,
  blends: ArrayLike<number>,
  entry: number,
): void {
  for (let index = 0; index < size; index++) {
    const a = from[blends[entry] * size + index];
    const b = from[blends[entry + 1] * size + index];
    const c = from[blends[entry + 2] * size + index];
    to[at + index] = a + (b - a) * blends[entry + 3] + (c - a) * blends[entry + 4];
  }
}

/** Across the crack from `a` to `b`, away from its shard. */
function setWallNormal(vertices: Float32Array, wall: number, a: number, b: number, facing: number): void {
  const x = vertices[b] - vertices[a];
  const y = vertices[b + 1] - vertices[a + 1];
  const z = vertices[b + 2] - vertices[a + 2];
  const outX = y * vertices[a + 5] - z * vertices[a + 4];
  const outY = z * vertices[a + 3] - x * vertices[a + 5];
  const outZ = x * vertices[a + 4] - y * vertices[a + 3];
  const scale = facing / Math.sqrt(outX * outX + outY * outY + outZ * outZ);
  if (!Number.isFinite(scale)) return;
  vertices[wall + 3] = outX * scale;
  vertices[wall + 4] = outY * scale;
  vertices[wall + 5] = outZ * scale;
}
