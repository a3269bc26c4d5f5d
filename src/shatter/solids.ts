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
  const pageOf = (vertex: number): number => (pages > 1 ? ((shardOf[vertex] * bonesPerShard) / bonesPerPage) | 0 : 0);
  let wall = inner * 2;
  let end = 0;
  cut.parts.forEach(({ triangles, cracks }, part) => {
    const cursors = new Uint32Array(pages);
    for (let at = 0; at < triangles.length; at += 3) cursors[pageOf(triangles[at])] += 6;
    for (let at = 0; at < cracks.length; at += 2) cursors[pageOf(cracks[at])] += 6;
    cursors.forEach((count, page) => {
      if (count > 0) batches.push({ part, page, start: end, count });
      cursors[page] = end;
      end += count;
    });
    const add = (page: number, a: number, b: number, c: number): void => {
      const at = (cursors[page] += 3);
      indices[at - 3] = a;
      indices[at - 2] = b;
      indices[at - 1] = c;
    };
    // Inner faces go first, so that glass blends from the inside out.
    for (let at = 0; at < triangles.length; at += 3) {
      add(pageOf(triangles[at]), triangles[at] + inner, triangles[at + 2] + inner, triangles[at + 1] + inner);
    }
    for (let at = 0; at < cracks.length; at += 2, wall += 4) {
      add(pageOf(cracks[at]), wall + 1, wall, wall + 2);
      add(pageOf(cracks[at]), wall + 1, wall + 2, wall + 3);
    }
    for (let at = 0; at < triangles.length; at += 3) {
      add(pageOf(triangles[at]), triangles[at], triangles[at + 1], triangles[at + 2]);
    }
  });
  return { cut, bonesPerShard, bonesPerPage, vertexCount: wall, indices, batches };
}

/** The floats in a vertex of `fillVertices`: each channel in turn, then a bone's index and its weight. */
export function strideOf(channels: readonly IChannel[]): number {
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

function interleave(channels: readonly IChannel[], stride: number): Float32Array {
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
