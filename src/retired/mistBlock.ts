import { HazeGrain } from "../rain/glowPaintBlock.js";
import { defineBlock } from "../render/graph/functionBlock.js";
import { noiseChunk } from "../render/noise/hashChunk.js";
import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { shelterDepthChunk, ShelterFrame } from "../weather/shelter/shelterChunk.js";

const headroomChunk: IShaderChunk = {
  name: "headroom",
  needs: [shelterDepthChunk],
  constants: { MAX_HEADROOM: 4 },
  glsl: /* glsl */ `
// How far a position is above the first surface, in lengths of "soft". Of two looks aside, one misses any pole.
float cbHeadroom(vec3 position, vec3 aside, float soft, float unitsPerMeter, CbShelterFrame frame, highp sampler2D map) {
  float first = cbShelterDistance((position + aside) * unitsPerMeter, frame, map);
  float second = cbShelterDistance((position - aside) * unitsPerMeter, frame, map);
  return clamp(max(first, second) / (unitsPerMeter * soft), -MAX_HEADROOM, MAX_HEADROOM);
}`,
  wgsl: /* wgsl */ `
fn cbHeadroom(position: vec3f, aside: vec3f, soft: f32, unitsPerMeter: f32, frame: CbShelterFrame, map: texture_2d<f32>) -> f32 {
  let first = cbShelterDistance((position + aside) * unitsPerMeter, frame, map);
  let second = cbShelterDistance((position - aside) * unitsPerMeter, frame, map);
  return clamp(max(first, second) / (unitsPerMeter * soft), -MAX_HEADROOM, MAX_HEADROOM);
}`,
};

const MistShell = /* @__PURE__ */ definePacked("MistShell", "Vector4", {
  distanceInRadii: "x",
  shareOfHaze: "y",
  /** Around the shells' axis, from 0 to 1. */
  turn: "z",
  sheetSize: "w",
});

const MistExtent = /* @__PURE__ */ definePacked("MistExtent", "Vector4", {
  radius: "x",
  farthestDrawn: "y",
  unitsPerMeter: "z",
  opticalDepth: "w",
});

const MistDrift = /* @__PURE__ */ definePacked("MistDrift", "Vector4", {
  /** The eye's place in the drifting sheets. */
  eye: "xy",
  churn: "z",
  /** How far the fine streaks have fallen. */
  fallen: "w",
});

