import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { finish, loop, type Steps } from "../../core/slices/steps.js";
import type { IMeshGeometry } from "../../deform/meshGeometry.js";
import { SHARP_LENGTH } from "../shading/inflateChunks.js";
import { findBalloon, findPieces, swell } from "./balloon.js";
import { evenDirections } from "./evenDirections.js";
import { extend, refine, refineGeometry, type IRefinement } from "./refinement.js";
import {
  addTo,
  buildSurface,
  findBorders,
  largestOf,
  placePoints,
  tabulate,
  type ISurface,
  type SurfacePart,
} from "./surface.js";

/** How one mesh inflates, as the layers that inflateChunks.ts describes: four numbers a vertex, in local space. */
export interface IInflateField {
  readonly directions: Float32Array;
  readonly morphs: readonly Float32Array[];
  /** Null until it has been worked out. */
  balloon: IBalloonLayers | null;
}

/** These have values for the vertices of `refinement` too. */
export interface IBalloonLayers {
  readonly refinement: IRefinement | null;
  readonly fills: Float32Array;
  /** The fourth number is the share of `roundness` that the vertex takes. */
  readonly normals: Float32Array;
  /** The most that a fill moves any vertex along each local axis, and in any direction. */
  readonly fillReach: Vector3;
  readonly longestFill: number;
  /** The amount at which the balloon is fully round, at the scale that it was prepared for. */
  readonly fullAt: number;
}

/** One of the meshes that are welded together. */
export interface IFieldPart {
  readonly geometry: IMeshGeometry;
  readonly morphs: readonly { positions: Float32Array; normals: Float32Array | null }[];
  /** For each vertex. Null is 1 throughout. */
  readonly weights: Float32Array | null;
  /** Gives the refinement that the mesh's other users have, or makes it. Null if the mesh must keep its triangles. */
  readonly refinement: ((making: Steps<IRefinement>) => Steps<IRefinement>) | null;
}

export interface IFieldSettings {
  readonly welded: boolean;
  /** To world space. Thickness is exact under this one, and under any other for smooth surfaces and boxes. */
  readonly matrix: Matrix;
  /** The triangles that a balloon may take. */
  readonly balloonTriangles: number;
}

/** Each point's unit normal in world space, where its vertices agree on one. */
function authoredNormals(shapes: readonly SurfacePart[], surface: ISurface, matrix: Matrix): Float32Array {
  const normalMatrix = Matrix.Invert(matrix).transpose();
  const sums = new Float32Array(surface.points.length);
  const counts = new Uint32Array(sums.length / 3);
  const normal = new Vector3();
  shapes.forEach(({ normals }, part) => {
    surface.ids[part].forEach((id, vertex) => {
      counts[id]++;
      if (!normals) return;
      Vector3.TransformNormalToRef(normal.fromArray(normals, vertex * 3), normalMatrix, normal);
      addTo(sums, id * 3, normal.normalize());
    });
  });
  counts.forEach((count, id) => {
    const length = normal.fromArray(sums, id * 3).length();
    (length > 0.999 * count ? normal.scaleInPlace(1 / length) : normal.setAll(0)).toArray(sums, id * 3);
  });
  return sums;
}

/** A layer for each part, from a vector for each point. */
function* toLayers(
  surface: ISurface,
  vectors: Float32Array,
  encode: (vector: Vector3) => Vector3,
): Steps<Float32Array[]> {
  const vector = new Vector3();
  const layers = surface.ids.map((ids) => new Float32Array(ids.length * 4));
  for (const [part, ids] of surface.ids.entries())
    yield* loop(ids.length, (vertex) =>
      encode(vector.fromArray(vectors, ids[vertex] * 3)).toArray(layers[part], vertex * 4),
    );
  return layers;
}

