import { defineBlock } from "../core/functionBlock.js";
import { hashChunk } from "../core/hashChunk.js";
import type { IShaderChunk } from "../core/shaderChunk.js";
import { shelterDepthChunk } from "../weather/shelterChunk.js";

/** How far a place is above the first surface, in units of `soft`. Of two looks `aside`, one misses any pole. */
export const headroomChunk: IShaderChunk = {
  name: "rainHeadroom",
  needs: [shelterDepthChunk],
  glsl: /* glsl */ `
float cbRainHeadroom(vec3 place, vec3 aside, float soft, float scale, mat4 frame, highp sampler2D map) {
  return clamp(max(cbShelterDistance((place + aside) * scale, frame, map), cbShelterDistance((place - aside) * scale, frame, map)) / (scale * soft), -4.0, 4.0);
}`,
  wgsl: /* wgsl */ `
fn cbRainHeadroom(place: vec3f, aside: vec3f, soft: f32, scale: f32, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  return clamp(max(cbShelterDistance((place + aside) * scale, frame, map), cbShelterDistance((place - aside) * scale, frame, map)) / (scale * soft), -4.0, 4.0);
}`,
};

// The mist is a few shells around the eye, each standing for the rain between it and the next. The depth test gives it
// depth, with no depth texture. A shell fades out towards the first surface that the rain meets, which hides where it
// cuts the ground and keeps it out of halls. Shells beyond the shelter map ask at its edge and near the eye.
//   position: a unit vector, the shells' axis being y
//   shell:    its distance in radii; its share of the haze; the turn around the axis, 0 to 1; the size of its sheets
//   extent:   the radius; the farthest that can be drawn; scene units in a metre; the haze's whole depth
//   drift:    the eye's place in the drifting sheets (x, z); their change; how far the fine streaks have fallen
//   veil:     the fine streaks' coordinates; the height over the surface, in fade lengths; the streaks' contrast

/** Places a vertex of a shell, and gives it the density of the sheets of rain there. */
export const RainMistBlock = /* @__PURE__ */ defineBlock({
  className: "RainMistBlock",
  stage: "Vertex",
  call: "cbRainMist",
  inputs: {
    position: "Vector3",
    shell: "Vector4",
    fall: "Vector3",
    extent: "Vector4",
    drift: "Vector4",
    pixel: "Float",
    shelterFrame: "Matrix",
  },
  samplers: { shelter: "2d" },
  outputs: { place: "Vector3", drawnAt: "Vector3", toEye: "Vector3", alpha: "Float", veil: "Vector4" },
  chunk: {
    name: "rainMist",
    needs: [hashChunk, headroomChunk],
    glsl: /* glsl */ `
struct cbRainMistResult { vec3 place; vec3 drawnAt; vec3 toEye; float alpha; vec4 veil; };
cbRainMistResult cbRainMist(vec3 unit, vec4 shell, vec3 fall, vec4 extent, vec4 drift, float pixel, mat4 frame, highp sampler2D map) {
  vec3 side = normalize(vec3(-fall.y, fall.x, 0.0));
  vec3 ray = side * unit.x - fall * unit.y + cross(fall, side) * unit.z;
  float range = shell.x * extent.x;
  vec3 place = ray * range;
  vec2 column = (place.xz - fall.xz * dot(place, fall) + drift.xy) / shell.w;
  float sheets = 0.6 * cbNoise(column * 0.25 + vec2(0.0, drift.z)) + 0.4 * cbNoise(column - vec2(drift.z, 0.0) + unit.y * 1.5);
  float upright = 1.0 - unit.y * unit.y;
  float density = mix(1.0, 0.25 + 1.5 * smoothstep(0.25, 0.75, sheets), upright) * (1.0 - 0.75 * smoothstep(0.03, 0.4, ray.y)) * (1.0 - smoothstep(0.4, 0.9, ray.y));

  vec3 probe = place * vec3(min(1.0, 26.0 / max(length(place.xz), 1.0)), 1.0, 0.0).xyx;
  vec3 aside = range > 26.0 ? probe * vec3(0.45, 0.0, 0.45) : vec3(-ray.z, 0.0, ray.x) * 0.6;
  float soft = 0.6 + 0.4 * max(0.0, -place.y);
  float grain = upright * upright * clamp(2.0 - 450.0 * pixel, 0.0, 1.0) * step(shell.x, 2.1);
  vec4 veil = vec4(shell.z * 1400.0, unit.y * 22.0 * shell.x + drift.w, cbRainHeadroom(probe - aside, aside, soft, extent.z, frame, map), grain);
  return cbRainMistResult(place, ray * min(range, extent.y), -ray, 1.0 - exp(-extent.w * shell.y * density), veil);
}`,
    wgsl: /* wgsl */ `
struct cbRainMistResult { place: vec3f, drawnAt: vec3f, toEye: vec3f, alpha: f32, veil: vec4f }
fn cbRainMist(unit: vec3f, shell: vec4f, fall: vec3f, extent: vec4f, drift: vec4f, pixel: f32, frame: mat4x4f, map: texture_2d<f32>, mapSampler: sampler) -> cbRainMistResult {
  let side = normalize(vec3f(-fall.y, fall.x, 0.0));
  let ray = side * unit.x - fall * unit.y + cross(fall, side) * unit.z;
  let range = shell.x * extent.x;
  let place = ray * range;
  let column = (place.xz - fall.xz * dot(place, fall) + drift.xy) / shell.w;
  let sheets = 0.6 * cbNoise(column * 0.25 + vec2f(0.0, drift.z)) + 0.4 * cbNoise(column - vec2f(drift.z, 0.0) + unit.y * 1.5);
  let upright = 1.0 - unit.y * unit.y;
  let density = mix(1.0, 0.25 + 1.5 * smoothstep(0.25, 0.75, sheets), upright) * (1.0 - 0.75 * smoothstep(0.03, 0.4, ray.y)) * (1.0 - smoothstep(0.4, 0.9, ray.y));

  let probe = place * vec3f(min(1.0, 26.0 / max(length(place.xz), 1.0)), 1.0, 0.0).xyx;
  let aside = select(vec3f(-ray.z, 0.0, ray.x) * 0.6, probe * vec3f(0.45, 0.0, 0.45), range > 26.0);
  let soft = 0.6 + 0.4 * max(0.0, -place.y);
  let grain = upright * upright * clamp(2.0 - 450.0 * pixel, 0.0, 1.0) * step(shell.x, 2.1);
  let veil = vec4f(shell.z * 1400.0, unit.y * 22.0 * shell.x + drift.w, cbRainHeadroom(probe - aside, aside, soft, extent.z, frame, map), grain);
  return cbRainMistResult(place, ray * min(range, extent.y), -ray, 1.0 - exp(-extent.w * shell.y * density), veil);
}`,
  },
});

