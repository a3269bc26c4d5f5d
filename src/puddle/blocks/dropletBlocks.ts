import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import { WaterState } from "../../weather/water/glintBlock.js";

export const DropletShape = /* @__PURE__ */ definePacked("DropletShape", "Vector3", { stretch: "x", radius: "y" });

/** Spreads a drop's triangle across the view. */
export const DropletVertexBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstDropletPlaceBlock",
  stage: "Vertex",
  inputs: { position: "Vector3", shape: DropletShape, uv: "Vector2", anchor: "Vector3", view: "Matrix" },
  outputs: { worldPosition: "Vector4" },
  glsl: /* glsl */ `
  vec3 across = (vec4(uv * shape.radius, 0.0, 0.0) * view).xyz;
  return vec4(anchor + position + across * vec3(1.0, shape.stretch, 1.0), 1.0);`,
  wgsl: /* wgsl */ `
  let across = (vec4f(uv * shape.radius, 0.0, 0.0) * view).xyz;
  return vec4f(anchor + position + across * vec3f(1.0, shape.stretch, 1.0), 1.0);`,
});

/** A bead of water, which shows the bright sky upside down. */
export const DropletShadeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstDropletShadeBlock",
  stage: "Fragment",
  inputs: { uv: "Vector2", light: "Color3", transmittance: "Color3" },
  outputs: { color: "Color3", alpha: "Float", state: WaterState },
  savedAs: { transmittance: "clearness" },
  constants: { MIDDLE_SHADE: 0.55, SHADE_PER_RADIUS: 0.3, ALPHA: 0.7 },
  glsl: /* glsl */ `
  float cover = clamp(2.0 - 2.0 * length(uv), 0.0, 1.0) * transmittance.r;
  // The triangle's tip lies well outside the bead, and must not go below black.
  float shade = max(MIDDLE_SHADE - SHADE_PER_RADIUS * uv.y, 0.0);
  return Result(light * shade, ALPHA, CbWaterState(cover, cover, cover, 1.0));`,
  wgsl: /* wgsl */ `
  let cover = saturate(2.0 - 2.0 * length(uv)) * transmittance.r;
  let shade = max(MIDDLE_SHADE - SHADE_PER_RADIUS * uv.y, 0.0);
  return Result(light * shade, ALPHA, CbWaterState(cover, cover, cover, 1.0));`,
});
