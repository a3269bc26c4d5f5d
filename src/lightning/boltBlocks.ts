import { defineBlock } from "../core/functionBlock.js";

/**
 * Places a corner of a card. A segment's card faces the eye and is measured in radians, so a bolt looks alike near and
 * far. Cards with no `width` tile a sphere around the eye, which glows towards the flash.
 *
 * `corner`: x, which end (0 or 1); y, which side (±1). `style`: the card's half width, and its strength as part of
 * the channel, a branch and the halo. `levels`: those three, and the sky's glow. `depth`: x, the distance within which
 * far things are drawn, to stay inside the far plane and the sky box; y, the far plane's clip depth.
 */
export const BoltCardBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstBoltCardBlock",
  stage: "Vertex",
  call: "cbBoltCard",
  inputs: {
    start: "Vector3",
    end: "Vector3",
    corner: "Vector2",
    style: "Vector4",
    levels: "Vector4",
    toFlash: "Vector3",
    depth: "Vector2",
    world: "Matrix",
    view: "Matrix",
    projection: "Matrix",
  },
  outputs: { clip: "Vector4", card: "Vector4", light: "Vector3" },
  chunk: {
    name: "boltCard",
    glsl: /* glsl */ `
struct cbBoltCardResult { vec4 clip; vec4 card; vec3 light; };
cbBoltCardResult cbBoltCard(vec3 start, vec3 end, vec2 corner, vec4 style, vec4 levels, vec3 toFlash, vec2 depth,
    mat4 world, mat4 view, mat4 projection) {
  float core = dot(style.yz, levels.xy);
  vec3 light = vec3(core, 0.3 * core + 0.14 * style.w * levels.z, 0.0);
  vec4 card = vec4(0.0, 0.0, 1.0, 1.0);
  vec3 point = (view * vec4(start, 0.0)).xyz * depth.x;
  float shown = light.y;
  if (style.x > 0.0) {
    vec3 first = (view * (world * vec4(start, 1.0))).xyz;
    vec3 second = (view * (world * vec4(end, 1.0))).xyz;
    vec3 along = normalize(second) - normalize(first);
    float span = max(length(along), 1e-6);
    vec2 margin = vec2(corner.x * 2.0 - 1.0, corner.y) * style.x;
    point = mix(first, second, corner.x);
    float range = length(point);
    point = point / range + (along * margin.x + cross(along, normalize(first)) * margin.y) / span;
    point *= mix(min(range, depth.x), range, projection[3][3]);
    card = vec4(corner.x * span + margin.x, margin.y, span, style.x);
  } else {
    shown = levels.w;
    light.z = shown * (0.08 + 0.35 * exp(5.0 * dot(start, toFlash) - 5.0)) * smoothstep(-0.3, 0.2, start.y);
  }
  vec4 clip = projection * vec4(point, 1.0);
  if (clip.w > 0.0 && (clip.z - depth.y * clip.w) * (depth.y - 0.5) > 0.0) clip.z = depth.y * clip.w;
  return cbBoltCardResult(shown > 0.0 ? clip : vec4(2.0, 2.0, 2.0, 1.0), card, light);
}`,
    wgsl: /* wgsl */ `
struct cbBoltCardResult { clip: vec4f, card: vec4f, light: vec3f }
fn cbBoltCard(start: vec3f, end: vec3f, corner: vec2f, style: vec4f, levels: vec4f, toFlash: vec3f, depth: vec2f,
    world: mat4x4f, view: mat4x4f, projection: mat4x4f) -> cbBoltCardResult {
  let core = dot(style.yz, levels.xy);
  var light = vec3f(core, 0.3 * core + 0.14 * style.w * levels.z, 0.0);
  var card = vec4f(0.0, 0.0, 1.0, 1.0);
  var point = (view * vec4f(start, 0.0)).xyz * depth.x;
  var shown = light.y;
  if (style.x > 0.0) {
    let first = (view * (world * vec4f(start, 1.0))).xyz;
    let second = (view * (world * vec4f(end, 1.0))).xyz;
    let along = normalize(second) - normalize(first);
    let span = max(length(along), 1e-6);
    let margin = vec2f(corner.x * 2.0 - 1.0, corner.y) * style.x;
    point = mix(first, second, corner.x);
    let range = length(point);
    point = point / range + (along * margin.x + cross(along, normalize(first)) * margin.y) / span;
    point *= mix(min(range, depth.x), range, projection[3][3]);
    card = vec4f(corner.x * span + margin.x, margin.y, span, style.x);
  } else {
    shown = levels.w;
    light.z = shown * (0.08 + 0.35 * exp(5.0 * dot(start, toFlash) - 5.0)) * smoothstep(-0.3, 0.2, start.y);
  }
  var clip = projection * vec4f(point, 1.0);
  if (clip.w > 0.0 && (clip.z - depth.y * clip.w) * (depth.y - 0.5) > 0.0) { clip.z = depth.y * clip.w; }
  return cbBoltCardResult(select(vec4f(2.0, 2.0, 2.0, 1.0), clip, shown > 0.0), card, light);
}`,
  },
});

