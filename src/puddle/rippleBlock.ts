import { defineBlock } from "../core/functionBlock.js";
import { ringsChunk } from "../weather/rings.js";
import { shelterChunk } from "../weather/shelterChunk.js";

/**
 * Shapes the surface. `ripple` is its slope along X and Z, its roughness, and the built-in pattern; `swirled` is where
 * to read the user's pattern.
 *
 * - `motion`: the swirl's radius and phase, the slope of the wind's chop, and 1 while there are waves.
 * - `drift`: how far the two layers of chop have moved, in tiles.
 */
export const PuddleRippleBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleRippleBlock",
  stage: "Fragment",
  call: "cbPuddleRipple",
  inputs: {
    uv: "Vector2",
    offset: "Vector3",
    point: "Vector2",
    state: "Vector4",
    motion: "Vector4",
    drift: "Vector4",
    rings: "Vector4",
    shelterFrame: "Matrix",
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
  },
  samplers: { noise: "2d", waves: "2d", shelter: "2d" },
  outputs: { ripple: "Vector4", swirled: "Vector2" },
  chunk: {
    name: "puddleRipple",
    needs: [ringsChunk, shelterChunk],
    glsl: /* glsl */ `
struct cbPuddleRippleResult { vec4 ripple; vec2 swirled; };
cbPuddleRippleResult cbPuddleRipple(vec2 uv, vec3 offset, vec2 point, vec4 state, vec4 motion, vec4 drift, vec4 rings,
    mat4 shelterFrame, mat4 dryX, mat4 dryY, mat4 dryZ, sampler2D noise, sampler2D waves, highp sampler2D shelter) {
  vec2 stepX = dFdx(point);
  vec2 stepY = dFdy(point);
  float phase = motion.y + 8.0 * (uv.x + uv.y);
  vec2 swirl = motion.x * vec2(cos(phase), sin(phase));
  vec4 ripple = vec4(0.0);
  if (state.y > 0.0) {
    vec3 calm = (textureLod(noise, 0.25 * point + 0.6 * swirl, 0.0).rgb - 0.5) * max(1.0 - 3.0 * state.w, 0.0);
    ripple = vec4(calm.rg * 0.012, 0.0, calm.b);
    if (rings.y + motion.z > 0.0) {
      float open = cbShelterExposure(offset, vec3(0.0, 1.0, 0.0), shelterFrame, shelter)
        * cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
      vec2 chop = textureLod(noise, point + drift.xy, 0.0).rg + textureLod(noise, 0.5 * point + drift.zw, 0.0).rg - 1.0;
      float resolved = max(1.0 - 12.0 * state.w, 0.0);
      ripple.xyz += open * (cbRainRings(point, stepX, stepY, rings)
        + motion.z * vec3(chop * resolved, 0.3 - 0.2 * resolved));
    }
    if (motion.w > 0.0) {
      vec2 wave = textureLod(waves, uv, 0.0).rg;
      ripple.xy += wave * inversesqrt(1.0 + 9.0 * dot(wave, wave)) * smoothstep(0.0, 0.35, state.x)
        * clamp(1.5 - 10.0 * state.w, 0.0, 1.0);
    }
    ripple.xy *= state.y;
  }
  return cbPuddleRippleResult(ripple, (uv - 0.1) * 1.25 + swirl);
}`,
    wgsl: /* wgsl */ `
struct cbPuddleRippleResult { ripple: vec4f, swirled: vec2f }
fn cbPuddleRipple(uv: vec2f, offset: vec3f, point: vec2f, state: vec4f, motion: vec4f, drift: vec4f, rings: vec4f,
    shelterFrame: mat4x4f, dryX: mat4x4f, dryY: mat4x4f, dryZ: mat4x4f, noise: texture_2d<f32>, noiseSampler: sampler,
    waves: texture_2d<f32>, wavesSampler: sampler, shelter: texture_2d<f32>, shelterSampler: sampler) -> cbPuddleRippleResult {
  let stepX = dpdx(point);
  let stepY = dpdy(point);
  let phase = motion.y + 8.0 * (uv.x + uv.y);
  let swirl = motion.x * vec2f(cos(phase), sin(phase));
  var ripple = vec4f(0.0);
  if (state.y > 0.0) {
    let calm = (textureSampleLevel(noise, noiseSampler, 0.25 * point + 0.6 * swirl, 0.0).rgb - 0.5) * max(1.0 - 3.0 * state.w, 0.0);
    ripple = vec4f(calm.rg * 0.012, 0.0, calm.b);
    if (rings.y + motion.z > 0.0) {
      let open = cbShelterExposure(offset, vec3f(0.0, 1.0, 0.0), shelterFrame, shelter)
        * cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
      let chop = textureSampleLevel(noise, noiseSampler, point + drift.xy, 0.0).rg
        + textureSampleLevel(noise, noiseSampler, 0.5 * point + drift.zw, 0.0).rg - 1.0;
      let resolved = max(1.0 - 12.0 * state.w, 0.0);
      ripple += vec4f(open * (cbRainRings(point, stepX, stepY, rings)
        + motion.z * vec3f(chop * resolved, 0.3 - 0.2 * resolved)), 0.0);
    }
    var slope = ripple.xy;
    if (motion.w > 0.0) {
      let wave = textureSampleLevel(waves, wavesSampler, uv, 0.0).rg;
      slope += wave * inverseSqrt(1.0 + 9.0 * dot(wave, wave)) * smoothstep(0.0, 0.35, state.x)
        * saturate(1.5 - 10.0 * state.w);
    }
    ripple = vec4f(slope * state.y, ripple.zw);
  }
  return cbPuddleRippleResult(ripple, (uv - 0.1) * 1.25 + swirl);
}`,
  },
});
