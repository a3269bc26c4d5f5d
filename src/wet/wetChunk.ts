import type { IShaderChunk } from "../core/shaderChunk.js";
import { ringsChunk } from "../weather/rings.js";
import { shelterChunk } from "../weather/shelterChunk.js";

/** Trickles repeat after this many seconds, so that the clock can be wrapped. */
export const FLOW_PERIOD = 256;

export const WET_UNIFORMS = [
  "cbWetState",
  "cbWetFrame",
  "cbWetDryX",
  "cbWetDryY",
  "cbWetDryZ",
  "cbWetAnchor",
  "cbWetSky",
];
export const WET_SAMPLERS = ["cbWetShelter", "cbWetNoise"];

/**
 * `cbWetSurface`: a surface's colour, roughness and normal once wet, how wet it is, and how much water stands on it.
 * It declares its own uniforms, which `WetInputs` sets. The columns of `cbWetState` are:
 *
 * 0. the eye as the shader has it, and metres per unit;
 * 1. the eye in metres and the time, both wrapped;
 * 2. wetness, porosity (negative: from roughness), the share of level ground under water, the number of dry volumes;
 * 3. the rain's rings.
 *
 * `cbWetAnchor` takes level offsets from the eye to the mesh's own, so that trickles travel with it.
 *
 * Two samples of one noise serve both kinds of surface. On level ground they are its lie and its grain. On a wall they
 * are upright stains, which also bend the trickles, and a sheet of water that runs down. A trickle is a lane 1/8 m wide
 * in which a bead runs ahead of a thinning tail.
 */
