import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { Voronoi, type IPieceCorner, type ISite } from "./voronoi.js";

export type Triple = readonly [number, number, number];

/** Triangles to cut. */
export interface ISurface {
  readonly positions: Float32Array;
  /** The corners of the triangles of each submesh. */
  readonly parts: readonly ArrayLike<number>[];
  /** Where the vertices are several copies of a mesh, no shard spans two of them. */
  readonly verticesPerCopy: number;
  /** How long a unit along each axis is in the world, in any one unit. */
  readonly scale: Triple;
}

export interface ICutPart {
  /** Three vertices each, wound as the surface is. */
  readonly triangles: Int32Array;
  /** The broken edges: two vertices each, in the order that their triangle has them. */
  readonly cracks: ArrayLike<number>;
}

/** How a surface comes apart, whatever pose it is in then. */
export interface ICut {
  readonly shardCount: number;
  /** For each vertex, its shard. */
  readonly shardOf: Int32Array;
  /** For each vertex, the surface's vertex that it copies, or `~offset` of its entry in `blends`. */
  readonly sourceOf: Int32Array;
  /** Vertices a, b, c and shares u, v: the vertex at a + u·(b − a) + v·(c − a). */
  readonly blends: ArrayLike<number>;
  readonly parts: readonly ICutPart[];
}

/** A plane meets 1.46 cells in each unit of area, so cubes of this many shard sizes give shards of the right area. */
const CUBE_IN_SHARDS = 1.2;
/** Turns the pattern away from the axes, along which walls and crates lie and would show its rows. */
export const TURN = [2 / 7, 3 / 7, 6 / 7, 3 / 7, -6 / 7, 2 / 7, 6 / 7, 2 / 7, -3 / 7];

export function axisLengthsOf({ m }: Matrix): Triple {
  return [
    Math.sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]),
    Math.sqrt(m[4] * m[4] + m[5] * m[5] + m[6] * m[6]),
    Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]),
  ];
}

/** Rounds by up to 4%, so that meshes of about one scale share their shards. */
export function roundScale(scale: number): number {
  return 2 ** (Math.round(8 * Math.log2(scale)) / 8);
}

/** The area of the triangle that starts at `corners[at]`, or 0 if a corner is missing or not finite. */
export function areaOf({ positions, scale }: ISurface, corners: ArrayLike<number>, at: number): number {
  const a = corners[at] * 3;
  const b = corners[at + 1] * 3;
  const c = corners[at + 2] * 3;
  const abX = (positions[b] - positions[a]) * scale[0];
  const abY = (positions[b + 1] - positions[a + 1]) * scale[1];
  const abZ = (positions[b + 2] - positions[a + 2]) * scale[2];
  const acX = (positions[c] - positions[a]) * scale[0];
  const acY = (positions[c + 1] - positions[a + 1]) * scale[1];
  const acZ = (positions[c + 2] - positions[a + 2]) * scale[2];
  const area =
    Math.sqrt((abY * acZ - abZ * acY) ** 2 + (abZ * acX - abX * acZ) ** 2 + (abX * acY - abY * acX) ** 2) / 2;
  return area < Infinity ? area : 0;
}

/** What it takes to cut a surface, found without cutting. Lengths are measured after `surface.scale`. */
export interface IWork {
  readonly triangles: number;
  readonly area: number;
  /** The sum of the roots of the triangles' areas, and the longest step along an axis that any edge takes. */
  readonly widths: number;
  readonly longest: number;
}

export function measureWork(surface: ISurface): IWork {
  const { positions, scale } = surface;
  let [triangles, area, widths, longest] = [0, 0, 0, 0];
  for (const corners of surface.parts) {
    for (let at = 0; at + 2 < corners.length; at += 3) {
      const own = areaOf(surface, corners, at);
      if (own === 0) continue;
      triangles++;
      area += own;
      widths += Math.sqrt(own);
      for (let axis = 0; axis < 3; axis++) {
        const a = positions[corners[at] * 3 + axis];
        const b = positions[corners[at + 1] * 3 + axis];
        const c = positions[corners[at + 2] * 3 + axis];
        longest = Math.max(longest, (Math.max(a, b, c) - Math.min(a, b, c)) * scale[axis]);
      }
    }
  }
  return { triangles, area, widths, longest };
}

/** About how many triangles `cutIntoCells` makes for shards of this size, erring low. */
export function estimateTriangles({ triangles, area, widths }: IWork, size: number): number {
  // A shard is a hexagon on average, and so four triangles. Each crack that ends on an edge adds one more.
  return triangles + ((3.8 * area) / size + 5 * widths) / size;
}

export function estimateShards({ area, longest }: IWork, size: number): number {
  return (area / size + longest) / size;
}

