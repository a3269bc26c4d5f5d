import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { trickleChunk } from "./trickleChunk.js";
import { lieChunk } from "./water/lie.js";

export const SHEET_SPEED_MPS = 1;

/**
 * `cbWallWater`: the water that runs down a wall, and how it tilts the normal: along the wall, and up. It is trickles, broader
 * runnels and, as the rain's `layers` of rings grow, sheets. Wavelets ride on all three, or they would look like stripes of paint.
 *
 * `wall` is in metres, and `pixel` is a pixel's size along it. `stains` and `sheet` are noises about 0: one stays, and one slides down.
 */
export const wallWaterChunk: IShaderChunk = {
  name: "wallWater",
  needs: [trickleChunk, lieChunk],
  constants: {
    SHEET_SPEED_MPS,
    /** Four trains of waves, in whole ones a metre, so that the place and the clock can be wrapped. */
    DOWN: [1, 2, 5, 9],
    ACROSS: [1, -2, 3, -5],
    /** A trickle bends by so many of its lanes with the stains, and with those waves at rest. */
    BEND: [0.4, 0.2],
    MEANDER: [0.05, 0.03, 0.012, 0.005],
    TRICKLE_SLOPE: 0.8,
    /** Between which heights of the sheet's noise runnels begin, and their water. */
    RUNNELS: [0.3, 0.5],
    RUNNEL_WATER: 0.45,
    /** The same for sheets, which are whole from two layers on. */
    SHEETS: [-0.3, 0.45],
    SHEET_SLOPE: [0.07, 0.3],
    /** How far up the normal is turned by water, by a sheet, and along one side of a trickle, which gives it a highlight. */
    LIFT: [0.08, 0.22, 1.4],
    /** Each train varies that by this share. With more, the highlights would break up into stitches. */
    WAVELETS: 0.16,
    /** Wavelets and sheets fade out between these sizes of a pixel, or they would shimmer. */
    FADE_M: [0.024, 0.06],
  },
  glsl: /* glsl */ `
struct CbWallWater { float water; vec2 slope; };
CbWallWater cbWallWater(vec2 wall, float pixel, vec4 stains, vec4 sheet, float sodden, float layers, float time) {
  vec4 turns = wall.y * DOWN + wall.x * ACROSS;
  CbTrickle trickle = cbTrickle(wall, dot(stains.wy, BEND) + dot(cbRipples(turns), MEANDER), pixel, time);
  float water = max(trickle.water, RUNNEL_WATER * smoothstep(RUNNELS.x, RUNNELS.y, sheet.w + 0.25 * sheet.y + 0.1 * sodden));
  float shown = 1.0 - smoothstep(FADE_M.x, FADE_M.y, pixel);
  float sheeting = shown * min(0.5 * layers, 1.0) * smoothstep(SHEETS.x, SHEETS.y, sheet.w + 0.15 * sodden);
  float lift = dot(vec3(water, sheeting, max(trickle.slope, 0.0) * (0.5 + stains.z + 0.3 * sodden)), LIFT);
  lift *= 1.0 + dot(cbRipples(turns + time * SHEET_SPEED_MPS * DOWN + 1.5 * sheet), vec4(WAVELETS)) * shown;
  return CbWallWater(water, vec2(trickle.slope * TRICKLE_SLOPE, lift) + sheet.yz * SHEET_SLOPE);
}`,
  wgsl: /* wgsl */ `
struct CbWallWater { water: f32, slope: vec2f }
fn cbWallWater(wall: vec2f, pixel: f32, stains: vec4f, sheet: vec4f, sodden: f32, layers: f32, time: f32) -> CbWallWater {
  let turns = wall.y * DOWN + wall.x * ACROSS;
  let trickle = cbTrickle(wall, dot(stains.wy, BEND) + dot(cbRipples(turns), MEANDER), pixel, time);
  let water = max(trickle.water, RUNNEL_WATER * smoothstep(RUNNELS.x, RUNNELS.y, sheet.w + 0.25 * sheet.y + 0.1 * sodden));
  let shown = 1.0 - smoothstep(FADE_M.x, FADE_M.y, pixel);
  let sheeting = shown * min(0.5 * layers, 1.0) * smoothstep(SHEETS.x, SHEETS.y, sheet.w + 0.15 * sodden);
  var lift = dot(vec3f(water, sheeting, max(trickle.slope, 0.0) * (0.5 + stains.z + 0.3 * sodden)), LIFT);
  lift *= 1.0 + dot(cbRipples(turns + time * SHEET_SPEED_MPS * DOWN + 1.5 * sheet), vec4f(WAVELETS)) * shown;
  return CbWallWater(water, vec2f(trickle.slope * TRICKLE_SLOPE, lift) + sheet.yz * SHEET_SLOPE);
}`,
};
