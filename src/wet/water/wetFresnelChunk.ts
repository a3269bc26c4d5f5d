import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { facetChunk } from "../../weather/water/facetChunk.js";
import { WetDraw } from "../wetUniforms.js";

/**
 * `cbWetFresnel`: the share of light that wet ground mirrors. Schlick's fifth power is a fourth here, as games' ground is
 * paler than real and would drown true reflections.
 * `cbWetRelief`: a factor on that, without which a storm's even sky would lie on the ground like milk.
 */
export const wetFresnelChunk: IShaderChunk = {
  name: "wetFresnel",
  needs: [facetChunk, WetDraw],
  constants: {
    /** A film mirrors less than water, from the first roughness on, and nothing from the second. */
    FILM_GLOSS: [0.26, 0.68],
    /** At its smoothest it mirrors this share, so that pools stand out of it. */
    FILM_SHARE: 0.75,
    /** It takes no more of a storm's gain in reflectance than this. */
    FILM_MOST: 0.27,
    /** A film mirrors more where it is smooth, and less where the ground stands out of it. */
    PATCHES: [1.15, 0.36],
    PATCH_ROUGHNESS: [0.16, 0.25],
    /** The share of its tilt that shades it. */
    FILM_TILT: 0.5,
  },
  glsl: /* glsl */ `
float cbWetFresnel(vec3 normal, vec3 toEye, float roughness, float water, float reflectance) {
  float gloss = mix(FILM_SHARE * (1.0 - smoothstep(FILM_GLOSS.x, FILM_GLOSS.y, roughness)), 1.0, water);
  float grazing = 1.0 - clamp(dot(normal, toEye), 0.25 * abs(toEye.y), 1.0);
  return mix(mix(min(reflectance, FILM_MOST), reflectance, water), 1.0, grazing * grazing * grazing * grazing) * gloss;
}
float cbWetRelief(vec3 normal, vec3 outward, vec3 toEye, float roughness, float water, CbWetDraw draw) {
  float amount = draw.sunHidden * (1.0 - draw.farAbove) * max(outward.y, 0.0);
  float film = mix(PATCHES.x, PATCHES.y, smoothstep(PATCH_ROUGHNESS.x, PATCH_ROUGHNESS.y, roughness));
  return mix(1.0, mix(film, 1.0, water) * cbFacetShade(dot(normal - outward, toEye) * mix(FILM_TILT, 1.0, water)), amount);
}`,
  wgsl: /* wgsl */ `
fn cbWetFresnel(normal: vec3f, toEye: vec3f, roughness: f32, water: f32, reflectance: f32) -> f32 {
  let gloss = mix(FILM_SHARE * (1.0 - smoothstep(FILM_GLOSS.x, FILM_GLOSS.y, roughness)), 1.0, water);
  let grazing = 1.0 - clamp(dot(normal, toEye), 0.25 * abs(toEye.y), 1.0);
  return mix(mix(min(reflectance, FILM_MOST), reflectance, water), 1.0, grazing * grazing * grazing * grazing) * gloss;
}
fn cbWetRelief(normal: vec3f, outward: vec3f, toEye: vec3f, roughness: f32, water: f32, draw: CbWetDraw) -> f32 {
  let amount = draw.sunHidden * (1.0 - draw.farAbove) * max(outward.y, 0.0);
  let film = mix(PATCHES.x, PATCHES.y, smoothstep(PATCH_ROUGHNESS.x, PATCH_ROUGHNESS.y, roughness));
  return mix(1.0, mix(film, 1.0, water) * cbFacetShade(dot(normal - outward, toEye) * mix(FILM_TILT, 1.0, water)), amount);
}`,
};
