import type { IMeshGeometry, IVertexAttribute } from "../../deform/meshGeometry.js";

/** A mesh's triangles cut smaller. Its own vertices keep their numbers, and new ones follow. */
export interface IRefinement extends Pick<IMeshGeometry, "indices" | "ranges"> {
  /** For each new vertex, the two earlier ones that it lies midway between. */
  readonly parents: Uint32Array;
}

/**
 * Halves edges until none is longer than the limit at its ends. Only an edge itself decides whether it is cut, so meshes
 * that meet along one still meet.
 */
export function refine(
  positions: Float32Array,
  { indices, ranges }: Pick<IMeshGeometry, "indices" | "ranges">,
  longestEdges: Float32Array,
): IRefinement {
  const points = Array.from(positions);
  const limits = Array.from(longestEdges);
  const parents: number[] = [];
  const refined: number[] = [];
  const midpoints = new Map<number, number>();
  const excess = (a: number, b: number): number => {
    const x = points[a * 3] - points[b * 3];
    const y = points[a * 3 + 1] - points[b * 3 + 1];
    const z = points[a * 3 + 2] - points[b * 3 + 2];
    return Math.sqrt(x * x + y * y + z * z) / Math.max(limits[a], limits[b]) || 0;
  };
  const midpoint = (a: number, b: number): number => {
    const key = Math.min(a, b) * 2 ** 26 + Math.max(a, b);
    if (!midpoints.has(key)) {
      midpoints.set(key, limits.push(Math.max(limits[a], limits[b])) - 1);
      for (let axis = 0; axis < 3; axis++) points.push((points[a * 3 + axis] + points[b * 3 + axis]) / 2);
      parents.push(a, b);
    }
    return midpoints.get(key)!;
  };
  const cut = (a: number, b: number, c: number): unknown => {
    const [ab, bc, ca] = [excess(a, b), excess(b, c), excess(c, a)];
    if (Math.max(ab, bc, ca) <= 1) return refined.push(a, b, c);
    if (bc > ab || ca > ab) return cut(b, c, a);
    const middle = midpoint(a, b);
    cut(a, middle, c);
    return cut(middle, b, c);
  };
  const refinedRanges = ranges.map(({ materialIndex, start, count }) => {
    const first = refined.length;
    for (let at = start; at < start + count; at += 3) cut(indices[at], indices[at + 1], indices[at + 2]);
    return { materialIndex, start: first, count: refined.length - first };
  });
  return { parents: Uint32Array.from(parents), indices: Uint32Array.from(refined), ranges: refinedRanges };
}

/** Per-vertex data, with values for the new vertices too. */
export function extend(data: Float32Array, size: number, refinement: IRefinement | null): Float32Array {
  if (!refinement?.parents.length) return data;
  const { parents } = refinement;
  const result = new Float32Array(data.length + (parents.length / 2) * size);
  result.set(data);
  for (let pair = 0, at = data.length; pair < parents.length; pair += 2) {
    for (let part = 0; part < size; part++) {
      result[at++] = (result[parents[pair] * size + part] + result[parents[pair + 1] * size + part]) / 2;
    }
  }
  return result;
}

/** Bone numbers cannot be averaged: each new vertex takes the bones that weigh most on its parents. */
function blendBones(attributes: ReadonlyMap<string, IVertexAttribute>, { parents }: IRefinement): void {
  const sets = ["", "Extra"].flatMap((suffix) => {
    const [bones, weights] = ["Indices", "Weights"].map((kind) => attributes.get(`matrices${kind}${suffix}`)?.data);
    return bones && weights ? { bones, weights } : [];
  });
  for (let pair = 0; sets.length > 0 && pair < parents.length; pair += 2) {
    const shares = new Map<number, number>();
    for (const { bones, weights } of sets) {
      for (let slot = 0; slot < 8; slot++) {
        const at = parents[pair + (slot >> 2)] * 4 + (slot & 3);
        shares.set(bones[at], (shares.get(bones[at]) ?? 0) + weights[at]);
      }
    }
    const kept = [...shares].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, sets.length * 4);
    const total = kept.reduce((sum, [, share]) => sum + share, 0) || 1;
    for (let slot = 0; slot < sets.length * 4; slot++) {
      const { bones, weights } = sets[slot >> 2];
      const at = bones.length - (parents.length - pair) * 2 + (slot & 3);
      bones[at] = kept[slot]?.[0] ?? 0;
      weights[at] = (kept[slot]?.[1] ?? 0) / total;
    }
  }
}

/** The same surface, with the same look, in the smaller triangles. */
export function refineGeometry(geometry: IMeshGeometry, refinement: IRefinement | null): IMeshGeometry {
  if (!refinement) return geometry;
  const attributes = new Map<string, IVertexAttribute>();
  for (const [kind, { data, size }] of geometry.attributes) {
    attributes.set(kind, { data: extend(data, size, refinement), size });
  }
  blendBones(attributes, refinement);
  return {
    positions: extend(geometry.positions, 3, refinement),
    normals: geometry.normals && extend(geometry.normals, 3, refinement),
    attributes,
    indices: refinement.indices,
    ranges: refinement.ranges,
    facing: geometry.facing,
  };
}
