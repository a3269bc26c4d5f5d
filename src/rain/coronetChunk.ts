import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { SplashGrain, Sprite } from "../weather/precipitation/landingBlock.js";

/**
 * `cbCoronet`: a crown that bears a close look, unlike `cbCrown`. A flared sheet of water rises and sinks, and droplets fly on
 * from its rim. All of it lies on one cone, and the pixel's ray meets that twice: each `vec2` holds both sides.
 */
export const coronetChunk: IShaderChunk = {
  name: "coronet",
  needs: [Sprite, SplashGrain],
  // Lengths are in the splash's radii. A pair is a least value and what age or luck adds.
  constants: {
    /** The cone's radius on the surface, and its growth with height. */
    FOOT: [0.12, 0.28],
    FLARE: [0.45, 0.35],
    /** One side is up to this share higher than the mean. */
    LOPSIDED: 0.5,
    /** The speeds at which the sheet and the droplets are launched, and how fast each falls back. */
    SHEET_FLIGHT: [2, 4.6],
    DROPLET_FLIGHT: [2.3, 1.4],
    /** The shares of those flights that a splash's sheet makes, and each droplet. */
    SHEET_REACH: [0.5, 0.6],
    DROPLET_REACH: [0.25, 0.7],
    /** The rim has this many points, up to this share higher than it. Each throws one droplet. */
    POINTS: 19,
    POINT_HEIGHT: 0.9,
    DROPLET_RADIUS: 0.018,
    /** Droplets that are drawn thicker fade, down to this, so that a far splash still shows. */
    BLURRED_FLOOR: 0.25,
    TRAIL: 0.07,
    /** All is gone at this distance, where the splash's triangle ends, and fades in this fast within it. */
    EDGE: [1.1, 4],
    GLINTS: [0.11, 1.1],
    /** The sheet is all but clear, except where it is seen edge on, and along its rim. */
    SHEET_ALPHA: [0.014, 0.21, 0.35],
  },
  glsl: /* glsl */ `
float cbCoronet(CbSprite sprite, CbSplashGrain grain) {
  float age = sprite.age;
  vec2 point = sprite.point;
  float facing = sprite.facing;
  float upright = sqrt(max(0.0, 1.0 - facing * facing));
  vec3 own = fract(grain.random * vec3(37.0, 407.0, 851.0));
  float flare = FLARE.x + FLARE.y * own.x;
  float foot = FOOT.x + FOOT.y * age;

  // A quadratic along the ray, solved so that it holds where the ray runs along the cone's side.
  float middle = foot + flare * point.y * upright;
  float a = upright * upright - flare * flare * facing * facing;
  float b = facing * (point.y * upright + flare * middle);
  float c = point.x * point.x + point.y * point.y * facing * facing - middle * middle;
  float chord = sqrt(max(b * b - a * c, 0.0));
  float q = b + (b < 0.0 ? -chord : chord);
  vec2 along = vec2(q * a, c * q) / (vec2(a * a, q * q) + 1e-8);
  vec2 height = point.y * upright + along * facing;
  vec2 radius = foot + flare * max(height, 0.0);
  vec2 side = clamp(point.x / radius, -1.0, 1.0);
  vec2 edgeOn = side * side * upright * upright;

  // Nearly the angle, without an arc tangent.
  vec2 depth = along * upright - point.y * facing;
  vec2 turn = POINTS * (0.5 + sign(depth) * (0.25 - 0.25 * point.x / (abs(point.x) + abs(depth) + 1e-6)));
  vec2 random = fract(fract(floor(turn) * 0.7549 + own.x) * fract(floor(turn) * 0.5698 + grain.random) * 53.0);
  vec2 luck = fract(random * 13.0);
  vec2 glint = GLINTS.x + GLINTS.y * luck * luck;
  vec2 off = fract(turn) - 0.3 - 0.4 * fract(random * 7.0);
  vec2 flown = age * (1.0 + LOPSIDED * side * (2.0 * own.y - 1.0));
  float blur = length(vec2(DROPLET_RADIUS, 0.7 * grain.pixelInRadii));

  vec2 across = off * radius * (6.2832 / POINTS) / blur;
  vec2 behind = flown * (DROPLET_FLIGHT.x - DROPLET_FLIGHT.y * age) * (DROPLET_REACH.x + DROPLET_REACH.y * random) - height;
  vec2 droplet = max(1.0 - across * across * max(1.0 - edgeOn, 0.15), 0.0) * clamp(min(1.0 + behind / blur, 1.0 - behind / TRAIL), 0.0, 1.0);

  vec2 rib = max(1.0 - 2.2 * abs(off), 0.0);
  rib *= rib;
  vec2 rim = flown * max(SHEET_FLIGHT.x - SHEET_FLIGHT.y * age, 0.0) * (SHEET_REACH.x + SHEET_REACH.y * own.z) * (1.0 + POINT_HEIGHT * rib * random);
  vec2 high = clamp(height / (rim + 1e-4), 0.0, 1.0);
  vec2 sheet = SHEET_ALPHA.x + SHEET_ALPHA.y * edgeOn * edgeOn + SHEET_ALPHA.z * high * high * (high * high * high + 0.6 * rib) * glint;
  vec2 water = droplet * glint * max(DROPLET_RADIUS / blur, BLURRED_FLOOR) + sheet * clamp((rim - height) / blur, 0.0, 1.0);
  return dot(water, clamp(height / blur + 0.5, 0.0, 1.0)) * clamp(min(chord / blur, EDGE.y * (EDGE.x - length(point))), 0.0, 1.0) * (1.0 - age * age);
}`,
  wgsl: /* wgsl */ `
fn cbCoronet(sprite: CbSprite, grain: CbSplashGrain) -> f32 {
  let age = sprite.age;
  let point = sprite.point;
  let facing = sprite.facing;
  let upright = sqrt(max(0.0, 1.0 - facing * facing));
  let own = fract(grain.random * vec3f(37.0, 407.0, 851.0));
  let flare = FLARE.x + FLARE.y * own.x;
  let foot = FOOT.x + FOOT.y * age;
  let middle = foot + flare * point.y * upright;
  let a = upright * upright - flare * flare * facing * facing;
  let b = facing * (point.y * upright + flare * middle);
  let c = point.x * point.x + point.y * point.y * facing * facing - middle * middle;
  let chord = sqrt(max(b * b - a * c, 0.0));
  let q = b + select(chord, -chord, b < 0.0);
  let along = vec2f(q * a, c * q) / (vec2f(a * a, q * q) + 1e-8);
  let height = point.y * upright + along * facing;
  let radius = foot + flare * max(height, vec2f(0.0));
  let side = clamp(point.x / radius, vec2f(-1.0), vec2f(1.0));
  let edgeOn = side * side * upright * upright;
  let depth = along * upright - point.y * facing;
  let turn = POINTS * (0.5 + sign(depth) * (0.25 - 0.25 * point.x / (abs(point.x) + abs(depth) + 1e-6)));
  let random = fract(fract(floor(turn) * 0.7549 + own.x) * fract(floor(turn) * 0.5698 + grain.random) * 53.0);
  let luck = fract(random * 13.0);
  let glint = GLINTS.x + GLINTS.y * luck * luck;
  let off = fract(turn) - 0.3 - 0.4 * fract(random * 7.0);
  let flown = age * (1.0 + LOPSIDED * side * (2.0 * own.y - 1.0));
  let blur = length(vec2f(DROPLET_RADIUS, 0.7 * grain.pixelInRadii));
  let across = off * radius * (6.2832 / POINTS) / blur;
  let behind = flown * (DROPLET_FLIGHT.x - DROPLET_FLIGHT.y * age) * (DROPLET_REACH.x + DROPLET_REACH.y * random) - height;
  let droplet = max(1.0 - across * across * max(1.0 - edgeOn, vec2f(0.15)), vec2f(0.0)) * clamp(min(1.0 + behind / blur, 1.0 - behind / TRAIL), vec2f(0.0), vec2f(1.0));
  var rib = max(1.0 - 2.2 * abs(off), vec2f(0.0));
  rib *= rib;
  let rim = flown * max(SHEET_FLIGHT.x - SHEET_FLIGHT.y * age, 0.0) * (SHEET_REACH.x + SHEET_REACH.y * own.z) * (1.0 + POINT_HEIGHT * rib * random);
  let high = clamp(height / (rim + 1e-4), vec2f(0.0), vec2f(1.0));
  let sheet = SHEET_ALPHA.x + SHEET_ALPHA.y * edgeOn * edgeOn + SHEET_ALPHA.z * high * high * (high * high * high + 0.6 * rib) * glint;
  let water = droplet * glint * max(DROPLET_RADIUS / blur, BLURRED_FLOOR) + sheet * clamp((rim - height) / blur, vec2f(0.0), vec2f(1.0));
  return dot(water, clamp(height / blur + 0.5, vec2f(0.0), vec2f(1.0))) * clamp(min(chord / blur, EDGE.y * (EDGE.x - length(point))), 0.0, 1.0) * (1.0 - age * age);
}`,
};
