import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import { shelterDepthChunk, ShelterFrame } from "../shelter/shelterChunk.js";
import { Lens, particleChunk, Tier, Traits, ViewScale } from "./particleChunk.js";

// A drop that has passed a surface says by its depth how long ago it landed, and by its velocity where. For a moment its
// triangle is then that splash, so splashes need no state, no vertices and no draw call of their own.

export const DropFlight = /* @__PURE__ */ definePacked("DropFlight", "Vector4", {
  velocity: "xyz",
  /** How far it has yet to fall, in metres. Negative past a surface. */
  clearance: "w",
});

export const Drop = /* @__PURE__ */ definePacked("Drop", "Vector3", {
  /** In mm. */
  diameter: "x",
  /** After all fades. */
  strength: "y",
  /** A pixel's size where it is, in metres. */
  pixel: "z",
});

export const Splash = /* @__PURE__ */ definePacked("Splash", "Vector4", {
  /** How long one lasts in each tier. */
  farSeconds: "x",
  nearSeconds: "y",
  alpha: "z",
  /** The share of drops that make one. */
  share: "w",
});

export const Sprite = /* @__PURE__ */ definePacked("Sprite", "Vector4", {
  /** Across and along a streak, whose tip is at 0. From the middle of a splash, in its radii. */
  point: "xy",
  /** A splash's, from 0 to 1. A streak has -1. */
  age: "z",
  /** How squarely a splash's surface is seen. */
  facing: "w",
});

/** `pixelInRadii` is negative for a patch of bounced spray. */
export const SplashGrain = /* @__PURE__ */ definePacked("SplashGrain", "Vector2", { random: "x", pixelInRadii: "y" });

/** A drop has landed once it is this near to a surface. */
export const LANDED_M = 0.03;

/**
 * Ends a drop's fall: turns it into a splash on a surface, and hides it beyond one and in dry volumes. `fall` is the
 * direction along which the shelter measures, and `spot` is where a splash stands.
 */
