import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import { shelterDepthChunk, ShelterFrame } from "../../weather/shelter/shelterChunk.js";
import { RING_SLOPE } from "../../weather/water/facetChunk.js";
import { WaterState } from "../../weather/water/glintBlock.js";
import { Rings, ringsChunk, Ripple } from "../../weather/water/rings.js";
import { MAP_SPAN } from "../shape/depthMap.js";
import { PuddlePoint } from "./shoreBlocks.js";

export const PuddleMotion = /* @__PURE__ */ definePacked("PuddleMotion", "Vector4", {
  swirlRadius: "x",
  swirlPhase: "y",
  /** The slope of the wind's chop. */
  chop: "z",
  /** 0 for the built-in pattern, which also stirs calm water, 1 for a linear texture, 2 for one in gamma space. */
  patternKind: "w",
});

export const Tiling = /* @__PURE__ */ definePacked("Tiling", "Vector4", { scale: "xy", offset: "zw" });

/** How far the two layers of chop have moved, in tiles. */
export const ChopDrift = /* @__PURE__ */ definePacked("ChopDrift", "Vector4", { fine: "xy", broad: "zw" });

/** Shapes the surface, and gives the water's `body` its linear colour. */
export const PuddleRippleBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleRippleBlock",
  stage: "Fragment",
  inputs: {
    point: PuddlePoint,
    offset: "Vector3",
    state: WaterState,
    motion: PuddleMotion,
    tiling: Tiling,
    tint: "Color3",
    drift: ChopDrift,
    rings: Rings,
    shelterFrame: ShelterFrame,
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
    /** On ground that is this wet, it ripples as the pools there do. */
    soaked: "Float",
  },
  optional: ["soaked"],
  samplers: { pattern: "2d", noise: "2d", waves: "2d", shelter: "data" },
  outputs: { ripple: Ripple, body: "Color3" },
  savedAs: { point: "place" },
  needs: [ringsChunk, shelterDepthChunk],
  constants: {
    MAP_SPAN,
    RING_SLOPE,
    SOAKED_CHOP: 0.25,
    SWIRL_RADIANS_ACROSS: 8,
    CALM_SLOPE: 0.014,
    CALM_MOTTLE: 0.6,
    /** How fast a pixel's size in metres takes each kind of slope away. */
    CALM_FADE_PER_M: 3,
    WAVE_FADE_PER_M: 9,
    CHOP_FADE_PER_M: 12,
    /** Crossing waves level off at a slope of 1 / √6. */
    WAVE_LIMIT: 6,
    /** Waves have their full height from a quarter of the depth on. */
    SHOAL_RATE: 4,
    /** The edge of a roof's shelter is ragged by this many cells. */
    RAGGED_CELLS: 2.5,
    PROBE_HEIGHT_CELLS: 1.5,
    FAR_CHOP_ROUGHNESS: 0.3,
    NEAR_CHOP_ROUGHNESS: 0.05,
  },
  glsl: /* glsl */ `
  float pixel = length(fwidth(point.metres));
  float phase = motion.swirlPhase + SWIRL_RADIANS_ACROSS * (point.uv.x + point.uv.y);
  vec2 swirled = (point.uv - 0.5) * MAP_SPAN + 0.5 + motion.swirlRadius * vec2(cos(phase), sin(phase));
  vec3 texel = texture(pattern, swirled * tiling.scale + tiling.offset).rgb;
  vec3 calm = (texel - 0.5) * max(1.0 - motion.patternKind - CALM_FADE_PER_M * pixel, 0.0);
  vec3 patterned = tint * texel * (motion.patternKind > 1.5 ? texel : vec3(1.0));
  vec3 body = motion.patternKind > 0.5 ? patterned : tint + tint * (1.0 - tint) * CALM_MOTTLE * calm.b;

  vec2 wave = texture(waves, point.uv).rg;
  wave *= inversesqrt(1.0 + WAVE_LIMIT * dot(wave, wave)) * min(SHOAL_RATE * state.depth, 1.0);
  vec2 slope = calm.rg * CALM_SLOPE + wave * clamp(1.5 - WAVE_FADE_PER_M * pixel, 0.0, 1.0);
  float roughness = 0.0;
#ifndef CB_NO_RAIN
  vec2 chop = texture(noise, point.metres + drift.fine).rg + texture(noise, 0.5 * point.metres + drift.broad).rg - 1.0;
  float resolved = max(1.0 - CHOP_FADE_PER_M * pixel, 0.0);
  vec3 probe = offset + vec3(chop.x * RAGGED_CELLS, PROBE_HEIGHT_CELLS, chop.y * RAGGED_CELLS) / shelterFrame.cellsPerUnit;
  float open = step(0.0, cbShelterDistance(probe, shelterFrame, shelter)) * cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
  float blown = motion.chop * mix(1.0, SOAKED_CHOP, soaked);
  CbRipple rained = cbRainRings(point.metres, dFdx(point.metres), dFdy(point.metres), rings);
  slope += open * (rained.slope * mix(1.0, RING_SLOPE, soaked) + blown * chop * resolved);
  roughness = open * (rained.roughness + blown * mix(FAR_CHOP_ROUGHNESS, NEAR_CHOP_ROUGHNESS, resolved));
#endif
  return Result(CbRipple(slope * state.cover, roughness * state.cover), body);`,
  wgsl: /* wgsl */ `
  let pixel = length(fwidth(point.metres));
  let phase = motion.swirlPhase + SWIRL_RADIANS_ACROSS * (point.uv.x + point.uv.y);
  let swirled = (point.uv - 0.5) * MAP_SPAN + 0.5 + motion.swirlRadius * vec2f(cos(phase), sin(phase));
  let texel = textureSample(pattern, patternSampler, swirled * tiling.scale + tiling.offset).rgb;
  let calm = (texel - 0.5) * max(1.0 - motion.patternKind - CALM_FADE_PER_M * pixel, 0.0);
  let patterned = tint * texel * (select(vec3f(1.0), texel, motion.patternKind > 1.5));
  let body = select(tint + tint * (1.0 - tint) * CALM_MOTTLE * calm.b, patterned, motion.patternKind > 0.5);

  var wave = textureSample(waves, wavesSampler, point.uv).rg;
  wave *= inverseSqrt(1.0 + WAVE_LIMIT * dot(wave, wave)) * min(SHOAL_RATE * state.depth, 1.0);
  var slope = calm.rg * CALM_SLOPE + wave * saturate(1.5 - WAVE_FADE_PER_M * pixel);
  var roughness = 0.0;
#ifndef CB_NO_RAIN
  let chop = textureSample(noise, noiseSampler, point.metres + drift.fine).rg + textureSample(noise, noiseSampler, 0.5 * point.metres + drift.broad).rg - 1.0;
  let resolved = max(1.0 - CHOP_FADE_PER_M * pixel, 0.0);
  let probe = offset + vec3f(chop.x * RAGGED_CELLS, PROBE_HEIGHT_CELLS, chop.y * RAGGED_CELLS) / shelterFrame.cellsPerUnit;
  let open = step(0.0, cbShelterDistance(probe, shelterFrame, shelter)) * cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
  let blown = motion.chop * mix(1.0, SOAKED_CHOP, soaked);
  let rained = cbRainRings(point.metres, dpdx(point.metres), dpdy(point.metres), rings);
  slope += open * (rained.slope * mix(1.0, RING_SLOPE, soaked) + blown * chop * resolved);
  roughness = open * (rained.roughness + blown * mix(FAR_CHOP_ROUGHNESS, NEAR_CHOP_ROUGHNESS, resolved));
#endif
  return Result(CbRipple(slope * state.cover, roughness * state.cover), body);`,
});
