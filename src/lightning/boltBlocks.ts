import { defineBlock } from "../render/graph/functionBlock.js";
import { definePacked } from "../render/shader/packed.js";
import { SkyDepth } from "../render/sky/skyMesh.js";

export const CardCorner = /* @__PURE__ */ definePacked("CardCorner", "Vector2", {
  /** 0 at the segment's start, and 1 at its end. */
  end: "x",
  /** ±1. */
  side: "y",
});

/** A card's strength as each part of a bolt. Cards with no width tile a sphere around the eye instead. */
export const CardStyle = /* @__PURE__ */ definePacked("CardStyle", "Vector4", {
  halfWidth: "x",
  channel: "y",
  branch: "z",
  halo: "w",
});

export const BoltLevels = /* @__PURE__ */ definePacked("BoltLevels", "Vector4", {
  channel: "x",
  branch: "y",
  halo: "z",
  sky: "w",
});

/** A pixel's place on its card, and the card's size, in radians. */
const Card = /* @__PURE__ */ definePacked("Card", "Vector4", { along: "x", across: "y", span: "z", halfWidth: "w" });

const CardLight = /* @__PURE__ */ definePacked("CardLight", "Vector3", { core: "x", glow: "y", sky: "z" });

/**
 * Places a corner of a card. A segment's card faces the eye and is measured in radians, so a bolt looks alike near and
 * far. The sphere of cards with no width glows towards the flash.
 */
export const BoltCardBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstBoltCardBlock",
  stage: "Vertex",
  inputs: {
    start: "Vector3",
    end: "Vector3",
    corner: CardCorner,
    style: CardStyle,
    levels: BoltLevels,
    toFlash: "Vector3",
    depth: SkyDepth,
    world: "Matrix",
    view: "Matrix",
    projection: "Matrix",
  },
  outputs: { clip: "Vector4", card: Card, light: CardLight },
  constants: {
    GLOW_OF_CORE: 0.085,
    GLOW_OF_HALO: 0.12,
    EVEN_SKY: 0.08,
    SKY_AT_FLASH: 0.35,
    SKY_FOCUS: 5,
    /** The sky's glow fades in over these sines of the elevation. */
    HORIZON: [-0.3, 0.2],
    OFF_SCREEN: [2, 2, 2, 1],
  },
  glsl: /* glsl */ `
  float core = style.channel * levels.channel + style.branch * levels.branch;
  CbCardLight light = CbCardLight(core, GLOW_OF_CORE * core + GLOW_OF_HALO * style.halo * levels.halo, 0.0);
  CbCard card = CbCard(0.0, 0.0, 1.0, 1.0);
  vec3 point = (view * vec4(start, 0.0)).xyz * depth.radius;
  float shown = light.glow;
  if (style.halfWidth > 0.0) {
    vec3 first = (view * (world * vec4(start, 1.0))).xyz;
    vec3 second = (view * (world * vec4(end, 1.0))).xyz;
    vec3 along = normalize(second) - normalize(first);
    float span = max(length(along), 1e-6);
    vec2 margin = vec2(corner.end * 2.0 - 1.0, corner.side) * style.halfWidth;
    point = mix(first, second, corner.end);
    float range = length(point);
    point = point / range + (along * margin.x + cross(along, normalize(first)) * margin.y) / span;
    // An orthographic view would show a bolt that is brought nearer as smaller.
    float orthographic = projection[3][3];
    point *= mix(min(range, depth.radius), range, orthographic);
    card = CbCard(corner.end * span + margin.x, margin.y, span, style.halfWidth);
  } else {
    shown = levels.sky;
    float towardsFlash = exp(SKY_FOCUS * (dot(start, toFlash) - 1.0));
    light.sky = shown * (EVEN_SKY + SKY_AT_FLASH * towardsFlash) * smoothstep(HORIZON.x, HORIZON.y, start.y);
  }
  vec4 clip = projection * vec4(point, 1.0);
  // Beyond the far plane, whichever way the depth runs.
  if (clip.w > 0.0 && (clip.z - depth.farClip * clip.w) * (depth.farClip - 0.5) > 0.0) clip.z = depth.farClip * clip.w;
  return Result(shown > 0.0 ? clip : OFF_SCREEN, card, light);`,
  wgsl: /* wgsl */ `
  let core = style.channel * levels.channel + style.branch * levels.branch;
  var light = CbCardLight(core, GLOW_OF_CORE * core + GLOW_OF_HALO * style.halo * levels.halo, 0.0);
  var card = CbCard(0.0, 0.0, 1.0, 1.0);
  var point = (view * vec4f(start, 0.0)).xyz * depth.radius;
  var shown = light.glow;
  if (style.halfWidth > 0.0) {
    let first = (view * (world * vec4f(start, 1.0))).xyz;
    let second = (view * (world * vec4f(end, 1.0))).xyz;
    let along = normalize(second) - normalize(first);
    let span = max(length(along), 1e-6);
    let margin = vec2f(corner.end * 2.0 - 1.0, corner.side) * style.halfWidth;
    point = mix(first, second, corner.end);
    let range = length(point);
    point = point / range + (along * margin.x + cross(along, normalize(first)) * margin.y) / span;
    let orthographic = projection[3][3];
    point *= mix(min(range, depth.radius), range, orthographic);
    card = CbCard(corner.end * span + margin.x, margin.y, span, style.halfWidth);
  } else {
    shown = levels.sky;
    let towardsFlash = exp(SKY_FOCUS * (dot(start, toFlash) - 1.0));
    light.sky = shown * (EVEN_SKY + SKY_AT_FLASH * towardsFlash) * smoothstep(HORIZON.x, HORIZON.y, start.y);
  }
  var clip = projection * vec4f(point, 1.0);
  if (clip.w > 0.0 && (clip.z - depth.farClip * clip.w) * (depth.farClip - 0.5) > 0.0) { clip.z = depth.farClip * clip.w; }
  return Result(select(OFF_SCREEN, clip, shown > 0.0), card, light);`,
});

