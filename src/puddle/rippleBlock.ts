import { defineBlock } from "../core/functionBlock.js";
import { ringsChunk } from "../weather/rings.js";
import { shelterDepthChunk } from "../weather/shelterChunk.js";

/**
 * Shapes and colours the surface. `ripple` is its slope along X and Z and its roughness, and `body` its linear colour.
 *
 * - `motion`: the swirl's radius and phase, the slope of the wind's chop, and the kind of pattern: 0 for the built-in
 *   one, which also stirs calm water, 1 for a linear texture, 2 for one in gamma.
 * - `tiling`: the pattern's scale and offset. `drift`: how far the two layers of chop have moved, in tiles.
 */
export const PuddleRippleBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleRippleBlock",
  stage: "Fragment",
  call: "cbPuddleRipple",
  inputs: {
    place: "Vector4",
    offset: "Vector3",
    state: "Vector4",
    motion: "Vector4",
    tiling: "Vector4",
    tint: "Color3",
    drift: "Vector4",
    rings: "Vector4",
    shelterFrame: "Matrix",
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
  },
  samplers: { pattern: "2d", noise: "2d", waves: "2d", shelter: "2d" },
  outputs: { ripple: "Vector3", body: "Color3" },
  chunk: {
    name: "puddleRipple",
    needs: [ringsChunk, shelterDepthChunk],
    glsl: /* glsl */ `
struct cbPuddleRippleResult { vec3 ripple; vec3 body; };
cbPuddleRippleResult cbPuddleRipple(vec4 place, vec3 offset, vec4 state, vec4 motion, vec4 tiling, vec3 tint, vec4 drift,
    vec4 rings, mat4 shelterFrame, mat4 dryX, mat4 dryY, mat4 dryZ, sampler2D pattern, sampler2D noise, sampler2D waves,
    highp sampler2D shelter) {
  float pixel = length(fwidth(place.zw));
  float phase = motion.y + 8.0 * (place.x + place.y);
  vec3 texel = texture(pattern, ((place.xy - 0.1) * 1.25 + motion.x * vec2(cos(phase), sin(phase))) * tiling.xy + tiling.zw).rgb;
  vec3 calm = (texel - 0.5) * max(1.0 - motion.w - 3.0 * pixel, 0.0);
  vec3 body = motion.w > 0.5 ? tint * texel * (motion.w > 1.5 ? texel : vec3(1.0)) : tint + tint * (1.0 - tint) * 0.6 * calm.b;
  vec2 wave = texture(waves, place.xy).rg;
  wave *= inversesqrt(1.0 + 6.0 * dot(wave, wave)) * min(4.0 * state.x, 1.0) * clamp(1.5 - 9.0 * pixel, 0.0, 1.0);
  vec3 ripple = vec3(calm.rg * 0.014 + wave, 0.0);
#ifndef PUDDLE_NO_RAIN
  vec2 chop = texture(noise, place.zw + drift.xy).rg + texture(noise, 0.5 * place.zw + drift.zw).rg - 1.0;
  float resolved = max(1.0 - 12.0 * pixel, 0.0);
  vec3 probe = offset + vec3(chop.x * 4.0, 1.5, chop.y * 4.0) / shelterFrame[0].x;
  float open = step(0.0, cbShelterDistance(probe, shelterFrame, shelter));
#ifndef PUDDLE_NO_DRY_VOLUMES
  open *= cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
#endif
  ripple += open * (cbRainRings(place.zw, dFdx(place.zw), dFdy(place.zw), rings) + motion.z * vec3(chop * resolved, 0.3 - 0.25 * resolved));
#endif
  return cbPuddleRippleResult(ripple * state.y, body);
}`,
    wgsl: /* wgsl */ `
struct cbPuddleRippleResult { ripple: vec3f, body: vec3f }
fn cbPuddleRipple(place: vec4f, offset: vec3f, state: vec4f, motion: vec4f, tiling: vec4f, tint: vec3f, drift: vec4f,
    rings: vec4f, shelterFrame: mat4x4f, dryX: mat4x4f, dryY: mat4x4f, dryZ: mat4x4f, pattern: texture_2d<f32>,
    patternSampler: sampler, noise: texture_2d<f32>, noiseSampler: sampler, waves: texture_2d<f32>, wavesSampler: sampler,
    shelter: texture_2d<f32>, shelterSampler: sampler) -> cbPuddleRippleResult {
  let pixel = length(fwidth(place.zw));
  let phase = motion.y + 8.0 * (place.x + place.y);
  let texel = textureSample(pattern, patternSampler, ((place.xy - 0.1) * 1.25 + motion.x * vec2f(cos(phase), sin(phase))) * tiling.xy + tiling.zw).rgb;
  let calm = (texel - 0.5) * max(1.0 - motion.w - 3.0 * pixel, 0.0);
  let body = select(tint + tint * (1.0 - tint) * 0.6 * calm.b, tint * texel * select(vec3f(1.0), texel, motion.w > 1.5), motion.w > 0.5);
  var wave = textureSample(waves, wavesSampler, place.xy).rg;
  wave *= inverseSqrt(1.0 + 6.0 * dot(wave, wave)) * min(4.0 * state.x, 1.0) * saturate(1.5 - 9.0 * pixel);
  var ripple = vec3f(calm.rg * 0.014 + wave, 0.0);
#ifndef PUDDLE_NO_RAIN
  let chop = textureSample(noise, noiseSampler, place.zw + drift.xy).rg + textureSample(noise, noiseSampler, 0.5 * place.zw + drift.zw).rg - 1.0;
  let resolved = max(1.0 - 12.0 * pixel, 0.0);
  let probe = offset + vec3f(chop.x * 4.0, 1.5, chop.y * 4.0) / shelterFrame[0].x;
  var open = step(0.0, cbShelterDistance(probe, shelterFrame, shelter));
#ifndef PUDDLE_NO_DRY_VOLUMES
  open *= cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
#endif
  ripple += open * (cbRainRings(place.zw, dpdx(place.zw), dpdy(place.zw), rings) + motion.z * vec3f(chop * resolved, 0.3 - 0.25 * resolved));
#endif
  return cbPuddleRippleResult(ripple * state.y, body);
}`,
  },
});
