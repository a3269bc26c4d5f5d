import type { IShaderChunk } from "../core/shaderChunk.js";
import { ringsChunk } from "../weather/rings.js";
import { shelterChunk } from "../weather/shelterChunk.js";

/** Trickles repeat after this many seconds, so that the clock can be wrapped. */
export const FLOW_PERIOD = 256;

export const WET_UNIFORMS = ["cbWetState", "cbWetFrame", "cbWetDryX", "cbWetDryY", "cbWetDryZ", "cbWetMesh"];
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
 * Those of `cbWetMesh` are the mesh's own X and Z axes, which take level offsets from the eye to the mesh's, so that
 * trickles travel with it; then the colour of the sky, and the share of it that is cloud.
 *
 * Two samples of one noise serve both kinds of surface. On level ground they are its lie and its grain. On a wall they
 * are upright stains, which also bend the trickles, and a sheet of water that runs down. A trickle is a lane 1/8 m wide
 * in which a bead runs ahead of a thinning tail.
 *
 * Software rasterisers run both sides of every branch, so the plugin compiles out what it can.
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
uniform mat4 cbWetMesh;
uniform highp sampler2D cbWetShelter;
uniform sampler2D cbWetNoise;
struct cbWetSurfaceResult { vec3 wetColor; float wetRoughness; vec4 wetNormal; float wetness; float water; };
vec2 cbTrickle(vec2 place, float bend, float pixel, float time) {
  float across = place.x * 8.0 + bend;
  float lane = mod(floor(across), 64.0);
  float luck = fract(lane * (0.618 + 0.137 * lane));
  float run = place.y * 0.5 + luck * 17.0 + time * (2.0 + floor(luck * 4.0)) / 16.0;
  float behind = fract(run);
  float bead = behind * 60.0 - 1.0;
  float width = max(0.11 * sqrt(max(1.0 - bead * bead, 0.0)), min(behind * 60.0, 1.0) * (0.07 - 0.13 * behind));
  float blurred = max(width, 0.0) + pixel * 6.0;
  float side = clamp((fract(across) - 0.25 - 0.5 * fract(luck * 7.0 + floor(run) * 0.375)) / blurred, -1.0, 1.0);
  return vec2(1.0, side) * (1.0 - side * side * side * side) * max(width, 0.0) / blurred * (1.0 - smoothstep(0.015, 0.04, pixel));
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
  vec4 sideways = abs(dot(outward, cbWetMesh[0].xyz)) > abs(dot(outward, cbWetMesh[1].xyz)) ? cbWetMesh[1] : cbWetMesh[0];
  vec2 wall = vec2(dot(sideways, vec4(meters, 1.0)), point.y);
  bool steep = outward.y < 0.94;
  vec4 broad = texture2D(cbWetNoise, steep ? wall / vec2(8.0, 16.0) : point.xz / 32.0, -1.5) - 0.5;
#ifdef CLOUDBURST_WET_LOW
  vec4 fine = vec4(0.0);
#else
  vec4 fine = texture2D(cbWetNoise, steep ? (wall + vec2(0.0, time * 0.25)) / vec2(4.0, 8.0) : point.xz * 0.75, -0.75) - 0.5;
#endif
  float height = 0.5 + broad.x * 0.94 + fine.w * 0.06;
  float shore = max(2.0 * fwidth(height), 0.06);

  vec3 probe = offset + outward * (1.0 - outward.y) * 0.75 / cbWetFrame[0].x;
  if (!steep) probe += vec3(broad.yz * 0.1 + fine.yz * 0.08, 0.0).xzy / cbWetState[0].w;
  float open = cbShelterExposure(probe, outward, cbWetFrame, cbWetShelter) * smoothstep(-0.8, -0.2, outward.y);
#ifndef CLOUDBURST_WET_NO_VOLUMES
  if (soak.w > 0.0) open *= cbOutsideDryVolumes(offset, cbWetDryX, cbWetDryY, cbWetDryZ);
#endif
  float wetness = smoothstep(0.0, 1.0, soak.x * 1.6 - height * 0.6) * open;
  float water = 0.0;
  float ripple = 0.0;
  vec3 slope = vec3(0.0);
  if (steep) {
#ifndef CLOUDBURST_WET_LOW
    float flow = smoothstep(0.6, 1.0, wetness) * (1.0 - smoothstep(0.8, 0.94, outward.y));
    float pixel = abs(dot(stepX, sideways.xyz)) + abs(dot(stepY, sideways.xyz));
    vec2 trickle = cbTrickle(wall, broad.w * 0.4 + broad.y * 0.2, pixel + 0.0001, time) * flow;
    water = trickle.x;
    slope = sideways.xyz * (trickle.y * 0.8 + fine.y * 0.07 * flow) + vec3(0.0, fine.z * 0.05 * flow + water * 0.45, 0.0);
#endif
    height = 0.55 + 0.5 * broad.x;
  } else {
    float level = soak.z * open * open * smoothstep(0.985, 0.998, outward.y);
    water = clamp((level * (1.0 + shore) - height) / shore, 0.0, 1.0);
    height = clamp((height - level) * 2.0 + 0.25 + fine.w * 0.3, 0.0, 1.0);
#ifdef CLOUDBURST_WET_LOW
    ripple = 0.05 * cbWetState[3].y;
#else
    slope = vec3(fine.y, 0.0, fine.z) * 0.16 * wetness * (1.0 - water) * smoothstep(0.94, 0.98, outward.y);
    if (water > 0.0) {
      vec3 rings = cbRainRings(point.xz, stepX.xz, stepY.xz, cbWetState[3]);
      slope -= vec3(rings.x, 0.0, rings.y) * water * 1.4;
      ripple = rings.z;
    }
#endif
  }
  float porosity = soak.y < 0.0 ? clamp((roughness - 0.5) / 0.4, 0.0, 1.0) : soak.y;
  vec3 wetColor = color * (1.0 - 0.8 * porosity * (1.0 - metallic) * wetness) * (1.0 - 0.3 * water);
  float wetRoughness = mix(roughness * mix(1.0, 0.28 + 0.28 * height, wetness), min(roughness, 0.07) + ripple, water);
  vec3 filmed = mix(bumped.xyz, outward * sign(dot(outward, bumped.xyz)), max(0.3 * wetness, water)) + slope;
  return cbWetSurfaceResult(wetColor, wetRoughness, vec4(wetness > 0.0 ? normalize(filmed) : bumped.xyz, 0.0), wetness, water);
}
float cbWetSheen(cbWetSurfaceResult wet, vec3 view) {
  float grazing = 1.0 - abs(dot(wet.wetNormal.xyz, view));
  float sharp = clamp(1.15 - 2.0 * wet.wetRoughness, 0.0, 1.0);
  float glint = 0.14 * wet.water * length(wet.wetNormal.xz);
  return (0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing * sharp * sharp) * wet.wetness + glint;
}`,
  wgsl: /* wgsl */ `
