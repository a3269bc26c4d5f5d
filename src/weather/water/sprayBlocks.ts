import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import { wavesChunk } from "../wavesChunk.js";

/** A puff of mist, the same at all three of its corners. A droplet is a tiny one with a negative `random`. */
export const Puff = /* @__PURE__ */ definePacked("Puff", "Vector3", { radius: "x", alpha: "y", random: "z" });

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
  outputs: { position: "Vector3", toEye: "Vector3", alpha: "Float", grain: "Vector3", shaded: "Float" },
  constants: {
    /** It fades out within so many of its radii of the eye, where it would hide the view and be dear to draw. */
    NEAR_RADII: [3, 7],
    /** And within these metres, where a droplet would be a bar. */
    NEAR_M: [1, 1.8],
    /** What is thinner is drawn this wide, and fainter for it. */
    THINNEST_PIXELS: 0.95,
    /** Its top is this much brighter than its middle, and a droplet this many times. */
    TOP_LIGHT: 0.9,
    DROPLET_LIGHT: 2.2,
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
  float light = puff.random < 0.0 ? DROPLET_LIGHT : 1.0 + TOP_LIGHT * max(spread.y, -1.0);
  return Result(position, -normalize(position + 1e-4), alpha, vec3(corner.xy, puff.random), tone * light);`,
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
  let light = select(1.0 + TOP_LIGHT * max(spread.y, -1.0), DROPLET_LIGHT, puff.random < 0.0);
  return Result(position, -normalize(position + 1e-4), alpha, vec3f(corner.xy, puff.random), tone * light);`,
});

/** A cloud that is torn into wisps, or a droplet. */
export const SprayPaintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", grain: "Vector3", transmittance: "Color3" },
  outputs: { painted: "Color4" },
  keepsColor: true,
  needs: [wavesChunk],
  constants: {
    FAN: 0.35,
    /** Four waves make the wisps: their turns in a radius across and along the fan, and their shares. */
    WISPS_ACROSS: [0.55, 0.95, 1.7, 3.1],
    WISPS_ALONG: [0.3, -0.45, 0.7, -0.6],
    WISP_PHASES: [0.288, 0.178, 0.114, 0.075],
    WISP_SHARES: [0.15, 0.14, 0.12, 0.1],
    CLOUD: 0.64,
  },
  glsl: /* glsl */ `
  float cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  vec2 fanned = vec2(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0;
  float wisp = cloud * (CLOUD + dot(cbRounded(WISPS_ACROSS * fanned.x + WISPS_ALONG * fanned.y + WISP_PHASES * grain.z), WISP_SHARES));
  return vec4(color.rgb, min(color.a * (grain.z < 0.0 ? cloud : wisp * wisp), 1.0) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  let fanned = vec2f(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0;
  let wisp = cloud * (CLOUD + dot(cbRounded(WISPS_ACROSS * fanned.x + WISPS_ALONG * fanned.y + WISP_PHASES * grain.z), WISP_SHARES));
  return vec4f(color.rgb, min(color.a * select(wisp * wisp, cloud, grain.z < 0.0), 1.0) * transmittance.r);`,
});
