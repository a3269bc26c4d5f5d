import { defineBlock } from "../core/functionBlock.js";
import { scatterChunk } from "./lightBlocks.js";
import { headroomChunk } from "./mistBlocks.js";

// The light that spray scatters along a ray past a lamp goes with one over the ray's distance from it, times what the
// lamp sends in the directions that the ray crosses. Four of these stand for all. Each lamp has a disc that faces the eye.
//   position: the direction from the disc's middle, with the share of its radius as its length; the lamp's number

/** Places and colours a vertex of the haze around a lamp. */
export const RainGlowBlock = /* @__PURE__ */ defineBlock({
  className: "RainGlowBlock",
  stage: "Vertex",
  call: "cbRainGlow",
  inputs: {
    position: "Vector3",
    haze: "Vector4",
    places: "Matrix",
    cones: "Matrix",
    colors: "Matrix",
    tint: "Color3",
    unitsPerMeter: "Float",
    shelterFrame: "Matrix",
  },
  samplers: { shelter: "2d" },
  outputs: { place: "Vector3", color: "Color4", veil: "Vector4" },
  chunk: {
    name: "rainGlow",
    needs: [scatterChunk, headroomChunk],
    glsl: /* glsl */ `
struct cbRainGlowResult { vec3 place; vec4 color; vec4 veil; };
cbRainGlowResult cbRainGlow(vec3 position, vec4 haze, mat4 places, mat4 cones, mat4 colors, vec3 tint, float scale, mat4 frame, highp sampler2D map) {
  vec4 mask = vec4(equal(vec4(position.z), vec4(0.0, 1.0, 2.0, 3.0)));
  vec4 lamp = mask * places;
  vec4 cone = mask * cones;
  vec4 color = mask * colors;
  float peak = max(max(color.r, color.g), max(color.b, 1e-9));
  float power = peak * dot(mask, haze) * mix(8.0, 1.0, color.a);
  float reach = min(3.5 * sqrt(sqrt(power)), 1.0 / max(lamp.w, 0.14));
  vec3 toEye = -normalize(lamp.xyz + 1e-4);
  vec3 side = normalize(vec3(-toEye.z, 0.0, toEye.x + 1e-6));
  float share = length(position.xy);
  vec3 ray = (side * position.x + cross(side, toEye) * position.y) / share;
  vec3 place = lamp.xyz + ray * share * reach;
  vec4 onward = vec4(-0.5, -0.05, 0.35, 0.7);
  vec4 lit = clamp(dot(ray, cone.xyz) * sqrt(1.0 - onward * onward) + dot(toEye, cone.xyz) * onward + cone.w, 0.0, 1.0);
  float glow = power * dot(lit * lit, cbRainScatter(onward)) * (1.0 - share) / (share * reach + 0.15);
  float alpha = 0.6 * glow / (glow + 4.0) * smoothstep(0.2 * reach, reach + 0.01, length(lamp.xyz));
  return cbRainGlowResult(place, vec4(1.2 * tint * sqrt(color.rgb / peak), alpha), vec4(0.0, 0.0, cbRainHeadroom(place, side * 0.6, 1.2, scale, frame, map), 0.0));
}`,
    wgsl: /* wgsl */ `
struct cbRainGlowResult { place: vec3f, color: vec4f, veil: vec4f }
fn cbRainGlow(position: vec3f, haze: vec4f, places: mat4x4f, cones: mat4x4f, colors: mat4x4f, tint: vec3f, scale: f32, frame: mat4x4f, map: texture_2d<f32>, mapSampler: sampler) -> cbRainGlowResult {
  let mask = vec4f(vec4f(position.z) == vec4f(0.0, 1.0, 2.0, 3.0));
  let lamp = mask * places;
  let cone = mask * cones;
  let color = mask * colors;
  let peak = max(max(color.r, color.g), max(color.b, 1e-9));
  let power = peak * dot(mask, haze) * mix(8.0, 1.0, color.a);
  let reach = min(3.5 * sqrt(sqrt(power)), 1.0 / max(lamp.w, 0.14));
  let toEye = -normalize(lamp.xyz + 1e-4);
  let side = normalize(vec3f(-toEye.z, 0.0, toEye.x + 1e-6));
  let share = length(position.xy);
  let ray = (side * position.x + cross(side, toEye) * position.y) / share;
  let place = lamp.xyz + ray * share * reach;
  let onward = vec4f(-0.5, -0.05, 0.35, 0.7);
  let lit = clamp(dot(ray, cone.xyz) * sqrt(1.0 - onward * onward) + dot(toEye, cone.xyz) * onward + cone.w, vec4f(0.0), vec4f(1.0));
  let glow = power * dot(lit * lit, cbRainScatter(onward)) * (1.0 - share) / (share * reach + 0.15);
  let alpha = 0.6 * glow / (glow + 4.0) * smoothstep(0.2 * reach, reach + 0.01, length(lamp.xyz));
  return cbRainGlowResult(place, vec4f(1.2 * tint * sqrt(color.rgb / peak), alpha), vec4f(0.0, 0.0, cbRainHeadroom(place, side * 0.6, 1.2, scale, frame, map), 0.0));
}`,
  },
});
