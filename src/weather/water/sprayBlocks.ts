import { defineBlock } from "../../render/graph/functionBlock.js";
import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked } from "../../render/shader/packed.js";
import { wavesChunk } from "../wavesChunk.js";

/** A puff of spray, the same at all three of its corners. One of mist, which shows no droplets, has a negative `random`. */
export const Puff = /* @__PURE__ */ definePacked("Puff", "Vector3", { radius: "x", alpha: "y", random: "z" });

/**
 * Spreads a puff's triangle across the view, drawn out along `axis` as that is seen. `centre` and `anchor` add up to
 * metres from the eye. `parallel` is the direction of an orthographic view, or else zero.
 */
export const SprayBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayBlock",
  stage: "Vertex",
  inputs: {
    centre: "Vector3",
    puff: Puff,
    corner: "Vector2",
    anchor: "Vector3",
    parallel: "Vector3",
    axis: "Vector3",
    tone: "Float",
  },
  outputs: { position: "Vector3", toEye: "Vector3", alpha: "Float", grain: "Vector3", shaded: "Float" },
  constants: {
    /** It fades out within so many of its radii of the eye, where it would hide the view and be dear to draw. */
    NEAR_RADII: [3, 7],
    /** Its top is this much brighter than its middle. */
    TOP_LIGHT: 0.8,
  },
  glsl: /* glsl */ `
  float shown = smoothstep(NEAR_RADII.x, NEAR_RADII.y, length(anchor + centre) / max(puff.radius, 1e-4));
  vec3 ray = normalize(mix(anchor + centre + 1e-4, parallel, dot(parallel, parallel)));
  vec3 seen = axis - ray * dot(axis, ray) + 1e-5;
  vec3 along = normalize(seen);
  vec3 spread = cross(along, ray) * corner.x + along * corner.y;
  vec3 position = anchor + centre + (spread * puff.radius + axis * corner.y) * sign(shown);
  return Result(position, -normalize(position + 1e-4), puff.alpha * shown, vec3(corner, puff.random), tone * (1.0 + TOP_LIGHT * max(spread.y, -1.0)));`,
  wgsl: /* wgsl */ `
  let shown = smoothstep(NEAR_RADII.x, NEAR_RADII.y, length(anchor + centre) / max(puff.radius, 1e-4));
  let ray = normalize(mix(anchor + centre + 1e-4, parallel, dot(parallel, parallel)));
  let seen = axis - ray * dot(axis, ray) + 1e-5;
  let along = normalize(seen);
  let spread = cross(along, ray) * corner.x + along * corner.y;
  let position = anchor + centre + (spread * puff.radius + axis * corner.y) * sign(shown);
  return Result(position, -normalize(position + 1e-4), puff.alpha * shown, vec3f(corner, puff.random), tone * (1.0 + TOP_LIGHT * max(spread.y, -1.0)));`,
});

/** A cloud in wisps, with droplets that fan out of it in streaks. */
export const SprayPaintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", grain: "Vector3", transmittance: "Color3" },
  outputs: { painted: "Color4" },
  keepsColor: true,
  needs: [hashChunk, wavesChunk],
  constants: {
    CELLS_PER_RADIUS: [20, 6],
    FAN: 0.35,
    /** Four waves make the wisps: their turns in a radius across and along the fan, and their shares. */
    WISPS_ACROSS: [0.55, 0.95, 1.7, 3.1],
    WISPS_ALONG: [0.3, -0.45, 0.7, -0.6],
    WISP_PHASES: [0.288, 0.178, 0.114, 0.075],
    WISP_SHARES: [0.22, 0.2, 0.18, 0.16],
    /** Mist has this share of them, and no droplets. */
    MIST_WISPS: 0.9,
    CLOUD: 0.64,
    DROPLET_SHARE: 0.3,
    DROPLET_RATE: 4,
    DROPLET_GAIN: 3.6,
    /** Droplets grow with their puff, so they are gone before it has thinned out, or they would be flakes. */
    DROPLET_ALPHA: 0.15,
  },
  glsl: /* glsl */ `
  float cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  vec2 fanned = vec2(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0;
  vec2 cell = fanned * CELLS_PER_RADIUS;
  vec3 random = cbHash(vec3(floor(cell), grain.z));
  float droplet = step(random.z, DROPLET_SHARE) * max(1.0 - DROPLET_RATE * length(fract(cell) - 0.2 - 0.6 * random.xy), 0.0);
  droplet *= step(0.0, grain.z) * DROPLET_GAIN * min(2.0 * cloud, 1.0) * min(color.a / DROPLET_ALPHA, 1.0);
  float wisp = cloud * (CLOUD + dot(cbRounded(WISPS_ACROSS * fanned.x + WISPS_ALONG * fanned.y + WISP_PHASES * grain.z), WISP_SHARES) * mix(MIST_WISPS, 1.0, step(0.0, grain.z)));
  return vec4(color.rgb, min(color.a * (wisp * wisp + droplet), 1.0) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  let fanned = vec2f(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0;
  let cell = fanned * CELLS_PER_RADIUS;
  let random = cbHash(vec3f(floor(cell), grain.z));
  var droplet = step(random.z, DROPLET_SHARE) * max(1.0 - DROPLET_RATE * length(fract(cell) - 0.2 - 0.6 * random.xy), 0.0);
  droplet *= step(0.0, grain.z) * DROPLET_GAIN * min(2.0 * cloud, 1.0) * min(color.a / DROPLET_ALPHA, 1.0);
  let wisp = cloud * (CLOUD + dot(cbRounded(WISPS_ACROSS * fanned.x + WISPS_ALONG * fanned.y + WISP_PHASES * grain.z), WISP_SHARES) * mix(MIST_WISPS, 1.0, step(0.0, grain.z)));
  return vec4f(color.rgb, min(color.a * (wisp * wisp + droplet), 1.0) * transmittance.r);`,
});
