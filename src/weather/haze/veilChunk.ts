import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/** What the haze knows of a storm's clouds. It fills the row that three curtains leave free in their matrix. */
export const HazeSky = /* @__PURE__ */ definePacked("HazeSky", "Vector4", {
  /** The share of the sky that they cover. */
  overcast: "x",
  /** How much of the veil there is, from 0 to 1. */
  veil: "y",
  /** The eye's place in the mist, in tiles of the noise, up to `VEIL_PERIOD`. */
  travel: "zw",
});

export const VEIL_TILE_M = 30;
/** The shafts are this many times as far off as the mist. */
export const VEIL_PERIOD = 32;
/** It fades out between these sines above and below the horizon. */
export const VEIL_ENDS = [0.2, 0.36];
/** On average, the veil adds these shares to the depth and the light of far haze just below the horizon. */
export const MEAN_VEIL = { depth: 1.1, light: 0.35 };

/**
 * `cbVeil`: the shares that a storm adds to the haze's depth, to its light, and as the horizon's own light, and the metres that
 * it adds to its path. Two banks of torn mist blow past under pale sheets of rain and scud, and behind them dark shafts hang in
 * the light that comes in under the clouds. `run` is the ray's length in the rain, and `slope` is as in `HazeState`.
 *
 * All are read from the clouds' noise on a ring about the eye, so they need no seam. The mist's widens with the
 * elevation, so that it passes by as the ground does. `cbEvenVeil` takes the noise at its mean, and needs no texture.
 */
