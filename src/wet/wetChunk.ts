import { chunkOf } from "../render/graph/blockSpec.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { facetChunk, OVERHEAD_WATER } from "../weather/water/facetChunk.js";
import { gleamChunk } from "./water/gleamChunk.js";
import { groundMirrorChunk } from "./water/groundMirrorChunk.js";
import { roundingChunk } from "./water/roundingChunk.js";
import { wetFresnelChunk } from "./water/wetFresnelChunk.js";
import { WALL_UP, WET_SURFACE } from "./wetSurfaceChunk.js";

/**
 * Adds three shares of the sky that a wet surface mirrors. `cbWetSheen` is for a material with no reflection of its own.
 * `cbWetFacets` is for the rings, stones and trickles that tilt towards open sky.
 * `cbWetOverhead` is exaggeration for a camera far above.
 * `cbWetRelief` multiplies what it mirrors, or a storm's even sky would lie on the ground like milk.
 */
export const wetChunk: IShaderChunk = {
  name: "wetSheen",
  needs: [
    /* @__PURE__ */ chunkOf(WET_SURFACE),
    wetFresnelChunk,
    groundMirrorChunk,
    facetChunk,
    roundingChunk,
    gleamChunk,
  ],
  constants: {
    WATER_REFLECTANCE: 0.02,
    /** Grazing light is mirrored in full below a roughness of 0.075, and not at all above 0.575. */
    SHARP_OFFSET: 1.15,
    /** Rings and trickles catch some light from any angle. */
    SLOPE_GLINT: 0.14,
    /** The water on a wall mirrors this share of the sky, where it tilts up by one over the rate. */
    SHEET_GLINT: 0.16,
    SHEET_RATE: 5,
    /** A trickle's highlight and the crest of a wavelet mirror this much more, between these tilts. */
    CREST_GLINT: 1.2,
    CREST_LIFT: [0.15, 0.8],
    /** Wet blades and fibres hold no film, but turn silver where they are seen edge on, from these roughnesses on. */
    DAMP_GLINT: 0.3,
    DAMP_FROM: [0.4, 0.6],
    OVERHEAD_WATER,
    OVERHEAD_FILM: 0.07,
    WALL_UP,
    /** A film mirrors more where it is smooth, and less where the ground stands out of it. */
    PATCHES: [1.27, 0.42],
    /** Under a fast camera the rough share falls off from this, so fast, or the near road would be as pale as its spray. */
    RUSHING_PATCH: [0.45, 40],
    /** The sides of a joint hide this share from the water in it. Bright joints would look like frost. */
    JOINT_SHADE: 0.88,
    /** From far above the patches would look like dirt, so all mirrors this share. */
    FILM_FROM_AFAR: 0.85,
    PATCH_ROUGHNESS: [0.1, 0.16],
  },
  glsl: /* glsl */ `
float cbWetSheen(cbWetSurfaceResult wet, vec3 toEye) {
  float grazing = 1.0 - abs(dot(wet.wetNormal.xyz, toEye));
  float sharp = clamp(SHARP_OFFSET - 2.0 * wet.wetRoughness, 0.0, 1.0);
  float fresnel = mix(WATER_REFLECTANCE, 1.0, grazing * grazing * grazing * grazing * grazing * sharp * sharp);
  return fresnel * wet.wetness + SLOPE_GLINT * wet.water * length(wet.wetNormal.xz);
}
// Adds linear light to a gamma-space colour.
vec3 cbAddLight(vec3 color, vec3 light) {
  return light.r + light.g + light.b > 0.0 ? pow(pow(max(color, vec3(1e-6)), vec3(2.2)) + light, vec3(1.0 / 2.2)) : color;
}
// The colour that shows: what a pool mirrors at a low angle does not come from its bed.
vec3 cbWetBed(cbWetSurfaceResult wet, vec3 outward, vec3 toEye) {
  float grazing = 1.0 - abs(toEye.y);
  return wet.wetColor * (1.0 - grazing * grazing * grazing * grazing * wet.water * step(WALL_UP, abs(outward.y)));
}
// The normal without ripples: standing water is level, whatever its bed.
vec3 cbWetCalm(cbWetSurfaceResult wet, vec3 outward, float mapped) {
  return mix(outward, vec3(0.0, 1.0, 0.0), wet.water * mapped * step(WALL_UP, outward.y));
}
float cbWetRelief(cbWetSurfaceResult wet, vec3 calm, vec3 toEye, float rush, CbWetDraw draw) {
#ifdef CB_NO_MIRROR
  return 1.0;
#else
  float film = mix(PATCHES.x, mix(PATCHES.y, RUSHING_PATCH.x / (1.0 + RUSHING_PATCH.y * toEye.y * toEye.y), rush * step(WALL_UP, calm.y)), smoothstep(PATCH_ROUGHNESS.x, PATCH_ROUGHNESS.y, wet.wetRoughness));
  float shade = cbFacetShade(dot(wet.wetNormal.xyz - calm, toEye), wet.water);
  return mix(1.0, mix(mix(film, FILM_FROM_AFAR, draw.farAbove), 1.0, wet.water) * mix(shade, 1.0, draw.farAbove) * (1.0 - JOINT_SHADE * wet.sunk), draw.sunHidden * max(calm.y, 0.0));
#endif
}
float cbWetFacets(cbWetSurfaceResult wet, vec3 outward, vec3 toEye) {
  float lift = wet.wetNormal.y - outward.y;
  float sheet = SHEET_GLINT * clamp(SHEET_RATE * lift, 0.0, 1.0);
#ifndef CB_NO_DETAIL
  // The normal of a two-sided material's back is turned over, which is no tilt.
  sheet += CREST_GLINT * smoothstep(CREST_LIFT.x, CREST_LIFT.y, lift) * step(0.0, dot(wet.wetNormal.xyz, outward));
#endif
  float glint = mix(sheet, cbFacet(dot(wet.wetNormal.xyz - outward, toEye), wet.water), max(outward.y, 0.0));
  float grazing = 1.0 - abs(dot(wet.wetNormal.xyz, toEye));
  float damp = DAMP_GLINT * grazing * grazing * grazing * grazing * max(outward.y, 0.0) * smoothstep(DAMP_FROM.x, DAMP_FROM.y, wet.wetRoughness);
  return (glint * clamp(SHARP_OFFSET - 1.6 * wet.wetRoughness, 0.0, 1.0) + damp) * wet.wetness;
}
float cbWetOverhead(cbWetSurfaceResult wet, vec3 toEye, float farAbove) {
  float film = OVERHEAD_FILM * wet.wetness * clamp(SHARP_OFFSET - 2.0 * wet.wetRoughness, 0.0, 1.0);
  return farAbove * max(film, OVERHEAD_WATER * wet.water) * max(wet.wetNormal.y, 0.0) * min(2.0 * abs(toEye.y), 1.0);
}`,
  wgsl: /* wgsl */ `
fn cbWetSheen(wet: cbWetSurfaceResult, toEye: vec3f) -> f32 {
  let grazing = 1.0 - abs(dot(wet.wetNormal.xyz, toEye));
  let sharp = saturate(SHARP_OFFSET - 2.0 * wet.wetRoughness);
  let fresnel = mix(WATER_REFLECTANCE, 1.0, grazing * grazing * grazing * grazing * grazing * sharp * sharp);
  return fresnel * wet.wetness + SLOPE_GLINT * wet.water * length(wet.wetNormal.xz);
}
fn cbAddLight(color: vec3f, light: vec3f) -> vec3f {
  return select(color, pow(pow(max(color, vec3f(1e-6)), vec3f(2.2)) + light, vec3f(1.0 / 2.2)), light.r + light.g + light.b > 0.0);
}
fn cbWetBed(wet: cbWetSurfaceResult, outward: vec3f, toEye: vec3f) -> vec3f {
  let grazing = 1.0 - abs(toEye.y);
  return wet.wetColor * (1.0 - grazing * grazing * grazing * grazing * wet.water * step(WALL_UP, abs(outward.y)));
}
fn cbWetCalm(wet: cbWetSurfaceResult, outward: vec3f, mapped: f32) -> vec3f {
  return mix(outward, vec3f(0.0, 1.0, 0.0), wet.water * mapped * step(WALL_UP, outward.y));
}
fn cbWetRelief(wet: cbWetSurfaceResult, calm: vec3f, toEye: vec3f, rush: f32, draw: CbWetDraw) -> f32 {
#ifdef CB_NO_MIRROR
  return 1.0;
#else
  let film = mix(PATCHES.x, mix(PATCHES.y, RUSHING_PATCH.x / (1.0 + RUSHING_PATCH.y * toEye.y * toEye.y), rush * step(WALL_UP, calm.y)), smoothstep(PATCH_ROUGHNESS.x, PATCH_ROUGHNESS.y, wet.wetRoughness));
  let shade = cbFacetShade(dot(wet.wetNormal.xyz - calm, toEye), wet.water);
  return mix(1.0, mix(mix(film, FILM_FROM_AFAR, draw.farAbove), 1.0, wet.water) * mix(shade, 1.0, draw.farAbove) * (1.0 - JOINT_SHADE * wet.sunk), draw.sunHidden * max(calm.y, 0.0));
#endif
}
fn cbWetFacets(wet: cbWetSurfaceResult, outward: vec3f, toEye: vec3f) -> f32 {
  let lift = wet.wetNormal.y - outward.y;
  var sheet = SHEET_GLINT * saturate(SHEET_RATE * lift);
#ifndef CB_NO_DETAIL
  sheet += CREST_GLINT * smoothstep(CREST_LIFT.x, CREST_LIFT.y, lift) * step(0.0, dot(wet.wetNormal.xyz, outward));
#endif
  let glint = mix(sheet, cbFacet(dot(wet.wetNormal.xyz - outward, toEye), wet.water), max(outward.y, 0.0));
  let grazing = 1.0 - abs(dot(wet.wetNormal.xyz, toEye));
  let damp = DAMP_GLINT * grazing * grazing * grazing * grazing * max(outward.y, 0.0) * smoothstep(DAMP_FROM.x, DAMP_FROM.y, wet.wetRoughness);
  return (glint * saturate(SHARP_OFFSET - 1.6 * wet.wetRoughness) + damp) * wet.wetness;
}
fn cbWetOverhead(wet: cbWetSurfaceResult, toEye: vec3f, farAbove: f32) -> f32 {
  let film = OVERHEAD_FILM * wet.wetness * saturate(SHARP_OFFSET - 2.0 * wet.wetRoughness);
  return farAbove * max(film, OVERHEAD_WATER * wet.water) * max(wet.wetNormal.y, 0.0) * min(2.0 * abs(toEye.y), 1.0);
}`,
};