function directionLayers(
  shapes: readonly SurfacePart[],
  surface: ISurface,
  { matrix, welded }: IFieldSettings,
): Float32Array[] {
  const inverse = Matrix.Invert(matrix);
  const transpose = matrix.transpose();
  const reach = inverseScales(inverse, new Vector3());
  const sharp = new Vector3();
  // What the shader's two rules turn back into the move that is wanted.
  const encode = (move: Vector3): Vector3 => {
    const length = move.length();
    Vector3.TransformNormalToRef(move, inverse, sharp).divideInPlace(reach);
    if (Math.min(length, sharp.length()) > SHARP_LENGTH + 0.001) return sharp;
    Vector3.TransformNormalToRef(move, transpose, move).normalize();
    return move.scaleInPlace(Math.min(length, SHARP_LENGTH - 0.001));
  };
  // Authored normals matter only on open borders.
  const isOpen = finish(findBorders(surface.points.length / 3, surface.triangles)).some(Boolean);
  const moves = finish(evenDirections(surface, isOpen ? authoredNormals(shapes, surface, matrix) : null));
  const layers = finish(toLayers(surface, moves, encode));
  if (welded) return layers;
  // A mesh without normals keeps the welded directions.
  shapes.forEach(({ normals }, part) => {
    for (let vertex = 0; normals && vertex < normals.length / 3; vertex++) {
      const length = sharp.fromArray(normals, vertex * 3).length();
      (length > 0 && length < Infinity ? sharp.normalize() : sharp.setAll(0)).toArray(layers[part], vertex * 4);
    }
  });
  return layers;
}

/** The most that each local coordinate changes over one world unit. */
export function inverseScales({ m }: Matrix, result: Vector3): Vector3 {
  return result.set(
    Math.sqrt(m[0] * m[0] + m[4] * m[4] + m[8] * m[8]),
    Math.sqrt(m[1] * m[1] + m[5] * m[5] + m[9] * m[9]),
    Math.sqrt(m[2] * m[2] + m[6] * m[6] + m[10] * m[10]),
  );
}

/** Turns a morph target's directions into what the target adds to those at rest, and to their lengths. */
function subtractRest(layer: Float32Array, rest: Float32Array): void {
  const [morphed, still] = [new Vector3(), new Vector3()];
  for (let at = 0; at < layer.length; at += 4) {
    layer[at + 3] = morphed.fromArray(layer, at).length() - still.fromArray(rest, at).length();
    morphed.subtractInPlace(still).toArray(layer, at);
  }
}

/** Vertices on one point take the mean of their weights, or they would part. */
function writeWeights(layers: Float32Array[], parts: readonly IFieldPart[], surface: ISurface, welded: boolean): void {
  const sums = new Float32Array(surface.points.length / 3);
  const counts = new Uint32Array(sums.length);
  parts.forEach(({ weights }, part) =>
    surface.ids[part].forEach((id, vertex) => {
      sums[id] += weights?.[vertex] ?? 1;
      counts[id]++;
    }),
  );
  parts.forEach(({ weights }, part) =>
    surface.ids[part].forEach((id, vertex) => {
      layers[part][vertex * 4 + 3] = welded ? sums[id] / counts[id] : (weights?.[vertex] ?? 1);
    }),
  );
}

/** The length that edges are cut to, in sizes of the piece, where the budget allows. */
const FINEST_EDGE = 0.12;

function gather(vectors: Float32Array, ids: Uint32Array): Steps<Float32Array> {
  return tabulate(ids.length * 3, (at) => vectors[ids[Math.floor(at / 3)] * 3 + (at % 3)]);
}

/** Cuts each piece finely enough to curve, small pieces more coarsely, within the budget. */
function* refineParts(
  parts: readonly IFieldPart[],
  surface: ISurface,
  moves: Float32Array,
  budget: number,
): Steps<IRefinement[]> {
  const { triangles } = surface;
  const { sizes } = yield* findPieces(surface);
  const points = yield* swell(surface.points, moves, sizes);
  const largest = yield* largestOf(sizes);
  const limitAt = (id: number): number => Math.sqrt(sizes[id] * largest) || Infinity;
  // Halving a sliver's length triples it, and a well-shaped triangle goes into four.
  let cost = 0;
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  yield* loop(triangles.length / 3, (triangle) => {
    const at = 3 * triangle;
    a.fromArray(points, triangles[at] * 3);
    b.fromArray(points, triangles[at + 1] * 3);
    c.fromArray(points, triangles[at + 2] * 3);
    const longest = Math.max(Vector3.Distance(a, b), Vector3.Distance(b, c), Vector3.Distance(c, a));
    cost += 2.5 * (longest / limitAt(triangles[at])) ** 1.7;
  });
  const share = Math.max(FINEST_EDGE, (cost / budget) ** (1 / 1.7));
  const refinements: IRefinement[] = [];
  for (const [part, { geometry, refinement }] of parts.entries()) {
    const ids = surface.ids[part];
    const limits = yield* tabulate(ids.length, (vertex) => share * limitAt(ids[vertex]));
    refinements.push(yield* refinement!(refine(yield* gather(points, ids), geometry, limits)));
  }
  return refinements;
}