export const wetChunk: IShaderChunk = {
  name: "wet",
  needs: [shelterChunk, ringsChunk],
  glsl: /* glsl */ `
uniform mat4 cbWetState;
uniform mat4 cbWetFrame;
uniform mat4 cbWetDryX;
uniform mat4 cbWetDryY;
uniform mat4 cbWetDryZ;
uniform vec4 cbWetAnchor;
uniform vec4 cbWetSky;
uniform highp sampler2D cbWetShelter;
uniform sampler2D cbWetNoise;
struct cbWetSurfaceResult { vec3 wetColor; float wetRoughness; vec4 wetNormal; float wetness; float water; };
vec2 cbTrickle(vec2 place, float bend, float time) {
  float across = place.x * 8.0 + bend;
  float lane = mod(floor(across), 64.0);
  float luck = fract(lane * (0.618 + 0.137 * lane));
  float behind = fract(place.y * 0.5 + luck * 17.0 + time * (1.0 + floor(luck * 4.0)) / 16.0);
  float width = min(behind * 70.0, 1.0) * (0.075 * (1.0 - behind) + 0.05 * max(1.0 - behind * 16.0, 0.0));
  float side = (fract(across) - 0.2 - 0.6 * fract(luck * 7.0)) / (width + 0.0001);
  return vec2(1.0, side) * clamp(2.5 - 2.5 * abs(side), 0.0, 1.0);
}
cbWetSurfaceResult cbWetSurface(vec4 position, vec4 normal, vec4 bumped, vec3 color, float roughness, float metallic) {
  vec4 soak = cbWetState[2];
  if (soak.x <= 0.0) return cbWetSurfaceResult(color, roughness, bumped, 0.0, 0.0);
  vec3 offset = position.xyz - cbWetState[0].xyz;
  vec3 meters = offset * cbWetState[0].w;
  vec3 point = meters + cbWetState[1].xyz;
  vec3 stepX = dFdx(meters);
  vec3 stepY = dFdy(meters);
  vec3 outward = normalize(normal.xyz);
  if (!gl_FrontFacing && dot(outward, offset) > 0.0) outward = -outward;
  float time = cbWetState[1].w;
  mat2 turn = mat2(cbWetAnchor.z, cbWetAnchor.w, -cbWetAnchor.w, cbWetAnchor.z);
  vec2 own = turn * meters.xz + cbWetAnchor.xy;
  vec2 facing = abs(turn * outward.xz);
  vec2 wall = vec2(facing.x > facing.y ? own.y : own.x, point.y);
  bool steep = outward.y < 0.94;
  vec4 broad = texture2D(cbWetNoise, steep ? wall / vec2(4.0, 16.0) : point.xz / 32.0) - 0.5;
  vec4 fine = texture2D(cbWetNoise, steep ? (wall + vec2(0.0, time * 0.25)) / vec2(2.0, 8.0) : point.xz / 2.0) - 0.5;

  vec3 probe = offset + outward * (1.0 - outward.y) * 1.5 / cbWetFrame[0].x;
  if (!steep) probe.xz += (broad.yz * 0.12 + fine.yz * 0.16) / cbWetState[0].w;
  float open = cbShelterExposure(probe, outward, cbWetFrame, cbWetShelter) * smoothstep(-0.8, -0.2, outward.y);
  if (soak.w > 0.0) open *= cbOutsideDryVolumes(offset, cbWetDryX, cbWetDryY, cbWetDryZ);
  float height = 0.5 + broad.x * 0.92 + (steep ? 0.0 : fine.w * 0.08);
  float wetness = smoothstep(0.0, 1.0, soak.x * 1.6 - height * 0.6) * open;
  float pixel = sqrt(length(stepX) * length(stepY));
  float water = 0.0;
  float ripple = 0.0;
  vec3 slope = vec3(0.0);
  if (steep) {
    float flow = smoothstep(0.6, 1.0, wetness) * (1.0 - smoothstep(0.8, 0.94, outward.y));
    vec2 trickle = cbTrickle(wall, broad.w * 0.4 + broad.y * 0.14, time) * flow * (1.0 - smoothstep(0.008, 0.03, pixel));
    vec3 sideways = facing.x > facing.y ? vec3(cbWetAnchor.w, 0.0, cbWetAnchor.z) : vec3(cbWetAnchor.z, 0.0, -cbWetAnchor.w);
    water = trickle.x;
    slope = sideways * (trickle.y * 0.7 + fine.y * 0.14 * flow) + vec3(0.0, fine.z * 0.1 * flow, 0.0);
  } else {
    float level = soak.z * open * open * smoothstep(0.985, 0.998, outward.y);
    water = clamp((level * 1.06 - height) * 16.0, 0.0, 1.0);
    height = clamp((height - level) * 2.5, 0.0, 1.0);
    slope.xz = fine.yz * 0.1 * wetness * (1.0 - water) * smoothstep(0.94, 0.98, outward.y);
    if (water > 0.0) {
      vec3 rings = cbRainRings(point.xz, stepX.xz, stepY.xz, cbWetState[3]);
      slope.xz -= rings.xy * water;
      ripple = rings.z;
    }
  }
  float porosity = soak.y < 0.0 ? clamp((roughness - 0.5) / 0.4, 0.0, 1.0) : soak.y;
  color *= (1.0 - 0.8 * porosity * (1.0 - metallic) * wetness) * (1.0 - 0.3 * water);
  roughness = mix(roughness * mix(1.0, 0.24 + 0.22 * height, wetness), min(roughness, 0.08) + ripple * 2.0, water);
  vec3 filmed = mix(bumped.xyz, outward * sign(dot(outward, bumped.xyz)), max(0.3 * wetness, water)) + slope;
  return cbWetSurfaceResult(color, roughness, vec4(wetness > 0.0 ? normalize(filmed) : bumped.xyz, 0.0), wetness, water);
}
float cbWetSheen(cbWetSurfaceResult wet, vec3 view) {
  float grazing = 1.0 - abs(dot(wet.wetNormal.xyz, view));
  float sharp = clamp(1.15 - 2.0 * wet.wetRoughness, 0.0, 1.0);
  return (0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing * sharp * sharp) * wet.wetness;
}`,
  wgsl: /* wgsl */ `
uniform cbWetState: mat4x4f;
uniform cbWetFrame: mat4x4f;
uniform cbWetDryX: mat4x4f;
uniform cbWetDryY: mat4x4f;
uniform cbWetDryZ: mat4x4f;
uniform cbWetAnchor: vec4f;
uniform cbWetSky: vec4f;
var cbWetShelter: texture_2d<f32>;
var cbWetNoise: texture_2d<f32>;
var cbWetNoiseSampler: sampler;
struct cbWetSurfaceResult { wetColor: vec3f, wetRoughness: f32, wetNormal: vec4f, wetness: f32, water: f32 }
fn cbTrickle(place: vec2f, bend: f32, time: f32) -> vec2f {
  let across = place.x * 8.0 + bend;
  let lane = fract(floor(across) / 64.0) * 64.0;
  let luck = fract(lane * (0.618 + 0.137 * lane));
  let behind = fract(place.y * 0.5 + luck * 17.0 + time * (1.0 + floor(luck * 4.0)) / 16.0);
  let width = min(behind * 70.0, 1.0) * (0.075 * (1.0 - behind) + 0.05 * max(1.0 - behind * 16.0, 0.0));
  let side = (fract(across) - 0.2 - 0.6 * fract(luck * 7.0)) / (width + 0.0001);
  return vec2f(1.0, side) * clamp(2.5 - 2.5 * abs(side), 0.0, 1.0);
}
fn cbWetSurface(position: vec4f, normal: vec4f, bumped: vec4f, color: vec3f, roughness: f32, metallic: f32) -> cbWetSurfaceResult {
  let state = uniforms.cbWetState;
  let anchor = uniforms.cbWetAnchor;
  let soak = state[2];
  if (soak.x <= 0.0) { return cbWetSurfaceResult(color, roughness, bumped, 0.0, 0.0); }
  let offset = position.xyz - state[0].xyz;
  let meters = offset * state[0].w;
  let point = meters + state[1].xyz;
  let stepX = dpdx(meters);
  let stepY = dpdy(meters);
  var outward = normalize(normal.xyz);
  if (!fragmentInputs.frontFacing && dot(outward, offset) > 0.0) { outward = -outward; }
  let time = state[1].w;
  let turn = mat2x2f(anchor.z, anchor.w, -anchor.w, anchor.z);
  let own = turn * meters.xz + anchor.xy;
  let facing = abs(turn * outward.xz);
  let wall = vec2f(select(own.x, own.y, facing.x > facing.y), point.y);
  let steep = outward.y < 0.94;
  let broad = textureSample(cbWetNoise, cbWetNoiseSampler, select(point.xz / 32.0, wall / vec2f(4.0, 16.0), steep)) - 0.5;
  let fine = textureSample(cbWetNoise, cbWetNoiseSampler, select(point.xz / 2.0, (wall + vec2f(0.0, time * 0.25)) / vec2f(2.0, 8.0), steep)) - 0.5;

  var probe = offset + outward * (1.0 - outward.y) * 1.5 / uniforms.cbWetFrame[0].x;
  if (!steep) { probe += vec3f(broad.yz * 0.12 + fine.yz * 0.16, 0.0).xzy / state[0].w; }
  var open = cbShelterExposure(probe, outward, uniforms.cbWetFrame, cbWetShelter) * smoothstep(-0.8, -0.2, outward.y);
  if (soak.w > 0.0) { open *= cbOutsideDryVolumes(offset, uniforms.cbWetDryX, uniforms.cbWetDryY, uniforms.cbWetDryZ); }
  var height = 0.5 + broad.x * 0.92 + select(fine.w * 0.08, 0.0, steep);
  let wetness = smoothstep(0.0, 1.0, soak.x * 1.6 - height * 0.6) * open;
  let pixel = sqrt(length(stepX) * length(stepY));
  var water = 0.0;
  var ripple = 0.0;
  var slope = vec3f(0.0);
  if (steep) {
    let flow = smoothstep(0.6, 1.0, wetness) * (1.0 - smoothstep(0.8, 0.94, outward.y));
    let trickle = cbTrickle(wall, broad.w * 0.4 + broad.y * 0.14, time) * flow * (1.0 - smoothstep(0.008, 0.03, pixel));
    let sideways = select(vec3f(anchor.z, 0.0, -anchor.w), vec3f(anchor.w, 0.0, anchor.z), facing.x > facing.y);
    water = trickle.x;
    slope = sideways * (trickle.y * 0.7 + fine.y * 0.14 * flow) + vec3f(0.0, fine.z * 0.1 * flow, 0.0);
  } else {
    let level = soak.z * open * open * smoothstep(0.985, 0.998, outward.y);
    water = clamp((level * 1.06 - height) * 16.0, 0.0, 1.0);
    height = clamp((height - level) * 2.5, 0.0, 1.0);
    slope = vec3f(fine.y, 0.0, fine.z) * 0.1 * wetness * (1.0 - water) * smoothstep(0.94, 0.98, outward.y);
    if (water > 0.0) {
      let rings = cbRainRings(point.xz, stepX.xz, stepY.xz, state[3]);
      slope -= vec3f(rings.x, 0.0, rings.y) * water;
      ripple = rings.z;
    }
  }
  let porosity = select(soak.y, clamp((roughness - 0.5) / 0.4, 0.0, 1.0), soak.y < 0.0);
  let wetColor = color * (1.0 - 0.8 * porosity * (1.0 - metallic) * wetness) * (1.0 - 0.3 * water);
  let wetRoughness = mix(roughness * mix(1.0, 0.24 + 0.22 * height, wetness), min(roughness, 0.08) + ripple * 2.0, water);
  let filmed = mix(bumped.xyz, outward * sign(dot(outward, bumped.xyz)), max(0.3 * wetness, water)) + slope;
  return cbWetSurfaceResult(wetColor, wetRoughness, vec4f(select(bumped.xyz, normalize(filmed), wetness > 0.0), 0.0), wetness, water);
}
fn cbWetSheen(wet: cbWetSurfaceResult, view: vec3f) -> f32 {
  let grazing = 1.0 - abs(dot(wet.wetNormal.xyz, view));
  let sharp = clamp(1.15 - 2.0 * wet.wetRoughness, 0.0, 1.0);
  return (0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing * sharp * sharp) * wet.wetness;
}`,
};