uniform cbWetState: mat4x4f;
uniform cbWetFrame: mat4x4f;
uniform cbWetDryX: mat4x4f;
uniform cbWetDryY: mat4x4f;
uniform cbWetDryZ: mat4x4f;
uniform cbWetMesh: mat4x4f;
var cbWetShelter: texture_2d<f32>;
var cbWetNoise: texture_2d<f32>;
var cbWetNoiseSampler: sampler;
struct cbWetSurfaceResult { wetColor: vec3f, wetRoughness: f32, wetNormal: vec4f, wetness: f32, water: f32 }
fn cbTrickle(place: vec2f, bend: f32, pixel: f32, time: f32) -> vec2f {
  let across = place.x * 8.0 + bend;
  let lane = fract(floor(across) / 64.0) * 64.0;
  let luck = fract(lane * (0.618 + 0.137 * lane));
  let run = place.y * 0.5 + luck * 17.0 + time * (2.0 + floor(luck * 4.0)) / 16.0;
  let behind = fract(run);
  let bead = behind * 60.0 - 1.0;
  let width = max(0.11 * sqrt(max(1.0 - bead * bead, 0.0)), min(behind * 60.0, 1.0) * (0.07 - 0.13 * behind));
  let blurred = max(width, 0.0) + pixel * 6.0;
  let side = clamp((fract(across) - 0.25 - 0.5 * fract(luck * 7.0 + floor(run) * 0.375)) / blurred, -1.0, 1.0);
  return vec2f(1.0, side) * (1.0 - side * side * side * side) * max(width, 0.0) / blurred * (1.0 - smoothstep(0.015, 0.04, pixel));
}
fn cbWetSurface(position: vec4f, normal: vec4f, bumped: vec4f, color: vec3f, roughness: f32, metallic: f32) -> cbWetSurfaceResult {
  let soak = uniforms.cbWetState[2];
  if (soak.x <= 0.0) { return cbWetSurfaceResult(color, roughness, bumped, 0.0, 0.0); }
  let offset = position.xyz - uniforms.cbWetState[0].xyz;
  let meters = offset * uniforms.cbWetState[0].w;
  let point = meters + uniforms.cbWetState[1].xyz;
  let stepX = dpdx(meters);
  let stepY = dpdy(meters);
  var outward = normalize(normal.xyz);
  if (!fragmentInputs.frontFacing && dot(outward, offset) > 0.0) { outward = -outward; }
  let time = uniforms.cbWetState[1].w;
  let sideways = select(uniforms.cbWetMesh[0], uniforms.cbWetMesh[1], abs(dot(outward, uniforms.cbWetMesh[0].xyz)) > abs(dot(outward, uniforms.cbWetMesh[1].xyz)));
  let wall = vec2f(dot(sideways, vec4f(meters, 1.0)), point.y);
  let steep = outward.y < 0.94;
  let broad = textureSampleBias(cbWetNoise, cbWetNoiseSampler, select(point.xz / 32.0, wall / vec2f(8.0, 16.0), steep), -1.5) - 0.5;
#ifdef CLOUDBURST_WET_LOW
  let fine = vec4f(0.0);
#else
  let fine = textureSampleBias(cbWetNoise, cbWetNoiseSampler, select(point.xz * 0.75, (wall + vec2f(0.0, time * 0.25)) / vec2f(4.0, 8.0), steep), -0.75) - 0.5;
#endif
  var height = 0.5 + broad.x * 0.94 + fine.w * 0.06;
  let shore = max(2.0 * fwidth(height), 0.06);

  var probe = offset + outward * (1.0 - outward.y) * 0.75 / uniforms.cbWetFrame[0].x;
  if (!steep) { probe += vec3f(broad.yz * 0.1 + fine.yz * 0.08, 0.0).xzy / uniforms.cbWetState[0].w; }
  var open = cbShelterExposure(probe, outward, uniforms.cbWetFrame, cbWetShelter) * smoothstep(-0.8, -0.2, outward.y);
#ifndef CLOUDBURST_WET_NO_VOLUMES
  if (soak.w > 0.0) { open *= cbOutsideDryVolumes(offset, uniforms.cbWetDryX, uniforms.cbWetDryY, uniforms.cbWetDryZ); }
#endif
  let wetness = smoothstep(0.0, 1.0, soak.x * 1.6 - height * 0.6) * open;
  var water = 0.0;
  var ripple = 0.0;
  var slope = vec3f(0.0);
  if (steep) {
#ifndef CLOUDBURST_WET_LOW
    let flow = smoothstep(0.6, 1.0, wetness) * (1.0 - smoothstep(0.8, 0.94, outward.y));
    let pixel = abs(dot(stepX, sideways.xyz)) + abs(dot(stepY, sideways.xyz));
    let trickle = cbTrickle(wall, broad.w * 0.4 + broad.y * 0.2, pixel + 0.0001, time) * flow;
    water = trickle.x;
    slope = sideways.xyz * (trickle.y * 0.8 + fine.y * 0.07 * flow) + vec3f(0.0, fine.z * 0.05 * flow + water * 0.45, 0.0);
#endif
    height = 0.55 + 0.5 * broad.x;
  } else {
    let level = soak.z * open * open * smoothstep(0.985, 0.998, outward.y);
    water = clamp((level * (1.0 + shore) - height) / shore, 0.0, 1.0);
    height = clamp((height - level) * 2.0 + 0.25 + fine.w * 0.3, 0.0, 1.0);
#ifdef CLOUDBURST_WET_LOW
    ripple = 0.05 * uniforms.cbWetState[3].y;
#else
    slope = vec3f(fine.y, 0.0, fine.z) * 0.16 * wetness * (1.0 - water) * smoothstep(0.94, 0.98, outward.y);
    if (water > 0.0) {
      let rings = cbRainRings(point.xz, stepX.xz, stepY.xz, uniforms.cbWetState[3]);
      slope -= vec3f(rings.x, 0.0, rings.y) * water * 1.4;
      ripple = rings.z;
    }
#endif
  }
  let porosity = select(soak.y, clamp((roughness - 0.5) / 0.4, 0.0, 1.0), soak.y < 0.0);
  let wetColor = color * (1.0 - 0.8 * porosity * (1.0 - metallic) * wetness) * (1.0 - 0.3 * water);
  let wetRoughness = mix(roughness * mix(1.0, 0.28 + 0.28 * height, wetness), min(roughness, 0.07) + ripple, water);
  let filmed = mix(bumped.xyz, outward * sign(dot(outward, bumped.xyz)), max(0.3 * wetness, water)) + slope;
  return cbWetSurfaceResult(wetColor, wetRoughness, vec4f(select(bumped.xyz, normalize(filmed), wetness > 0.0), 0.0), wetness, water);
}
fn cbWetSheen(wet: cbWetSurfaceResult, view: vec3f) -> f32 {
  let grazing = 1.0 - abs(dot(wet.wetNormal.xyz, view));
  let sharp = clamp(1.15 - 2.0 * wet.wetRoughness, 0.0, 1.0);
  let glint = 0.14 * wet.water * length(wet.wetNormal.xz);
  return (0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing * sharp * sharp) * wet.wetness + glint;
}`,
};
