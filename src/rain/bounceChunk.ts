import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { SplashGrain, Sprite } from "../weather/precipitation/landingBlock.js";

/** A patch's height over its width. */
export const BOUNCE_FLATNESS = 0.4;

/** `cbBounce`: a patch of bounced spray. It is a faint mist with droplets in it, which fan out from its foot. */
export const bounceChunk: IShaderChunk = {
  name: "bounce",
  needs: [Sprite, SplashGrain],
  constants: {
    BOUNCE_FLATNESS,
    /** The square of the radius at which it ends, within its triangle. */
    EDGE: 0.81,
    BOUNCE_MIST: 0.11,
    /** There is a droplet in each cell. So many cells span a radius at the end of its life, and this share as far at first. */
    CELLS: 8,
    FIRST_SPREAD: 0.45,
    FAN: 0.35,
    /** A droplet's least half width, in cells and in pixels, and how many times longer it is. */
    THINNEST: [0.07, 1.1],
    DRAWN_OUT: 2.6,
    DROPLET_ALPHA: 0.8,
  },
  glsl: /* glsl */ `
float cbBounce(CbSprite sprite, CbSplashGrain grain) {
  float dome = max(1.0 - dot(sprite.point, sprite.point) / EDGE, 0.0);
  float perRadius = CELLS / mix(FIRST_SPREAD, 1.0, sprite.age);
  vec2 cells = vec2(sprite.point.x / (1.0 + FAN * sprite.point.y), (sprite.point.y + 1.0) * BOUNCE_FLATNESS) * perRadius + 64.0 * grain.random;
  // Each column is shifted by its own amount, or the droplets would stand in rows.
  float column = fract(floor(cells.x) * 0.7548777 + grain.random);
  cells.y += 7.0 * column;
  vec2 random = fract(column * fract(floor(cells.y) * 0.5698403 + 0.3) * vec2(97.0, 53.0) + column);
  float width = max(THINNEST.x, -THINNEST.y * grain.pixelInRadii * perRadius);
  vec2 off = (fract(cells) - vec2(0.2 + 0.6 * random.x, 0.5)) / (width * vec2(1.0, DRAWN_OUT));
  float droplet = max(1.0 - dot(off, off), 0.0) * random.y * random.y * THINNEST.x / width;
  return dome * (BOUNCE_MIST * dome + DROPLET_ALPHA * droplet);
}`,
  wgsl: /* wgsl */ `
fn cbBounce(sprite: CbSprite, grain: CbSplashGrain) -> f32 {
  let dome = max(1.0 - dot(sprite.point, sprite.point) / EDGE, 0.0);
  let perRadius = CELLS / mix(FIRST_SPREAD, 1.0, sprite.age);
  var cells = vec2f(sprite.point.x / (1.0 + FAN * sprite.point.y), (sprite.point.y + 1.0) * BOUNCE_FLATNESS) * perRadius + 64.0 * grain.random;
  let column = fract(floor(cells.x) * 0.7548777 + grain.random);
  cells.y += 7.0 * column;
  let random = fract(column * fract(floor(cells.y) * 0.5698403 + 0.3) * vec2f(97.0, 53.0) + column);
  let width = max(THINNEST.x, -THINNEST.y * grain.pixelInRadii * perRadius);
  let off = (fract(cells) - vec2f(0.2 + 0.6 * random.x, 0.5)) / (width * vec2f(1.0, DRAWN_OUT));
  let droplet = max(1.0 - dot(off, off), 0.0) * random.y * random.y * THINNEST.x / width;
  return dome * (BOUNCE_MIST * dome + DROPLET_ALPHA * droplet);
}`,
};
