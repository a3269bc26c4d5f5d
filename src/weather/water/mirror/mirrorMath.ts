import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Matrix, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";

/** Mirrored things are taken to be this far beyond the water, as a share of the whole way to them. */
export const BEND = 0.4;
/** Ripples and streaks read this far around a surface, in halves of the screen. */
export const MARGIN_X = 0.04;
export const MARGIN_Y = 0.14;

const NEAREST_W = 1e-4;
const clipCorners = /* @__PURE__ */ new Float64Array(24);

function include(rect: Vector4, x: number, y: number): void {
  rect.set(Math.min(rect.x, x), Math.min(rect.y, y), Math.max(rect.z, x), Math.max(rect.w, y));
}

/**
 * The part of the screen that a box covers, as (left, bottom, right, top) within ±1. False if the box is out of view.
 */
export function screenRectToRef(min: Vector3, max: Vector3, viewProjection: Matrix, rect: Vector4): boolean {
  const { m } = viewProjection;
  const clip = clipCorners;
  rect.set(Infinity, Infinity, -Infinity, -Infinity);
  for (let corner = 0; corner < 8; corner++) {
    const x = (corner & 1 ? max : min).x;
    const y = (corner & 2 ? max : min).y;
    const z = (corner & 4 ? max : min).z;
    const at = corner * 3;
    clip[at] = x * m[0] + y * m[4] + z * m[8] + m[12];
    clip[at + 1] = x * m[1] + y * m[5] + z * m[9] + m[13];
    const w = (clip[at + 2] = x * m[3] + y * m[7] + z * m[11] + m[15]);
    if (w > NEAREST_W) include(rect, clip[at] / w, clip[at + 1] / w);
    // An edge that passes the eye counts up to there.
    for (let axis = 1; axis <= corner; axis *= 2) {
      const other = (corner ^ axis) * 3;
      if (other > at || w > NEAREST_W === clip[other + 2] > NEAREST_W) continue;
      const share = (NEAREST_W - w) / (clip[other + 2] - w);
      const crossX = clip[at] + share * (clip[other] - clip[at]);
      include(rect, crossX / NEAREST_W, (clip[at + 1] + share * (clip[other + 1] - clip[at + 1])) / NEAREST_W);
    }
  }
  rect.set(Math.max(rect.x, -1), Math.max(rect.y, -1), Math.min(rect.z, 1), Math.min(rect.w, 1));
  return rect.z > rect.x && rect.w > rect.y;
}

/**
 * The projection of a mirror pass. It shows only `rect` of the screen, and its near plane is the water itself, which
 * cuts off what lies below with no clip plane and so with no help from any material. `normal` is the water's, `eyeDepth`
 * how far the mirrored eye is under it, and `maxZ` the range of an orthographic camera.
 */
export function mirrorProjectionToRef(
  projection: Matrix,
  mirroredView: Matrix,
  normal: Vector3,
  eyeDepth: number,
  rect: Vector4,
  maxZ: number,
  engine: AbstractEngine,
  result: Matrix,
): void {
  const p = projection.m;
  const v = mirroredView.m;
  // No point in view rises faster than this with `w`, so nothing lies beyond the far plane.
  const acrossX = (1 + Math.abs(p[8] + p[12])) / Math.abs(p[0]);
  const acrossY = (1 + Math.abs(p[9] + p[13])) / Math.abs(p[5]);
  const steepest = 1.01 * (p[11] === 0 ? maxZ + acrossX + acrossY : Math.sqrt(1 + acrossX ** 2 + acrossY ** 2));
  for (let row = 0; row < 4; row++) {
    const w = p[row * 4 + 3];
    const height = (row < 3 ? normal.x * v[row] + normal.y * v[4 + row] + normal.z * v[8 + row] : -eyeDepth) / steepest;
    const depth = engine.useReverseDepthBuffer ? w - height : height;
    result.setRowFromFloats(
      row,
      (2 * p[row * 4] - (rect.x + rect.z) * w) / (rect.z - rect.x),
      (2 * p[row * 4 + 1] - (rect.y + rect.w) * w) / (rect.w - rect.y),
      engine.isNDCHalfZRange ? depth : 2 * depth - w,
      w,
    );
  }
}

/**
 * What a mirror's depth buffer holds, as `(u, v, 1) · xyz` for what is infinitely far at that place in its texture, and as
 * `w` for the water. In between it goes evenly with the share of the way from the eye that lies beyond the water.
 * `projection` is the camera's, in perspective.
 */
export function mirrorDepthsToRef(
  projection: Matrix,
  mirrored: Matrix,
  engine: AbstractEngine,
  result: Vector4,
): Vector4 {
  const [p, m] = [projection.m, mirrored.m];
  const [scale, offset] = engine.isNDCHalfZRange ? [1, 0] : [0.5, 0.5];
  const [perX, perY] = [(scale * m[2]) / p[0], (scale * m[6]) / p[5]];
  const middle = offset + p[11] * (scale * m[10] - perX * p[8] - perY * p[9]);
  return result.set(2 * perX, 2 * perY, middle - perX - perY, Number(engine.useReverseDepthBuffer));
}