export const veilChunk: IShaderChunk = {
  name: "veil",
  needs: [HazeSky],
  constants: {
    VEIL_PERIOD,
    ENDS: VEIL_ENDS,
    /** It takes this share of the rain's slant. With all of it, it would cross the streaks that a fast camera sees. */
    SLANT: 0.8,
    /** The mist's ring in tiles, and how fast its root grows with the sine. */
    RADIUS: 1,
    WIDENING: 1.15,
    /** For the near bank and the far one: the metres over which it comes in front of things. The near view stays clear. */
    FROM_M: [12, 28],
    FULL_M: [33, 56],
    /** What the noise's billows and wisps count for. The far bank fills the gaps of the near one. */
    BILLOWS: [1.5, -1.5],
    WISPS: 1.7,
    /** The sine of its middle, how fast it thins above that, and the share as fast below, where it melts into the ground. */
    MIDDLES: [-0.11, -0.07],
    THINNING: [6.5, 9],
    SKIRT: 0.6,
    FULLNESS: [0.1, -0.08],
    /** Between these sums of all that, it closes. */
    EDGE: [-0.45, 1.35],
    MIST_DEPTH: 2.3,
    MIST_LIGHT: 0.75,
    /** The horizon's light and the shafts come in over these metres. Each is a band of sines, with a middle and a half width. */
    FAR_M: [24, 115],
    BAND_MIDDLES: [0, 0.06],
    BAND_WIDTHS: [0.125, 0.21],
    HORIZON_LIGHT: 1.02,
    /** This share of it shines through the mist. */
    BACKLIGHT: 0.45,
    SHAFT_RADIUS: 0.9,
    SHAFT_TEXTURE: [1.3, 1.4],
    /** Shafts begin between these values of the noise, and sooner towards their cloud. */
    SHAFT_EDGE: [-0.5, 0.9],
    SHAFT_FLARE: 1.5,
    SHAFT_DEPTH: 1.5,
    /** The share of the horizon's light that one takes, and of the haze's own. */
    SHAFT_SHADE: [0.88, 0.2],
    /** Pale sheets come in over these metres. They hang between the shafts, against which they would make ghosts of things. */
    SHEET_M: [9, 30],
    SHEET_TEXTURE: [-1, -1.4, 0.3],
    SHEET_EDGE: [-0.3, 1],
    /** They end between these sines, or a hilltop would be paler than its sky. */
    SHEET_TOP: [0.09, 0.22],
    SHEET_DEPTH: 1.2,
    SHEET_LIGHT: 0.32,
    /** Scud is low, ragged cloud, which wraps hilltops. It comes in over these metres, and thins this fast about this sine. */
    SCUD_M: [15, 40],
    SCUD_THINNING: 7.5,
    SCUD_MIDDLE: 0.19,
    /** What the near noise's billows and wisps count for, and the far one's billows, which leave the shafts their dark sky. */
    SCUD_TEXTURE: [-1, -2, -1.5],
    SCUD_EDGE: [-0.55, 1.4],
    /** It hides as much as this many metres of haze. */
    SCUD_PATH_M: 90,
    SCUD_LIGHT: 1.05,
  },
  glsl: /* glsl */ `
CbHazeSky cbHazeSkyIn(mat4 curtains) {
  return cbUnpackHazeSky(vec4(curtains[0].w, curtains[1].w, curtains[2].w, curtains[3].w));
}
float cbVeilShown(vec3 ray, CbHazeSky sky) {
  return sky.veil * (1.0 - smoothstep(ENDS.x, ENDS.y, abs(ray.y)));
}
vec4 cbVeilOf(vec3 ray, float run, vec2 around, vec4 mist, vec4 distant) {
  vec2 torn = BILLOWS * mist.x + WISPS * mist.w - THINNING * max(ray.y - MIDDLES, SKIRT * (MIDDLES - ray.y)) + FULLNESS;
  vec2 banks = smoothstep(EDGE.x, EDGE.y, torn) * smoothstep(FROM_M, FULL_M, vec2(run));
  float open = (1.0 - banks.x) * (1.0 - banks.y);

  float beyond = smoothstep(FAR_M.x, FAR_M.y, run);
  vec2 off = (ray.y - BAND_MIDDLES) / BAND_WIDTHS;
  vec2 bands = max(1.0 - off * off, vec2(0.0));
  bands *= bands * beyond;
  float shaft = bands.y * smoothstep(SHAFT_EDGE.x, SHAFT_EDGE.y, dot(distant.xw, SHAFT_TEXTURE) + SHAFT_FLARE * ray.y);
  float sheet = smoothstep(SHEET_EDGE.x, SHEET_EDGE.y, dot(vec3(distant.xw, mist.w), SHEET_TEXTURE)) * smoothstep(SHEET_M.x, SHEET_M.y, run) * (1.0 - beyond) * (1.0 - smoothstep(SHEET_TOP.x, SHEET_TOP.y, ray.y));
  float light = mix(MIST_LIGHT - dot(mist.yz, around), SHEET_LIGHT * sheet - SHAFT_SHADE.y * shaft, open);
  float horizon = HORIZON_LIGHT * bands.x * (1.0 - SHAFT_SHADE.x * shaft) * mix(BACKLIGHT, 1.0, open);
  float ragged = dot(vec3(mist.xw, distant.x), SCUD_TEXTURE) - SCUD_THINNING * abs(ray.y - SCUD_MIDDLE);
  float scud = smoothstep(SCUD_EDGE.x, SCUD_EDGE.y, ragged) * smoothstep(SCUD_M.x, SCUD_M.y, run);
  light = mix(light, SCUD_LIGHT - dot(mist.yz, around), scud);
  return vec4(SHEET_DEPTH * sheet + MIST_DEPTH * (1.0 - open) + SHAFT_DEPTH * shaft, light, horizon, SCUD_PATH_M * scud);
}
vec4 cbEvenVeil(vec3 ray, float run, CbHazeSky sky) {
  return cbVeilShown(ray, sky) * cbVeilOf(ray, run, vec2(0.0), vec4(0.0), vec4(0.0));
}
vec4 cbVeil(vec3 ray, float run, vec2 slope, CbHazeSky sky, sampler2D noise) {
  float shown = cbVeilShown(ray, sky);
  if (shown <= 0.0 || run <= SHEET_M.x) return vec4(0.0);
  vec2 around = normalize(ray.xz - slope * (SLANT * ray.y) + 1e-6);
  float widened = 1.0 + WIDENING * ray.y;
  vec4 mist = textureLod(noise, around * (RADIUS * widened * widened) + sky.travel, 0.0);
  vec4 distant = textureLod(noise, around * SHAFT_RADIUS + sky.travel / VEIL_PERIOD, 0.0);
  return shown * cbVeilOf(ray, run, around, mist - 0.5, distant - 0.5);
}`,
  wgsl: /* wgsl */ `
fn cbHazeSkyIn(curtains: mat4x4f) -> CbHazeSky {
  return cbUnpackHazeSky(vec4f(curtains[0].w, curtains[1].w, curtains[2].w, curtains[3].w));
}
fn cbVeilShown(ray: vec3f, sky: CbHazeSky) -> f32 {
  return sky.veil * (1.0 - smoothstep(ENDS.x, ENDS.y, abs(ray.y)));
}
fn cbVeilOf(ray: vec3f, run: f32, around: vec2f, mist: vec4f, distant: vec4f) -> vec4f {
  let torn = BILLOWS * mist.x + WISPS * mist.w - THINNING * max(ray.y - MIDDLES, SKIRT * (MIDDLES - ray.y)) + FULLNESS;
  let banks = smoothstep(EDGE.xx, EDGE.yy, torn) * smoothstep(FROM_M, FULL_M, vec2f(run));
  let open = (1.0 - banks.x) * (1.0 - banks.y);

  let beyond = smoothstep(FAR_M.x, FAR_M.y, run);
  let off = (ray.y - BAND_MIDDLES) / BAND_WIDTHS;
  var bands = max(1.0 - off * off, vec2f(0.0));
  bands *= bands * beyond;
  let shaft = bands.y * smoothstep(SHAFT_EDGE.x, SHAFT_EDGE.y, dot(distant.xw, SHAFT_TEXTURE) + SHAFT_FLARE * ray.y);
  let sheet = smoothstep(SHEET_EDGE.x, SHEET_EDGE.y, dot(vec3f(distant.xw, mist.w), SHEET_TEXTURE)) * smoothstep(SHEET_M.x, SHEET_M.y, run) * (1.0 - beyond) * (1.0 - smoothstep(SHEET_TOP.x, SHEET_TOP.y, ray.y));
  var light = mix(MIST_LIGHT - dot(mist.yz, around), SHEET_LIGHT * sheet - SHAFT_SHADE.y * shaft, open);
  let horizon = HORIZON_LIGHT * bands.x * (1.0 - SHAFT_SHADE.x * shaft) * mix(BACKLIGHT, 1.0, open);
  let ragged = dot(vec3f(mist.xw, distant.x), SCUD_TEXTURE) - SCUD_THINNING * abs(ray.y - SCUD_MIDDLE);
  let scud = smoothstep(SCUD_EDGE.x, SCUD_EDGE.y, ragged) * smoothstep(SCUD_M.x, SCUD_M.y, run);
  light = mix(light, SCUD_LIGHT - dot(mist.yz, around), scud);
  return vec4f(SHEET_DEPTH * sheet + MIST_DEPTH * (1.0 - open) + SHAFT_DEPTH * shaft, light, horizon, SCUD_PATH_M * scud);
}
fn cbEvenVeil(ray: vec3f, run: f32, sky: CbHazeSky) -> vec4f {
  return cbVeilShown(ray, sky) * cbVeilOf(ray, run, vec2f(0.0), vec4f(0.0), vec4f(0.0));
}
fn cbVeil(ray: vec3f, run: f32, slope: vec2f, sky: CbHazeSky, noise: texture_2d<f32>, noiseSampler: sampler) -> vec4f {
  let shown = cbVeilShown(ray, sky);
  if (shown <= 0.0 || run <= SHEET_M.x) { return vec4f(0.0); }
  let around = normalize(ray.xz - slope * (SLANT * ray.y) + 1e-6);
  let widened = 1.0 + WIDENING * ray.y;
  let mist = textureSampleLevel(noise, noiseSampler, around * (RADIUS * widened * widened) + sky.travel, 0.0);
  let distant = textureSampleLevel(noise, noiseSampler, around * SHAFT_RADIUS + sky.travel / VEIL_PERIOD, 0.0);
  return shown * cbVeilOf(ray, run, around, mist - 0.5, distant - 0.5);
}`,
};
