import { defineBlock } from "../render/graph/functionBlock.js";
import { definePacked } from "../render/shader/packed.js";

export const HazeGrain = /* @__PURE__ */ definePacked("HazeGrain", "Vector4", {
  /** Across and along the fine streaks. */
  lane: "x",
  along: "y",
  /** The height over the first surface, in fade lengths. */
  headroom: "z",
  contrast: "w",
});

/** Paints haze that fades towards the ground, combed into streaks by the grain's contrast. It takes `horizon` by its alpha. In fog it gives way to the fog. */
export const GlowPaintBlock = /* @__PURE__ */ defineBlock({
  className: "RainMistPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", grain: HazeGrain, transmittance: "Color3", horizon: "Color4" },
  outputs: { painted: "Color4" },
  optional: ["horizon"],
  savedAs: { grain: "veil", transmittance: "clearness" },
  keepsColor: true,
  /** Together they leave the mean alpha as it is. */
  constants: { STREAK_GAIN: 2.4, STREAK_MEAN: 0.2 },
  glsl: /* glsl */ `
  float lane = floor(grain.lane);
  // A hash that is cheap enough for every pixel.
  float random = fract(fract(lane * 0.7548777) * fract(lane * 0.5698403 + 0.3) * 97.0);
  float dash = abs(fract(grain.along * (0.25 + 0.25 * floor(random * 3.0)) + random * 17.0) - 0.5) * 2.0;
  float streak = (1.0 - abs(grain.lane - lane - 0.5) * 2.0) * dash * dash * random;
  float alpha = min(1.0, color.a * (1.0 + grain.contrast * (streak * STREAK_GAIN - STREAK_MEAN)));
  return vec4(mix(color.rgb, horizon.rgb, horizon.a), alpha * smoothstep(0.0, 1.0, grain.headroom) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let lane = floor(grain.lane);
  let random = fract(fract(lane * 0.7548777) * fract(lane * 0.5698403 + 0.3) * 97.0);
  let dash = abs(fract(grain.along * (0.25 + 0.25 * floor(random * 3.0)) + random * 17.0) - 0.5) * 2.0;
  let streak = (1.0 - abs(grain.lane - lane - 0.5) * 2.0) * dash * dash * random;
  let alpha = min(1.0, color.a * (1.0 + grain.contrast * (streak * STREAK_GAIN - STREAK_MEAN)));
  return vec4f(mix(color.rgb, horizon.rgb, horizon.a), alpha * smoothstep(0.0, 1.0, grain.headroom) * transmittance.r);`,
});