/** Paints a shell: haze, combed into fine falling streaks. It takes `horizon` by its alpha. In fog it gives way to the fog. */
export const RainMistPaintBlock = /* @__PURE__ */ defineBlock({
  className: "RainMistPaintBlock",
  stage: "Fragment",
  call: "cbRainMistPaint",
  inputs: { color: "Color4", veil: "Vector4", clearness: "Color3", horizon: "Color4" },
  outputs: { painted: "Color4" },
  chunk: {
    name: "rainMistPaint",
    glsl: /* glsl */ `
vec4 cbRainMistPaint(vec4 color, vec4 veil, vec3 clearness, vec4 horizon) {
  float line = floor(veil.x);
  float luck = fract(fract(line * 0.7548777) * fract(line * 0.5698403 + 0.3) * 97.0);
  float dash = abs(fract(veil.y * (0.25 + 0.25 * floor(luck * 3.0)) + luck * 17.0) - 0.5) * 2.0;
  float streak = (1.0 - abs(veil.x - line - 0.5) * 2.0) * dash * dash * luck;
  return vec4(mix(color.rgb, horizon.rgb, horizon.a), min(1.0, color.a * (1.0 + veil.w * (streak * 2.4 - 0.2))) * smoothstep(0.0, 1.0, veil.z) * clearness.r);
}`,
    wgsl: /* wgsl */ `
fn cbRainMistPaint(color: vec4f, veil: vec4f, clearness: vec3f, horizon: vec4f) -> vec4f {
  let line = floor(veil.x);
  let luck = fract(fract(line * 0.7548777) * fract(line * 0.5698403 + 0.3) * 97.0);
  let dash = abs(fract(veil.y * (0.25 + 0.25 * floor(luck * 3.0)) + luck * 17.0) - 0.5) * 2.0;
  let streak = (1.0 - abs(veil.x - line - 0.5) * 2.0) * dash * dash * luck;
  return vec4f(mix(color.rgb, horizon.rgb, horizon.a), min(1.0, color.a * (1.0 + veil.w * (streak * 2.4 - 0.2))) * smoothstep(0.0, 1.0, veil.z) * clearness.r);
}`,
  },
});