/**
 * The light that a card adds: a white core, never thinner than a pixel, in a violet glow. Both fade in and out along
 * the segment so that neighbours sum to an unbroken line. `encoding`: x, an exponent; y, a gain.
 */
export const BoltGlowBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstBoltGlowBlock",
  stage: "Fragment",
  call: "cbBoltGlow",
  inputs: { card: "Vector4", light: "Vector3", encoding: "Vector2" },
  outputs: { rgb: "Color3" },
  chunk: {
    name: "boltGlow",
    glsl: /* glsl */ `
vec3 cbBoltGlow(vec4 card, vec3 light, vec2 encoding) {
  float pixel = length(vec2(dFdx(card.y), dFdy(card.y)));
  float thickness = 0.0003 + 0.001 * light.x;
  vec2 radius = vec2(min(max(thickness, 0.7 * pixel), card.w), card.w);
  vec2 along = smoothstep(-radius, radius, card.xx) - smoothstep(-radius, radius, card.xx - card.z);
  vec2 across = abs(card.y) / radius;
  float rest = max(1.0 - across.y, 0.0);
  float core = 3.0 * light.x * along.x * exp(-across.x * across.x) * thickness / radius.x;
  float glow = light.y * along.y * rest * rest * (0.6 + rest);
  vec3 rgb = core * vec3(0.9, 0.9, 1.0) + glow * vec3(0.66, 0.64, 1.0) + light.z * vec3(0.75, 0.78, 1.0);
  return pow(max(rgb, 1e-7), encoding.xxx) * encoding.y;
}`,
    wgsl: /* wgsl */ `
fn cbBoltGlow(card: vec4f, light: vec3f, encoding: vec2f) -> vec3f {
  let pixel = length(vec2f(dpdx(card.y), dpdy(card.y)));
  let thickness = 0.0003 + 0.001 * light.x;
  let radius = vec2f(min(max(thickness, 0.7 * pixel), card.w), card.w);
  let along = smoothstep(-radius, radius, card.xx) - smoothstep(-radius, radius, card.xx - card.z);
  let across = abs(card.y) / radius;
  let rest = max(1.0 - across.y, 0.0);
  let core = 3.0 * light.x * along.x * exp(-across.x * across.x) * thickness / radius.x;
  let glow = light.y * along.y * rest * rest * (0.6 + rest);
  let rgb = core * vec3f(0.9, 0.9, 1.0) + glow * vec3f(0.66, 0.64, 1.0) + light.z * vec3f(0.75, 0.78, 1.0);
  return pow(max(rgb, vec3f(1e-7)), encoding.xxx) * encoding.y;
}`,
  },
});
