import { defineBlock } from "../core/functionBlock.js";
import type { IShaderChunk } from "../core/shaderChunk.js";

// Babylon's light blocks shade a surface by its normal. A drop has none: it scatters what reaches it, mostly onward.
// Each matrix holds one number of four lights in a row, so that four are lit at once.

/** How much of a light a drop sends on, by the cosine of the angle that it turns it through. */
export const scatterChunk: IShaderChunk = {
  name: "rainScatter",
  glsl: /* glsl */ `
vec4 cbRainScatter(vec4 onward) { return 0.42 / (1.12 - onward) - 0.05; }`,
  wgsl: /* wgsl */ `
fn cbRainScatter(onward: vec4f) -> vec4f { return 0.42 / (1.12 - onward) - 0.05; }`,
};

/** The light of the sky and of four distant lights. */
export const RainSkyLightBlock = /* @__PURE__ */ defineBlock({
  className: "RainSkyLightBlock",
  stage: "Vertex",
  call: "cbRainSkyLight",
  inputs: { toEye: "Vector3", ambient: "Vector3", directions: "Matrix", colors: "Matrix" },
  outputs: { light: "Vector3" },
  chunk: {
    name: "rainSkyLight",
    needs: [scatterChunk],
    glsl: /* glsl */ `
vec3 cbRainSkyLight(vec3 toEye, vec3 ambient, mat4 directions, mat4 colors) {
  return ambient + (cbRainScatter(directions[0] * toEye.x + directions[1] * toEye.y + directions[2] * toEye.z) * colors).rgb;
}`,
    wgsl: /* wgsl */ `
fn cbRainSkyLight(toEye: vec3f, ambient: vec3f, directions: mat4x4f, colors: mat4x4f) -> vec3f {
  return ambient + (cbRainScatter(directions[0] * toEye.x + directions[1] * toEye.y + directions[2] * toEye.z) * colors).rgb;
}`,
  },
});

/**
 * Adds four point or spot lights. The rows of `places` are x, y, z and one over the range. Those of `cones` are the axis
 * and an offset, scaled so that their product with a ray runs from 0 to 1 across the cone's edge. Those of `colors` are
 * red, green, blue, and 1 for the inverse square or 0 for Babylon's linear falloff. Past 5 m the light falls
 * faster than the inverse square, so that a lamp makes a pool of bright rain and does not tint all of it.
 */
export const RainLampLightBlock = /* @__PURE__ */ defineBlock({
  className: "RainLampLightBlock",
  stage: "Vertex",
  call: "cbRainLampLight",
  inputs: {
    light: "Vector3",
    place: "Vector3",
    toEye: "Vector3",
    group: "Float",
    places: "Matrix",
    cones: "Matrix",
    colors: "Matrix",
  },
  outputs: { lit: "Vector3" },
  chunk: {
    name: "rainLampLight",
    needs: [scatterChunk],
    glsl: /* glsl */ `
vec3 cbRainLampLight(vec3 light, vec3 place, vec3 toEye, float group, mat4 places, mat4 cones, mat4 colors) {
#ifdef RAIN_FEW_LAMPS
  if (group > 0.0) return light;
#endif
#ifdef RAIN_NO_LAMPS
  return light;
#else
  vec4 x = place.x - places[0];
  vec4 y = place.y - places[1];
  vec4 z = place.z - places[2];
  vec4 squared = x * x + y * y + z * z + 0.01;
  vec4 nearness = inversesqrt(squared);
  vec4 cone = clamp((x * cones[0] + y * cones[1] + z * cones[2]) * nearness + cones[3], 0.0, 1.0);
  vec4 left = max(1.0 - squared * nearness * places[3], 0.0);
  vec4 falloff = mix(left, min(3.0 * left, 1.0) * 62.0 / (squared * (squared + 25.0)), colors[3]);
  return light + ((cone * cone * falloff * cbRainScatter((x * toEye.x + y * toEye.y + z * toEye.z) * nearness)) * colors).rgb;
#endif
}`,
    wgsl: /* wgsl */ `
fn cbRainLampLight(light: vec3f, place: vec3f, toEye: vec3f, group: f32, places: mat4x4f, cones: mat4x4f, colors: mat4x4f) -> vec3f {
#ifdef RAIN_FEW_LAMPS
  if (group > 0.0) { return light; }
#endif
#ifdef RAIN_NO_LAMPS
  return light;
#else
  let x = place.x - places[0];
  let y = place.y - places[1];
  let z = place.z - places[2];
  let squared = x * x + y * y + z * z + 0.01;
  let nearness = inverseSqrt(squared);
  let cone = clamp((x * cones[0] + y * cones[1] + z * cones[2]) * nearness + cones[3], vec4f(0.0), vec4f(1.0));
  let left = max(1.0 - squared * nearness * places[3], vec4f(0.0));
  let falloff = mix(left, min(3.0 * left, vec4f(1.0)) * 62.0 / (squared * (squared + 25.0)), colors[3]);
  return light + ((cone * cone * falloff * cbRainScatter((x * toEye.x + y * toEye.y + z * toEye.z) * nearness)) * colors).rgb;
#endif
}`,
  },
});

/**
 * Turns linear light into a gamma-space colour and an alpha. Between `level.x` and white, and a little beyond, brightness
 * goes into the alpha: so a lamp's hue is kept, and dim rain does not draw dark lines over lit windows. `level.y` is 1
 * where the picture is blended before gamma.
 */
export const RainToneBlock = /* @__PURE__ */ defineBlock({
  className: "RainToneBlock",
  stage: "Vertex",
  call: "cbRainTone",
  inputs: { light: "Vector3", tint: "Color3", tone: "Float", alpha: "Float", level: "Vector2" },
  outputs: { color: "Color4" },
  chunk: {
    name: "rainTone",
    glsl: /* glsl */ `
vec4 cbRainTone(vec3 light, vec3 tint, float tone, float alpha, vec2 level) {
  vec3 color = tint * sqrt(light * tone);
  float peak = max(max(color.r, color.g), max(color.b, level.x));
  float gain = min(peak, 2.0 - 2.0 / (max(peak, 1.0) + 1.0));
  return vec4(color / peak, alpha * gain * mix(1.0, gain, level.y));
}`,
    wgsl: /* wgsl */ `
fn cbRainTone(light: vec3f, tint: vec3f, tone: f32, alpha: f32, level: vec2f) -> vec4f {
  let color = tint * sqrt(light * tone);
  let peak = max(max(color.r, color.g), max(color.b, level.x));
  let gain = min(peak, 2.0 - 2.0 / (max(peak, 1.0) + 1.0));
  return vec4f(color / peak, alpha * gain * mix(1.0, gain, level.y));
}`,
  },
});
