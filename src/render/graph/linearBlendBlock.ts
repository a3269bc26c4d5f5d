import { defineBlock } from "./functionBlock.js";

/**
 * Premultiplies a see-through colour, so that it shows about as much where the frame is blended before gamma, as under
 * an HDR pipeline or behind transmissive glass, as where it is blended after. No blend is right for every ground. This
 * one is exact for two greys, and for that its alpha may be negative, which brightens the ground. Layers that pile up would
 * glow by that, and go without the feature `BRIGHTENING`.
 */
export const LinearBlendBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstLinearBlendBlock",
  stage: "Fragment",
  inputs: { color: "Color4" },
  outputs: { rgba: "Color4" },
  constants: {
    /** The roots of the two greys. The dark one is a share of the colour's. A gamma of 2 spares every pixel four powers. */
    DARK_SHARE: 0.03,
    GREY: 0.2,
    /** The ground brightens by at most this many times the alpha. */
    MAX_BRIGHTENING: 1.15,
  },
  glsl: /* glsl */ `
#if defined(IMAGEPROCESSINGPOSTPROCESS) && !defined(CB_NO_BRIGHTENING)
  float peak = max(max(color.r, color.g), max(color.b, 1e-9));
  float own = sqrt(peak);
  vec2 before = vec2(DARK_SHARE * min(own, 1.0), GREY);
  vec2 after = mix(before, vec2(own), clamp(color.a, 0.0, 1.0));
  before *= before;
  after *= after;
  float kept = min((after.y - after.x) / (before.y - before.x), 1.0 + MAX_BRIGHTENING * color.a);
  return vec4(color.rgb * (max(after.x - kept * before.x, 0.0) / peak), 1.0 - kept);
#else
  return vec4(color.rgb * color.a, color.a);
#endif`,
  wgsl: /* wgsl */ `
#if defined(IMAGEPROCESSINGPOSTPROCESS) && !defined(CB_NO_BRIGHTENING)
  let peak = max(max(color.r, color.g), max(color.b, 1e-9));
  let own = sqrt(peak);
  var before = vec2f(DARK_SHARE * min(own, 1.0), GREY);
  var after = mix(before, vec2f(own), saturate(color.a));
  before *= before;
  after *= after;
  let kept = min((after.y - after.x) / (before.y - before.x), 1.0 + MAX_BRIGHTENING * color.a);
  return vec4f(color.rgb * (max(after.x - kept * before.x, 0.0) / peak), 1.0 - kept);
#else
  return vec4f(color.rgb * color.a, color.a);
#endif`,
});
