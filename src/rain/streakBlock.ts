import { defineBlock } from "../render/graph/functionBlock.js";
import { definePacked } from "../render/shader/packed.js";
import { Drop, DropFlight, LANDED_M } from "../weather/precipitation/landingBlock.js";
import { Lens, particleChunk, Presence, Tier, Traits, ViewScale } from "../weather/precipitation/particleChunk.js";
import { shelterDepthChunk, ShelterFrame } from "../weather/shelter/shelterChunk.js";

export const Air = /* @__PURE__ */ definePacked("Air", "Vector3", { windX: "x", windZ: "y", gusts: "z" });

export const StreakLook = /* @__PURE__ */ definePacked("StreakLook", "Vector4", {
  shutterSeconds: "x",
  /** Half a streak's width, in metres for each mm of drop. */
  widthPerMm: "y",
  opacity: "z",
  /** 2 for a triangle that has to hold a texture's rectangle, else 1. */
  stretch: "w",
});

/** What streaks gain in alpha at the eye, and from one over `perMetre` metres on. All zeros is no change. */
export const AlphaByRange = /* @__PURE__ */ definePacked("AlphaByRange", "Vector3", {
  near: "x",
  far: "y",
  perMetre: "z",
});

/**
 * Places a corner of a drop's streak: one triangle, whose tip is where the drop was when the shutter opened, and whose
 * base is at the drop. It is never drawn thinner than a pixel, and gives up in alpha what it gains in width, so that it
 * does not flicker.
 */
