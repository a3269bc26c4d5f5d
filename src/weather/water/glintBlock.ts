import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { Ripple } from "./rings.js";

/** The water at a pixel. */
export const WaterState = /* @__PURE__ */ definePacked("WaterState", "Vector4", {
  /** From 0 to 1. */
  depth: "x",
  /** How much of the pixel is under water, and how much is at least damp. */
  cover: "y",
  damp: "z",
  /** This body of water's share, where several overlap. */
  share: "w",
});

// Each of these is one column of a matrix, which holds four lights.
export const GlintPosition = /* @__PURE__ */ definePacked("GlintPosition", "Vector4", {
  offset: "xyz",
  coneEndCosine: "w",
});
export const GlintColor = /* @__PURE__ */ definePacked("GlintColor", "Vector4", { color: "xyz", squareFalloff: "w" });
export const GlintAxis = /* @__PURE__ */ definePacked("GlintAxis", "Vector4", {
  direction: "xyz",
  coneFullCosine: "w",
});

export const MAX_GLINTS = 4;

const oneGlintChunk: IShaderChunk = {
  name: "oneGlint",
  needs: [GlintPosition, GlintColor, GlintAxis],
  constants: {
    /** A light fades out over the last 2° above the horizon. */
    HORIZON_FADE_RATE: 30,
  },
  glsl: /* glsl */ `
struct CbGlintLobe { vec3 offset; vec3 toEye; vec2 slope; vec2 heading; float stretch; float sharpness; float gain; };
vec3 cbOneGlint(CbGlintLobe lobe, CbGlintPosition position, CbGlintColor light, CbGlintAxis axis) {
  vec3 toLight = position.offset - lobe.offset;
  float squared = dot(toLight, toLight);
  toLight *= inversesqrt(squared);
  // How far the surface's slope is from the one that would send this light to the eye.
  vec3 halfway = toLight + lobe.toEye;
  vec2 miss = halfway.xz / max(halfway.y, 0.001) + lobe.slope;
  float along = dot(miss, lobe.heading);
  float spread = 1.0 + (dot(miss, miss) - lobe.stretch * along * along) * lobe.sharpness;
  float reach = clamp(toLight.y * HORIZON_FADE_RATE, 0.0, 1.0);
  reach *= smoothstep(position.coneEndCosine, axis.coneFullCosine, -dot(toLight, axis.direction));
  return light.color * (reach * lobe.gain / (spread * spread * (1.0 + light.squareFalloff * squared)));
}`,
  wgsl: /* wgsl */ `
struct CbGlintLobe { offset: vec3f, toEye: vec3f, slope: vec2f, heading: vec2f, stretch: f32, sharpness: f32, gain: f32 }
fn cbOneGlint(lobe: CbGlintLobe, position: CbGlintPosition, light: CbGlintColor, axis: CbGlintAxis) -> vec3f {
  var toLight = position.offset - lobe.offset;
  let squared = dot(toLight, toLight);
  toLight *= inverseSqrt(squared);
  let halfway = toLight + lobe.toEye;
  let miss = halfway.xz / max(halfway.y, 0.001) + lobe.slope;
  let along = dot(miss, lobe.heading);
  let spread = 1.0 + (dot(miss, miss) - lobe.stretch * along * along) * lobe.sharpness;
  var reach = saturate(toLight.y * HORIZON_FADE_RATE);
  reach *= smoothstep(position.coneEndCosine, axis.coneFullCosine, -dot(toLight, axis.direction));
  return light.color * (reach * lobe.gain / (spread * spread * (1.0 + light.squareFalloff * squared)));
}`,
};

/**
 * The glints of up to four lights, before Fresnel. The slopes that could send a light to the eye are spread further
 * along the line of sight than across it, and with a long tail: that draws each lamp out into a streak.
 */
export const WaterGlintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleGlintBlock",
  stage: "Fragment",
  inputs: {
    offset: "Vector3",
    away: "Vector3",
    state: WaterState,
    ripple: Ripple,
    positions: "Matrix",
    colors: "Matrix",
    axes: "Matrix",
    /** On ground that is this wet the lobe is round, as in the pools there. */
    soaked: "Float",
  },
  optional: ["soaked"],
  outputs: { glint: "Color3" },
  savedAs: { positions: "places", axes: "aims" },
  needs: [oneGlintChunk],
  constants: {
    /** How much wider the lobe is along the line of sight, from 0 to 1. */
    STRETCH: 0.9,
    DAMP_ROUGHNESS: 0.09,
    CALM_ROUGHNESS: 0.014,
    MAX_RIPPLE_ROUGHNESS: 0.03,
    GAIN: 0.02,
    MIN_COSINE: 0.1,
    /** The sum levels off towards this. */
    BRIGHTEST: 50,
  },
  glsl: /* glsl */ `
  vec3 toEye = -normalize(away);
  float roughness = mix(DAMP_ROUGHNESS, CALM_ROUGHNESS + min(ripple.roughness, MAX_RIPPLE_ROUGHNESS), state.cover);
  float sharpness = 1.0 / (roughness * roughness);
  float gain = GAIN * sharpness / max(toEye.y, MIN_COSINE);
  CbGlintLobe lobe = CbGlintLobe(offset, toEye, ripple.slope, normalize(toEye.xz + 0.00001), STRETCH * (1.0 - soaked), sharpness, gain);
  vec3 sum = vec3(0.0);
  // The strongest light is first. Only a loop saves a software rasteriser the unused ones, and a new lamp a compile.
  do {
    sum += cbOneGlint(lobe, cbUnpackGlintPosition(positions[0]), cbUnpackGlintColor(colors[0]), cbUnpackGlintAxis(axes[0]));
    positions = mat4(positions[1], positions[2], positions[3], positions[3]);
    colors = mat4(colors[1], colors[2], colors[3], vec4(0.0));
    axes = mat4(axes[1], axes[2], axes[3], axes[3]);
  } while (colors[0].r + colors[0].g + colors[0].b > 0.0);
  return sum / (1.0 + max(sum.r, max(sum.g, sum.b)) / BRIGHTEST);`,
  wgsl: /* wgsl */ `
  let toEye = -normalize(away);
  let roughness = mix(DAMP_ROUGHNESS, CALM_ROUGHNESS + min(ripple.roughness, MAX_RIPPLE_ROUGHNESS), state.cover);
  let sharpness = 1.0 / (roughness * roughness);
  let gain = GAIN * sharpness / max(toEye.y, MIN_COSINE);
  let lobe = CbGlintLobe(offset, toEye, ripple.slope, normalize(toEye.xz + 0.00001), STRETCH * (1.0 - soaked), sharpness, gain);
  var sum = vec3f(0.0);
  var left = array(positions, colors, axes);
  loop {
    sum += cbOneGlint(lobe, cbUnpackGlintPosition(left[0][0]), cbUnpackGlintColor(left[1][0]), cbUnpackGlintAxis(left[2][0]));
    left[0] = mat4x4f(left[0][1], left[0][2], left[0][3], left[0][3]);
    left[1] = mat4x4f(left[1][1], left[1][2], left[1][3], vec4f(0.0));
    left[2] = mat4x4f(left[2][1], left[2][2], left[2][3], left[2][3]);
    if (!(left[1][0].r + left[1][0].g + left[1][0].b > 0.0)) { break; }
  }
  return sum / (1.0 + max(sum.r, max(sum.g, sum.b)) / BRIGHTEST);`,
});
