import { defineBlock } from "../../render/graph/functionBlock.js";
import type { IGraphOutputs } from "../../render/graph/graphMaterial.js";
import { imageProcessed } from "../../render/graph/imageProcessing.js";
import { systemValue, transform, wire, type Source } from "../../render/graph/nodeGraph.js";
import { fogTransmittance } from "../../render/graph/pixelFog.js";
import { definePacked } from "../../render/shader/packed.js";
import { facetChunk } from "../../weather/water/facetChunk.js";
import { WaterState } from "../../weather/water/glintBlock.js";
import { Reflection } from "../../weather/water/reflectionBlock.js";
import { Ripple } from "../../weather/water/rings.js";

export const Murk = /* @__PURE__ */ definePacked("Murk", "Vector4", {
  /** The light that murky water scatters. */
  light: "xyz",
  opacity: "w",
});

export const Ground = /* @__PURE__ */ definePacked("Ground", "Vector4", {
  /** What is expected of the lit ground. */
  color: "xyz",
  /** 1 where the frame is blended before gamma. */
  linearBlend: "w",
});

/**
 * Puts the water over the ground. `color` is the light that the puddle adds, in gamma space, and `alpha` the share of
 * the ground that it takes away.
 */
export const PuddleWaterBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleWaterBlock",
  stage: "Fragment",
  inputs: {
    state: WaterState,
    ripple: Ripple,
    body: "Color3",
    reflection: Reflection,
    glint: "Color3",
    murk: Murk,
    ground: Ground,
    reflectance: "Float",
    transmittance: "Color3",
    fogColor: "Color3",
    /** How wet the ground's own material is drawn. What it has darkened already, the puddle does not darken again. */
    soaked: "Float",
    away: "Vector3",
    /** The light of a storm's sky, which the facets of its rings mirror. */
    overcast: "Color3",
    /** See `Sky.sunHidden`. Less for a camera far above, which gets the light of `overhead` instead. */
    sunHidden: "Float",
    overhead: "Color3",
  },
  optional: ["soaked", "away", "overcast", "sunHidden", "overhead"],
  needs: [facetChunk],
  outputs: { color: "Color3", alpha: "Float" },
  savedAs: { murk: "light", transmittance: "clearness" },
  constants: {
    /** The water is fully murky from a quarter of its depth on. */
    MURK_RATE: 4,
    /** Slopes focus the light on the ground under them, within these limits. */
    FOCUS_PER_SLOPE: [2, 3],
    FOCUS_LIMITS: [-0.6, 0.9],
    SHALLOW_TINT: 0.3,
    /** The share of its brightness that the ground keeps. */
    DAMP_GROUND: 0.42,
    FLOODED_GROUND: 0.32,
    /** Wet ground keeps little, or its glitter would show under water. This share of the expected ground makes up for that. */
    FLOODED_WET_GROUND: 0.55,
    REFILLED_GROUND: 0.3,
    /** What it keeps of its gloss is about this share of the water's own. */
    HIDDEN_GLOSS: 0.06,
    /** It keeps its own streaks of lamps too. */
    HIDDEN_GLINT: 0.88,
    /** Damp ground mirrors this share of what water does. */
    DAMP_SHEEN: 0.12,
    LUMINANCE: [0.3, 0.5, 0.2],
    DARKEST_GROUND: 0.05,
    INVERSE_GAMMA: 0.4545,
  },
  glsl: /* glsl */ `
  float cover = state.cover / max(state.damp, 0.0001);
  float murkiness = murk.opacity * min(MURK_RATE * state.depth, 1.0) * cover;
  float focus = 1.0 + clamp(dot(FOCUS_PER_SLOPE, ripple.slope), FOCUS_LIMITS.x, FOCUS_LIMITS.y);
  vec3 tint = mix(vec3(1.0), body, mix(SHALLOW_TINT * (1.0 - soaked), 1.0, state.depth) * cover);
  vec3 through = tint * (mix(mix(DAMP_GROUND, FLOODED_GROUND, cover), mix(1.0, FLOODED_WET_GROUND, cover), soaked) * (1.0 - murkiness) * focus);
  // Blending can only take away a grey. The rest of the tint is added, by the ground that is expected.
  float passed = min(through.r, min(through.g, through.b));
  vec3 fromBelow = (through - passed + tint * (REFILLED_GROUND * soaked * cover * (1.0 - murkiness))) * ground.color + murkiness * body * murk.light;
  float grazing = 1.0 - reflection.cosine;
  float fresnel = mix(reflectance, 1.0, grazing * grazing * grazing * grazing * mix(grazing, 1.0, soaked)) * mix(DAMP_SHEEN * (1.0 - soaked), 1.0 - HIDDEN_GLOSS * soaked, cover * mix(cover, 1.0, soaked));
  float turned = reflection.cosine - abs(away.y) * inversesqrt(dot(away, away) + 1e-12);
  float mirrored = mix(cover, 1.0, soaked) * mix(1.0, cbFacetShade(turned, 1.0), sunHidden);
  vec3 added = max(mix(fromBelow, reflection.light * mirrored + glint * (1.0 - HIDDEN_GLINT * soaked), fresnel), vec3(0.0));
  added += (overcast * cbFacet(turned, 1.0) + overhead * min(2.0 * reflection.cosine, 1.0)) * cover;
  passed *= 1.0 - fresnel;

  // Light adds up in linear space, but most frames are blended in gamma space. There, alpha is chosen so that the sum
  // is right both on black ground and on ground of the expected brightness.
  float own = dot(added, LUMINANCE) / max(ground.color.g, DARKEST_GROUND);
  float alpha = 1.0 - (ground.linearBlend > 0.5 ? passed : sqrt(passed + own) - sqrt(own));
  vec3 color = pow(added, vec3(INVERSE_GAMMA));
#ifdef FOG
  color = mix(fogColor * mix(alpha, sqrt(alpha), ground.linearBlend), color, transmittance.r);
#endif
  return Result(color, alpha);`,
  wgsl: /* wgsl */ `
  let cover = state.cover / max(state.damp, 0.0001);
  let murkiness = murk.opacity * min(MURK_RATE * state.depth, 1.0) * cover;
  let focus = 1.0 + clamp(dot(FOCUS_PER_SLOPE, ripple.slope), FOCUS_LIMITS.x, FOCUS_LIMITS.y);
  let tint = mix(vec3f(1.0), body, mix(SHALLOW_TINT * (1.0 - soaked), 1.0, state.depth) * cover);
  let through = tint * (mix(mix(DAMP_GROUND, FLOODED_GROUND, cover), mix(1.0, FLOODED_WET_GROUND, cover), soaked) * (1.0 - murkiness) * focus);
  var passed = min(through.r, min(through.g, through.b));
  let fromBelow = (through - passed + tint * (REFILLED_GROUND * soaked * cover * (1.0 - murkiness))) * ground.color + murkiness * body * murk.light;
  let grazing = 1.0 - reflection.cosine;
  let fresnel = mix(reflectance, 1.0, grazing * grazing * grazing * grazing * mix(grazing, 1.0, soaked)) * mix(DAMP_SHEEN * (1.0 - soaked), 1.0 - HIDDEN_GLOSS * soaked, cover * mix(cover, 1.0, soaked));
  let turned = reflection.cosine - abs(away.y) * inverseSqrt(dot(away, away) + 1e-12);
  let mirrored = mix(cover, 1.0, soaked) * mix(1.0, cbFacetShade(turned, 1.0), sunHidden);
  var added = max(mix(fromBelow, reflection.light * mirrored + glint * (1.0 - HIDDEN_GLINT * soaked), fresnel), vec3f(0.0));
  added += (overcast * cbFacet(turned, 1.0) + overhead * min(2.0 * reflection.cosine, 1.0)) * cover;
  passed *= 1.0 - fresnel;

  let own = dot(added, LUMINANCE) / max(ground.color.g, DARKEST_GROUND);
  let alpha = 1.0 - (select(sqrt(passed + own) - sqrt(own), passed, ground.linearBlend > 0.5));
  var color = pow(added, vec3f(INVERSE_GAMMA));
#ifdef FOG
  color = mix(fogColor * mix(alpha, sqrt(alpha), ground.linearBlend), color, transmittance.r);
#endif
  return Result(color, alpha);`,
});

