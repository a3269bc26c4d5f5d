import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/** Rain's rings are drawn this much steeper on soaked ground, whose own gloss would drown them. */
export const RING_SLOPE = 2.1;

/**
 * `cbFacet`: the share of the sky that a ring or a wet stone mirrors, since it tilts towards the eye and so sees open sky over
 * whatever stands around. `cbFacetShade`: how much less or more it mirrors of all else.
 * `turned` is what the tilt adds to the cosine of the view.
 */
export const facetChunk: IShaderChunk = {
  name: "facet",
  constants: {
    /** The most that it mirrors, on stone and on water, from a tilt of one over the rate on. */
    FACET_GLINT: [1.05, 0.75],
    FACET_RATE: 6,
    /** A storm's gain in reflectance flattens the Fresnel curve. This gives back its slope, within the limits. */
    FRESNEL_RATE: 6.5,
    FRESNEL_LIMITS: [0.3, 1.6],
  },
  glsl: /* glsl */ `
float cbFacet(float turned, float water) {
  float tilt = clamp(FACET_RATE * turned, 0.0, 1.0);
  return tilt * mix(FACET_GLINT.x * tilt, FACET_GLINT.y, water);
}
float cbFacetShade(float turned) {
  return clamp(1.0 - FRESNEL_RATE * turned, FRESNEL_LIMITS.x, FRESNEL_LIMITS.y);
}`,
  wgsl: /* wgsl */ `
fn cbFacet(turned: f32, water: f32) -> f32 {
  let tilt = saturate(FACET_RATE * turned);
  return tilt * mix(FACET_GLINT.x * tilt, FACET_GLINT.y, water);
}
fn cbFacetShade(turned: f32) -> f32 {
  return clamp(1.0 - FRESNEL_RATE * turned, FRESNEL_LIMITS.x, FRESNEL_LIMITS.y);
}`,
};
