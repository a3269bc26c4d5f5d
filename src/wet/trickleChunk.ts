import type { IShaderChunk } from "../render/shader/shaderChunk.js";

/** Trickles repeat after this many seconds, so that the clock can be wrapped. */
export const FLOW_PERIOD = 256;

/** A trickle is a lane in which a bead runs ahead of a thinning tail. */
export const trickleChunk: IShaderChunk = {
  name: "trickle",
  constants: {
    LANES_PER_M: 8,
    LANE_PERIOD: 64,
    BEADS_PER_M: 0.5,
    /** Beads run at 2 to 5 of these, which all fit `FLOW_PERIOD`. */
    RUNS_PER_SECOND: 1 / 16,
    /** The way from one bead to the next, in a bead's half lengths. */
    RUN_LENGTH: 60,
    /** Half widths, in lanes. */
    BEAD_WIDTH: 0.11,
    TAIL_WIDTH: 0.07,
    TAIL_THINNING: 0.07,
    BLUR_LANES_PER_M: 6,
    /** They fade out between these sizes of a pixel. */
    FADE_START_M: 0.015,
    FADE_END_M: 0.04,
  },
  glsl: /* glsl */ `
struct CbTrickle { float water; float slope; };
CbTrickle cbTrickle(vec2 point, float bend, float pixel, float time) {
  float across = point.x * LANES_PER_M + bend;
  float lane = mod(floor(across), LANE_PERIOD);
  // Cheap hashes: of the lane for its phase and speed, and of each run for its line within the lane.
  float random = fract(lane * (0.618 + 0.137 * lane));
  float run = point.y * BEADS_PER_M + random * 17.0 + time * (2.0 + floor(random * 4.0)) * RUNS_PER_SECOND;
  float middle = 0.25 + 0.5 * fract(random * 7.0 + floor(run) * 0.375);
  float behind = fract(run);
  float bead = behind * RUN_LENGTH - 1.0;
  float tail = min(behind * RUN_LENGTH, 1.0) * (TAIL_WIDTH - TAIL_THINNING * behind);
  float width = max(BEAD_WIDTH * sqrt(max(1.0 - bead * bead, 0.0)), tail);
  float blurred = width + pixel * BLUR_LANES_PER_M;
  float side = clamp((fract(across) - middle) / blurred, -1.0, 1.0);
  float water = (1.0 - side * side * side * side) * width / blurred * (1.0 - smoothstep(FADE_START_M, FADE_END_M, pixel));
  return CbTrickle(water, water * side);
}`,
  wgsl: /* wgsl */ `
struct CbTrickle { water: f32, slope: f32 }
fn cbTrickle(point: vec2f, bend: f32, pixel: f32, time: f32) -> CbTrickle {
  let across = point.x * LANES_PER_M + bend;
  let lane = fract(floor(across) / LANE_PERIOD) * LANE_PERIOD;
  let random = fract(lane * (0.618 + 0.137 * lane));
  let run = point.y * BEADS_PER_M + random * 17.0 + time * (2.0 + floor(random * 4.0)) * RUNS_PER_SECOND;
  let middle = 0.25 + 0.5 * fract(random * 7.0 + floor(run) * 0.375);
  let behind = fract(run);
  let bead = behind * RUN_LENGTH - 1.0;
  let tail = min(behind * RUN_LENGTH, 1.0) * (TAIL_WIDTH - TAIL_THINNING * behind);
  let width = max(BEAD_WIDTH * sqrt(max(1.0 - bead * bead, 0.0)), tail);
  let blurred = width + pixel * BLUR_LANES_PER_M;
  let side = clamp((fract(across) - middle) / blurred, -1.0, 1.0);
  let water = (1.0 - side * side * side * side) * width / blurred * (1.0 - smoothstep(FADE_START_M, FADE_END_M, pixel));
  return CbTrickle(water, water * side);
}`,
};
