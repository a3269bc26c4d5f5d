import { defineBlock } from "../render/graph/functionBlock.js";
import { definePacked } from "../render/shader/packed.js";
import { LampPositions, LightAxes, LightColors, scatterChunk } from "../weather/precipitation/lightBlocks.js";
import { shelterDepthChunk, ShelterFrame } from "../weather/shelter/shelterChunk.js";
import { HazeGrain } from "./glowPaintBlock.js";

/** A vertex of the disc that each lamp has. */
export const GlowVertex = /* @__PURE__ */ definePacked("GlowVertex", "Vector3", {
  /** From the disc's middle, in its radii. */
  point: "xy",
  lamp: "z",
});

/** The fine rain within a glow. */
export const GlowStreaks = /* @__PURE__ */ definePacked("GlowStreaks", "Vector4", {
  /** The way that it falls. Its length is the streaks in a radian. */
  fall: "xyz",
  fallen: "w",
});

/**
 * Places and colours a vertex of the haze around a lamp, on a disc that faces the eye. The light that spray scatters
 * along a ray past a lamp goes with one over the ray's distance from it, times what the lamp sends in the directions that
 * the ray crosses.
 */
export const GlowBlock = /* @__PURE__ */ defineBlock({
  className: "RainGlowBlock",
  stage: "Vertex",
  inputs: {
    position: GlowVertex,
    haze: "Vector4",
    lamps: LampPositions,
    cones: LightAxes,
    colors: LightColors,
    tint: "Color3",
    unitsPerMeter: "Float",
    shelterFrame: ShelterFrame,
    streaks: GlowStreaks,
  },
  optional: ["streaks"],
  samplers: { shelter: "data" },
  outputs: { point: "Vector3", color: "Color4", grain: HazeGrain },
  savedAs: { lamps: "places", point: "place", grain: "veil" },
  needs: [scatterChunk, shelterDepthChunk],
  constants: {
    /** A lamp that falls off linearly has a far smaller intensity for the same light. */
    LINEAR_LAMP_GAIN: 8,
    /** The disc's radius at a power of 1, and its limit. */
    REACH_M: 3.5,
    MAX_REACH_M: 1 / 0.14,
    /** Four directions along the ray stand for all, as cosines with the way to the eye. */
    ONWARD: [-0.5, -0.05, 0.35, 0.7],
    BULB_RADIUS_M: 0.15,
    MAX_ALPHA: 0.6,
    HALF_ALPHA_GLOW: 4,
    /** The glow is gone when the eye is within this share of its radius. */
    INSIDE: 0.2,
    BRIGHTNESS: 1.2,
    /** The shelter is asked on a ring about the lamp, past its own shade and post. */
    PROBES: 6,
    PROBE_RING_M: 1.1,
    /** Two probes in the open are enough for the whole glow. */
    OPEN_PROBES: 2,
    MAX_HEIGHT_M: 20,
    FADE_LENGTH_M: 1.2,
    STREAK_LANES: 26,
    STREAK_CONTRAST: 1.2,
  },
  glsl: /* glsl */ `
  vec4 lane = vec4(equal(vec4(position.lamp), vec4(0.0, 1.0, 2.0, 3.0)));
  vec3 lamp = vec3(dot(lane, lamps.x), dot(lane, lamps.y), dot(lane, lamps.z));
  vec3 axis = vec3(dot(lane, cones.x), dot(lane, cones.y), dot(lane, cones.z));
  vec3 color = cbSumLights(lane, colors);
  float peak = max(max(color.r, color.g), max(color.b, 1e-9));
  float power = peak * dot(lane, haze) * mix(LINEAR_LAMP_GAIN, 1.0, dot(lane, colors.inverseSquare));
  float reach = min(REACH_M * sqrt(sqrt(power)), 1.0 / max(dot(lane, lamps.inverseRange), 1.0 / MAX_REACH_M));

  vec3 toEye = -normalize(lamp + 1e-4);
  vec3 side = normalize(vec3(-toEye.z, 0.0, toEye.x + 1e-6));
  float share = length(position.point);
  vec3 ray = (side * position.point.x + cross(side, toEye) * position.point.y) / share;
  vec3 point = lamp + ray * share * reach;
  vec4 inCone = dot(ray, axis) * sqrt(1.0 - ONWARD * ONWARD) + dot(toEye, axis) * ONWARD + dot(lane, cones.offset);
  vec4 lit = clamp(inCone, vec4(0.0), vec4(1.0));
  float glow = power * dot(lit * lit, cbScatter(ONWARD)) * (1.0 - share) / (share * reach + BULB_RADIUS_M);
  float alpha = MAX_ALPHA * glow / (glow + HALF_ALPHA_GLOW) * smoothstep(INSIDE * reach, reach + 0.01, length(lamp));

  // Every vertex asks at the same places, so the glow is whole. It fades towards level ground under the lamp.
  float open = 0.0;
  float height = 0.0;
  float probe = 0.0;
  do {
    float angle = 6.283 * probe / PROBES;
    vec3 place = lamp + vec3(cos(angle), 0.0, sin(angle)) * PROBE_RING_M;
    float clearance = cbShelterDistance(place * unitsPerMeter, shelterFrame, shelter) / unitsPerMeter;
    open += step(0.0, clearance);
    height = max(height, min(clearance, MAX_HEIGHT_M));
  } while (++probe < PROBES);
  float headroom = (point.y - lamp.y + height) / FADE_LENGTH_M;
  vec3 seen = (point - lamp) / (length(lamp) + BULB_RADIUS_M);
  float lanes = length(streaks.fall);
  vec3 across = cross(streaks.fall, toEye);
  CbHazeGrain grain = CbHazeGrain(dot(seen, across) + 256.0, dot(seen, streaks.fall) / STREAK_LANES - streaks.fallen, headroom, STREAK_CONTRAST * length(across) / (lanes + 1e-6));
  return Result(point, vec4(BRIGHTNESS * tint * sqrt(color / peak), alpha * min(open / OPEN_PROBES, 1.0)), grain);`,
  wgsl: /* wgsl */ `
  let lane = vec4f(vec4f(position.lamp) == vec4f(0.0, 1.0, 2.0, 3.0));
  let lamp = vec3f(dot(lane, lamps.x), dot(lane, lamps.y), dot(lane, lamps.z));
  let axis = vec3f(dot(lane, cones.x), dot(lane, cones.y), dot(lane, cones.z));
  let color = cbSumLights(lane, colors);
  let peak = max(max(color.r, color.g), max(color.b, 1e-9));
  let power = peak * dot(lane, haze) * mix(LINEAR_LAMP_GAIN, 1.0, dot(lane, colors.inverseSquare));
  let reach = min(REACH_M * sqrt(sqrt(power)), 1.0 / max(dot(lane, lamps.inverseRange), 1.0 / MAX_REACH_M));

  let toEye = -normalize(lamp + 1e-4);
  let side = normalize(vec3f(-toEye.z, 0.0, toEye.x + 1e-6));
  let share = length(position.point);
  let ray = (side * position.point.x + cross(side, toEye) * position.point.y) / share;
  let point = lamp + ray * share * reach;
  let inCone = dot(ray, axis) * sqrt(1.0 - ONWARD * ONWARD) + dot(toEye, axis) * ONWARD + dot(lane, cones.offset);
  let lit = clamp(inCone, vec4f(0.0), vec4f(1.0));
  let glow = power * dot(lit * lit, cbScatter(ONWARD)) * (1.0 - share) / (share * reach + BULB_RADIUS_M);
  let alpha = MAX_ALPHA * glow / (glow + HALF_ALPHA_GLOW) * smoothstep(INSIDE * reach, reach + 0.01, length(lamp));

  var open = 0.0;
  var height = 0.0;
  var probe = 0.0;
  loop {
    let angle = 6.283 * probe / PROBES;
    let place = lamp + vec3f(cos(angle), 0.0, sin(angle)) * PROBE_RING_M;
    let clearance = cbShelterDistance(place * unitsPerMeter, shelterFrame, shelter) / unitsPerMeter;
    open += step(0.0, clearance);
    height = max(height, min(clearance, MAX_HEIGHT_M));
    probe += 1;
    if (probe >= PROBES) { break; }
  }
  let headroom = (point.y - lamp.y + height) / FADE_LENGTH_M;
  let seen = (point - lamp) / (length(lamp) + BULB_RADIUS_M);
  let lanes = length(streaks.fall);
  let across = cross(streaks.fall, toEye);
  let grain = CbHazeGrain(dot(seen, across) + 256.0, dot(seen, streaks.fall) / STREAK_LANES - streaks.fallen, headroom, STREAK_CONTRAST * length(across) / (lanes + 1e-6));
  return Result(point, vec4f(BRIGHTNESS * tint * sqrt(color / peak), alpha * min(open / OPEN_PROBES, 1.0)), grain);`,
});
