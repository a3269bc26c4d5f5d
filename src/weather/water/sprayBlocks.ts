import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";

/** A puff of mist, the same at all three of its corners. A droplet is a tiny one with a negative `random`. */
export const Puff = /* @__PURE__ */ definePacked("Puff", "Vector4", {
  radius: "x",
  alpha: "y",
  random: "z",
  /** From 1 as it is thrown to 0 as it is gone. */
  fresh: "w",
});

/** A place in a puff, in its radii across and along it. */
const Grain = /* @__PURE__ */ definePacked("Grain", "Vector4", { corner: "xy", random: "z", fresh: "w" });

/**
 * Spreads a puff's triangle across the view, drawn out along `axis` as that is seen. `centre` and `anchor` add up to
 * metres from the eye. `parallel` is the direction of an orthographic view, or else zero. `pixel` is that of the `View`.
 */
export const SprayBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayBlock",
  stage: "Vertex",
  inputs: {
    centre: "Vector3",
    puff: Puff,
    corner: "Vector3",
    anchor: "Vector3",
    parallel: "Vector3",
    axis: "Vector3",
    tone: "Float",
    pixel: "Float",
  },
  outputs: { position: "Vector3", toEye: "Vector3", alpha: "Float", grain: Grain, shaded: "Float" },
  constants: {
    /** It fades out within so many of its radii of the eye, where it would hide the view and be dear to draw. */
    NEAR_RADII: [3, 7],
    /** And within these metres, where a droplet would be a bar. */
    NEAR_M: [1, 1.8],
    /** What is thinner is drawn this wide, and fainter for it. */
    THINNEST_PIXELS: 0.95,
    /** Its top is this much brighter than its middle, and a droplet this many times. */
    TOP_LIGHT: 1.4,
    DROPLET_LIGHT: 3.2,
  },
  glsl: /* glsl */ `
  float range = length(anchor + centre);
  float shown = smoothstep(NEAR_RADII.x, NEAR_RADII.y, range / puff.radius) * smoothstep(NEAR_M.x, NEAR_M.y, range);
  vec3 ray = normalize(mix(anchor + centre + 1e-4, parallel, dot(parallel, parallel)));
  vec3 seen = axis - ray * dot(axis, ray) + 1e-5;
  vec3 along = normalize(seen);
  vec3 spread = cross(along, ray) * corner.x + along * corner.y;
  float drawn = length(vec2(puff.radius, THINNEST_PIXELS * pixel * mix(range, 1.0, dot(parallel, parallel))));
  float alpha = puff.alpha * shown * puff.radius / drawn;
  vec3 position = anchor + centre + (spread * drawn + axis * corner.y) * sign(alpha);
  float light = puff.random < 0.0 ? DROPLET_LIGHT : max(1.0 + TOP_LIGHT * spread.y, 0.1);
  return Result(position, -normalize(position + 1e-4), alpha, CbGrain(corner.xy, puff.random, puff.fresh), tone * light);`,
  wgsl: /* wgsl */ `
  let range = length(anchor + centre);
  let shown = smoothstep(NEAR_RADII.x, NEAR_RADII.y, range / puff.radius) * smoothstep(NEAR_M.x, NEAR_M.y, range);
  let ray = normalize(mix(anchor + centre + 1e-4, parallel, dot(parallel, parallel)));
  let seen = axis - ray * dot(axis, ray) + 1e-5;
  let along = normalize(seen);
  let spread = cross(along, ray) * corner.x + along * corner.y;
  let drawn = length(vec2f(puff.radius, THINNEST_PIXELS * pixel * mix(range, 1.0, dot(parallel, parallel))));
  let alpha = puff.alpha * shown * puff.radius / drawn;
  let position = anchor + centre + (spread * drawn + axis * corner.y) * sign(alpha);
  let light = select(max(1.0 + TOP_LIGHT * spread.y, 0.1), DROPLET_LIGHT, puff.random < 0.0);
  return Result(position, -normalize(position + 1e-4), alpha, CbGrain(corner.xy, puff.random, puff.fresh), tone * light);`,
});

/** Torn water that melts into mist as it ages, or a droplet. `noise` is from `createWetNoise`. */
export const SprayPaintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", grain: Grain, transmittance: "Color3" },
  samplers: { noise: "2d" },
  outputs: { painted: "Color4" },
  keepsColor: true,
  constants: {
    /** The noise fans out along the puff's way, and is drawn out along it: its tiles in a radius across and along. */
    FAN: 0.35,
    NOISE_TILES: [0.26, 0.15],
    /** Each puff reads it this much further on. */
    EVEN_STEPS: [0.7549, 0.5698],
    /** How far its channels tear fresh water, and how much of the puff that takes. */
    TEARING: [1.5, 1.15, 0.2, 0.7],
    TORN_OFF: 0.85,
    /** Old mist is torn by this share of that. */
    LEAST_TORN: 0.4,
    /** Mist fills the tears, this densely. */
    IN_TEARS: 0.34,
  },
  glsl: /* glsl */ `
  float cloud = max(1.0 - dot(grain.corner, grain.corner), 0.0);
  vec2 fanned = vec2(grain.corner.x / (1.0 + FAN * grain.corner.y), grain.corner.y);
  float torn = dot(texture(noise, fanned * NOISE_TILES + fract(grain.random * EVEN_STEPS)) - 0.5, TEARING) - TORN_OFF;
  float water = grain.random < 0.0 ? 1.0 : clamp(cloud + torn * mix(LEAST_TORN, 1.0, grain.fresh), IN_TEARS * cloud, 1.0);
  return vec4(color.rgb, min(color.a * cloud * water, 1.0) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let cloud = max(1.0 - dot(grain.corner, grain.corner), 0.0);
  let fanned = vec2f(grain.corner.x / (1.0 + FAN * grain.corner.y), grain.corner.y);
  let torn = dot(textureSample(noise, noiseSampler, fanned * NOISE_TILES + fract(grain.random * EVEN_STEPS)) - 0.5, TEARING) - TORN_OFF;
  let water = select(clamp(cloud + torn * mix(LEAST_TORN, 1.0, grain.fresh), IN_TEARS * cloud, 1.0), 1.0, grain.random < 0.0);
  return vec4f(color.rgb, min(color.a * cloud * water, 1.0) * transmittance.r);`,
});