/** Light is added to the frame as it is stored there. */
export const BoltEncoding = /* @__PURE__ */ definePacked("BoltEncoding", "Vector2", { exponent: "x", gain: "y" });

/**
 * The light that a card adds: a white core, a pixel or two wide, in a violet glow. Both fade in and out along
 * the segment so that neighbours sum to an unbroken line.
 */
export const BoltGlowBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstBoltGlowBlock",
  stage: "Fragment",
  inputs: { card: Card, light: CardLight, encoding: BoltEncoding },
  outputs: { rgb: "Color3" },
  constants: {
    /** The core is as wide as this many pixels, or on a very fine screen as this angle. */
    RADIUS_PIXELS: 0.7,
    THINNEST_RAD: 0.00025,
    CORE_GAIN: 0.85,
    GLOW_FLOOR: 0.3,
    CORE_COLOR: [0.9, 0.9, 1],
    GLOW_COLOR: [0.66, 0.64, 1],
    SKY_COLOR: [0.75, 0.78, 1],
  },
  glsl: /* glsl */ `
  float pixel = length(vec2(dFdx(card.across), dFdy(card.across)));
  // Each pair is for the core and the glow.
  vec2 radius = vec2(min(max(THINNEST_RAD, RADIUS_PIXELS * pixel), card.halfWidth), card.halfWidth);
  vec2 along = smoothstep(-radius, radius, vec2(card.along)) - smoothstep(-radius, radius, vec2(card.along - card.span));
  vec2 across = abs(card.across) / radius;
  float rest = max(1.0 - across.y, 0.0);
  float core = CORE_GAIN * light.core * along.x * exp(-across.x * across.x);
  float glow = light.glow * along.y * rest * rest * (GLOW_FLOOR + rest * rest);
  vec3 rgb = core * CORE_COLOR + glow * GLOW_COLOR + light.sky * SKY_COLOR;
  return pow(max(rgb, vec3(1e-7)), vec3(encoding.exponent)) * encoding.gain;`,
  wgsl: /* wgsl */ `
  let pixel = length(vec2f(dpdx(card.across), dpdy(card.across)));
  let radius = vec2f(min(max(THINNEST_RAD, RADIUS_PIXELS * pixel), card.halfWidth), card.halfWidth);
  let along = smoothstep(-radius, radius, vec2f(card.along)) - smoothstep(-radius, radius, vec2f(card.along - card.span));
  let across = abs(card.across) / radius;
  let rest = max(1.0 - across.y, 0.0);
  let core = CORE_GAIN * light.core * along.x * exp(-across.x * across.x);
  let glow = light.glow * along.y * rest * rest * (GLOW_FLOOR + rest * rest);
  let rgb = core * CORE_COLOR + glow * GLOW_COLOR + light.sky * SKY_COLOR;
  return pow(max(rgb, vec3f(1e-7)), vec3f(encoding.exponent)) * encoding.gain;`,
});
