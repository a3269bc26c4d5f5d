import { defineBlock } from "../../render/graph/functionBlock.js";
import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked } from "../../render/shader/packed.js";

/** A puff of spray, the same at all three of its corners. */
export const Puff = /* @__PURE__ */ definePacked("Puff", "Vector3", { radius: "x", alpha: "y", random: "z" });

/** Spreads a puff's triangle across the view. `centre` and `anchor` add up to metres from the eye. */
export const SprayBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayBlock",
  stage: "Vertex",
  inputs: {
    centre: "Vector3",
    puff: Puff,
    corner: "Vector2",
    anchor: "Vector3",
    right: "Vector3",
    up: "Vector3",
    tone: "Float",
  },
  outputs: { position: "Vector3", toEye: "Vector3", alpha: "Float", grain: "Vector3", shaded: "Float" },
  /** It fades out within so many of its radii of the eye, where it would hide the view and be dear to draw. */
  constants: { NEAR_RADII: [3, 7], TOP_LIGHT: 0.8 },
  glsl: /* glsl */ `
  float shown = smoothstep(NEAR_RADII.x, NEAR_RADII.y, length(anchor + centre) / max(puff.radius, 1e-4));
  vec3 position = anchor + centre + (right * corner.x + up * corner.y) * (puff.radius * sign(shown));
  return Result(position, -normalize(position + 1e-4), puff.alpha * shown, vec3(corner, puff.random), tone * (1.0 + TOP_LIGHT * corner.y));`,
  wgsl: /* wgsl */ `
  let shown = smoothstep(NEAR_RADII.x, NEAR_RADII.y, length(anchor + centre) / max(puff.radius, 1e-4));
  let position = anchor + centre + (right * corner.x + up * corner.y) * (puff.radius * sign(shown));
  return Result(position, -normalize(position + 1e-4), puff.alpha * shown, vec3f(corner, puff.random), tone * (1.0 + TOP_LIGHT * corner.y));`,
});

/** A soft cloud with droplets that fan out of it in streaks. */
export const SprayPaintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSprayPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", grain: "Vector3", transmittance: "Color3" },
  outputs: { painted: "Color4" },
  keepsColor: true,
  needs: [hashChunk],
  constants: { CELLS_PER_RADIUS: [19, 2.6], FAN: 0.35, DROPLET_SHARE: 0.6, DROPLET_RATE: 3, DROPLET_GAIN: 2 },
  glsl: /* glsl */ `
  float cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  vec2 cell = (vec2(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0) * CELLS_PER_RADIUS;
  vec3 random = cbHash(vec3(floor(cell), grain.z));
  float droplet = step(random.z, DROPLET_SHARE) * max(1.0 - DROPLET_RATE * length(fract(cell) - 0.2 - 0.6 * random.xy), 0.0);
  return vec4(color.rgb, min(color.a * cloud * (cloud + DROPLET_GAIN * droplet), 1.0) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let cloud = max(1.0 - dot(grain.xy, grain.xy), 0.0);
  let cell = (vec2f(grain.x / (1.0 + FAN * grain.y), grain.y) + 3.0) * CELLS_PER_RADIUS;
  let random = cbHash(vec3f(floor(cell), grain.z));
  let droplet = step(random.z, DROPLET_SHARE) * max(1.0 - DROPLET_RATE * length(fract(cell) - 0.2 - 0.6 * random.xy), 0.0);
  return vec4f(color.rgb, min(color.a * cloud * (cloud + DROPLET_GAIN * droplet), 1.0) * transmittance.r);`,
});
