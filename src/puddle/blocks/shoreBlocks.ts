import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import { WaterState } from "../../weather/water/glintBlock.js";
import { Paving } from "../ground/paving.js";

export const PuddleEye = /* @__PURE__ */ definePacked("PuddleEye", "Vector4", {
  /** From the puddle's origin. */
  offset: "xyz",
  /** The share of the way to the eye that each vertex is moved. This lifts the water off the ground, but not on the screen. */
  pull: "w",
});

export const PuddleFrame = /* @__PURE__ */ definePacked("PuddleFrame", "Vector3", {
  originInMetres: "xy",
  metresPerUnit: "z",
});

/** A point of the water: in the depth map's texture, and along the world's X and Z. */
export const PuddlePoint = /* @__PURE__ */ definePacked("PuddlePoint", "Vector4", { uv: "xy", metres: "zw" });

/**
 * Places the decal, and works out all that is linear across it: its `offset` from the puddle's origin and `away` from
 * the eye, and its `image` in the mirror's texture.
 */
export const PuddleVertexBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddlePlaceBlock",
  stage: "Vertex",
  inputs: {
    position: "Vector3",
    world: "Matrix",
    eye: PuddleEye,
    span: "Vector2",
    frame: PuddleFrame,
    toMirror: "Matrix",
  },
  outputs: { worldPosition: "Vector4", offset: "Vector3", away: "Vector3", point: PuddlePoint, image: "Vector3" },
  savedAs: { point: "place" },
  glsl: /* glsl */ `
  vec3 offset = (world * vec4(position, 0.0)).xyz;
  vec4 worldPosition = vec4(world[3].xyz + mix(offset, eye.offset, eye.pull), 1.0);
  CbPuddlePoint point = CbPuddlePoint(position.xz / span + 0.5, offset.xz * frame.metresPerUnit + frame.originInMetres);
  return Result(worldPosition, offset, offset - eye.offset, point, (toMirror * vec4(offset, 1.0)).xyw);`,
  wgsl: /* wgsl */ `
  let offset = (world * vec4f(position, 0.0)).xyz;
  let worldPosition = vec4f(world[3].xyz + mix(offset, eye.offset, eye.pull), 1.0);
  let point = CbPuddlePoint(position.xz / span + 0.5, offset.xz * frame.metresPerUnit + frame.originInMetres);
  return Result(worldPosition, offset, offset - eye.offset, point, (toMirror * vec4f(offset, 1.0)).xyw);`,
});

export const Shore = /* @__PURE__ */ definePacked("Shore", "Vector4", {
  /** The depth map's values at the edges of the water and of the damp patch. */
  waterline: "x",
  dampLine: "y",
  width: "z",
  dampness: "w",
});

/** Finds the shore. On paving, the water runs out along the joints, and the stones stand out of it. */
export const PuddleShoreBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleShoreBlock",
  stage: "Fragment",
  inputs: { point: PuddlePoint, shore: Shore, groundUv: "Vector2", paving: Paving },
  optional: ["groundUv", "paving"],
  samplers: { depthMap: "2d", noise: "2d", joints: "2d" },
  outputs: { state: WaterState },
  savedAs: { point: "place", shore: "water" },
  constants: {
    /** The strengths of a broad and a fine grain, and how fast a pixel's size in metres takes each away. */
    GRAIN: [1.5, 0.8],
    GRAIN_FADE_PER_M: [8, 20],
    /** How far the grain moves the shore, in its widths, and the edge of the damp patch, in depth. */
    SHORE_GRAIN: 0.4,
    DAMP_GRAIN: 0.1,
    DAMP_START: -0.25,
    DAMP_FULL: -0.02,
    /** A joint lies this much deeper, less so in a puddle that is nearly dry. */
    JOINT_DEPTH: 0.6,
  },
  glsl: /* glsl */ `
  vec2 depthAndShare = texture(depthMap, point.uv).rg;
  float depth = depthAndShare.x - shore.waterline;
  vec2 resolved = clamp(GRAIN - length(fwidth(point.metres)) * GRAIN_FADE_PER_M, vec2(0.0), vec2(1.0));
  float grain = dot(texture(noise, point.metres).ba - 0.5, resolved) * shore.dampness;
  float blur = fwidth(depth);
#ifndef CB_NO_JOINTS
  vec2 uv = vec2(dot(paving.toU.xyz, vec3(groundUv, 1.0)), dot(paving.toV.xyz, vec3(groundUv, 1.0)));
  float joint = clamp(dot(texture(joints, uv), paving.channels) + paving.base, 0.0, 1.0);
  depth += joint * clamp(1.0 - shore.waterline, 0.0, JOINT_DEPTH) * smoothstep(DAMP_START, DAMP_FULL, depthAndShare.x);
#endif
  float cover = smoothstep(0.0, shore.width + blur, depth + grain * SHORE_GRAIN * shore.width);
  float damp = smoothstep(DAMP_START, DAMP_FULL, depthAndShare.x - shore.dampLine + DAMP_GRAIN * grain) * shore.dampness;
  return CbWaterState(max(depth, 0.0), cover, max(cover, damp), depthAndShare.y);`,
  wgsl: /* wgsl */ `
  let depthAndShare = textureSample(depthMap, depthMapSampler, point.uv).rg;
  var depth = depthAndShare.x - shore.waterline;
  let resolved = clamp(GRAIN - length(fwidth(point.metres)) * GRAIN_FADE_PER_M, vec2f(0.0), vec2f(1.0));
  let grain = dot(textureSample(noise, noiseSampler, point.metres).ba - 0.5, resolved) * shore.dampness;
  let blur = fwidth(depth);
#ifndef CB_NO_JOINTS
  let uv = vec2f(dot(paving.toU.xyz, vec3f(groundUv, 1.0)), dot(paving.toV.xyz, vec3f(groundUv, 1.0)));
  let joint = saturate(dot(textureSample(joints, jointsSampler, uv), paving.channels) + paving.base);
  depth += joint * clamp(1.0 - shore.waterline, 0.0, JOINT_DEPTH) * smoothstep(DAMP_START, DAMP_FULL, depthAndShare.x);
#endif
  let cover = smoothstep(0.0, shore.width + blur, depth + grain * SHORE_GRAIN * shore.width);
  let damp = smoothstep(DAMP_START, DAMP_FULL, depthAndShare.x - shore.dampLine + DAMP_GRAIN * grain) * shore.dampness;
  return CbWaterState(max(depth, 0.0), cover, max(cover, damp), depthAndShare.y);`,
});
