import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { wavesChunk } from "../wavesChunk.js";
import { veilChunk } from "./veilChunk.js";

/** The haze of one view. Its metres shrink as the camera climbs, so that what it looks at stays clear. */
export const HazeState = /* @__PURE__ */ definePacked("HazeState", "Matrix", {
  /** As the shader has its positions. */
  eye: "0.xyz",
  metresPerUnit: "0.w",
  /** In gamma space. */
  color: "1.xyz",
  /** The optical depth of a metre, far out. */
  density: "1.w",
  /** See `Sky.glow`. */
  glow: "2.xyz",
  /** Where single streaks end, and fine ones in the haze take over. */
  streakReach: "2.w",
  /** The level distance that the rain covers for each unit of height. */
  slope: "3.xy",
  /** How far the fine streaks have fallen, and how many there are all round. */
  fallen: "3.z",
  lanes: "3.w",
});

/** Haze thickens over about this many metres from the eye, and so stays thin within them. */
export const CLEAR_M = 28;

/**
 * `cbHazeAlong`: the colour of the haze along a ray, and the share of what lies behind that it hides. It begins at
 * `start` metres. `veil` is from `cbVeil`. `curtains` takes a point to the phases of three drifting fronts.
 */
export const hazeChunk: IShaderChunk = {
  name: "haze",
  needs: [HazeState, veilChunk, wavesChunk],
  constants: {
    CLEAR_M,
    /** Curtains are looked up along the ray, but no farther than this, beyond which they would blur into one. */
    CURTAIN_REACH_M: 36,
    /** What a curtain adds, and the less that a lull takes, or in one the view would lose its depth. */
    CURTAIN_DEPTH: 1.1,
    LULL_DEPTH: 0.2,
    /** Above the horizon it darkens as those clouds do: by this share without the veil and with it, from this sine on. */
    CLOUD_SHADE: [0.27, 0.1],
    CLOUD_SINE: 0.18,
    CURTAIN_LIGHT: 0.09,
    /** The light under the clouds is warm, as their lining is. */
    HORIZON_HUE: [1.58, 1.18, 0.7],
    /** Fine streaks: their length in lanes, and how much they add to the haze's share and to its colour. */
    STREAK_LANES: 22,
    STREAK_SHARE: 4,
    MAX_STREAK_SHARE: 0.16,
    STREAK_LIGHT: 0.045,
    STREAK_MEAN: 0.083,
  },
  glsl: /* glsl */ `
// From 0 to 1 around the vertical: not evenly, but without an arc tangent.
float cbBearing(vec2 level) {
  float across = 0.25 * level.x / (abs(level.x) + abs(level.y) + 1e-6);
  return level.y < 0.0 ? 0.75 - across : 0.25 + across;
}
// The first terms of the exponential's series. Their longer tail leaves no edge where the far ground is lost.
float cbHazeClear(float depth) {
  return 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.1 * depth)));
}
float cbHazePath(float range) {
  return range * range / (range + CLEAR_M);
}
vec4 cbHazeAlong(vec3 ray, float range, float start, vec4 veil, CbHazeState haze, mat4 curtains) {
  CbHazeSky sky = cbHazeSkyIn(curtains);
  float depth = haze.density * (cbHazePath(range) - cbHazePath(min(start, range)));
  vec3 color = haze.color * (1.0 - mix(CLOUD_SHADE.x, CLOUD_SHADE.y, sky.veil) * smoothstep(0.0, CLOUD_SINE, ray.y) * sky.overcast);
#ifdef CB_NO_CURTAINS
  return vec4(color * (1.0 + veil.y + veil.z * HORIZON_HUE), 1.0 - cbHazeClear(depth * (1.0 + veil.x)));
#else
  float towardsGlow = max(dot(ray, haze.glow), 0.0);
  float light = 1.0 + towardsGlow * towardsGlow * inversesqrt(dot(haze.glow, haze.glow) + 1e-6);
  float curtain = cbWaves(ray * range * inversesqrt(1.0 + range * range / (CURTAIN_REACH_M * CURTAIN_REACH_M)), curtains);
  vec2 level = ray.xz - haze.slope * ray.y;
  float girth = length(level) + 1e-6;
  float bearing = cbBearing(level);
  // Lanes crowd together along the fall, so they fade there.
  float shown = clamp((range - start) / haze.streakReach - 0.6, 0.0, 1.0) * clamp(3.0 * girth - 1.5, 0.0, 1.0);
  float across = bearing * haze.lanes;
  float lane = floor(across);
  // A hash that is cheap enough for every pixel.
  float random = fract(fract(lane * 0.7548777) * fract(lane * 0.5698403 + 0.3) * 97.0);
  float along = ray.y / girth * haze.lanes / (6.283 * STREAK_LANES) + haze.fallen;
  float dash = abs(fract(along * (0.5 + 0.25 * floor(random * 3.0)) + random * 17.0) - 0.5) * 2.0;
  float streak = (1.0 - abs(across - lane - 0.5) * 2.0) * dash * dash * random - STREAK_MEAN;
  streak *= shown * (1.0 + curtain);
  float clear = cbHazeClear(depth * (1.0 + veil.x + max(CURTAIN_DEPTH * curtain, LULL_DEPTH * curtain)) + haze.density * veil.w) * (1.0 - streak * min(STREAK_SHARE * haze.density, MAX_STREAK_SHARE));
  return vec4(color * (light + veil.y + veil.z * HORIZON_HUE + CURTAIN_LIGHT * curtain + STREAK_LIGHT * streak), max(1.0 - clear, 0.0));
#endif
}`,
  wgsl: /* wgsl */ `
fn cbBearing(level: vec2f) -> f32 {
  let across = 0.25 * level.x / (abs(level.x) + abs(level.y) + 1e-6);
  return select(0.25 + across, 0.75 - across, level.y < 0.0);
}
fn cbHazeClear(depth: f32) -> f32 {
  return 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.1 * depth)));
}
fn cbHazePath(range: f32) -> f32 {
  return range * range / (range + CLEAR_M);
}
fn cbHazeAlong(ray: vec3f, range: f32, start: f32, veil: vec4f, haze: CbHazeState, curtains: mat4x4f) -> vec4f {
  let sky = cbHazeSkyIn(curtains);
  let depth = haze.density * (cbHazePath(range) - cbHazePath(min(start, range)));
  let color = haze.color * (1.0 - mix(CLOUD_SHADE.x, CLOUD_SHADE.y, sky.veil) * smoothstep(0.0, CLOUD_SINE, ray.y) * sky.overcast);
#ifdef CB_NO_CURTAINS
  return vec4f(color * (1.0 + veil.y + veil.z * HORIZON_HUE), 1.0 - cbHazeClear(depth * (1.0 + veil.x)));
#else
  let towardsGlow = max(dot(ray, haze.glow), 0.0);
  let light = 1.0 + towardsGlow * towardsGlow * inverseSqrt(dot(haze.glow, haze.glow) + 1e-6);
  let curtain = cbWaves(ray * range * inverseSqrt(1.0 + range * range / (CURTAIN_REACH_M * CURTAIN_REACH_M)), curtains);
  let level = ray.xz - haze.slope * ray.y;
  let girth = length(level) + 1e-6;
  let bearing = cbBearing(level);
  let shown = saturate((range - start) / haze.streakReach - 0.6) * saturate(3.0 * girth - 1.5);
  let across = bearing * haze.lanes;
  let lane = floor(across);
  let random = fract(fract(lane * 0.7548777) * fract(lane * 0.5698403 + 0.3) * 97.0);
  let along = ray.y / girth * haze.lanes / (6.283 * STREAK_LANES) + haze.fallen;
  let dash = abs(fract(along * (0.5 + 0.25 * floor(random * 3.0)) + random * 17.0) - 0.5) * 2.0;
  var streak = (1.0 - abs(across - lane - 0.5) * 2.0) * dash * dash * random - STREAK_MEAN;
  streak *= shown * (1.0 + curtain);
  let clear = cbHazeClear(depth * (1.0 + veil.x + max(CURTAIN_DEPTH * curtain, LULL_DEPTH * curtain)) + haze.density * veil.w) * (1.0 - streak * min(STREAK_SHARE * haze.density, MAX_STREAK_SHARE));
  return vec4f(color * (light + veil.y + veil.z * HORIZON_HUE + CURTAIN_LIGHT * curtain + STREAK_LIGHT * streak), max(1.0 - clear, 0.0));
#endif
}`,
};

