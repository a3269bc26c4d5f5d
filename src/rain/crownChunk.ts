import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { SplashGrain, Sprite } from "../weather/precipitation/landingBlock.js";

/** A crown seen at an angle: a ring on the surface, a thin wall, and eight jets, four to a side, that rise from it and break into droplets. */
export const crownChunk: IShaderChunk = {
  name: "crown",
  needs: [Sprite, SplashGrain],
  // Lengths are in the splash's radii.
  constants: {
    FIRST_SPREAD: 0.2,
    MIN_BLUR: 0.029,
    BLUR_PIXELS: 0.8,
    /** Four random numbers from one, and four others for the other side. */
    RANDOM_STEPS: [3.1, 5.3, 7.7, 11.9],
    OTHER_SIDE: [0.37, 0.61, 0.23, 0.79],
    /** Where the jets leave the ring: sideways, and away from the eye. */
    JET_ACROSS: [0, 0.16, 0.34, 0.5],
    JET_SCATTER: 0.3,
    JET_DEPTH: [0.3, -0.3, 0.25, -0.15],
    LOWEST_JET: 0.5,
    JET_HEIGHT_SPREAD: 0.6,
    LAUNCH_SPEED: 3,
    FALL_BACK: 2.3,
    /** The share of a jet that is missing at its foot: at first, and more with age, until only a droplet is left. */
    FIRST_GAP: 0.45,
    GAP_GROWTH: 0.62,
    /** From near, whole jets would look like a tuft of grass, so this over the blur is added. */
    SHARP_GAP: 0.011,
    /** A few jets outshine the rest, or a crown would look like a flower. */
    FAINTEST_JET: 0.24,
    JET_LUCK: 1.4,
    RING_RADIUS: 0.75,
    RING_WIDTH_BLURS: 1.8,
    RING_ALPHA: 0.15,
    /** Jets that are drawn thicker than this fade, down to the floor. */
    JET_RADIUS: 0.031,
    BLURRED_FLOOR: 0.04,
    /** From near enough to make them out, they are see-through. */
    CLEAREST: 0.8,
    /** The wall of water under the jets: its share of their height, its radius and its flare, and its alpha in the middle and edge on. */
    WALL_HEIGHT: 0.6,
    WALL_WIDTH: [0.32, 0.35],
    WALL_ALPHA: [0.035, 0.17],
  },
  glsl: /* glsl */ `
float cbCrown(CbSprite sprite, CbSplashGrain grain) {
  float age = sprite.age;
  vec2 point = sprite.point;
  float upright = sqrt(max(0.0, 1.0 - sprite.facing * sprite.facing));
  float spread = FIRST_SPREAD + (1.0 - FIRST_SPREAD) * age * (2.0 - age);
  float blur = max(MIN_BLUR, grain.pixelInRadii * BLUR_PIXELS);
  vec4 random = fract(grain.random * RANDOM_STEPS + step(0.0, point.x) * OTHER_SIDE);

  // The tips of this side's four jets, and the pixel's offset from the nearest point of each.
  vec4 tipX = spread * (JET_ACROSS + JET_SCATTER * random.wzyx);
  float flown = age * (LAUNCH_SPEED - FALL_BACK * age);
  vec4 rise = (LOWEST_JET + JET_HEIGHT_SPREAD * random) * flown;
  vec4 tipY = spread * JET_DEPTH * sprite.facing + rise * upright;
  vec4 gap = vec4(min(1.0, FIRST_GAP + GAP_GROWTH * age + SHARP_GAP / blur));
  vec4 along = clamp((abs(point.x) * tipX + point.y * tipY) / (tipX * tipX + tipY * tipY), gap, vec4(1.0));
  vec4 x = abs(point.x) - tipX * along;
  vec4 y = point.y - tipY * along;
  vec4 jets = max(1.0 - (x * x + y * y) / (blur * blur), vec4(0.0)) * along * along * (FAINTEST_JET + JET_LUCK * random.yzwx * random.yzwx * random.yzwx);

  float rim = length(vec2(point.x, point.y / max(sprite.facing, blur))) - RING_RADIUS * spread;
  float ring = max(0.0, 1.0 - abs(rim) / (blur * (RING_WIDTH_BLURS - sprite.facing))) * (1.0 - age) * RING_ALPHA;
  float high = point.y / (WALL_HEIGHT * flown * upright + blur);
  float across = abs(point.x) / (spread * dot(WALL_WIDTH, vec2(1.0, high * high)));
  float inside = clamp(min(min(2.0 * (1.0 - across) * spread * WALL_WIDTH.x / blur, 3.0 - 3.0 * high), 1.0 + 5.0 * high), 0.0, 1.0);
  float wall = inside * dot(WALL_ALPHA, vec2(1.0, across * across)) * (1.0 - age) * upright;
  return (min(1.0, dot(jets, vec4(1.0)) + ring) * min(CLEAREST, JET_RADIUS / blur + BLURRED_FLOOR) + wall) * (1.0 - age * age);
}`,
  wgsl: /* wgsl */ `
fn cbCrown(sprite: CbSprite, grain: CbSplashGrain) -> f32 {
  let age = sprite.age;
  let point = sprite.point;
  let upright = sqrt(max(0.0, 1.0 - sprite.facing * sprite.facing));
  let spread = FIRST_SPREAD + (1.0 - FIRST_SPREAD) * age * (2.0 - age);
  let blur = max(MIN_BLUR, grain.pixelInRadii * BLUR_PIXELS);
  let random = fract(grain.random * RANDOM_STEPS + step(0.0, point.x) * OTHER_SIDE);

  let tipX = spread * (JET_ACROSS + JET_SCATTER * random.wzyx);
  let flown = age * (LAUNCH_SPEED - FALL_BACK * age);
  let rise = (LOWEST_JET + JET_HEIGHT_SPREAD * random) * flown;
  let tipY = spread * JET_DEPTH * sprite.facing + rise * upright;
  let gap = vec4f(min(1.0, FIRST_GAP + GAP_GROWTH * age + SHARP_GAP / blur));
  let along = clamp((abs(point.x) * tipX + point.y * tipY) / (tipX * tipX + tipY * tipY), gap, vec4f(1.0));
  let x = abs(point.x) - tipX * along;
  let y = point.y - tipY * along;
  let jets = max(1.0 - (x * x + y * y) / (blur * blur), vec4f(0.0)) * along * along * (FAINTEST_JET + JET_LUCK * random.yzwx * random.yzwx * random.yzwx);

  let rim = length(vec2f(point.x, point.y / max(sprite.facing, blur))) - RING_RADIUS * spread;
  let ring = max(0.0, 1.0 - abs(rim) / (blur * (RING_WIDTH_BLURS - sprite.facing))) * (1.0 - age) * RING_ALPHA;
  let high = point.y / (WALL_HEIGHT * flown * upright + blur);
  let across = abs(point.x) / (spread * dot(WALL_WIDTH, vec2f(1.0, high * high)));
  let inside = saturate(min(min(2.0 * (1.0 - across) * spread * WALL_WIDTH.x / blur, 3.0 - 3.0 * high), 1.0 + 5.0 * high));
  let wall = inside * dot(WALL_ALPHA, vec2f(1.0, across * across)) * (1.0 - age) * upright;
  return (min(1.0, dot(jets, vec4f(1.0)) + ring) * min(CLEAREST, JET_RADIUS / blur + BLURRED_FLOOR) + wall) * (1.0 - age * age);
}`,
};
