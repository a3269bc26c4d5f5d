import { wrap } from "../../core/math.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { RING_PERIOD } from "../../weather/water/rings.js";

/** Whole waves in `RING_PERIOD` metres, along X and Z, four at a time: those that warp the plane, and those that shape it. */
const WAVES = {
  WARP_X: [9, -17, 31, 53],
  WARP_Z: [14, 12, -27, 41],
  LIE_X: [19, -11, 37, 5],
  LIE_Z: [7, 23, -29, -61],
  LIE_SHARES: [0.6, 0.6, 0.45, 0.28],
} as const;
const WARP = [0.27, 0.127];
/** Spreads the sum about evenly from 0 to 1. */
const SPREAD = [0.55, 1];

/**
 * `cbLie`: the made-up lie of flat ground, at a point in metres. It runs about evenly from 0 to 1, so that a threshold is
 * also a share of the area.
 */
export const lieChunk: IShaderChunk = {
  name: "lie",
  constants: { ...WAVES, RING_PERIOD, WARP, SPREAD },
  glsl: /* glsl */ `
// Much like a sine of whole turns, at a quarter of the cost.
vec4 cbRipples(vec4 turns) {
  vec4 saw = fract(turns) * 2.0 - 1.0;
  return 4.0 * saw * (abs(saw) - 1.0);
}
float cbLie(vec2 point) {
  vec4 warp = cbRipples((point.x * WARP_X + point.y * WARP_Z) / RING_PERIOD);
  float sum = dot(cbRipples((point.x * LIE_X + point.y * LIE_Z) / RING_PERIOD + warp * WARP.x + warp.wxyz * WARP.y), LIE_SHARES);
  return 0.5 + SPREAD.x * sum * inversesqrt(1.0 + SPREAD.y * sum * sum);
}`,
  wgsl: /* wgsl */ `
fn cbRipples(turns: vec4f) -> vec4f {
  let saw = fract(turns) * 2.0 - 1.0;
  return 4.0 * saw * (abs(saw) - 1.0);
}
fn cbLie(point: vec2f) -> f32 {
  let warp = cbRipples((point.x * WARP_X + point.y * WARP_Z) / RING_PERIOD);
  let sum = dot(cbRipples((point.x * LIE_X + point.y * LIE_Z) / RING_PERIOD + warp * WARP.x + warp.wxyz * WARP.y), LIE_SHARES);
  return 0.5 + SPREAD.x * sum * inverseSqrt(1.0 + SPREAD.y * sum * sum);
}`,
};

function wave(turns: number): number {
  const saw = 2 * wrap(turns, 1) - 1;
  return 4 * saw * (Math.abs(saw) - 1);
}

/** The same, on the CPU. */
export function lieAt(x: number, z: number): number {
  const { WARP_X, WARP_Z, LIE_X, LIE_Z, LIE_SHARES } = WAVES;
  const warp = WARP_X.map((waves, lane) => wave((x * waves + z * WARP_Z[lane]) / RING_PERIOD));
  const sum = LIE_SHARES.reduce<number>(
    (total, share, lane) =>
      total +
      share *
        wave((x * LIE_X[lane] + z * LIE_Z[lane]) / RING_PERIOD + warp[lane] * WARP[0] + warp[(lane + 3) % 4] * WARP[1]),
    0,
  );
  return 0.5 + (SPREAD[0] * sum) / Math.sqrt(1 + SPREAD[1] * sum * sum);
}
