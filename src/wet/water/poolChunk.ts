import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { GroundTexel } from "../ground/memoryShader.js";
import { lieChunk } from "./lie.js";

/** Where a mesh finds the ground's state, and how it lay when it was first seen, so that its water travels with it. */
export const WetGround = /* @__PURE__ */ definePacked("WetGround", "Matrix", {
  /** The eye's place in the map, and its height over the map's base. */
  eyeUv: "0.xy",
  uvPerMetre: "0.z",
  eyeHeight: "0.w",
  /** 0 without a map, or for a mesh that moves. */
  mapped: "1.x",
  remembers: "1.y",
  holdsWater: "1.z",
  /** A surface this near to the map's height is the ground. */
  tolerance: "1.w",
  /** From metres from the eye to the X and Z of that first pose. */
  restX: "2.xyzw",
  restZ: "3.xyzw",
});

/** The rules that the picture and `depthAt` share. */
export const POOL_RULES = {
  /** The map fades out from this far from its middle, as a share of its side. */
  MAP_EDGE: [0.42, 0.49],
  /** Heights of the normal between which ground comes to count as flat. */
  FLAT_UP: [0.9992, 0.9998],
  DECK_UP: [0.98, 0.992],
  /** Flat ground's pools are full this far under their shore, in its lie. */
  FULL_DEPTH: 0.25,
  /** High ground gets wet this much later, and dries this much sooner. */
  SOAK_LAG: 0.6,
  /** So that a `pooling` of 1 leaves no islands. */
  OVERFILL: 1.04,
  TRACK_DRYING: 0.3,
  /** A track is narrower than a cell, so what the cells hold of it is raised by this. */
  TRACK_GAIN: 1.8,
} as const;

/**
 * `cbGroundAt`: what is known of the ground at a pixel. `depth` is positive under water, and 1 at the bottom of a full
 * pool. `rise` runs from 0 in hollows to 1 on high ground. `memory` is the share of `soaked` to use in place of the shelter.
 * `lee` is 1 where the rain is kept off, but not by a roof.
 */
export const poolChunk: IShaderChunk = {
  name: "pools",
  needs: [lieChunk, GroundTexel, WetGround],
  samplers: { cbWetGroundMap: "2d" },
  /** A track hides the mark of the lee, and so counts as one. */
  constants: { ...POOL_RULES, TRACK_AS_LEE: 40 },
  glsl: /* glsl */ `
struct CbGround { float depth; float rise; float soaked; float memory; float track; float lee; };
CbGround cbGroundAt(vec3 metres, vec2 rest, vec3 outward, vec2 jitter, float fill, float pooling, CbWetGround map) {
  vec2 uv = map.eyeUv + (metres.xz + jitter) * map.uvPerMetre;
  CbGroundTexel texel = cbUnpackGroundTexel(textureLod(cbWetGroundMap, uv, 0.0));
  float known = map.mapped * (1.0 - smoothstep(MAP_EDGE.x, MAP_EDGE.y, max(abs(uv.x - 0.5), abs(uv.y - 0.5))));
  float onGround = known * clamp(2.0 - abs(map.eyeHeight + metres.y - texel.height) / map.tolerance, 0.0, 1.0);
  float lie = cbLie(rest);
  // A deck keeps its water while it rolls a little.
  float up = map.mapped > 0.0 ? outward.y : dot(outward, cross(map.restZ.xyz, map.restX.xyz));
  float level = smoothstep(FLAT_UP.x, FLAT_UP.y, up) * smoothstep(DECK_UP.x, DECK_UP.y, outward.y);
  // Within the map, what is not the ground is a roof or a bonnet.
  float isFlat = map.holdsWater * level * (1.0 - known + onGround * clamp(-1.0 - texel.hollow, 0.0, 1.0));
  float onFlat = (pooling * fill * OVERFILL - lie) / FULL_DEPTH;
  float inHollow = texel.hollow - 1.0 + fill * step(1e-6, pooling);
  float depth = max(min(onFlat, 2.0 * isFlat - 1.0), mix(-1.0, inHollow, onGround * map.holdsWater));
  float rise = lie * (1.0 - onGround * clamp(0.5 + texel.hollow, 0.0, 1.0));
  return CbGround(depth, rise, texel.soaked, onGround * map.remembers, onGround * clamp(TRACK_GAIN * texel.track, 0.0, 1.0), onGround * clamp(TRACK_AS_LEE * texel.track, max(-texel.track, 0.0), 1.0));
}`,
  wgsl: /* wgsl */ `
struct CbGround { depth: f32, rise: f32, soaked: f32, memory: f32, track: f32, lee: f32 }
fn cbGroundAt(metres: vec3f, rest: vec2f, outward: vec3f, jitter: vec2f, fill: f32, pooling: f32, map: CbWetGround) -> CbGround {
  let uv = map.eyeUv + (metres.xz + jitter) * map.uvPerMetre;
  let texel = cbUnpackGroundTexel(textureSampleLevel(cbWetGroundMap, cbWetGroundMapSampler, uv, 0.0));
  let known = map.mapped * (1.0 - smoothstep(MAP_EDGE.x, MAP_EDGE.y, max(abs(uv.x - 0.5), abs(uv.y - 0.5))));
  let onGround = known * saturate(2.0 - abs(map.eyeHeight + metres.y - texel.height) / map.tolerance);
  let lie = cbLie(rest);
  let up = select(dot(outward, cross(map.restZ.xyz, map.restX.xyz)), outward.y, map.mapped > 0.0);
  let level = smoothstep(FLAT_UP.x, FLAT_UP.y, up) * smoothstep(DECK_UP.x, DECK_UP.y, outward.y);
  let isFlat = map.holdsWater * level * (1.0 - known + onGround * saturate(-1.0 - texel.hollow));
  let onFlat = (pooling * fill * OVERFILL - lie) / FULL_DEPTH;
  let inHollow = texel.hollow - 1.0 + fill * step(1e-6, pooling);
  let depth = max(min(onFlat, 2.0 * isFlat - 1.0), mix(-1.0, inHollow, onGround * map.holdsWater));
  let rise = lie * (1.0 - onGround * saturate(0.5 + texel.hollow));
  return CbGround(depth, rise, texel.soaked, onGround * map.remembers, onGround * clamp(TRACK_GAIN * texel.track, 0.0, 1.0), onGround * clamp(TRACK_AS_LEE * texel.track, max(-texel.track, 0.0), 1.0));
}`,
};
