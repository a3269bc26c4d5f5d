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

function* countUpTo(count: number): Steps<Uint32Array> {
  const numbers = new Uint32Array(count);
  yield* loop(count, (index) => (numbers[index] = index));
  return numbers;
}

/** Groups the points that the chosen edges connect. */
export function* groupConnected(
  count: number,
  edges: Uint32Array,
  joins?: (a: number, b: number) => boolean,
): Steps<IGroups> {
  const leaders = yield* countUpTo(count);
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
  yield* loop(count, (point) => (ids[point] = leaders[point] === point ? groups++ : ids[leaderOf(point)]));
  return { ids, count: groups };
}

/** The neighbours of a point lie in `neighbours` from its entry in `starts` up to the next point's. */
interface INeighbours {
  readonly starts: Uint32Array;
  readonly neighbours: Uint32Array;
}

function* neighboursOf(count: number, edges: Uint32Array): Steps<INeighbours> {
  const starts = new Uint32Array(count + 1);
  yield* loop(edges.length / 2, (edge) => {
    starts[edges[2 * edge] + 1]++;
    starts[edges[2 * edge + 1] + 1]++;
  });
  yield* loop(count, (point) => (starts[point + 1] += starts[point]));
  const ends = starts.slice();
  const neighbours = new Uint32Array(edges.length);
  yield* loop(edges.length / 2, (edge) => {
    neighbours[ends[edges[2 * edge]]++] = edges[2 * edge + 1];
    neighbours[ends[edges[2 * edge + 1]]++] = edges[2 * edge];
  });
  return { starts, neighbours };
}

/** The edges between groups, each once. A `Set` of them would stop for long whenever it grows. */
function* edgesBetween(ids: Uint32Array, edges: Uint32Array): Steps<Uint32Array> {
  const between = new Uint32Array(edges.length);
  // A hash table of where they end in that list.
  const ends = new Uint32Array(2 ** Math.ceil(Math.log2(edges.length + 1)));
  const mask = ends.length - 1;
  let end = 0;
  yield* loop(edges.length / 2, (edge) => {
    const a = Math.min(ids[edges[2 * edge]], ids[edges[2 * edge + 1]]);
    const b = Math.max(ids[edges[2 * edge]], ids[edges[2 * edge + 1]]);
    if (a === b) return;
    let slot = (Math.imul(a, 73856093) + Math.imul(b, 19349663)) & mask;
    for (; ends[slot] > 0; slot = (slot + 1) & mask) {
      if (between[ends[slot] - 2] === a && between[ends[slot] - 1] === b) return;
    }
    between[end++] = a;
    between[end++] = b;
    ends[slot] = end;
  });
  return between.slice(0, end);
}

interface ILevel extends INeighbours {
  readonly count: number;
  /** For each point of the next finer level, its point here. */
  readonly ids: Uint32Array;
}

const FINEST_CELL = 1 / 32;
/** Enough to hide the steps between the cells of the next coarser level. */
const LEAST_PASSES = 4;
const POINTS_PER_STEP = 1024;

/**
 * Blurs values along a surface, never across a gap, so that two legs or the two sides of a wing stay apart. It works on
 * ever coarser copies of the surface, so the time is linear in its points and the width does not depend on them.
 */
export class SurfaceBlur {
  private constructor(private readonly levels: readonly ILevel[]) {}

