import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/** Rain's rings are drawn this much steeper on soaked ground, whose own gloss would drown them. */
export const RING_SLOPE = 1.9;
/** Water truly mirrors only 2% towards a camera far above, so this share of the sky is added. */
export const OVERHEAD_WATER = 0.15;

/**
 * `cbFacet`: the share of the sky that a ring or a wet stone mirrors, since it tilts towards the eye and so sees open sky over
 * whatever stands around. `cbFacetShade`: how much less or more it mirrors of all else.
 * `turned` is what the tilt adds to the cosine of the view.
 */
export const facetChunk: IShaderChunk = {
  name: "facet",
  constants: {
    /** The most that it mirrors, on stone and on water, from a tilt of one over the rate on. */
    FACET_GLINT: [1.05, 2],
    FACET_RATE: 4.5,
    /**
     * By the tilt, stone mirrors less, as Fresnel has it. A ring's far side does, as it sees the dark horizon: that way it
     * does not cancel the glint. The rates, the least that either mirrors, and the most.
     */
    SHADE_RATES: [-4.5, 3.8],
    DEEPEST_SHADE: 0.3,
    PALEST_SHADES: [1.6, 1],
  },
  glsl: /* glsl */ `
float cbFacet(float turned, float water) {
  float tilt = clamp(FACET_RATE * turned, 0.0, 1.0);
  return tilt * mix(FACET_GLINT.x * tilt, FACET_GLINT.y, water);
}
float cbFacetShade(float turned, float water) {
  return clamp(1.0 + mix(SHADE_RATES.x, SHADE_RATES.y, water) * turned, DEEPEST_SHADE, mix(PALEST_SHADES.x, PALEST_SHADES.y, water));
}`,
  wgsl: /* wgsl */ `
fn cbFacet(turned: f32, water: f32) -> f32 {
  let tilt = saturate(FACET_RATE * turned);
  return tilt * mix(FACET_GLINT.x * tilt, FACET_GLINT.y, water);
}
fn cbFacetShade(turned: f32, water: f32) -> f32 {
  return clamp(1.0 + mix(SHADE_RATES.x, SHADE_RATES.y, water) * turned, DEEPEST_SHADE, mix(PALEST_SHADES.x, PALEST_SHADES.y, water));
}`,
};