function* measureFills(fills: Float32Array): Steps<Pick<IBalloonLayers, "fillReach" | "longestFill">> {
  const [fillReach, fill] = [new Vector3(), new Vector3()];
  let longestFill = 0;
  yield* loop(fills.length / 4, (vertex) => {
    const length = fill.fromArray(fills, vertex * 4).length();
    if (length > longestFill) longestFill = length;
    fillReach.maximizeInPlace(fill).maximizeInPlace(fill.negateInPlace());
  });
  return { fillReach, longestFill };
}

/** Without `parts`, the surface keeps its triangles. */
function* balloonLayers(
  parts: readonly IFieldPart[] | null,
  coarse: ISurface,
  settings: IFieldSettings,
): Steps<IBalloonLayers[]> {
  const { matrix } = settings;
  let moves = yield* evenDirections(coarse);
  let surface = coarse;
  const refinements = parts ? yield* refineParts(parts, coarse, moves, settings.balloonTriangles) : [];
  if (parts) {
    const shapes: SurfacePart[] = [];
    const fine: { positions: Float32Array }[] = [];
    for (const [part, { geometry }] of parts.entries()) {
      shapes.push(refineGeometry({ ...geometry, attributes: new Map() }, refinements[part]));
      fine.push({ positions: extend(yield* gather(moves, coarse.ids[part]), 3, refinements[part]) });
    }
    surface = yield* buildSurface(shapes, matrix);
    moves = yield* placePoints(fine, surface.ids, surface.points.length / 3, Matrix.Identity());
  }
  const balloon = yield* findBalloon(surface, moves);
  const [inverse, transpose] = [Matrix.Invert(matrix), matrix.transpose()];
  const fills = yield* toLayers(surface, balloon.fills, (fill) => Vector3.TransformNormalToRef(fill, inverse, fill));
  const normals = yield* toLayers(surface, balloon.normals, (normal) =>
    Vector3.TransformNormalToRef(normal, transpose, normal).normalize(),
  );
  for (const [part, ids] of surface.ids.entries())
    yield* loop(ids.length, (vertex) => (normals[part][vertex * 4 + 3] = balloon.roundness[ids[vertex]]));
  const layers: IBalloonLayers[] = [];
  for (const [part, own] of fills.entries()) {
    const refinement = refinements.at(part) ?? null;
    layers.push({
      refinement,
      fills: own,
      normals: normals[part],
      ...(yield* measureFills(own)),
      fullAt: balloon.fullAt,
    });
  }
  return layers;
}

/**
 * Prepares meshes that share a local space, such as the primitives of one glTF mesh, to inflate as one. The steps of
 * `rounding` work out their balloons, if anyone takes them.
 */
export function buildFields(
  parts: readonly IFieldPart[],
  settings: IFieldSettings,
): { fields: IInflateField[]; rounding: Steps<IBalloonLayers[]> } {
  const shapes = parts.map((part) => part.geometry);
  const surface = finish(buildSurface(shapes, settings.matrix));
  const directions = directionLayers(shapes, surface, settings);
  const morphs: Float32Array[][] = parts.map(() => []);
  for (let target = 0; parts.some((part) => part.morphs[target]); target++) {
    const morphed = parts.map((part) => ({ ...part.geometry, ...part.morphs[target] }));
    const points = finish(placePoints(morphed, surface.ids, surface.points.length / 3, settings.matrix));
    directionLayers(morphed, { ...surface, points }, settings).forEach((layer, part) => {
      subtractRest(layer, directions[part]);
      if (parts[part].morphs[target]) morphs[part].push(layer);
    });
  }
  writeWeights(directions, parts, surface, settings.welded);
  const isRefined = surface.triangles.length / 3 <= settings.balloonTriangles && parts.every((part) => part.refinement);
  return {
    fields: parts.map((_, part) => ({ directions: directions[part], morphs: morphs[part], balloon: null })),
    rounding: balloonLayers(isRefined ? parts : null, surface, settings),
  };
}

/** The field's layers from the lowest up, for the vertices of `refinement`. */
export function layersOf(
  { directions, morphs, balloon }: IInflateField,
  refinement: IRefinement | null,
): Float32Array[] {
  const even = [directions, ...morphs].map((layer) => extend(layer, 4, refinement));
  if (!balloon) return even;
  const missing = balloon.refinement ? null : refinement;
  return [extend(balloon.normals, 4, missing), extend(balloon.fills, 4, missing), ...even];
}
