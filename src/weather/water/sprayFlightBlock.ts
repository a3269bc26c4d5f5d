import { defineBlock } from "../../render/graph/functionBlock.js";
import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked } from "../../render/shader/packed.js";
import { Puff } from "./sprayBlocks.js";

/** How long the mist of a plume lasts, and that of a bow wave. */
export const SPRAY_SECONDS = [0.55, 0.4];

/** Where water was thrown from, in metres from the anchor, and how long ago. */
export const ThrowStart = /* @__PURE__ */ definePacked("ThrowStart", "Vector4", { point: "xyz", age: "w" });

/** What threw it: its level velocity in m/s, and its `side` as in `ILaunch`. */
export const ThrowSource = /* @__PURE__ */ definePacked("ThrowSource", "Vector4", {
  velocity: "xy",
  side: "z",
  alpha: "w",
});

/** `bow` is 1 for a bow wave and 0 for a plume. */
export const ThrowKind = /* @__PURE__ */ definePacked("ThrowKind", "Vector2", { seed: "x", bow: "y" });

/**
 * Flies the part of a throw that `corner.z` names: 0 is its puff of mist, and the rest are droplets. Each is launched
 * somewhere between flat and steep, and the air slows it to the wind.
 */
export const SprayFlightBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayFlightBlock",
  stage: "Vertex",
  inputs: { start: ThrowStart, source: ThrowSource, kind: ThrowKind, corner: "Vector3", wind: "Vector3" },
  outputs: { centre: "Vector3", axis: "Vector3", puff: Puff },
  needs: [hashChunk],
  constants: {
    /**
     * The flattest launch and the steepest: the share of the wheel's speed that it keeps, its speeds up and out to the
     * wheel's side for each root of that speed, and how fast the air stops it.
     */
    FLAT_MIST: [0.32, 0.4, 0.1, 2.3],
    STEEP_MIST: [0.55, 3.4, 0.55, 4.2],
    FLAT_DROPLET: [0.3, 0.2, 0, 2.5],
    STEEP_DROPLET: [0.55, 2.2, 0.5, 2.5],
    /** A bow wave is launched as that, times the first and plus the second. */
    BOW_TIMES: [1, 0.4, 1.5, 1],
    BOW_PLUS: [0.05, 0.1, 0.6, 0],
    /** Spreads the steepness of one throw after another evenly. Its droplets stray from it by the second share. */
    EVEN_STEP: 0.7549,
    STRAYING: 0.55,
    SIDEWAYS_SCATTER: 0.9,
    GRAVITY: 9.81,
    SPRAY_SECONDS,
    /** Droplets last this share of it. */
    DROPLET_LIFE: 0.76,
    /** Droplets are up to this much older than their throw, or each frame's would fly in a sheet. */
    STAGGER_SECONDS: 0.04,
    DROPLET_RADII_M: [0.0004, 0.0022],
    DROPLET_ALPHA: 1.9,
    SHUTTER_SECONDS: 0.004,
    /** A puff's radius, and its growth for each metre that it has risen. Past the third it thins out. */
    FIRST_RADIUS_M: 0.06,
    GROWTH: 0.5,
    DENSEST_M: 0.27,
    MIST_ALPHA: 1,
    /** A few puffs are up to this much denser while they are young, or the many would blend into an even haze. */
    CLUMPING: 6,
    /** It stays this many radii over the ground, which would cut it. */
    CLEARANCE: 0.7,
    /** It is drawn out by this share of its way from the wheel, so that the puffs join into a plume. */
    STRETCH: 0.17,
  },
  glsl: /* glsl */ `
  bool isMist = corner.z < 0.5;
  vec3 random = cbHash(vec3(kind.seed, corner.z, 1.0));
  float even = fract(kind.seed * EVEN_STEP);
  vec4 flight = isMist ? mix(FLAT_MIST, STEEP_MIST, even * even) : mix(FLAT_DROPLET, STEEP_DROPLET, mix(even, random.x, STRAYING));
  flight = mix(flight, flight * BOW_TIMES + BOW_PLUS, kind.bow);
  vec3 travel = vec3(source.velocity.x, 0.0, source.velocity.y);
  vec3 aside = normalize(vec3(travel.z, 0.0, -travel.x)) * (source.side * flight.z + SIDEWAYS_SCATTER * (random.y - 0.5));
  vec3 launch = travel * flight.x + (aside + vec3(0.0, flight.y, 0.0)) * sqrt(length(travel));
  float age = start.age + (isMist ? 0.0 : STAGGER_SECONDS * random.z);
  vec3 air = wind - vec3(0.0, isMist ? 0.0 : GRAVITY / flight.w, 0.0);
  float kept = exp(-flight.w * age);
  float flown = (1.0 - kept) / flight.w;
  vec3 way = launch * flown + air * (age - flown) + travel * (start.age - age);
  float spent = min(age / (mix(SPRAY_SECONDS.x, SPRAY_SECONDS.y, kind.bow) * (isMist ? 1.0 : DROPLET_LIFE)), 1.0);
  float alpha = source.alpha * (1.0 - spent * spent);
  if (!isMist) {
    float size = fract(61.0 * random.z);
    CbPuff droplet = CbPuff(mix(DROPLET_RADII_M.x, DROPLET_RADII_M.y, size * size * size), alpha * DROPLET_ALPHA * step(0.0, way.y), -1.0, 0.0);
    return Result(start.point + way, (mix(air, launch, kept) - travel) * SHUTTER_SECONDS, droplet);
  }
  float radius = FIRST_RADIUS_M + GROWTH * flown * launch.y;
  way.y = max(way.y, CLEARANCE * radius);
  float fresh = 1.0 - spent;
  float density = MIST_ALPHA * (1.0 + CLUMPING * fresh * fresh * random.z * random.z * random.z) * min(1.0, DENSEST_M / radius);
  vec3 axis = (way - travel * age) * STRETCH;
  return Result(start.point + way, axis / max(length(axis), 1.0), CbPuff(radius, alpha * fresh * density, kind.seed, fresh));`,
  wgsl: /* wgsl */ `
  let isMist = corner.z < 0.5;
  let random = cbHash(vec3f(kind.seed, corner.z, 1.0));
  let even = fract(kind.seed * EVEN_STEP);
  var flight = select(mix(FLAT_DROPLET, STEEP_DROPLET, mix(even, random.x, STRAYING)), mix(FLAT_MIST, STEEP_MIST, even * even), isMist);
  flight = mix(flight, flight * BOW_TIMES + BOW_PLUS, kind.bow);
  let travel = vec3f(source.velocity.x, 0.0, source.velocity.y);
  let aside = normalize(vec3f(travel.z, 0.0, -travel.x)) * (source.side * flight.z + SIDEWAYS_SCATTER * (random.y - 0.5));
  let launch = travel * flight.x + (aside + vec3f(0.0, flight.y, 0.0)) * sqrt(length(travel));
  let age = start.age + select(STAGGER_SECONDS * random.z, 0.0, isMist);
  let air = wind - vec3f(0.0, select(GRAVITY / flight.w, 0.0, isMist), 0.0);
  let kept = exp(-flight.w * age);
  let flown = (1.0 - kept) / flight.w;
  var way = launch * flown + air * (age - flown) + travel * (start.age - age);
  let spent = min(age / (mix(SPRAY_SECONDS.x, SPRAY_SECONDS.y, kind.bow) * select(DROPLET_LIFE, 1.0, isMist)), 1.0);
  let alpha = source.alpha * (1.0 - spent * spent);
  if (!isMist) {
    let size = fract(61.0 * random.z);
    let droplet = CbPuff(mix(DROPLET_RADII_M.x, DROPLET_RADII_M.y, size * size * size), alpha * DROPLET_ALPHA * step(0.0, way.y), -1.0, 0.0);
    return Result(start.point + way, (mix(air, launch, kept) - travel) * SHUTTER_SECONDS, droplet);
  }
  let radius = FIRST_RADIUS_M + GROWTH * flown * launch.y;
  way.y = max(way.y, CLEARANCE * radius);
  let fresh = 1.0 - spent;
  let density = MIST_ALPHA * (1.0 + CLUMPING * fresh * fresh * random.z * random.z * random.z) * min(1.0, DENSEST_M / radius);
  let axis = (way - travel * age) * STRETCH;
  return Result(start.point + way, axis / max(length(axis), 1.0), CbPuff(radius, alpha * fresh * density, kind.seed, fresh));`,
});
