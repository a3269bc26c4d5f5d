import { defineBlock } from "../core/functionBlock.js";

/**
 * Places the decal. `eye` is the eye's offset from the puddle's origin, and the share of the way towards it that each
 * vertex is pulled: this lifts the water off the ground without moving it on the screen.
 */
export const PuddlePlaceBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddlePlaceBlock",
  stage: "Vertex",
  call: "cbPuddlePlace",
  inputs: { position: "Vector3", world: "Matrix", eye: "Vector4", span: "Vector2" },
  outputs: { worldPosition: "Vector4", offset: "Vector3", uv: "Vector2" },
  chunk: {
    name: "puddlePlace",
    glsl: /* glsl */ `
struct cbPuddlePlaceResult { vec4 worldPosition; vec3 offset; vec2 uv; };
cbPuddlePlaceResult cbPuddlePlace(vec3 position, mat4 world, vec4 eye, vec2 span) {
  vec3 offset = (world * vec4(position, 0.0)).xyz;
  return cbPuddlePlaceResult(vec4(world[3].xyz + mix(offset, eye.xyz, eye.w), 1.0), offset, position.xz / span + 0.5);
}`,
    wgsl: /* wgsl */ `
struct cbPuddlePlaceResult { worldPosition: vec4f, offset: vec3f, uv: vec2f }
fn cbPuddlePlace(position: vec3f, world: mat4x4f, eye: vec4f, span: vec2f) -> cbPuddlePlaceResult {
  let offset = (world * vec4f(position, 0.0)).xyz;
  return cbPuddlePlaceResult(vec4f(world[3].xyz + mix(offset, eye.xyz, eye.w), 1.0), offset, position.xz / span + 0.5);
}`,
  },
});

/**
 * Finds the shore. `state` is the water's depth, how much of the pixel it covers, how damp the ground is, and the
 * pixel's size in metres; `point` is the place in metres.
 *
 * - `water`: the bed's value at the waterline and at the edge of the damp patch, the shore's width, the dampness.
 * - `frame`: the origin's X and Z in metres, metres per unit, and how many other puddles overlap this one.
 * - `othersU`, `othersV`: a column for each of those, that leads from `uv` to its own, with its waterline in `othersU`.
 *   The deepest puddle alone draws a pixel, so that overlaps merge.
 */
export const PuddleShoreBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleShoreBlock",
  stage: "Fragment",
  call: "cbPuddleShore",
  inputs: {
    uv: "Vector2",
    offset: "Vector3",
    water: "Vector4",
    frame: "Vector4",
    othersU: "Matrix",
    othersV: "Matrix",
  },
  samplers: { bed: "2d", noise: "2d", first: "2d", second: "2d", third: "2d" },
  outputs: { state: "Vector4", point: "Vector2" },
  chunk: {
    name: "puddleShore",
    glsl: /* glsl */ `
struct cbPuddleShoreResult { vec4 state; vec2 point; };
float cbOtherDepth(vec2 uv, vec4 u, vec4 v, sampler2D bed) {
  return textureLod(bed, vec2(dot(u.xy, uv) + u.z, dot(v.xy, uv) + v.z), 0.0).r - u.w;
}
cbPuddleShoreResult cbPuddleShore(vec2 uv, vec3 offset, vec4 water, vec4 frame, mat4 othersU, mat4 othersV,
    sampler2D bed, sampler2D noise, sampler2D first, sampler2D second, sampler2D third) {
  vec2 point = offset.xz * frame.z + frame.xy;
  float pixel = length(fwidth(point));
  float hollow = textureLod(bed, uv, 0.0).r;
  float depth = hollow - water.x;
  float rival = -9.0;
  if (frame.w > 0.5) rival = cbOtherDepth(uv, othersU[0], othersV[0], first);
  if (frame.w > 1.5) rival = max(rival, cbOtherDepth(uv, othersU[1], othersV[1], second));
  if (frame.w > 2.5) rival = max(rival, cbOtherDepth(uv, othersU[2], othersV[2], third));
  vec2 specks = textureLod(noise, point, 0.0).ba - 0.5;
  float grain = dot(specks, clamp(vec2(1.2, 0.7) - pixel * vec2(6.0, 25.0), 0.0, 1.0)) * water.w;
  float cover = smoothstep(0.0, water.z + fwidth(depth), depth + grain * 0.3 * water.z);
  float damp = smoothstep(-0.24, -0.04, hollow - water.y + 0.11 * grain) * water.w;
  vec2 shown = vec2(cover, max(cover, damp)) * step(rival, depth);
  return cbPuddleShoreResult(vec4(max(depth, 0.0), shown, pixel), point);
}`,
    wgsl: /* wgsl */ `
struct cbPuddleShoreResult { state: vec4f, point: vec2f }
fn cbOtherDepth(uv: vec2f, u: vec4f, v: vec4f, bed: texture_2d<f32>, bedSampler: sampler) -> f32 {
  return textureSampleLevel(bed, bedSampler, vec2f(dot(u.xy, uv) + u.z, dot(v.xy, uv) + v.z), 0.0).r - u.w;
}
fn cbPuddleShore(uv: vec2f, offset: vec3f, water: vec4f, frame: vec4f, othersU: mat4x4f, othersV: mat4x4f,
    bed: texture_2d<f32>, bedSampler: sampler, noise: texture_2d<f32>, noiseSampler: sampler,
    first: texture_2d<f32>, firstSampler: sampler, second: texture_2d<f32>, secondSampler: sampler,
    third: texture_2d<f32>, thirdSampler: sampler) -> cbPuddleShoreResult {
  let point = offset.xz * frame.z + frame.xy;
  let pixel = length(fwidth(point));
  let hollow = textureSampleLevel(bed, bedSampler, uv, 0.0).r;
  let depth = hollow - water.x;
  var rival = -9.0;
  if (frame.w > 0.5) { rival = cbOtherDepth(uv, othersU[0], othersV[0], first, firstSampler); }
  if (frame.w > 1.5) { rival = max(rival, cbOtherDepth(uv, othersU[1], othersV[1], second, secondSampler)); }
  if (frame.w > 2.5) { rival = max(rival, cbOtherDepth(uv, othersU[2], othersV[2], third, thirdSampler)); }
  let specks = textureSampleLevel(noise, noiseSampler, point, 0.0).ba - 0.5;
  let grain = dot(specks, saturate(vec2f(1.2, 0.7) - pixel * vec2f(6.0, 25.0))) * water.w;
  let cover = smoothstep(0.0, water.z + fwidth(depth), depth + grain * 0.3 * water.z);
  let damp = smoothstep(-0.24, -0.04, hollow - water.y + 0.11 * grain) * water.w;
  let shown = vec2f(cover, max(cover, damp)) * step(rival, depth);
  return cbPuddleShoreResult(vec4f(max(depth, 0.0), shown, pixel), point);
}`,
  },
});
