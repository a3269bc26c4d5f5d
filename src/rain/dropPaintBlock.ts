import { defineBlock } from "../core/functionBlock.js";

// A streak is a tent across its width, whose pixels add up to the same wherever it lies between them. A user's picture
// fills the rectangle in the wide half of a triangle stretched for it. A splash is a crown seen at an angle: a ring on
// the surface and eight jets, four to a side, that rise from it and break into droplets.

/** Paints a streak or a splash. `clearness` is what the fog lets through. */
export const RainDropPaintBlock = /* @__PURE__ */ defineBlock({
  className: "RainDropPaintBlock",
  stage: "Fragment",
  call: "cbRainDropPaint",
  inputs: { color: "Color4", sprite: "Vector4", grain: "Vector2", clearness: "Color3", textured: "Float" },
  samplers: { picture: "2d" },
  outputs: { painted: "Color4" },
  chunk: {
    name: "rainDropPaint",
    glsl: /* glsl */ `
float cbRainSplash(vec4 sprite, vec2 grain) {
  float age = sprite.z;
  float upright = sqrt(max(0.0, 1.0 - sprite.w * sprite.w));
  float spread = 0.2 + 0.8 * age * (2.0 - age);
  float blur = max(0.04, grain.y * 1.1);
  vec4 luck = fract(grain.x * vec4(3.1, 5.3, 7.7, 11.9) + step(0.0, sprite.x) * vec4(0.37, 0.61, 0.23, 0.79));
  vec4 x = spread * (vec4(0.02, 0.22, 0.45, 0.62) + 0.3 * luck.wzyx);
  vec4 y = spread * vec4(0.8, -0.8, 0.6, -0.4) * sprite.w + (0.25 + 0.8 * luck) * age * (3.0 - 2.3 * age) * upright;
  vec4 along = clamp((abs(sprite.x) * x + sprite.y * y) / (x * x + y * y), min(1.0, 0.3 + 1.1 * age), 1.0);
  x = abs(sprite.x) - x * along;
  y = sprite.y - y * along;
  vec4 jets = max(1.0 - (x * x + y * y) / (blur * blur), 0.0) * along * (0.4 + luck.yzwx);
  float squash = max(sprite.w, blur);
  float rim = length(vec2(sprite.x, sprite.y / squash)) - 0.75 * spread;
  float ring = max(0.0, 1.0 - abs(rim) / (blur * (2.2 - sprite.w))) * (1.0 - age) * 0.35;
  return min(1.0, dot(jets, vec4(1.0)) + ring) * (1.0 - age * age) * min(1.0, 0.035 / blur + 0.1);
}
vec4 cbRainDropPaint(vec4 color, vec4 sprite, vec2 grain, vec3 clearness, float textured, sampler2D picture) {
  float cover = max(0.0, min(1.0, 1.5 * sprite.y) - abs(sprite.x)) * clamp(4.0 - 4.0 * sprite.y, 0.0, 1.0);
#ifndef RAIN_NO_PICTURE
  if (textured > 0.0) {
    vec2 uv = vec2(sprite.x / 1.5 + 0.5, 2.0 - 2.0 * sprite.y);
    vec4 texel = texture2D(picture, uv);
    float peak = max(max(texel.r, texel.g), max(texel.b, 0.001));
    cover = texel.a * peak * step(abs(sprite.x), 0.75) * step(0.5, sprite.y);
    if (sprite.z < 0.0) color.rgb *= texel.rgb / peak;
  }
#endif
#ifndef RAIN_NO_SPLASHES
  if (sprite.z >= 0.0) cover = cbRainSplash(sprite, grain);
#endif
  return vec4(color.rgb, min(1.0, color.a * cover) * clearness.r);
}`,
    wgsl: /* wgsl */ `
fn cbRainSplash(sprite: vec4f, grain: vec2f) -> f32 {
  let age = sprite.z;
  let upright = sqrt(max(0.0, 1.0 - sprite.w * sprite.w));
  let spread = 0.2 + 0.8 * age * (2.0 - age);
  let blur = max(0.04, grain.y * 1.1);
  let luck = fract(grain.x * vec4f(3.1, 5.3, 7.7, 11.9) + step(0.0, sprite.x) * vec4f(0.37, 0.61, 0.23, 0.79));
  var x = spread * (vec4f(0.02, 0.22, 0.45, 0.62) + 0.3 * luck.wzyx);
  var y = spread * vec4f(0.8, -0.8, 0.6, -0.4) * sprite.w + (0.25 + 0.8 * luck) * age * (3.0 - 2.3 * age) * upright;
  let along = clamp((abs(sprite.x) * x + sprite.y * y) / (x * x + y * y), vec4f(min(1.0, 0.3 + 1.1 * age)), vec4f(1.0));
  x = abs(sprite.x) - x * along;
  y = sprite.y - y * along;
  let jets = max(1.0 - (x * x + y * y) / (blur * blur), vec4f(0.0)) * along * (0.4 + luck.yzwx);
  let squash = max(sprite.w, blur);
  let rim = length(vec2f(sprite.x, sprite.y / squash)) - 0.75 * spread;
  let ring = max(0.0, 1.0 - abs(rim) / (blur * (2.2 - sprite.w))) * (1.0 - age) * 0.35;
  return min(1.0, dot(jets, vec4f(1.0)) + ring) * (1.0 - age * age) * min(1.0, 0.035 / blur + 0.1);
}
fn cbRainDropPaint(color: vec4f, sprite: vec4f, grain: vec2f, clearness: vec3f, textured: f32, picture: texture_2d<f32>, pictureSampler: sampler) -> vec4f {
  var rgb = color.rgb;
  var cover = max(0.0, min(1.0, 1.5 * sprite.y) - abs(sprite.x)) * clamp(4.0 - 4.0 * sprite.y, 0.0, 1.0);
#ifndef RAIN_NO_PICTURE
  if (textured > 0.0) {
    let uv = vec2f(sprite.x / 1.5 + 0.5, 2.0 - 2.0 * sprite.y);
    let texel = textureSample(picture, pictureSampler, uv);
    let peak = max(max(texel.r, texel.g), max(texel.b, 0.001));
    cover = texel.a * peak * step(abs(sprite.x), 0.75) * step(0.5, sprite.y);
    if (sprite.z < 0.0) { rgb *= texel.rgb / peak; }
  }
#endif
#ifndef RAIN_NO_SPLASHES
  if (sprite.z >= 0.0) { cover = cbRainSplash(sprite, grain); }
#endif
  return vec4f(rgb, min(1.0, color.a * cover) * clearness.r);
}`,
  },
});
