import { defineBlock } from "../../render/graph/functionBlock.js";
import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked } from "../../render/shader/packed.js";

/** A puff of spray, the same at all three of its corners. */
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

/** A soft cloud with droplets that fan out of it in streaks. */
export const SprayPaintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", grain: "Vector3", transmittance: "Color3" },
  outputs: { painted: "Color4" },
  keepsColor: true,
  needs: [hashChunk],
  constants: {
    CELLS_PER_RADIUS: [13, 3.6],
    FAN: 0.35,
    CLOUD: 0.85,
    DROPLET_SHARE: 0.4,
    DROPLET_RATE: 3,
    DROPLET_GAIN: 1.8,
  },
  glsl: /* glsl */ `
  float cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  vec2 cell = (vec2(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0) * CELLS_PER_RADIUS;
  vec3 random = cbHash(vec3(floor(cell), grain.z));
  float droplet = step(random.z, DROPLET_SHARE) * max(1.0 - DROPLET_RATE * length(fract(cell) - 0.2 - 0.6 * random.xy), 0.0);
  return vec4(color.rgb, min(color.a * cloud * (CLOUD * cloud + DROPLET_GAIN * droplet), 1.0) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  let cell = (vec2f(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0) * CELLS_PER_RADIUS;
  let random = cbHash(vec3f(floor(cell), grain.z));
  let droplet = step(random.z, DROPLET_SHARE) * max(1.0 - DROPLET_RATE * length(fract(cell) - 0.2 - 0.6 * random.xy), 0.0);
  return vec4f(color.rgb, min(color.a * cloud * (CLOUD * cloud + DROPLET_GAIN * droplet), 1.0) * transmittance.r);`,
});
