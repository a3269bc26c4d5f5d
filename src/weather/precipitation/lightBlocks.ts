import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

// Babylon's light blocks shade a surface by its normal. A drop has none: it scatters what reaches it, mostly onward.
// Each field holds one number of four lights, so that four are lit at once.

export const LampPositions = /* @__PURE__ */ definePacked("LampPositions", "Matrix", {
  x: "0.xyzw",
  y: "1.xyzw",
  z: "2.xyzw",
  inverseRange: "3.xyzw",
});

/** A cone's axis is scaled so that its product with a ray, plus `offset`, runs from 0 to 1 across the cone's edge. */
export const LightAxes = /* @__PURE__ */ definePacked("LightAxes", "Matrix", {
  x: "0.xyzw",
  y: "1.xyzw",
  z: "2.xyzw",
  offset: "3.xyzw",
});

export const LightColors = /* @__PURE__ */ definePacked("LightColors", "Matrix", {
  red: "0.xyzw",
  green: "1.xyzw",
  blue: "2.xyzw",
  /** 1 for the inverse square, and 0 for Babylon's linear falloff. */
  inverseSquare: "3.xyzw",
});

export const scatterChunk: IShaderChunk = {
  name: "scatter",
  needs: [LightColors],
  constants: { SCATTER_GAIN: 0.42, SCATTER_POLE: 1.12, SCATTER_FLOOR: 0.05 },
  glsl: /* glsl */ `
// How much of a light a drop sends on, by the cosine of the angle that it turns it through.
vec4 cbScatter(vec4 onward) {
  return SCATTER_GAIN / (SCATTER_POLE - onward) - SCATTER_FLOOR;
}
vec3 cbSumLights(vec4 shares, CbLightColors colors) {
  return vec3(dot(shares, colors.red), dot(shares, colors.green), dot(shares, colors.blue));
}`,
  wgsl: /* wgsl */ `
fn cbScatter(onward: vec4f) -> vec4f {
  return SCATTER_GAIN / (SCATTER_POLE - onward) - SCATTER_FLOOR;
}
fn cbSumLights(shares: vec4f, colors: CbLightColors) -> vec3f {
  return vec3f(dot(shares, colors.red), dot(shares, colors.green), dot(shares, colors.blue));
}`,
};

/** The light of the sky and of four distant lights. */
export const SkyLightBlock = /* @__PURE__ */ defineBlock({
  className: "RainSkyLightBlock",
  stage: "Vertex",
  inputs: { toEye: "Vector3", ambient: "Vector3", directions: LightAxes, colors: LightColors },
  outputs: { light: "Vector3" },
  needs: [scatterChunk],
  glsl: /* glsl */ `
  return ambient + cbSumLights(cbScatter(directions.x * toEye.x + directions.y * toEye.y + directions.z * toEye.z), colors);`,
  wgsl: /* wgsl */ `
  return ambient + cbSumLights(cbScatter(directions.x * toEye.x + directions.y * toEye.y + directions.z * toEye.z), colors);`,
});

/** Adds four point or spot lights. `group` counts such blocks from 0. */
export const LampLightBlock = /* @__PURE__ */ defineBlock({
  className: "RainLampLightBlock",
  stage: "Vertex",
  inputs: {
    light: "Vector3",
    position: "Vector3",
    toEye: "Vector3",
    group: "Float",
    lamps: LampPositions,
    cones: LightAxes,
    colors: LightColors,
  },
  outputs: { lit: "Vector3" },
  savedAs: { position: "place", lamps: "places" },
  needs: [scatterChunk],
  constants: {
    BULB_SIZE_M2: 0.01,
    /** Past 7 m the light falls faster than the inverse square, so that a lamp makes a pool of bright rain. */
    POOL_SIZE_M2: 49,
    POOL_GAIN: 150,
    /** An inverse-square lamp fades out over the last third of its range. */
    RANGE_FADE_RATE: 3,
  },
  glsl: /* glsl */ `
#ifdef CB_NO_MANY_LAMPS
  if (group > 0.0) return light;
#endif
#ifdef CB_NO_LAMPS
  return light;
#else
  vec4 x = position.x - lamps.x;
  vec4 y = position.y - lamps.y;
  vec4 z = position.z - lamps.z;
  vec4 squared = x * x + y * y + z * z + BULB_SIZE_M2;
  vec4 nearness = inversesqrt(squared);
  vec4 cone = clamp((x * cones.x + y * cones.y + z * cones.z) * nearness + cones.offset, vec4(0.0), vec4(1.0));
  vec4 rangeLeft = max(1.0 - squared * nearness * lamps.inverseRange, vec4(0.0));
  vec4 pool = min(RANGE_FADE_RATE * rangeLeft, vec4(1.0)) * POOL_GAIN / (squared * (squared + POOL_SIZE_M2));
  vec4 scattered = cbScatter((x * toEye.x + y * toEye.y + z * toEye.z) * nearness);
  return light + cbSumLights(cone * cone * mix(rangeLeft, pool, colors.inverseSquare) * scattered, colors);
#endif`,
  wgsl: /* wgsl */ `
#ifdef CB_NO_MANY_LAMPS
  if (group > 0.0) { return light; }
#endif
#ifdef CB_NO_LAMPS
  return light;
#else
  let x = position.x - lamps.x;
  let y = position.y - lamps.y;
  let z = position.z - lamps.z;
  let squared = x * x + y * y + z * z + BULB_SIZE_M2;
  let nearness = inverseSqrt(squared);
  let cone = clamp((x * cones.x + y * cones.y + z * cones.z) * nearness + cones.offset, vec4f(0.0), vec4f(1.0));
  let rangeLeft = max(1.0 - squared * nearness * lamps.inverseRange, vec4f(0.0));
  let pool = min(RANGE_FADE_RATE * rangeLeft, vec4f(1.0)) * POOL_GAIN / (squared * (squared + POOL_SIZE_M2));
  let scattered = cbScatter((x * toEye.x + y * toEye.y + z * toEye.z) * nearness);
  return light + cbSumLights(cone * cone * mix(rangeLeft, pool, colors.inverseSquare) * scattered, colors);
#endif`,
});

export const ToneLevel = /* @__PURE__ */ definePacked("ToneLevel", "Vector2", {
  /** The brightness from which on it goes into the alpha. */
  knee: "x",
});

/**
 * Turns linear light into a gamma-space colour and an alpha. From the knee on, brightness goes into the alpha: so a
 * lamp's hue is kept, and dim rain does not draw dark lines over lit windows.
 */
export const ToneBlock = /* @__PURE__ */ defineBlock({
  className: "RainToneBlock",
  stage: "Vertex",
  inputs: { light: "Vector3", tint: "Color3", tone: "Float", alpha: "Float", level: ToneLevel },
  outputs: { color: "Color4" },
  /** Past white the gain levels off towards this, so that rain stands out in a lamp's cone. */
  constants: { MAX_GAIN: 4 },
  glsl: /* glsl */ `
  vec3 color = tint * sqrt(light * tone);
  float peak = max(max(color.r, color.g), max(color.b, level.knee));
  float gain = min(peak, MAX_GAIN * peak / (peak + MAX_GAIN - 1.0));
  return vec4(color / peak, alpha * gain);`,
  wgsl: /* wgsl */ `
  let color = tint * sqrt(light * tone);
  let peak = max(max(color.r, color.g), max(color.b, level.knee));
  let gain = min(peak, MAX_GAIN * peak / (peak + MAX_GAIN - 1.0));
  return vec4f(color / peak, alpha * gain);`,
});
