import { loop, type Steps } from "../../core/slices/steps.js";
import type { ISurface } from "./surface.js";

export interface IGroups {
  /** For each point, the group that it is in. */
  readonly ids: Uint32Array;
  readonly count: number;
}

/** Pairs of points: each side of each triangle. */
export function* edgesOf(triangles: Uint32Array): Steps<Uint32Array> {
  const edges = new Uint32Array(triangles.length * 2);
  yield* loop(triangles.length / 3, (triangle) => {
    for (let side = 0; side < 3; side++) {
      edges[6 * triangle + 2 * side] = triangles[3 * triangle + side];
      edges[6 * triangle + 2 * side + 1] = triangles[3 * triangle + ((side + 1) % 3)];
    }
  });
  return edges;
}

/** Groups the points that the chosen edges connect. */
export function* groupConnected(
  count: number,
  edges: Uint32Array,
  joins?: (a: number, b: number) => boolean,
): Steps<IGroups> {
  const leaders = new Uint32Array(count).map((_, point) => point);
  const leaderOf = (point: number): number => {
    while (leaders[point] !== point) point = leaders[point] = leaders[leaders[point]];
    return point;
  };
  yield* loop(edges.length / 2, (edge) => {
    const at = 2 * edge;
    if (joins && !joins(edges[at], edges[at + 1])) return;
    const a = leaderOf(edges[at]);
    const b = leaderOf(edges[at + 1]);
    leaders[Math.max(a, b)] = Math.min(a, b);
  });
  const ids = new Uint32Array(count);
  let groups = 0;
  for (let point = 0; point < count; point++) ids[point] = leaders[point] === point ? groups++ : ids[leaderOf(point)];
  return { ids, count: groups };
}

interface ILevel {
  readonly count: number;
  readonly edges: Uint32Array;
  /** For each point of the next finer level, its point here. */
  readonly ids: Uint32Array;
}

const FINEST_CELL = 1 / 32;
/** Enough to hide the steps between the cells of the next coarser level. */
const LEAST_PASSES = 4;

/**
 * Blurs values along a surface, never across a gap, so that two legs or the two sides of a wing stay apart. It works on
 * ever coarser copies of the surface, so the time is linear in its points and the width does not depend on them.
 */
export class SurfaceBlur {
  private constructor(private readonly levels: readonly ILevel[]) {}

  /** @param cells For each point, the side of the cells that the coarsest copy merges. Equal within a connected piece. */
  public static *over({ points, triangles }: ISurface, cells: Float32Array): Steps<SurfaceBlur> {
    let level: ILevel = { count: cells.length, edges: yield* edgesOf(triangles), ids: new Uint32Array() };
    const levels = [level];
    let members = new Uint32Array(level.count).map((_, point) => point);
    for (let share = FINEST_CELL; share <= 1; share *= 2) {
      const cellOf = (point: number, axis: number): number =>
        Math.floor(points[members[point] * 3 + axis] / (cells[members[point]] * share) + 0.37 / share);
      const { ids, count } = yield* groupConnected(
        level.count,
        level.edges,
        (a, b) => cellOf(a, 0) === cellOf(b, 0) && cellOf(a, 1) === cellOf(b, 1) && cellOf(a, 2) === cellOf(b, 2),
      );
      if (count > level.count * 0.6 && share < 1) continue;
      const pairs = new Set<number>();
      yield* loop(level.edges.length / 2, (edge) => {
        const at = 2 * edge;
        const a = ids[level.edges[at]];
        const b = ids[level.edges[at + 1]];
        if (a !== b) pairs.add(Math.min(a, b) * count + Math.max(a, b));
      });
      const edges = new Uint32Array(pairs.size * 2);
      let end = 0;
      for (const pair of pairs) {
        edges[end++] = Math.floor(pair / count);
        edges[end++] = pair % count;
      }
      const merged = new Uint32Array(count);
      ids.forEach((id, point) => (merged[id] = members[point]));
      members = merged;
      levels.push((level = { count, edges, ids }));
    }
    return new SurfaceBlur(levels);
  }

  /**
   * The weighted means of `size` values a point. The first is the weight, the next three are the normal, and all come
   * multiplied by the weight. The blur is about 0.7 √passes cells wide, but stops early where the mean normal has
   * shrunk to `flatness`, so that it never reaches right round a limb.
   */
  public *means(values: Float64Array, size: number, passes = LEAST_PASSES, flatness = 0): Steps<Float64Array> {
    yield* this.blur(values, size, passes, flatness, 0);
    yield* loop(values.length / size, (point) => {
      const at = point * size;
      for (let part = 1; part < size; part++) values[at + part] /= values[at] || 1;
    });
    return values;
  }

  private *blur(values: Float64Array, size: number, passes: number, flatness: number, depth: number): Steps {
    const { edges } = this.levels[depth];
    if (depth + 1 === this.levels.length) return yield* smooth(values, size, edges, passes, flatness);
    const { ids, count } = this.levels[depth + 1];
    const merged = new Float64Array(count * size);
    yield* loop(ids.length, (point) => {
      for (let part = 0; part < size; part++) merged[ids[point] * size + part] += values[point * size + part];
    });
    yield* this.blur(merged, size, passes, flatness, depth + 1);
    yield* loop(ids.length, (point) => {
      for (let part = 0; part < size; part++) values[point * size + part] = merged[ids[point] * size + part];
    });
    yield* smooth(values, size, edges, LEAST_PASSES, 0);
  }
}

function* smooth(values: Float64Array, size: number, edges: Uint32Array, passes: number, flatness: number): Steps {
  const counts = new Uint32Array(values.length / size).fill(1);
  yield* loop(edges.length, (at) => counts[edges[at]]++);
  const sums = new Float64Array(values.length);
  for (let pass = 0; pass < passes; pass++) {
    sums.set(values);
    yield* loop(edges.length / 2, (edge) => {
      const a = edges[2 * edge] * size;
      const b = edges[2 * edge + 1] * size;
      for (let part = 0; part < size; part++) {
        sums[a + part] += values[b + part];
        sums[b + part] += values[a + part];
      }
    });
    yield* loop(counts.length, (point) => {
      let [at, rate] = [point * size, 1];
      if (pass >= LEAST_PASSES) {
        const flat = Math.sqrt(values[at + 1] ** 2 + values[at + 2] ** 2 + values[at + 3] ** 2) / values[at] || 1;
        rate = Math.max(0, Math.min(1, (flat - flatness) * 5));
      }
      for (let part = 0; part < size; part++, at++) values[at] += rate * (sums[at] / counts[point] - values[at]);
    });
  }
}
