import { finish, loop, type Steps } from "../core/slices/steps.js";

export interface IWelding {
  /** For each vertex, the point that it lies on. Points are numbered in the order of their first vertices. */
  readonly ids: Uint32Array;
  readonly count: number;
}

/** Seams computed twice, as a sphere's is, differ by a few roundings of the largest coordinate. */
function toleranceFor(positions: Float32Array): number {
  let largest = 0;
  for (let index = 0; index < positions.length; index++) {
    const size = Math.abs(positions[index]);
    if (size > largest && size < Infinity) largest = size;
  }
  return largest * 1e-6 || 1;
}

/** Finds the vertices that lie on one another, in linear time. One that is not finite is a point of its own. */
export function weldPositions(positions: Float32Array, tolerance?: number): IWelding {
  return finish(weldInSteps(positions, tolerance));
}

export function* weldInSteps(positions: Float32Array, tolerance = toleranceFor(positions)): Steps<IWelding> {
  const vertexCount = positions.length / 3;
  const ids = new Uint32Array(vertexCount);
  const mask = 2 ** Math.ceil(Math.log2(2 * vertexCount + 1)) - 1;
  const buckets = new Int32Array(mask + 1).fill(-1);
  const next = new Int32Array(vertexCount);
  // Cells are much wider than the tolerance, and round numbers lie inside them, so most searches look in one.
  const cellOf = (value: number): number => Math.floor(value / (16 * tolerance) + 0.382);
  const bucketOf = (i: number, j: number, k: number): number => {
    const hash = Math.imul(i, 73856093) ^ Math.imul(j, 19349663) ^ Math.imul(k, 83492791);
    return (hash ^ (hash >>> 15)) & mask;
  };
  const find = (x: number, y: number, z: number): number => {
    for (let i = cellOf(x - tolerance), lastI = cellOf(x + tolerance); i <= lastI; i++) {
      for (let j = cellOf(y - tolerance), lastJ = cellOf(y + tolerance); j <= lastJ; j++) {
        for (let k = cellOf(z - tolerance), lastK = cellOf(z + tolerance); k <= lastK; k++) {
          for (let other = buckets[bucketOf(i, j, k)]; other >= 0; other = next[other]) {
            const at = other * 3;
            const gap = Math.max(
              Math.abs(positions[at] - x),
              Math.abs(positions[at + 1] - y),
              Math.abs(positions[at + 2] - z),
            );
            if (gap <= tolerance) return other;
          }
        }
      }
    }
    return -1;
  };
  let count = 0;
  yield* loop(vertexCount, (vertex) => {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    const finite = Number.isFinite(x + y + z);
    const twin = finite ? find(x, y, z) : -1;
    ids[vertex] = twin < 0 ? count++ : ids[twin];
    if (twin >= 0 || !finite) return;
    const bucket = bucketOf(cellOf(x), cellOf(y), cellOf(z));
    next[vertex] = buckets[bucket];
    buckets[bucket] = vertex;
  });
  return { ids, count };
}
