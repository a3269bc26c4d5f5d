import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/**
 * `cbWetFresnel`: the share of light that wet ground mirrors. Schlick's fifth power is a fourth here, as games' ground is
 * paler than real and would drown true reflections.
 */
export const wetFresnelChunk: IShaderChunk = {
  name: "wetFresnel",
  constants: {
    /** A film mirrors less than water, by its roughness. */
    FILM_GLOSS: [1.3, -1.7],
  },
  glsl: /* glsl */ `
float cbWetFresnel(vec3 normal, vec3 toEye, float roughness, float water, float reflectance) {
  float gloss = mix(clamp(dot(vec2(1.0, roughness), FILM_GLOSS), 0.0, 1.0), 1.0, water);
  float grazing = 1.0 - clamp(dot(normal, toEye), 0.25 * abs(toEye.y), 1.0);
  return mix(reflectance, 1.0, grazing * grazing * grazing * grazing) * gloss;
}`,
  wgsl: /* wgsl */ `
fn cbWetFresnel(normal: vec3f, toEye: vec3f, roughness: f32, water: f32, reflectance: f32) -> f32 {
  let gloss = mix(saturate(dot(vec2f(1.0, roughness), FILM_GLOSS)), 1.0, water);
  let grazing = 1.0 - clamp(dot(normal, toEye), 0.25 * abs(toEye.y), 1.0);
  return mix(reflectance, 1.0, grazing * grazing * grazing * grazing) * gloss;
}`,
};
