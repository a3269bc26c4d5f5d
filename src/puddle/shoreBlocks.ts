import { defineBlock } from "../core/functionBlock.js";

/**
 * Places the decal, and works out all that is linear across it: its `offset` from the puddle's origin and `away` from
 * the eye, its `place` (in the bed's texture, and in metres), and its `image` in the mirror's texture, times `z`.
 *
 * - `eye`: the eye's offset, and the share of the way towards it that each vertex is pulled. This lifts the water off
 *   the ground without moving it on the screen.
 * - `frame`: the origin's X and Z in metres, and metres per unit.
 */
export const PuddlePlaceBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddlePlaceBlock",
  stage: "Vertex",
  call: "cbPuddlePlace",
  inputs: {
    position: "Vector3",
    world: "Matrix",
    eye: "Vector4",
    span: "Vector2",
    frame: "Vector3",
    toMirror: "Matrix",
  },
  outputs: { worldPosition: "Vector4", offset: "Vector3", away: "Vector3", place: "Vector4", image: "Vector3" },
  chunk: {
    name: "puddlePlace",
    glsl: /* glsl */ `
struct cbPuddlePlaceResult { vec4 worldPosition; vec3 offset; vec3 away; vec4 place; vec3 image; };
cbPuddlePlaceResult cbPuddlePlace(vec3 position, mat4 world, vec4 eye, vec2 span, vec3 frame, mat4 toMirror) {
  vec3 offset = (world * vec4(position, 0.0)).xyz;
  return cbPuddlePlaceResult(vec4(world[3].xyz + mix(offset, eye.xyz, eye.w), 1.0), offset, offset - eye.xyz,
    vec4(position.xz / span + 0.5, offset.xz * frame.z + frame.xy), (toMirror * vec4(offset, 1.0)).xyw);
}`,
    wgsl: /* wgsl */ `
struct cbPuddlePlaceResult { worldPosition: vec4f, offset: vec3f, away: vec3f, place: vec4f, image: vec3f }
fn cbPuddlePlace(position: vec3f, world: mat4x4f, eye: vec4f, span: vec2f, frame: vec3f, toMirror: mat4x4f) -> cbPuddlePlaceResult {
  let offset = (world * vec4f(position, 0.0)).xyz;
  return cbPuddlePlaceResult(vec4f(world[3].xyz + mix(offset, eye.xyz, eye.w), 1.0), offset, offset - eye.xyz,
    vec4f(position.xz / span + 0.5, offset.xz * frame.z + frame.xy), (toMirror * vec4f(offset, 1.0)).xyw);
}`,
  },
});

/**
 * Finds the shore: the water's depth, how much of the pixel it covers, how much is at least damp, and this puddle's
 * share where it overlaps others. `water` is the bed's value at the waterline and at the edge of the damp patch, the
 * shore's width, and the dampness.
 */
export const PuddleShoreBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleShoreBlock",
  stage: "Fragment",
  call: "cbPuddleShore",
  inputs: { place: "Vector4", water: "Vector4" },
  samplers: { bed: "2d", noise: "2d" },
  outputs: { state: "Vector4" },
  chunk: {
    name: "puddleShore",
    glsl: /* glsl */ `
vec4 cbPuddleShore(vec4 place, vec4 water, sampler2D bed, sampler2D noise) {
  vec2 hollow = texture(bed, place.xy).rg;
  float depth = hollow.x - water.x;
  vec2 resolved = clamp(vec2(1.5, 0.8) - length(fwidth(place.zw)) * vec2(8.0, 20.0), 0.0, 1.0);
  float grain = dot(texture(noise, place.zw).ba - 0.5, resolved) * water.w;
  float cover = smoothstep(0.0, water.z + fwidth(depth), depth + grain * 0.4 * water.z);
  float damp = smoothstep(-0.25, -0.02, hollow.x - water.y + 0.1 * grain) * water.w;
  return vec4(max(depth, 0.0), cover, max(cover, damp), hollow.y);
}`,
    wgsl: /* wgsl */ `
fn cbPuddleShore(place: vec4f, water: vec4f, bed: texture_2d<f32>, bedSampler: sampler, noise: texture_2d<f32>,
    noiseSampler: sampler) -> vec4f {
  let hollow = textureSample(bed, bedSampler, place.xy).rg;
  let depth = hollow.x - water.x;
  let resolved = clamp(vec2f(1.5, 0.8) - length(fwidth(place.zw)) * vec2f(8.0, 20.0), vec2f(0.0), vec2f(1.0));
  let grain = dot(textureSample(noise, noiseSampler, place.zw).ba - 0.5, resolved) * water.w;
  let cover = smoothstep(0.0, water.z + fwidth(depth), depth + grain * 0.4 * water.z);
  let damp = smoothstep(-0.25, -0.02, hollow.x - water.y + 0.1 * grain) * water.w;
  return vec4f(max(depth, 0.0), cover, max(cover, damp), hollow.y);
}`,
  },
});
