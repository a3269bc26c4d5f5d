import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/** What the haze knows of a storm's clouds. It fills the row that three curtains leave free in their matrix. */
export const HazeSky = /* @__PURE__ */ definePacked("HazeSky", "Vector4", {
  /** The share of the sky that they cover. */
  overcast: "x",
  /** How much of the veil there is, from 0 to 1. */
  veil: "y",
  /** The eye's place in the far wisps, in tiles of the noise, up to `VEIL_PERIOD`. */
  travel: "zw",
});

export const VEIL_TILE_M = 60;
/** The shafts are this many times as far off as the far wisps. */
export const VEIL_PERIOD = 16;
/** On average, the veil adds these shares to the depth and the light of far haze near the horizon. */
export const MEAN_VEIL = { depth: 1.8, light: 0.4 };

/**
 * `cbVeil`: the shares that a storm adds to the depth and to the light of the haze about the horizon. Two banks of torn mist
 * blow past, and behind them dark shafts hang in the light that comes in under the clouds. `run` is the ray's length in the
 * rain, and `slope` is as in `HazeState`.
 *
 * Each is read from the clouds' noise on a ring about the eye, which widens with the elevation. So it needs no seam, and
 * passes by as the ground does.
 */
export const veilChunk: IShaderChunk = {
  name: "veil",
  needs: [HazeSky],
  constants: {
    VEIL_PERIOD,
    /** It fades out between these sines above and below the horizon. */
    ENDS: [0.2, 0.36],
    /** It takes this share of the rain's slant. With all of it, it would cross the streaks that a fast camera sees. */
    SLANT: 0.8,
    /** For the near bank and the far one: the ring's radius in tiles, and its doublings for each unit of the sine. */
    RADII: [0.9, 1.3],
    WIDENING: [3.8, 4.6],
    /** The metres over which each comes in front of things. The near view stays clear. */
    FROM_M: [14, 30],
    FULL_M: [30, 55],
    /** The sine of its middle, how fast it thins from there, and its noise's lead. */
    MIDDLES: [-0.1, -0.05],
    THINNING: [5.5, 8],
    /** Below its middle it thins this share as fast, and so melts into the ground. */
    SKIRT: 0.6,
    FULLNESS: [0.24, 0.42],
    /** What the noise's billows and its wisps count for, and between which sums the mist closes. */
    TEXTURE: [1.5, 0, 0, 1.7],
    EDGE: [-0.6, 1.35],
    MIST_DEPTH: 3,
    MIST_LIGHT: 0.9,
    /** Its tops are lit. */
    MIST_RELIEF: 1.0,
    /** The horizon's light: the metres over which it comes, how much it is, and its width in sines below and above. */
    FAR_M: [28, 130],
    HORIZON_LIGHT: 1.05,
    HORIZON_SINES: [0.065, 0.06],
    /** This share of it shines through the mist. */
    BACKLIGHT: 0.25,
    SHAFT_RADIUS: 0.6,
    SHAFT_WIDENING: 0.1,
    SHAFT_TEXTURE: [1.3, 0, 0, 1.4],
    /** Shafts begin between these values of the noise, sooner towards their cloud, and end between these sines. */
    SHAFT_EDGE: [-0.25, 0.7],
    SHAFT_FLARE: 1.5,
    SHAFT_FOOT: [-0.12, 0],
    SHAFT_TOP: [0.05, 0.26],
    SHAFT_DEPTH: 1.5,
    /** The share of the light behind it that one takes, and of the haze's own. */
    SHAFT_SHADE: [0.85, 0.18],
  },
  glsl: /* glsl */ `
CbHazeSky cbHazeSkyIn(mat4 curtains) {
  return cbUnpackHazeSky(vec4(curtains[0].w, curtains[1].w, curtains[2].w, curtains[3].w));
}
vec3 cbVeil(vec3 ray, float run, vec2 slope, CbHazeSky sky, sampler2D noise) {
  float shown = sky.veil * (1.0 - smoothstep(ENDS.x, ENDS.y, abs(ray.y)));
  if (shown <= 0.0 || run <= FROM_M.x) return vec3(0.0);
  vec2 around = normalize(ray.xz - slope * (SLANT * ray.y) + 1e-6);
  vec2 radii = RADII * exp2(WIDENING * ray.y);
  vec4 near = textureLod(noise, around * radii.x + 2.0 * sky.travel, 0.0) - 0.5;
  vec4 far = textureLod(noise, around * radii.y + sky.travel + 0.5, 0.0) - 0.5;
  vec2 torn = vec2(dot(near, TEXTURE), dot(far, TEXTURE)) - THINNING * max(ray.y - MIDDLES, SKIRT * (MIDDLES - ray.y)) + FULLNESS;
  vec2 banks = smoothstep(EDGE.x, EDGE.y, torn) * smoothstep(FROM_M, FULL_M, vec2(run));
  banks.y *= 1.0 - banks.x;
  vec2 lit = banks * (MIST_LIGHT - MIST_RELIEF * vec2(dot(near.yz, around), dot(far.yz, around)));

  vec4 distant = textureLod(noise, around * (SHAFT_RADIUS + SHAFT_WIDENING * ray.y) + sky.travel / VEIL_PERIOD, 0.0) - 0.5;
  float beyond = smoothstep(FAR_M.x, FAR_M.y, run);
  float shaft = beyond * smoothstep(SHAFT_EDGE.x, SHAFT_EDGE.y, dot(distant, SHAFT_TEXTURE) + SHAFT_FLARE * ray.y);
  shaft *= smoothstep(SHAFT_FOOT.x, SHAFT_FOOT.y, ray.y) * (1.0 - smoothstep(SHAFT_TOP.x, SHAFT_TOP.y, ray.y));
  float off = max(-ray.y / HORIZON_SINES.x, ray.y / HORIZON_SINES.y);
  float horizon = beyond * HORIZON_LIGHT * exp2(-off * off) * (1.0 - SHAFT_SHADE.x * shaft);
  float open = 1.0 - banks.x - banks.y;
  return shown * vec3(MIST_DEPTH * (1.0 - open) + SHAFT_DEPTH * shaft, lit.x + lit.y - SHAFT_SHADE.y * shaft * open, horizon * mix(open, 1.0, BACKLIGHT));
}`,
  wgsl: /* wgsl */ `
fn cbHazeSkyIn(curtains: mat4x4f) -> CbHazeSky {
  return cbUnpackHazeSky(vec4f(curtains[0].w, curtains[1].w, curtains[2].w, curtains[3].w));
}
fn cbVeil(ray: vec3f, run: f32, slope: vec2f, sky: CbHazeSky, noise: texture_2d<f32>, noiseSampler: sampler) -> vec3f {
  let shown = sky.veil * (1.0 - smoothstep(ENDS.x, ENDS.y, abs(ray.y)));
  if (shown <= 0.0 || run <= FROM_M.x) { return vec3f(0.0); }
  let around = normalize(ray.xz - slope * (SLANT * ray.y) + 1e-6);
  let radii = RADII * exp2(WIDENING * ray.y);
  let near = textureSampleLevel(noise, noiseSampler, around * radii.x + 2.0 * sky.travel, 0.0) - 0.5;
  let far = textureSampleLevel(noise, noiseSampler, around * radii.y + sky.travel + 0.5, 0.0) - 0.5;
  let torn = vec2f(dot(near, TEXTURE), dot(far, TEXTURE)) - THINNING * max(ray.y - MIDDLES, SKIRT * (MIDDLES - ray.y)) + FULLNESS;
  var banks = smoothstep(EDGE.xx, EDGE.yy, torn) * smoothstep(FROM_M, FULL_M, vec2f(run));
  banks.y *= 1.0 - banks.x;
  let lit = banks * (MIST_LIGHT - MIST_RELIEF * vec2f(dot(near.yz, around), dot(far.yz, around)));

  let distant = textureSampleLevel(noise, noiseSampler, around * (SHAFT_RADIUS + SHAFT_WIDENING * ray.y) + sky.travel / VEIL_PERIOD, 0.0) - 0.5;
  let beyond = smoothstep(FAR_M.x, FAR_M.y, run);
  var shaft = beyond * smoothstep(SHAFT_EDGE.x, SHAFT_EDGE.y, dot(distant, SHAFT_TEXTURE) + SHAFT_FLARE * ray.y);
  shaft *= smoothstep(SHAFT_FOOT.x, SHAFT_FOOT.y, ray.y) * (1.0 - smoothstep(SHAFT_TOP.x, SHAFT_TOP.y, ray.y));
  let off = max(-ray.y / HORIZON_SINES.x, ray.y / HORIZON_SINES.y);
  let horizon = beyond * HORIZON_LIGHT * exp2(-off * off) * (1.0 - SHAFT_SHADE.x * shaft);
  let open = 1.0 - banks.x - banks.y;
  return shown * vec3f(MIST_DEPTH * (1.0 - open) + SHAFT_DEPTH * shaft, lit.x + lit.y - SHAFT_SHADE.y * shaft * open, horizon * mix(open, 1.0, BACKLIGHT));
}`,
};