/** Makes a shard of each triangle that has an area. */
export function cutIntoTriangles(surface: ISurface): ICut {
  const capacity = surface.parts.reduce((sum, corners) => sum + corners.length, 0);
  const [sourceOf, shardOf, vertices] = [0, 0, 0].map(() => new Int32Array(capacity));
  let count = 0;
  const parts = [];
  for (const corners of surface.parts) {
    const start = count;
    for (let at = 0; at + 2 < corners.length; at += 3) {
      if (areaOf(surface, corners, at) === 0) continue;
      for (let corner = 0; corner < 3; corner++) {
        sourceOf[count + corner] = corners[at + corner];
        shardOf[count + corner] = count / 3;
        vertices[count + corner] = count + corner;
      }
      count += 3;
    }
    parts.push({ triangles: vertices.subarray(start, count), cracks: [] });
  }
  return { shardCount: count / 3, shardOf: shardOf.subarray(0, count), sourceOf, blends: [], parts };
}

/**
 * Cuts a surface along one Voronoi pattern in space, whose pieces have an area of about 1 after `surface.scale`. The
 * pieces are therefore the same however finely the surface is divided. `check` is told, as it grows, how many
 * triangles there are.
 */
export function cutIntoCells(surface: ISurface, check: (triangles: number) => void): ICut {
  const points = toPatternSpace(surface);
  const voronoi = new Voronoi();
  const shardsByCopy: Map<number, number>[] = [];
  const [sourceOf, shardOf, blends]: number[][] = [[], [], []];
  const sites = Array.from({ length: points.length / 3 }, (_, vertex) =>
    voronoi.nearest(points[vertex * 3], points[vertex * 3 + 1], points[vertex * 3 + 2]),
  );
  let shardCount = 0;
  let triangleCount = 0;
  const shardAt = ({ id }: ISite, vertex: number): number => {
    const shards = (shardsByCopy[Math.floor(vertex / surface.verticesPerCopy)] ??= new Map<number, number>());
    let shard = shards.get(id);
    if (shard === undefined) shards.set(id, (shard = shardCount++));
    return shard;
  };
  const addVertex = (source: number, shard: number): number => {
    shardOf.push(shard);
    return sourceOf.push(source) - 1;
  };
  const copyOf = new Int32Array(sites.length).fill(-1);
  const keep = (vertex: number): number =>
    copyOf[vertex] < 0 ? (copyOf[vertex] = addVertex(vertex, shardAt(sites[vertex], vertex))) : copyOf[vertex];
  const cornerAt = (vertex: number, u: number, v: number): IPieceCorner => {
    const at = vertex * 3;
    return { u, v, x: points[at], y: points[at + 1], z: points[at + 2], site: sites[vertex], beyond: null };
  };

  const parts = surface.parts.map((corners) => {
    const [triangles, cracks]: number[][] = [[], []];
    for (let at = 0; at + 2 < corners.length; at += 3) {
      if (areaOf(surface, corners, at) === 0) continue;
      const a = corners[at];
      const b = corners[at + 1];
      const c = corners[at + 2];
      if (sites[a].id === sites[b].id && sites[a].id === sites[c].id) {
        triangleCount++;
        triangles.push(keep(a), keep(b), keep(c));
        continue;
      }
      const whole = [cornerAt(a, 0, 0), cornerAt(b, 1, 0), cornerAt(c, 0, 1)];
      voronoi.cut(whole, (site, piece) => {
        check((triangleCount += piece.length - 2));
        const shard = shardAt(site, a);
        const ring = piece.map((corner) => {
          const own = whole.indexOf(corner);
          if (own >= 0 && corner.site!.id === site.id) return keep(corners[at + own]);
          return addVertex(~(blends.push(a, b, c, corner.u, corner.v) - 5), shard);
        });
        for (let index = 0; index < ring.length; index++) {
          if (index > 1) triangles.push(ring[0], ring[index - 1], ring[index]);
          if (piece[index].beyond) cracks.push(ring[index], ring[(index + 1) % ring.length]);
        }
      });
    }
    return { triangles: new Int32Array(triangles), cracks };
  });
  return { shardCount, shardOf: new Int32Array(shardOf), sourceOf: new Int32Array(sourceOf), blends, parts };
}

function toPatternSpace({ positions, scale }: ISurface): Float64Array {
  const points = new Float64Array(positions.length);
  for (let at = 0; at < points.length; at += 3) {
    for (let term = 0; term < 9; term++) {
      const axis = term % 3;
      points[at + ((term / 3) | 0)] += (TURN[term] * positions[at + axis] * scale[axis]) / CUBE_IN_SHARDS;
    }
  }
  return points;
}