  /** @param cells For each point, the side of the cells that the coarsest copy merges. Equal within a connected piece. */
  public static *over({ points, triangles }: ISurface, cells: Float32Array): Steps<SurfaceBlur> {
    let edges = yield* edgesOf(triangles);
    let members = yield* countUpTo(cells.length);
    const levels: ILevel[] = [
      { count: cells.length, ids: new Uint32Array(), ...(yield* neighboursOf(cells.length, edges)) },
    ];
    const places = new Float64Array(points.length);
    for (let share = FINEST_CELL; share <= 1; share *= 2) {
      yield* loop(members.length, (point) => {
        const member = members[point];
        for (let axis = 0; axis < 3; axis++)
          places[point * 3 + axis] = Math.floor(points[member * 3 + axis] / (cells[member] * share) + 0.37 / share);
      });
      const { ids, count } = yield* groupConnected(
        members.length,
        edges,
        (a, b) =>
          places[a * 3] === places[b * 3] &&
          places[a * 3 + 1] === places[b * 3 + 1] &&
          places[a * 3 + 2] === places[b * 3 + 2],
      );
      if (count > members.length * 0.6 && share < 1) continue;
      edges = yield* edgesBetween(ids, edges);
      const merged = new Uint32Array(count);
      yield* loop(ids.length, (point) => (merged[ids[point]] = members[point]));
      members = merged;
      levels.push({ count, ids, ...(yield* neighboursOf(count, edges)) });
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
    const level = this.levels[depth];
    if (depth + 1 === this.levels.length) return yield* smooth(values, size, level, passes, flatness);
    const { ids, count } = this.levels[depth + 1];
    const merged = new Float64Array(count * size);
    yield* loop(ids.length, (point) => {
      for (let part = 0; part < size; part++) merged[ids[point] * size + part] += values[point * size + part];
    });
    yield* this.blur(merged, size, passes, flatness, depth + 1);
    yield* loop(ids.length, (point) => {
      for (let part = 0; part < size; part++) values[point * size + part] = merged[ids[point] * size + part];
    });
    yield* smooth(values, size, level, LEAST_PASSES, 0);
  }
}

function* smooth(values: Float64Array, size: number, level: ILevel, passes: number, flatness: number): Steps {
  let from = values;
  let to: Float64Array = new Float64Array(values.length);
  for (let pass = 0; pass < passes; pass++) {
    for (let first = 0; first < level.count; first += POINTS_PER_STEP) {
      const end = Math.min(level.count, first + POINTS_PER_STEP);
      smoothPoints(from, to, size, level, pass < LEAST_PASSES ? null : flatness, first, end);
      yield;
    }
    [from, to] = [to, from];
  }
  if (from !== values) values.set(from);
}

/** Most of a balloon's time is spent here, so it takes four values at once, and the rest one by one. */
function smoothPoints(
  from: Float64Array,
  to: Float64Array,
  size: number,
  { starts, neighbours }: INeighbours,
  flatness: number | null,
  first: number,
  end: number,
): void {
  for (let point = first; point < end; point++) {
    const start = starts[point];
    const stop = starts[point + 1];
    const count = stop - start + 1;
    const at = point * size;
    let rate = 1;
    if (flatness !== null) {
      const flat = Math.sqrt(from[at + 1] ** 2 + from[at + 2] ** 2 + from[at + 3] ** 2) / from[at] || 1;
      rate = Math.max(0, Math.min(1, (flat - flatness) * 5));
    }
    let part = 0;
    for (; part + 4 <= size; part += 4) {
      const own = at + part;
      let a = from[own];
      let b = from[own + 1];
      let c = from[own + 2];
      let d = from[own + 3];
      for (let next = start; next < stop; next++) {
        const other = neighbours[next] * size + part;
        a += from[other];
        b += from[other + 1];
        c += from[other + 2];
        d += from[other + 3];
      }
      to[own] = from[own] + rate * (a / count - from[own]);
      to[own + 1] = from[own + 1] + rate * (b / count - from[own + 1]);
      to[own + 2] = from[own + 2] + rate * (c / count - from[own + 2]);
      to[own + 3] = from[own + 3] + rate * (d / count - from[own + 3]);
    }
    for (; part < size; part++) {
      let total = from[at + part];
      for (let next = start; next < stop; next++) total += from[neighbours[next] * size + part];
      to[at + part] = from[at + part] + rate * (total / count - from[at + part]);
    }
  }
}