export const LandingBlock = /* @__PURE__ */ defineBlock({
  className: "RainLandingBlock",
  stage: "Vertex",
  inputs: {
    position: "Vector3",
    traits: Traits,
    streakCorner: "Vector3",
    tail: "Vector3",
    streakAlpha: "Float",
    flight: DropFlight,
    drop: Drop,
    fall: "Vector3",
    splash: Splash,
    lens: Lens,
    scale: ViewScale,
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
    shelterFrame: ShelterFrame,
    tier: Tier,
  },
  optional: ["tier"],
  samplers: { shelter: "data" },
  outputs: { corner: "Vector3", alpha: "Float", tone: "Float", sprite: Sprite, grain: SplashGrain, spot: "Vector3" },
  savedAs: { position: "place" },
  needs: [shelterDepthChunk, particleChunk],
  constants: {
    LANDED_M,
    /** Some drops are darker than the rest, which keeps rain visible against a white sky. */
    DARK_SHARE: 0.25,
    DARKEST_TONE: 0.16,
    PLAIN_TONE: 0.5,
    TONE_SPREAD: 1.5,
    SPLASH_TONE: 0.9,
    /** The few large splashes are also the bright ones, or the ground would be strewn with fluff. */
    SPLASH_SPREAD: [0.5, 2.2],
    /** The first guess of a splash's age may be this much too high, on a slope. */
    AGE_SLACK: 1.3,
    /** A drop that is further than this from the surface that it was traced back to has passed an edge. */
    MAX_MISS_M: 0.25,
    BASE_RADIUS_M: 0.03,
    RADIUS_M_PER_MM: 0.027,
    /** Twice this in extreme close-up, where they also fade. */
    NEAR_TIER_SHRINK: 0.03,
    /** They fade by this power of their size. */
    CLOSE_UP_FADING: 0.8,
    /** From far off, one stands for a puff of spray. */
    GROWTH_FROM_AFAR: 0.45,
    MIN_RADIUS_PIXELS: 2,
    /** The triangle around a splash, in its radii: half its width, its tip below and its base above. */
    TRIANGLE: [1.3, -2, 1.1],
    /** A splash shows a little beyond its surface's horizon. */
    BACK_FACING: -0.08,
  },
  glsl: /* glsl */ `
  float shade = traits.shadeRandom;
  vec2 point = traits.corner < 0.5 ? vec2(0.0) : vec2(traits.corner * 3.0 - 4.5, 1.0);
  float tone = shade < DARK_SHARE ? DARKEST_TONE + shade : PLAIN_TONE + TONE_SPREAD * shade * shade;
  Result result = Result(streakCorner, streakAlpha, tone, CbSprite(point, -1.0, 0.0), CbSplashGrain(traits.sizeRandom, 0.0), position);
  vec3 head = position;
  vec3 end = tail;
#ifndef CB_NO_SPLASHES
  float life = mix(splash.farSeconds, splash.nearSeconds, traits.fine);
  float since = -flight.clearance * fall.y / flight.velocity.y;
  CbZoom zoom = cbZoom(tier);
  bool splashes = life * drop.strength > 0.0 && traits.sizeRandom < splash.share;
  if (splashes && flight.clearance < LANDED_M * zoom.speed && since < AGE_SLACK * life) {
    // Back to where it met level ground, then on to where it met the slope that is there.
    vec3 guess = position - flight.velocity * since;
    CbShelterHit hit = cbShelterHit(guess * scale.unitsPerMeter, shelterFrame, shelter);
    float miss = hit.clearance / scale.unitsPerMeter;
    float late = miss * dot(fall, hit.normal) / min(dot(flight.velocity, hit.normal), -0.01);
    float age = (since - late) / life;
    head = guess + flight.velocity * late;
    end = head;

    CbParticleView seen = cbParticleView(head, lens, scale);
    float radius = (BASE_RADIUS_M + RADIUS_M_PER_MM * drop.diameter) * (0.5 + shade * shade);
    radius *= zoom.size * (1.0 - NEAR_TIER_SHRINK * traits.fine * (2.0 - min(zoom.size, 1.0)) + GROWTH_FROM_AFAR * zoom.afar);
    float drawn = length(vec2(radius, MIN_RADIUS_PIXELS * seen.pixel));
    float facing = dot(hit.normal, seen.toEye);
    vec3 up = normalize(hit.normal - seen.toEye * facing + vec3(1e-4, 0.0, 2e-4));
    point = vec2(point.x * TRIANGLE.x, traits.corner < 0.5 ? TRIANGLE.y : TRIANGLE.z);
    // Towards the eye, or the surface would cut it.
    vec3 lift = seen.toEye * radius * clamp(4.0 * facing, 0.0, 1.0);
    result.corner = head + (cross(up, seen.toEye) * point.x + up * point.y) * drawn + lift;
    float alpha = min(drop.strength, 1.0) * pow(min(zoom.size, 1.0), CLOSE_UP_FADING) * splash.alpha * mix(SPLASH_SPREAD.x, SPLASH_SPREAD.y, shade * shade * shade) * smoothstep(BACK_FACING, 0.0, facing) * radius * radius / (drawn * drawn);
    result.alpha = age > 0.0 && age < 1.0 && abs(miss) < MAX_MISS_M * zoom.speed ? alpha : 0.0;
    result.tone = SPLASH_TONE;
    result.spot = head;
    result.sprite = CbSprite(point, age, abs(facing));
    result.grain.pixelInRadii = seen.pixel / drawn;
  }
#endif
  if (scale.hasDryVolumes > 0.0) {
    result.alpha *= cbOutsideDryVolumes(head * scale.unitsPerMeter, dryX, dryY, dryZ);
    result.alpha *= cbOutsideDryVolumes(end * scale.unitsPerMeter, dryX, dryY, dryZ);
  }
  result.corner = cbUnlessHidden(result.corner, result.alpha, lens);
  return result;`,
  wgsl: /* wgsl */ `
  let shade = traits.shadeRandom;
  var point = select(vec2f(traits.corner * 3.0 - 4.5, 1.0), vec2f(0.0), traits.corner < 0.5);
  let tone = select(PLAIN_TONE + TONE_SPREAD * shade * shade, DARKEST_TONE + shade, shade < DARK_SHARE);
  var result = Result(streakCorner, streakAlpha, tone, CbSprite(point, -1.0, 0.0), CbSplashGrain(traits.sizeRandom, 0.0), position);
  var head = position;
  var end = tail;
#ifndef CB_NO_SPLASHES
  let life = mix(splash.farSeconds, splash.nearSeconds, traits.fine);
  let since = -flight.clearance * fall.y / flight.velocity.y;
  let zoom = cbZoom(tier);
  let splashes = life * drop.strength > 0.0 && traits.sizeRandom < splash.share;
  if (splashes && flight.clearance < LANDED_M * zoom.speed && since < AGE_SLACK * life) {
    let guess = position - flight.velocity * since;
    let hit = cbShelterHit(guess * scale.unitsPerMeter, shelterFrame, shelter);
    let miss = hit.clearance / scale.unitsPerMeter;
    let late = miss * dot(fall, hit.normal) / min(dot(flight.velocity, hit.normal), -0.01);
    let age = (since - late) / life;
    head = guess + flight.velocity * late;
    end = head;

    let seen = cbParticleView(head, lens, scale);
    var radius = (BASE_RADIUS_M + RADIUS_M_PER_MM * drop.diameter) * (0.5 + shade * shade);
    radius *= zoom.size * (1.0 - NEAR_TIER_SHRINK * traits.fine * (2.0 - min(zoom.size, 1.0)) + GROWTH_FROM_AFAR * zoom.afar);
    let drawn = length(vec2f(radius, MIN_RADIUS_PIXELS * seen.pixel));
    let facing = dot(hit.normal, seen.toEye);
    let up = normalize(hit.normal - seen.toEye * facing + vec3f(1e-4, 0.0, 2e-4));
    point = vec2f(point.x * TRIANGLE.x, select(TRIANGLE.z, TRIANGLE.y, traits.corner < 0.5));
    let lift = seen.toEye * radius * saturate(4.0 * facing);
    result.corner = head + (cross(up, seen.toEye) * point.x + up * point.y) * drawn + lift;
    let alpha = min(drop.strength, 1.0) * pow(min(zoom.size, 1.0), CLOSE_UP_FADING) * splash.alpha * mix(SPLASH_SPREAD.x, SPLASH_SPREAD.y, shade * shade * shade) * smoothstep(BACK_FACING, 0.0, facing) * radius * radius / (drawn * drawn);
    result.alpha = select(0.0, alpha, age > 0.0 && age < 1.0 && abs(miss) < MAX_MISS_M * zoom.speed);
    result.tone = SPLASH_TONE;
    result.spot = head;
    result.sprite = CbSprite(point, age, abs(facing));
    result.grain.pixelInRadii = seen.pixel / drawn;
  }
#endif
  if (scale.hasDryVolumes > 0.0) {
    result.alpha *= cbOutsideDryVolumes(head * scale.unitsPerMeter, dryX, dryY, dryZ);
    result.alpha *= cbOutsideDryVolumes(end * scale.unitsPerMeter, dryX, dryY, dryZ);
  }
  result.corner = cbUnlessHidden(result.corner, result.alpha, lens);
  return result;`,
});
