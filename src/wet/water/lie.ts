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
const RADIANS = (2 * Math.PI) / RING_PERIOD;
const WARP = [1.7, 0.8];
/** Spreads the sum about evenly from 0 to 1. */
const SPREAD = [0.56, 1];

/**
 * `cbLie`: the made-up lie of flat ground, at a point in metres. It runs about evenly from 0 to 1, so that a threshold is
 * also a share of the area.
 */
export const lieChunk: IShaderChunk = {
  name: "lie",
  constants: { ...WAVES, RADIANS, WARP, SPREAD },
  glsl: /* glsl */ `
float cbLie(vec2 point) {
  vec4 warp = sin((point.x * WARP_X + point.y * WARP_Z) * RADIANS);
  float sum = dot(sin((point.x * LIE_X + point.y * LIE_Z) * RADIANS + warp * WARP.x + warp.wxyz * WARP.y), LIE_SHARES);
  return 0.5 + SPREAD.x * sum * inversesqrt(1.0 + SPREAD.y * sum * sum);
}`,
  wgsl: /* wgsl */ `
fn cbLie(point: vec2f) -> f32 {
  let warp = sin((point.x * WARP_X + point.y * WARP_Z) * RADIANS);
  let sum = dot(sin((point.x * LIE_X + point.y * LIE_Z) * RADIANS + warp * WARP.x + warp.wxyz * WARP.y), LIE_SHARES);
  return 0.5 + SPREAD.x * sum * inverseSqrt(1.0 + SPREAD.y * sum * sum);
}`,
};

/** The same, on the CPU. */
export function lieAt(x: number, z: number): number {
  const { WARP_X, WARP_Z, LIE_X, LIE_Z, LIE_SHARES } = WAVES;
  const warp = WARP_X.map((waves, lane) => Math.sin((x * waves + z * WARP_Z[lane]) * RADIANS));
  const sum = LIE_SHARES.reduce<number>(
    (total, share, lane) =>
      total +
      share *
        Math.sin((x * LIE_X[lane] + z * LIE_Z[lane]) * RADIANS + warp[lane] * WARP[0] + warp[(lane + 3) % 4] * WARP[1]),
    0,
  );
  return 0.5 + (SPREAD[0] * sum) / Math.sqrt(1 + SPREAD[1] * sum * sum);
}