/** Places a vertex of one of several shells of mist around the eye. No effect uses it, but saved graphs may hold it. */
export const MistBlock = /* @__PURE__ */ defineBlock({
  className: "RainMistBlock",
  stage: "Vertex",
  inputs: {
    position: "Vector3",
    shell: MistShell,
    fall: "Vector3",
    extent: MistExtent,
    drift: MistDrift,
    pixel: "Float",
    shelterFrame: ShelterFrame,
  },
  samplers: { shelter: "data" },
  outputs: { point: "Vector3", drawnAt: "Vector3", toEye: "Vector3", alpha: "Float", grain: HazeGrain },
  savedAs: { point: "place", grain: "veil" },
  needs: [noiseChunk, headroomChunk],
  constants: {
    /** The broad sheets are four times the size of the narrow ones, which lean. */
    BROAD_SCALE: 0.25,
    BROAD_SHARE: 0.6,
    NARROW_LEAN: 1.5,
    THINNEST_SHEET: 0.25,
    SHEET_CONTRAST: 1.5,
    /** By the sine of the elevation: most of the haze is gone from the first to the second, and all by the third. */
    THINNING: [0.03, 0.4, 0.9],
    LOW_SHARE: 0.75,
    /** Shells beyond this ask the shelter map here, and near the eye. */
    SHELTER_REACH_M: 26,
    FAR_PROBE_SPREAD: 0.45,
    NEAR_PROBE_SPREAD_M: 0.6,
    FADE_LENGTH_M: 0.6,
    FADE_PER_DEPTH: 0.4,
    /** The fine streaks need pixels under 1/225 rad, and show on the near shells only. */
    PIXELS_PER_RADIAN: 450,
    LAST_STREAKED_RADII: 2.1,
    LANES: 1400,
    DASHES_PER_RADIUS: 22,
  },
  glsl: /* glsl */ `
  vec3 side = normalize(vec3(-fall.y, fall.x, 0.0));
  vec3 ray = side * position.x - fall * position.y + cross(fall, side) * position.z;
  float range = shell.distanceInRadii * extent.radius;
  vec3 point = ray * range;
  vec2 column = (point.xz - fall.xz * dot(point, fall) + drift.eye) / shell.sheetSize;
  float broad = cbNoise(column * BROAD_SCALE + vec2(0.0, drift.churn));
  float narrow = cbNoise(column - vec2(drift.churn, 0.0) + position.y * NARROW_LEAN);
  float sheets = THINNEST_SHEET + SHEET_CONTRAST * smoothstep(0.25, 0.75, mix(narrow, broad, BROAD_SHARE));
  float upright = 1.0 - position.y * position.y;
  float overhead = (1.0 - LOW_SHARE * smoothstep(THINNING.x, THINNING.y, ray.y)) * (1.0 - smoothstep(THINNING.y, THINNING.z, ray.y));
  float alpha = 1.0 - exp(-extent.opticalDepth * shell.shareOfHaze * mix(1.0, sheets, upright) * overhead);

  vec3 probe = point * vec2(min(1.0, SHELTER_REACH_M / max(length(point.xz), 1.0)), 1.0).xyx;
  vec3 farAside = vec3(probe.x, 0.0, probe.z) * FAR_PROBE_SPREAD;
  vec3 aside = range > SHELTER_REACH_M ? farAside : vec3(-ray.z, 0.0, ray.x) * NEAR_PROBE_SPREAD_M;
  float soft = FADE_LENGTH_M + FADE_PER_DEPTH * max(0.0, -point.y);
  float headroom = cbHeadroom(probe - aside, aside, soft, extent.unitsPerMeter, shelterFrame, shelter);
  float resolved = clamp(2.0 - PIXELS_PER_RADIAN * pixel, 0.0, 1.0) * step(shell.distanceInRadii, LAST_STREAKED_RADII);
  float along = position.y * DASHES_PER_RADIUS * shell.distanceInRadii + drift.fallen;
  CbHazeGrain grain = CbHazeGrain(shell.turn * LANES, along, headroom, upright * upright * resolved);
  return Result(point, ray * min(range, extent.farthestDrawn), -ray, alpha, grain);`,
  wgsl: /* wgsl */ `
  let side = normalize(vec3f(-fall.y, fall.x, 0.0));
  let ray = side * position.x - fall * position.y + cross(fall, side) * position.z;
  let range = shell.distanceInRadii * extent.radius;
  let point = ray * range;
  let column = (point.xz - fall.xz * dot(point, fall) + drift.eye) / shell.sheetSize;
  let broad = cbNoise(column * BROAD_SCALE + vec2f(0.0, drift.churn));
  let narrow = cbNoise(column - vec2f(drift.churn, 0.0) + position.y * NARROW_LEAN);
  let sheets = THINNEST_SHEET + SHEET_CONTRAST * smoothstep(0.25, 0.75, mix(narrow, broad, BROAD_SHARE));
  let upright = 1.0 - position.y * position.y;
  let overhead = (1.0 - LOW_SHARE * smoothstep(THINNING.x, THINNING.y, ray.y)) * (1.0 - smoothstep(THINNING.y, THINNING.z, ray.y));
  let alpha = 1.0 - exp(-extent.opticalDepth * shell.shareOfHaze * mix(1.0, sheets, upright) * overhead);

  let probe = point * vec2f(min(1.0, SHELTER_REACH_M / max(length(point.xz), 1.0)), 1.0).xyx;
  let farAside = vec3f(probe.x, 0.0, probe.z) * FAR_PROBE_SPREAD;
  let aside = select(vec3f(-ray.z, 0.0, ray.x) * NEAR_PROBE_SPREAD_M, farAside, range > SHELTER_REACH_M);
  let soft = FADE_LENGTH_M + FADE_PER_DEPTH * max(0.0, -point.y);
  let headroom = cbHeadroom(probe - aside, aside, soft, extent.unitsPerMeter, shelterFrame, shelter);
  let resolved = saturate(2.0 - PIXELS_PER_RADIAN * pixel) * step(shell.distanceInRadii, LAST_STREAKED_RADII);
  let along = position.y * DASHES_PER_RADIUS * shell.distanceInRadii + drift.fallen;
  let grain = CbHazeGrain(shell.turn * LANES, along, headroom, upright * upright * resolved);
  return Result(point, ray * min(range, extent.farthestDrawn), -ray, alpha, grain);`,
});
