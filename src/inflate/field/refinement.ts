import { loop, type Steps } from "../../core/slices/steps.js";
import type { IIndexRange, IMeshGeometry, IVertexAttribute } from "../../deform/meshGeometry.js";

/** A mesh's triangles cut smaller. Its own vertices keep their numbers, and new ones follow. */
export interface IRefinement extends Pick<IMeshGeometry, "indices" | "ranges"> {
  /** For each new vertex, the two earlier ones that it lies midway between. */
  readonly parents: Uint32Array;
}

const CUTS_PER_STEP = 1024;

/**
 * Halves edges until none is longer than the limit at its ends. Only an edge itself decides whether it is cut, so meshes
 * that meet along one still meet.
 */
export function* refine(
  positions: Float32Array,
  { indices, ranges }: Pick<IMeshGeometry, "indices" | "ranges">,
  longestEdges: Float32Array,
): Steps<IRefinement> {
  const [points, limits]: number[][] = [[], []];
  yield* loop(longestEdges.length, (vertex) => {
    points.push(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]);
    limits.push(longestEdges[vertex]);
  });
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
  // The corners of triangles yet to be looked at, the next one last. A single triangle may turn into thousands.
  const waiting: number[] = [];
  const cutNext = (): unknown => {
    const c = waiting.pop()!;
    const b = waiting.pop()!;
    const a = waiting.pop()!;
    const ab = excess(a, b);
    const bc = excess(b, c);
    const ca = excess(c, a);
    if (Math.max(ab, bc, ca) <= 1) return refined.push(a, b, c);
    if (bc > ab || ca > ab) return waiting.push(b, c, a);
    const middle = midpoint(a, b);
    return waiting.push(middle, b, c, a, middle, c);
  };
  const refinedRanges: IIndexRange[] = [];
  let cuts = 0;
  for (const { materialIndex, start, count } of ranges) {
    const first = refined.length;
    for (let at = start; at < start + count; at += 3) {
      waiting.push(indices[at], indices[at + 1], indices[at + 2]);
      while (waiting.length > 0) {
        cutNext();
        if (++cuts % CUTS_PER_STEP === 0) yield;
      }
    }
    refinedRanges.push({ materialIndex, start: first, count: refined.length - first });
  }
  return { parents: new Uint32Array(parents), indices: new Uint32Array(refined), ranges: refinedRanges };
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
  const slots = sets.length * 4;
  // A vertex's bones and their shares, heaviest first. It runs within a frame, so it makes no objects.
  const [kept, shares] = [new Float64Array(2 * slots), new Float64Array(2 * slots)];
  for (let pair = 0; slots > 0 && pair < parents.length; pair += 2) {
    let count = 0;
    for (let slot = 0; slot < 2 * slots; slot++) {
      const { bones, weights } = sets[slot >> 3];
      const at = parents[pair + ((slot >> 2) & 1)] * 4 + (slot & 3);
      const bone = bones[at];
      let place = 0;
      while (place < count && kept[place] !== bone) place++;
      const share = (place < count ? shares[place] : 0) + weights[at];
      if (place === count) count++;
      for (; place > 0 && (share - shares[place - 1] || kept[place - 1] - bone) > 0; place--) {
        kept[place] = kept[place - 1];
        shares[place] = shares[place - 1];
      }
      kept[place] = bone;
      shares[place] = share;
    }
    let total = 0;
    for (let slot = 0; slot < Math.min(slots, count); slot++) total += shares[slot];
    for (let slot = 0; slot < slots; slot++) {
      const { bones, weights } = sets[slot >> 2];
      const at = bones.length - (parents.length - pair) * 2 + (slot & 3);
      bones[at] = slot < count ? kept[slot] : 0;
      weights[at] = slot < count ? shares[slot] / (total || 1) : 0;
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