/** Fades a premultiplied colour with the damp patch. It comes after image processing, which may lift black. */
export const PuddleFadeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleFadeBlock",
  stage: "Fragment",
  inputs: { color: "Color3", alpha: "Float", state: WaterState, transmittance: "Color3" },
  outputs: { rgba: "Color4" },
  savedAs: { transmittance: "clearness" },
  /** It fades away where the fog lets less than a fifth through. */
  constants: { FOG_FADE_RATE: 5 },
  glsl: /* glsl */ `
  vec4 faded = vec4(color, alpha) * (state.damp * min(FOG_FADE_RATE * transmittance.r, 1.0));
  // Overlapping layers each take the root of their share, and so cover as much together as one does alone.
  float taken = clamp(faded.a, 0.01, 0.99);
  return faded * ((1.0 - pow(1.0 - taken, state.share)) / taken);`,
  wgsl: /* wgsl */ `
  let faded = vec4f(color, alpha) * (state.damp * min(FOG_FADE_RATE * transmittance.r, 1.0));
  let taken = clamp(faded.a, 0.01, 0.99);
  return faded * ((1.0 - pow(1.0 - taken, state.share)) / taken);`,
});

/** A premultiplied colour in gamma space, and the `WaterState` that says how much of it shows. */
export interface IWaterShading {
  readonly color: Source;
  readonly alpha: Source;
  readonly state: Source;
}

/** The outputs of a graph that is blended as water is. `shade` is told what the scene's fog lets through. */
export function waterOutputs(worldPosition: Source, shade: (transmittance: Source) => IWaterShading): IGraphOutputs {
  const transmittance = fogTransmittance(worldPosition);
  const { color, alpha, state } = shade(transmittance);
  return {
    worldPosition,
    clipPosition: transform(worldPosition, systemValue("ViewProjection")),
    fragment: { rgba: wire(new PuddleFadeBlock(), { color: imageProcessed(color).rgb, alpha, state, transmittance }) },
  };
}
