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

/** The features that leave out the glints of lights that a scene does not have. */
export const GLINT_FEATURES = ["GLINT0", "GLINT1", "GLINT2", "GLINT3"] as const;

const oneGlintChunk: IShaderChunk = {
  name: "oneGlint",
  needs: [GlintPosition, GlintColor, GlintAxis],
  constants: {
    /** How much wider the lobe is along the line of sight, from 0 to 1. */
    STRETCH: 0.9,
    /** A light fades out over the last 2° above the horizon. */
    HORIZON_FADE_RATE: 30,
  },
  glsl: /* glsl */ `
struct CbGlintLobe { vec3 offset; vec3 toEye; vec2 slope; vec2 heading; float sharpness; float gain; };
vec3 cbOneGlint(CbGlintLobe lobe, CbGlintPosition position, CbGlintColor light, CbGlintAxis axis) {
  vec3 toLight = position.offset - lobe.offset;
  float squared = dot(toLight, toLight);
  toLight *= inversesqrt(squared);
  // How far the surface's slope is from the one that would send this light to the eye.
  vec3 halfway = toLight + lobe.toEye;
  vec2 miss = halfway.xz / max(halfway.y, 0.001) + lobe.slope;
  float along = dot(miss, lobe.heading);
  float spread = 1.0 + (dot(miss, miss) - STRETCH * along * along) * lobe.sharpness;
  float reach = clamp(toLight.y * HORIZON_FADE_RATE, 0.0, 1.0);
#ifndef CB_NO_CONES
  reach *= smoothstep(position.coneEndCosine, axis.coneFullCosine, -dot(toLight, axis.direction));
#endif
  return light.color * (reach * lobe.gain / (spread * spread * (1.0 + light.squareFalloff * squared)));
}`,
  wgsl: /* wgsl */ `
struct CbGlintLobe { offset: vec3f, toEye: vec3f, slope: vec2f, heading: vec2f, sharpness: f32, gain: f32 }
fn cbOneGlint(lobe: CbGlintLobe, position: CbGlintPosition, light: CbGlintColor, axis: CbGlintAxis) -> vec3f {
  var toLight = position.offset - lobe.offset;
  let squared = dot(toLight, toLight);
  toLight *= inverseSqrt(squared);
  let halfway = toLight + lobe.toEye;
  let miss = halfway.xz / max(halfway.y, 0.001) + lobe.slope;
  let along = dot(miss, lobe.heading);
  let spread = 1.0 + (dot(miss, miss) - STRETCH * along * along) * lobe.sharpness;
  var reach = saturate(toLight.y * HORIZON_FADE_RATE);
#ifndef CB_NO_CONES
  reach *= smoothstep(position.coneEndCosine, axis.coneFullCosine, -dot(toLight, axis.direction));
#endif
  return light.color * (reach * lobe.gain / (spread * spread * (1.0 + light.squareFalloff * squared)));
}`,
};

const ADD_GLINTS = /* @__PURE__ */ GLINT_FEATURES.map(
  (feature, slot) => `
#ifndef CB_NO_${feature}
  sum += cbOneGlint(lobe, cbUnpackGlintPosition(positions[${slot}]), cbUnpackGlintColor(colors[${slot}]), cbUnpackGlintAxis(axes[${slot}]));
#endif`,
).join("");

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
  },
  outputs: { glint: "Color3" },
  savedAs: { positions: "places", axes: "aims" },
  needs: [oneGlintChunk],
  constants: {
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
  CbGlintLobe lobe = CbGlintLobe(offset, toEye, ripple.slope, normalize(toEye.xz + 0.00001), sharpness, gain);
  vec3 sum = vec3(0.0);${ADD_GLINTS}
  return sum / (1.0 + max(sum.r, max(sum.g, sum.b)) / BRIGHTEST);`,
  wgsl: /* wgsl */ `
  let toEye = -normalize(away);
  let roughness = mix(DAMP_ROUGHNESS, CALM_ROUGHNESS + min(ripple.roughness, MAX_RIPPLE_ROUGHNESS), state.cover);
  let sharpness = 1.0 / (roughness * roughness);
  let gain = GAIN * sharpness / max(toEye.y, MIN_COSINE);
  let lobe = CbGlintLobe(offset, toEye, ripple.slope, normalize(toEye.xz + 0.00001), sharpness, gain);
  var sum = vec3f(0.0);${ADD_GLINTS}
  return sum / (1.0 + max(sum.r, max(sum.g, sum.b)) / BRIGHTEST);`,
});
