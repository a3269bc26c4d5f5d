import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { loop, type Steps } from "../../core/slices/steps.js";
import { areaNormal, findBorders, tabulate, type ISurface } from "./surface.js";
import type { IGroups } from "./surfaceBlur.js";

/** The side of each picture, in pixels. */
const SIDE = 64;
/** The turns about Y and X from which it is seen, each also from behind. None is along a likely face. */
const VIEWS = [
  [0.4, 0.5],
  [2, -0.4],
  [1, 1.9],
];
/** The share of a piece's pixels that may show its inside. */
const MOST_INSIDE = 0.01;
/** Fewer pixels say nothing. */
const LEAST_PIXELS = 200;
/** A piece with a smaller share of its points on a border is closed but for cracks. */
const MOST_BORDER = 0.01;
/** A step counts pixels and not triangles, since one long sliver may have a whole picture's to try. */
const PIXELS_PER_STEP = 8192;

interface IDrawn {
  readonly triangles: Uint32Array;
  /** The points that they use, each once. */
  readonly corners: Uint32Array;
}

function* cornersOf(triangles: Uint32Array, pointCount: number): Steps<Uint32Array> {
  const [isListed, corners] = [new Uint8Array(pointCount), new Uint32Array(pointCount)];
  let count = 0;
  yield* loop(triangles.length, (at) => {
    if (!isListed[triangles[at]]) corners[count++] = triangles[at];
    isListed[triangles[at]] = 1;
  });
  return corners.subarray(0, count);
}

/** Calls `visit` with the nearest and the farthest triangle at each pixel along Z, and whether it is seen from behind. */
function* rasterize(
  points: Float32Array,
  { triangles, corners }: IDrawn,
  visit: (first: number, isBack: boolean) => void,
): Steps {
  const [low, high, point] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity), new Vector3()];
  yield* loop(corners.length, (at) => {
    low.minimizeInPlace(point.fromArray(points, corners[at] * 3));
    high.maximizeInPlace(point);
  });
  const [scaleX, scaleY] = [SIDE / (high.x - low.x), SIDE / (high.y - low.y)];
  const xs = yield* tabulate(points.length / 3, (id) => (points[id * 3] - low.x) * scaleX - 0.5);
  const ys = yield* tabulate(xs.length, (id) => (points[id * 3 + 1] - low.y) * scaleY - 0.5);
  // Two entries a pixel: from the front, and from behind.
  const depths = new Float32Array(2 * SIDE * SIDE).fill(Infinity);
  const seen = new Int32Array(depths.length).fill(-1);
  /** Says how many pixels it has tried. */
  const draw = (first: number): number => {
    let tried = 0;
    const a = triangles[first];
    const b = triangles[first + 1];
    const c = triangles[first + 2];
    const area = (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a]);
    const right = Math.max(xs[a], xs[b], xs[c]);
    const top = Math.max(ys[a], ys[b], ys[c]);
    for (let y = Math.ceil(Math.min(ys[a], ys[b], ys[c])); y <= top; y++) {
      for (let x = Math.ceil(Math.min(xs[a], xs[b], xs[c])); x <= right; x++, tried++) {
        const ofB = ((x - xs[a]) * (ys[c] - ys[a]) - (y - ys[a]) * (xs[c] - xs[a])) / area;
        const ofC = ((xs[b] - xs[a]) * (y - ys[a]) - (ys[b] - ys[a]) * (x - xs[a])) / area;
        if (!(Math.min(ofB, ofC, 1 - ofB - ofC) >= 0)) continue;
        const depth = (1 - ofB - ofC) * points[a * 3 + 2] + ofB * points[b * 3 + 2] + ofC * points[c * 3 + 2];
        for (let behind = 0, at = 2 * (y * SIDE + x); behind < 2; behind++, at++) {
          if ((behind ? -depth : depth) >= depths[at]) continue;
          depths[at] = behind ? -depth : depth;
          seen[at] = 2 * first + (Number(area > 0) ^ behind);
        }
      }
    }
    return tried;
  };
  for (let first = 0; first < triangles.length; yield) {
    for (let work = 0; work < PIXELS_PER_STEP && first < triangles.length; first += 3) work += 1 + draw(first);
  }
  yield* loop(seen.length, (at) => seen[at] >= 0 && visit(seen[at] >> 1, (seen[at] & 1) === 1));
}

/** For each piece, the share of its pixels that show the back of a triangle that `counts`. */
function* insideShares(
  shape: Float32Array,
  drawn: IDrawn,
  pieces: IGroups,
  counts: (first: number) => boolean,
): Steps<Float32Array> {
  const [pixels, inside] = [new Float32Array(pieces.count), new Float32Array(pieces.count)];
  const { triangles } = drawn;
  const turned = new Float32Array(shape.length);
  const point = new Vector3();
  for (const [yaw, pitch] of VIEWS) {
    const turn = Matrix.RotationY(yaw).multiply(Matrix.RotationX(pitch));
    yield* loop(shape.length / 3, (id) =>
      Vector3.TransformNormalToRef(point.fromArray(shape, 3 * id), turn, point).toArray(turned, 3 * id),
    );
    yield* rasterize(turned, drawn, (first, isBack) => {
      pixels[pieces.ids[triangles[first]]]++;
      if (isBack && counts(first)) inside[pieces.ids[triangles[first]]]++;
    });
  }
  return inside.map((count, piece) => (pixels[piece] < LEAST_PIXELS ? 0 : count / pixels[piece]));
}

/**
 * For each piece, whether it shows its inside in any of these shapes. Rounding smooths along the surface, and so takes
 * the two sides of thin fins and walls through each other. Folds that stay buried do no harm, so it is judged by sight.
 */
export function* findCrumpled(
  { points, triangles }: ISurface,
  pieces: IGroups,
  shapes: readonly Float32Array[],
): Steps<boolean[]> {
  const drawn = { triangles, corners: yield* cornersOf(triangles, pieces.ids.length) };
  const openness = new Float32Array(pieces.count);
  const borders = yield* findBorders(pieces.ids.length, triangles);
  yield* loop(borders.length, (id) => (openness[pieces.ids[id]] += Number(borders[id] !== 0) - MOST_BORDER));
  const isClosed = (first: number): boolean => openness[pieces.ids[triangles[first]]] <= 0;
  const normalIn = (shape: Float32Array, first: number): Vector3 =>
    areaNormal(shape, triangles[first], triangles[first + 1], triangles[first + 2]);
  const rest = new Vector3();
  // An open piece shows its back anyway, so there only a triangle that has turned over counts.
  const shares: Float32Array[] = [];
  for (const shape of shapes) {
    const counts = (first: number): boolean =>
      isClosed(first) || rest.copyFrom(normalIn(points, first)).dot(normalIn(shape, first)) < 0;
    shares.push(yield* insideShares(shape, drawn, pieces, counts));
  }
  return Array.from(yield* insideShares(points, drawn, pieces, isClosed), (atRest, piece) =>
    shares.some((share) => share[piece] > atRest + MOST_INSIDE),
  );
}
