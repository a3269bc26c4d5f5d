import { defineBlock } from "../render/graph/functionBlock.js";
import { SplashGrain, Sprite } from "../weather/precipitation/landingBlock.js";
import { bounceChunk } from "./bounceChunk.js";
import { coronetChunk } from "./coronetChunk.js";
import { crownChunk } from "./crownChunk.js";

/** Paints a streak, a splash or a patch of bounced spray. The qualities that have that spray paint splashes as coronets. */
export const DropPaintBlock = /* @__PURE__ */ defineBlock({
  className: "RainDropPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", sprite: Sprite, grain: SplashGrain, transmittance: "Color3", textured: "Float" },
  samplers: { streak: "2d" },
  outputs: { painted: "Color4" },
  savedAs: { transmittance: "clearness" },
  keepsColor: true,
  needs: [crownChunk, bounceChunk, coronetChunk],
  constants: {
    /** Of the triangle's base, in the streak's half widths. */
    HALF_BASE: 1.5,
    /** The head fades over the last quarter. */
    HEAD_FADE_RATE: 4,
  },
  glsl: /* glsl */ `
  vec2 point = sprite.point;
  vec3 rgb = color.rgb;
  // A tent across the streak, whose pixels add up to the same wherever it lies between them.
  float width = min(1.0, HALF_BASE * point.y);
  // Its tail fades before it is narrower than a pixel, where it would break into dots.
  float cover = max(0.0, width - abs(point.x)) * width * clamp(HEAD_FADE_RATE * (1.0 - point.y), 0.0, 1.0);
#ifndef CB_NO_STREAK_TEXTURE
#define CB_COLOR_BY_PIXEL
  if (textured > 0.0) {
    // The texture fills the rectangle in the wide half of the triangle. Its brightness counts as opacity.
    vec4 texel = texture(streak, vec2(point.x / HALF_BASE + 0.5, 2.0 - 2.0 * point.y));
    float peak = max(max(texel.r, texel.g), max(texel.b, 0.001));
    cover = texel.a * peak * step(abs(point.x), 0.5 * HALF_BASE) * step(0.5, point.y);
    if (sprite.age < 0.0) rgb *= texel.rgb / peak;
  }
#endif
#ifndef CB_NO_SPLASHES
#ifdef CB_NO_BOUNCE
  if (sprite.age >= 0.0) cover = cbCrown(sprite, grain);
#else
  if (sprite.age >= 0.0) cover = cbCoronet(sprite, grain);
  if (grain.pixelInRadii < 0.0) cover = cbBounce(sprite, grain);
#endif
#endif
  return vec4(rgb, min(1.0, color.a * cover) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let point = sprite.point;
  var rgb = color.rgb;
  let width = min(1.0, HALF_BASE * point.y);
  var cover = max(0.0, width - abs(point.x)) * width * saturate(HEAD_FADE_RATE * (1.0 - point.y));
#ifndef CB_NO_STREAK_TEXTURE
#define CB_COLOR_BY_PIXEL
  if (textured > 0.0) {
    let texel = textureSample(streak, streakSampler, vec2f(point.x / HALF_BASE + 0.5, 2.0 - 2.0 * point.y));
    let peak = max(max(texel.r, texel.g), max(texel.b, 0.001));
    cover = texel.a * peak * step(abs(point.x), 0.5 * HALF_BASE) * step(0.5, point.y);
    if (sprite.age < 0.0) { rgb *= texel.rgb / peak; }
  }
#endif
#ifndef CB_NO_SPLASHES
#ifdef CB_NO_BOUNCE
  if (sprite.age >= 0.0) { cover = cbCrown(sprite, grain); }
#else
  if (sprite.age >= 0.0) { cover = cbCoronet(sprite, grain); }
  if (grain.pixelInRadii < 0.0) { cover = cbBounce(sprite, grain); }
#endif
#endif
  return vec4f(rgb, min(1.0, color.a * cover) * transmittance.r);`,
});