export const StreakBlock = /* @__PURE__ */ defineBlock({
  className: "RainStreakBlock",
  stage: "Vertex",
  inputs: {
    position: "Vector3",
    size: "Vector4",
    traits: Traits,
    presence: Presence,
    diameters: "Vector4",
    speeds: "Vector4",
    air: Air,
    waves: "Matrix",
    eyeVelocity: "Vector3",
    lens: Lens,
    scale: ViewScale,
    look: StreakLook,
    shelterFrame: ShelterFrame,
    tier: Tier,
    byRange: AlphaByRange,
    /** From 0 for streaks that are all middling, to 1. */
    variety: "Float",
  },
  optional: ["tier", "byRange", "variety"],
  samplers: { shelter: "data" },
  outputs: { corner: "Vector3", tail: "Vector3", alpha: "Float", toEye: "Vector3", flight: DropFlight, drop: Drop },
  savedAs: { position: "place" },
  needs: [shelterDepthChunk, particleChunk],
  constants: {
    LANDED_M,
    /** A full gust bends a streak by this share of the wind, and by this much in still air. */
    GUST_WIND_SHARE: 0.3,
    GUST_CALM_MPS: [0.7, 0, 0.4],
    /** Gusts would average out along a line of sight, so on foot all of it also takes the gust at this range: that makes sheets. */
    SHEET_RANGE_M: 16,
    SHEET_GAIN: 3,
    MAX_SHEET: 0.72,
    /** A few drops catch the light, and are long and bold. Alike, many would hatch the picture over. */
    MIDDLING_GLINT: 0.29,
    LENGTH_SPREAD: [0.6, 1.55],
    ALPHA_SPREAD: [0.45, 1.6],
    /** Streaks that are all alike are this bold. */
    EVEN_ALPHA: 0.92,
    /** A streak is no longer than this speed would make it. */
    MAX_SPEED_MPS: 11,
    /** Travel along the view makes streaks fan out like speed lines, so no more than this of it leans them. */
    MAX_AHEAD_MPS: 13,
    /** Between these speeds they fade to a share, to leave the way ahead in sight. */
    RUSHING_MPS: [6, 15],
    RUSHING_ALPHA: 0.8,
    /** Seen from above they would fan in, so they lose this share of their depth. */
    FLATTENING_FROM_AFAR: 0.6,
    /** Widths are exaggerated, more so far away, where one streak stands for many. */
    EXTRA_DIAMETER_MM: 1,
    WIDENING_PER_M: 0.22,
    /** A high camera has no near streaks to carry the picture, and sees them end on. */
    WIDENING_FROM_AFAR: 0.05,
    /** In perspective, and in parallel rays, where long streaks do not converge. */
    STRETCH_FROM_AFAR: [2.9, 6.3],
    ALPHA_FROM_AFAR: [1.8, 1.35],
    /** The least half width, and what a glint and variety add. A thinner streak that slants breaks up into dots, and under FXAA so does a bold one. */
    THINNEST_PIXELS: [1.15, 1.4, 0.3],
    /** Streaks nearer than the focus are blurred, by this half width at the eye: without variety, and with it. */
    DEFOCUS_M: [0.0065, 0.013],
    FOCUS_M: 3.2,
    SPREAD_SLACK: 1.15,
    /** In parallel rays all are as wide as at this share of their tier's reach. */
    ORTHOGRAPHIC_RANGE: 0.9,
    /** A streak that is seen end on is still this many half widths long. */
    MIN_LENGTH_WIDTHS: 3,
    /** Of streaks fainter than this share of the opacity only some are drawn, that bold: the same light in fewer pixels. */
    FAINTEST: 0.17,
    /** Brings out the lower bits of a drop's random number, to say which. */
    REHASH: 61,
    /** One fades in as its own alpha grows by this share. */
    FAINT_FADE: 0.25,
  },
  glsl: /* glsl */ `
  CbParticleView seen = cbParticleView(position, lens, scale);
  CbZoom zoom = cbZoom(tier);
  float gust = air.gusts * cbWaves(position, waves);
  float strength = cbParticleStrength(seen, presence, tier, gust, lens, scale);
  float diameter = dot(size, diameters);
  vec3 wind = vec3(air.windX, 0.0, air.windZ);
  vec3 velocity = (wind - vec3(0.0, dot(size, speeds), 0.0)) * zoom.speed;
  float clearance = cbShelterDistance(position * scale.unitsPerMeter, shelterFrame, shelter) / scale.unitsPerMeter;

  float ahead = dot(eyeVelocity, lens.forward) / zoom.speed;
  vec3 passing = eyeVelocity - lens.forward * ((ahead - clamp(ahead, -MAX_AHEAD_MPS, MAX_AHEAD_MPS)) * zoom.speed);
  vec3 path = (velocity + gust * zoom.speed * (GUST_WIND_SHARE * wind + GUST_CALM_MPS) - passing) * look.shutterSeconds;
  float luck = traits.sizeRandom * traits.sizeRandom * traits.sizeRandom;
  float varied = variety * (1.0 - 0.7 * zoom.afar);
  float glint = mix(MIDDLING_GLINT, luck, varied);
  float shortened = min(1.0, MAX_SPEED_MPS * zoom.speed * look.shutterSeconds / max(length(path), 1e-6));
  path *= mix(0.75 + 0.5 * traits.sizeRandom, mix(LENGTH_SPREAD.x, LENGTH_SPREAD.y, glint), variety) * look.stretch * shortened;
  // A camera's own speed spreads the same light along a longer streak.
  float spread = min(1.0, length(velocity) * look.shutterSeconds * look.stretch * SPREAD_SLACK / max(length(path), 1e-6)) * mix(1.0, RUSHING_ALPHA, smoothstep(RUSHING_MPS.x, RUSHING_MPS.y, abs(ahead)));
  path *= 1.0 + mix(STRETCH_FROM_AFAR.x, STRETCH_FROM_AFAR.y, lens.orthographic) * zoom.afar;
  path -= lens.forward * (dot(path, lens.forward) * FLATTENING_FROM_AFAR * zoom.afar * zoom.afar);
  vec3 onScreen = path - seen.toEye * dot(path, seen.toEye) + vec3(1e-6, 2e-6, 3e-6);
  float span = length(onScreen);
  onScreen /= span;

  float widening = WIDENING_PER_M + WIDENING_FROM_AFAR * zoom.afar;
  float range = mix(seen.range, ORTHOGRAPHIC_RANGE * scale.radius * exp2(tier.radius), lens.orthographic);
  float width = (diameter + EXTRA_DIAMETER_MM) * look.widthPerMm * (zoom.size + widening * range);
  float defocus = mix(DEFOCUS_M.x, DEFOCUS_M.y, variety) * exp2(tier.zoom) * max(1.0 - range / (FOCUS_M * exp2(tier.zoom)), 0.0) * (1.0 - lens.orthographic);
  float thinnest = dot(THINNEST_PIXELS, vec3(1.0, max(glint - MIDDLING_GLINT, 0.0), variety)) * seen.pixel;
  float drawn = sqrt(width * width + thinnest * thinnest + defocus * defocus);
  vec3 tip = position - path - onScreen * MIN_LENGTH_WIDTHS * drawn;
  vec3 base = position + cross(onScreen, seen.toEye) * drawn * (traits.corner * 3.0 - 4.5) * look.stretch;
  float areaKept = width / drawn * (span + MIN_LENGTH_WIDTHS * width) / (span + MIN_LENGTH_WIDTHS * drawn);
  vec2 boldness = mix(vec2(1.0 + mix(byRange.near, byRange.far, min(range * byRange.perMetre, 1.0)), 1.0), ALPHA_FROM_AFAR, zoom.afar);
  float alpha = strength * look.opacity * mix(EVEN_ALPHA, mix(ALPHA_SPREAD.x, ALPHA_SPREAD.y, luck), varied) * mix(boldness.x, boldness.y, lens.orthographic) * areaKept * mix(1.0, spread, step(1e-6, look.shutterSeconds)) * step(LANDED_M * zoom.speed, clearance);
  float sheeted = air.gusts * variety * cbOnFoot(tier, lens);
  alpha *= 1.0 + sheeted * clamp(SHEET_GAIN * cbWaves(-SHEET_RANGE_M * seen.toEye, waves), -MAX_SHEET, MAX_SHEET);
  float share = max(alpha, 1e-9) / max(FAINTEST * look.opacity, 1e-9);
  alpha *= clamp(0.5 + (1.0 - fract(REHASH * traits.shadeRandom) / share) / FAINT_FADE, 0.0, 1.0) / min(share, 1.0);
  vec3 corner = traits.corner < 0.5 ? tip : base;
  return Result(corner, position - path, alpha, seen.toEye, CbDropFlight(velocity, clearance), CbDrop(diameter, strength, seen.pixel));`,
  wgsl: /* wgsl */ `
  let seen = cbParticleView(position, lens, scale);
  let zoom = cbZoom(tier);
  let gust = air.gusts * cbWaves(position, waves);
  let strength = cbParticleStrength(seen, presence, tier, gust, lens, scale);
  let diameter = dot(size, diameters);
  let wind = vec3f(air.windX, 0.0, air.windZ);
  let velocity = (wind - vec3f(0.0, dot(size, speeds), 0.0)) * zoom.speed;
  let clearance = cbShelterDistance(position * scale.unitsPerMeter, shelterFrame, shelter) / scale.unitsPerMeter;

  let ahead = dot(eyeVelocity, lens.forward) / zoom.speed;
  let passing = eyeVelocity - lens.forward * ((ahead - clamp(ahead, -MAX_AHEAD_MPS, MAX_AHEAD_MPS)) * zoom.speed);
  var path = (velocity + gust * zoom.speed * (GUST_WIND_SHARE * wind + GUST_CALM_MPS) - passing) * look.shutterSeconds;
  let luck = traits.sizeRandom * traits.sizeRandom * traits.sizeRandom;
  let varied = variety * (1.0 - 0.7 * zoom.afar);
  let glint = mix(MIDDLING_GLINT, luck, varied);
  let shortened = min(1.0, MAX_SPEED_MPS * zoom.speed * look.shutterSeconds / max(length(path), 1e-6));
  path *= mix(0.75 + 0.5 * traits.sizeRandom, mix(LENGTH_SPREAD.x, LENGTH_SPREAD.y, glint), variety) * look.stretch * shortened;
  let spread = min(1.0, length(velocity) * look.shutterSeconds * look.stretch * SPREAD_SLACK / max(length(path), 1e-6)) * mix(1.0, RUSHING_ALPHA, smoothstep(RUSHING_MPS.x, RUSHING_MPS.y, abs(ahead)));
  path *= 1.0 + mix(STRETCH_FROM_AFAR.x, STRETCH_FROM_AFAR.y, lens.orthographic) * zoom.afar;
  path -= lens.forward * (dot(path, lens.forward) * FLATTENING_FROM_AFAR * zoom.afar * zoom.afar);
  var onScreen = path - seen.toEye * dot(path, seen.toEye) + vec3f(1e-6, 2e-6, 3e-6);
  let span = length(onScreen);
  onScreen /= span;

  let widening = WIDENING_PER_M + WIDENING_FROM_AFAR * zoom.afar;
  let range = mix(seen.range, ORTHOGRAPHIC_RANGE * scale.radius * exp2(tier.radius), lens.orthographic);
  let width = (diameter + EXTRA_DIAMETER_MM) * look.widthPerMm * (zoom.size + widening * range);
  let defocus = mix(DEFOCUS_M.x, DEFOCUS_M.y, variety) * exp2(tier.zoom) * max(1.0 - range / (FOCUS_M * exp2(tier.zoom)), 0.0) * (1.0 - lens.orthographic);
  let thinnest = dot(THINNEST_PIXELS, vec3f(1.0, max(glint - MIDDLING_GLINT, 0.0), variety)) * seen.pixel;
  let drawn = sqrt(width * width + thinnest * thinnest + defocus * defocus);
  let tip = position - path - onScreen * MIN_LENGTH_WIDTHS * drawn;
  let base = position + cross(onScreen, seen.toEye) * drawn * (traits.corner * 3.0 - 4.5) * look.stretch;
  let areaKept = width / drawn * (span + MIN_LENGTH_WIDTHS * width) / (span + MIN_LENGTH_WIDTHS * drawn);
  let boldness = mix(vec2f(1.0 + mix(byRange.near, byRange.far, min(range * byRange.perMetre, 1.0)), 1.0), ALPHA_FROM_AFAR, zoom.afar);
  var alpha = strength * look.opacity * mix(EVEN_ALPHA, mix(ALPHA_SPREAD.x, ALPHA_SPREAD.y, luck), varied) * mix(boldness.x, boldness.y, lens.orthographic) * areaKept * mix(1.0, spread, step(1e-6, look.shutterSeconds)) * step(LANDED_M * zoom.speed, clearance);
  let sheeted = air.gusts * variety * cbOnFoot(tier, lens);
  alpha *= 1.0 + sheeted * clamp(SHEET_GAIN * cbWaves(-SHEET_RANGE_M * seen.toEye, waves), -MAX_SHEET, MAX_SHEET);
  let share = max(alpha, 1e-9) / max(FAINTEST * look.opacity, 1e-9);
  alpha *= clamp(0.5 + (1.0 - fract(REHASH * traits.shadeRandom) / share) / FAINT_FADE, 0.0, 1.0) / min(share, 1.0);
  let corner = select(base, tip, traits.corner < 0.5);
  return Result(corner, position - path, alpha, seen.toEye, CbDropFlight(velocity, clearance), CbDrop(diameter, strength, seen.pixel));`,
});
