import { defineBlock } from "../core/functionBlock.js";
import { shelterDepthChunk } from "../weather/shelterChunk.js";

// A streak is one triangle: its tip is where the drop was when the shutter opened, and its base is at the drop. It is
// never drawn thinner than a pixel, and gives up in alpha what it gains in width, so that it does not flicker.
//   air:    the wind along x and z; the gusts' strength
//   waves:  from a place to the phases of three gust fronts
//   lens:   the view's direction; 1 if it is orthographic
//   scale:  a pixel's size; the radius; scene units in a metre; 1 if there are dry volumes
//   look:   the shutter's seconds; the width in metres for each mm of drop; the alpha; the triangle's stretch
//   flight: the drop's velocity, and how far it has yet to fall
//   drop:   its diameter; its strength after all fades; a pixel's size where it is

/** Places a corner of a drop's streak. */
export const RainStreakBlock = /* @__PURE__ */ defineBlock({
  className: "RainStreakBlock",
  stage: "Vertex",
  call: "cbRainStreak",
  inputs: {
    place: "Vector3",
    size: "Vector4",
    traits: "Vector4",
    presence: "Vector2",
    diameters: "Vector4",
    speeds: "Vector4",
    air: "Vector3",
    waves: "Matrix",
    eyeVelocity: "Vector3",
    lens: "Vector4",
    scale: "Vector4",
    look: "Vector4",
    shelterFrame: "Matrix",
  },
  samplers: { shelter: "2d" },
  outputs: { corner: "Vector3", tail: "Vector3", alpha: "Float", toEye: "Vector3", flight: "Vector4", drop: "Vector3" },
  chunk: {
    name: "rainStreak",
    needs: [shelterDepthChunk],
    glsl: /* glsl */ `
struct cbRainStreakResult { vec3 corner; vec3 tail; float alpha; vec3 toEye; vec4 flight; vec3 drop; };
cbRainStreakResult cbRainStreak(vec3 place, vec4 size, vec4 traits, vec2 presence, vec4 diameters, vec4 speeds, vec3 air, mat4 waves, vec3 eyeVelocity, vec4 lens, vec4 scale, vec4 look, mat4 frame, highp sampler2D map) {
  float depth = dot(place, lens.xyz);
  float range = mix(length(place), depth, lens.w);
  vec3 toEye = -mix(place / max(range, 0.001), lens.xyz, lens.w);
  float pixel = scale.x * mix(max(depth, 0.01), 1.0, lens.w);
  float far = max(depth / presence.y, (1.0 - lens.w) * range / scale.y);
  float lensFade = min(1.0, scale.y / 6.0);
  vec3 fronts = abs(fract((waves * vec4(place, 1.0)).xyz) - 0.5) * 4.0 - 1.0;
  float gust = air.z * dot(fronts * (1.5 - 0.5 * fronts * fronts), vec3(0.45, 0.35, 0.2));
  float strength = presence.x * clamp((1.0 - far) * 3.0, 0.0, 1.0) * clamp(depth / lensFade * 1.25 - 0.4, 0.0, 1.0) * max(0.0, 1.0 + 1.8 * gust);

  float diameter = dot(size, diameters);
  vec3 velocity = vec3(air.x, -dot(size, speeds), air.y);
  float clearance = cbShelterDistance(place * scale.z, frame, map) / scale.z;
  vec3 along = (velocity + gust * vec3(0.3 * air.x + 0.7, 0.0, 0.3 * air.y + 0.4) - eyeVelocity) * look.x;
  along *= (0.75 + 0.5 * traits.y) * look.w * min(1.0, 25.0 * look.x / max(length(along), 1e-6));
  vec3 across = along - toEye * dot(along, toEye) + vec3(1e-6, 2e-6, 3e-6);
  float seen = length(across);
  across /= seen;
  float width = (diameter + 1.4) * look.y * (1.0 + 0.25 * range);
  float drawn = sqrt(width * width + pixel * pixel);
  vec3 corner = traits.z < 0.5 ? place - along - across * 3.0 * drawn : place + cross(across, toEye) * drawn * (traits.z * 3.0 - 4.5) * look.w;
  float alpha = strength * look.z * width / drawn * (seen + 3.0 * width) / (seen + 3.0 * drawn) * step(0.03, clearance);
  return cbRainStreakResult(corner, place - along, alpha, toEye, vec4(velocity, clearance), vec3(diameter, strength, pixel));
}`,
    wgsl: /* wgsl */ `
struct cbRainStreakResult { corner: vec3f, tail: vec3f, alpha: f32, toEye: vec3f, flight: vec4f, drop: vec3f }
fn cbRainStreak(place: vec3f, size: vec4f, traits: vec4f, presence: vec2f, diameters: vec4f, speeds: vec4f, air: vec3f, waves: mat4x4f, eyeVelocity: vec3f, lens: vec4f, scale: vec4f, look: vec4f, frame: mat4x4f, map: texture_2d<f32>, mapSampler: sampler) -> cbRainStreakResult {
  let depth = dot(place, lens.xyz);
  let range = mix(length(place), depth, lens.w);
  let toEye = -mix(place / max(range, 0.001), lens.xyz, lens.w);
  let pixel = scale.x * mix(max(depth, 0.01), 1.0, lens.w);
  let far = max(depth / presence.y, (1.0 - lens.w) * range / scale.y);
  let lensFade = min(1.0, scale.y / 6.0);
  let fronts = abs(fract((waves * vec4f(place, 1.0)).xyz) - 0.5) * 4.0 - 1.0;
  let gust = air.z * dot(fronts * (1.5 - 0.5 * fronts * fronts), vec3f(0.45, 0.35, 0.2));
  let strength = presence.x * clamp((1.0 - far) * 3.0, 0.0, 1.0) * clamp(depth / lensFade * 1.25 - 0.4, 0.0, 1.0) * max(0.0, 1.0 + 1.8 * gust);

  let diameter = dot(size, diameters);
  let velocity = vec3f(air.x, -dot(size, speeds), air.y);
  let clearance = cbShelterDistance(place * scale.z, frame, map) / scale.z;
  var along = (velocity + gust * vec3f(0.3 * air.x + 0.7, 0.0, 0.3 * air.y + 0.4) - eyeVelocity) * look.x;
  along *= (0.75 + 0.5 * traits.y) * look.w * min(1.0, 25.0 * look.x / max(length(along), 1e-6));
  var across = along - toEye * dot(along, toEye) + vec3f(1e-6, 2e-6, 3e-6);
  let seen = length(across);
  across /= seen;
  let width = (diameter + 1.4) * look.y * (1.0 + 0.25 * range);
  let drawn = sqrt(width * width + pixel * pixel);
  let corner = select(place + cross(across, toEye) * drawn * (traits.z * 3.0 - 4.5) * look.w, place - along - across * 3.0 * drawn, traits.z < 0.5);
  let alpha = strength * look.z * width / drawn * (seen + 3.0 * width) / (seen + 3.0 * drawn) * step(0.03, clearance);
  return cbRainStreakResult(corner, place - along, alpha, toEye, vec4f(velocity, clearance), vec3f(diameter, strength, pixel));
}`,
  },
});
