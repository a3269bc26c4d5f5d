import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/**
 * `cbWetFresnel`: the share of light that wet ground mirrors. Schlick's fifth power is a fourth here, as games' ground is
 * paler than real and would drown true reflections.
 */
export const wetFresnelChunk: IShaderChunk = {
  name: "wetFresnel",
  constants: {
    /** A film mirrors less than water, from the first roughness on, and nothing from the second. */
    FILM_GLOSS: [0.26, 0.68],
    /** At its smoothest it mirrors this share, so that pools stand out of it. */
    FILM_SHARE: 0.75,
    /** It takes no more of a storm's gain in reflectance than this. */
    FILM_MOST: 0.35,
  },
  glsl: /* glsl */ `
float cbWetFresnel(vec3 normal, vec3 toEye, float roughness, float water, float reflectance) {
  float gloss = mix(FILM_SHARE * (1.0 - smoothstep(FILM_GLOSS.x, FILM_GLOSS.y, roughness)), 1.0, water);
  float grazing = 1.0 - clamp(dot(normal, toEye), 0.25 * abs(toEye.y), 1.0);
  return mix(mix(min(reflectance, FILM_MOST), reflectance, water), 1.0, grazing * grazing * grazing * grazing) * gloss;
}`,
  wgsl: /* wgsl */ `
fn cbWetFresnel(normal: vec3f, toEye: vec3f, roughness: f32, water: f32, reflectance: f32) -> f32 {
  let gloss = mix(FILM_SHARE * (1.0 - smoothstep(FILM_GLOSS.x, FILM_GLOSS.y, roughness)), 1.0, water);
  let grazing = 1.0 - clamp(dot(normal, toEye), 0.25 * abs(toEye.y), 1.0);
  return mix(mix(min(reflectance, FILM_MOST), reflectance, water), 1.0, grazing * grazing * grazing * grazing) * gloss;
}`,
};