/** Lays the haze over a gamma-space colour of the sky. It is thin overhead, and hides the horizon. */
export const SkyHazeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSkyHazeBlock",
  stage: "Fragment",
  inputs: { sky: "Color4", ray: "Vector3", haze: HazeState, curtains: "Matrix" },
  samplers: { noise: "2d" },
  outputs: { rgba: "Color4" },
  optional: ["sky"],
  needs: [hazeChunk],
  constants: {
    /** The sky is hazed as a ceiling at this height would be, out to this range. */
    CEILING_M: 4.4,
    FARTHEST_M: 2500,
    /** A break in the clouds shines through the scud, from so many times the haze's brightness. */
    BREAK: [1, 1.9],
  },
  glsl: /* glsl */ `
  vec3 way = normalize(ray);
  float range = CEILING_M / max(ray.y, CEILING_M / FARTHEST_M);
#ifdef CB_NO_VEIL
  vec4 veil = vec4(0.0);
#else
  vec4 veil = cbVeil(way, FARTHEST_M, haze.slope, cbHazeSkyIn(curtains), noise);
  veil.w *= 1.0 - smoothstep(BREAK.x, BREAK.y, sky.g / (haze.color.g + 1e-4));
#endif
  vec4 over = cbHazeAlong(way, range, 0.0, veil, haze, curtains);
  float alpha = mix(sky.a, 1.0, over.a);
  return vec4(mix(sky.rgb, over.rgb, over.a / max(alpha, 1e-4)), alpha);`,
  wgsl: /* wgsl */ `
  let way = normalize(ray);
  let range = CEILING_M / max(ray.y, CEILING_M / FARTHEST_M);
#ifdef CB_NO_VEIL
  let veil = vec4f(0.0);
#else
  var veil = cbVeil(way, FARTHEST_M, haze.slope, cbHazeSkyIn(curtains), noise, noiseSampler);
  veil.w *= 1.0 - smoothstep(BREAK.x, BREAK.y, sky.g / (haze.color.g + 1e-4));
#endif
  let over = cbHazeAlong(way, range, 0.0, veil, haze, curtains);
  let alpha = mix(sky.a, 1.0, over.a);
  return vec4f(mix(sky.rgb, over.rgb, over.a / max(alpha, 1e-4)), alpha);`,
});
