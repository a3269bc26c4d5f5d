import type { ICut, Triple } from "./cut.js";

/**
 * A shard is described by this many floats: its centre, its radius, its mean normal (shorter the more the
 * shard curves), and how far it reaches from its centre along that normal.
 */
export const SHARD_FLOATS = 8;

/** In the texture of those floats. */
export const SHARDS_PER_ROW = 1024;

/**
 * Describes each shard in `shards`, which starts as zeros, in the space of the vertices, but for radii, which are measured after `scale`.
 * `facing` is 1 where (b − a) × (c − a) points out of the surface, and −1 where it points in.
 */
export function measureShards(
  cut: ICut,
  vertices: Float32Array,
  stride: number,
  scale: Triple,
  facing: number,
  shards: Float32Array,
): void {
  const { shardOf, shardCount } = cut;
  // At first the entries hold sums, with the sum of weights in the radius's place.
  for (const { triangles } of cut.parts) {
    for (let at = 0; at < triangles.length; at += 3) {
      const a = triangles[at] * stride;
      const b = triangles[at + 1] * stride;
      const c = triangles[at + 2] * stride;
      const abX = vertices[b] - vertices[a];
      const abY = vertices[b + 1] - vertices[a + 1];
      const abZ = vertices[b + 2] - vertices[a + 2];
      const acX = vertices[c] - vertices[a];
      const acY = vertices[c + 1] - vertices[a + 1];
      const acZ = vertices[c + 2] - vertices[a + 2];
      const x = abY * acZ - abZ * acY;
      const y = abZ * acX - abX * acZ;
      const z = abX * acY - abY * acX;
      // A pose may flatten a whole shard, which still needs a centre.
      const weight = Math.sqrt(x * x + y * y + z * z) + 1e-25;
      if (!(weight < Infinity)) continue;
      const sum = shardOf[triangles[at]] * SHARD_FLOATS;
      shards[sum] += (vertices[a] + (abX + acX) / 3) * weight;
      shards[sum + 1] += (vertices[a + 1] + (abY + acY) / 3) * weight;
      shards[sum + 2] += (vertices[a + 2] + (abZ + acZ) / 3) * weight;
      shards[sum + 3] += weight;
      shards[sum + 4] += x * facing;
      shards[sum + 5] += y * facing;
      shards[sum + 6] += z * facing;
    }
  }
  for (let at = 0; at < shardCount * SHARD_FLOATS; at += SHARD_FLOATS) {
    const share = 1 / (shards[at + 3] || 1);
    shards[at + 3] = 0;
    for (let index = 0; index < 7; index++) shards[at + index] *= share;
  }
  const behind = new Float32Array(shardCount);
  for (let vertex = 0; vertex < shardOf.length; vertex++) {
    const at = shardOf[vertex] * SHARD_FLOATS;
    const x = vertices[vertex * stride] - shards[at];
    const y = vertices[vertex * stride + 1] - shards[at + 1];
    const z = vertices[vertex * stride + 2] - shards[at + 2];
    const radius = Math.sqrt((x * scale[0]) ** 2 + (y * scale[1]) ** 2 + (z * scale[2]) ** 2);
    if (!(radius < Infinity)) continue;
    const depth = x * shards[at + 4] + y * shards[at + 5] + z * shards[at + 6];
    if (radius > shards[at + 3]) shards[at + 3] = radius;
    if (depth > shards[at + 7]) shards[at + 7] = depth;
    if (depth < behind[shardOf[vertex]]) behind[shardOf[vertex]] = depth;
  }
  // A curved shard's centre moves to the middle of its depth, so that it touches a floor whichever way up it lies.
  for (let shard = 0, at = 0; cut.blends.length > 0 && shard < shardCount; shard++, at += SHARD_FLOATS) {
    const normal = shards.subarray(at + 4, at + 7);
    const middle = (shards[at + 7] + behind[shard]) / 2;
    const shift = middle / Math.max(Math.hypot(...normal) ** 2, 1e-4);
    normal.forEach((along, axis) => (shards[at + axis] += along * shift));
    shards[at + 3] += Math.hypot(...normal.map((along, axis) => along * shift * scale[axis]));
    // Below 0 it would stand for a hull.
    shards[at + 7] = Math.max(0, shards[at + 7] - middle);
  }
}
