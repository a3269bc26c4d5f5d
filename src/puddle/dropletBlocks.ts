import { defineBlock } from "../core/functionBlock.js";

/** Spreads a drop's triangle across the view. `shape` is its vertical stretch and its radius. */
export const DropletPlaceBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstDropletPlaceBlock",
  stage: "Vertex",
  call: "cbDropletPlace",
  inputs: { position: "Vector3", shape: "Vector3", uv: "Vector2", anchor: "Vector3", view: "Matrix" },
  outputs: { worldPosition: "Vector4" },
  chunk: {
    name: "dropletPlace",
    glsl: /* glsl */ `
vec4 cbDropletPlace(vec3 position, vec3 shape, vec2 uv, vec3 anchor, mat4 view) {
  vec3 across = (vec4(uv * shape.y, 0.0, 0.0) * view).xyz;
  return vec4(anchor + position + across * vec3(1.0, shape.x, 1.0), 1.0);
}`,
    wgsl: /* wgsl */ `
fn cbDropletPlace(position: vec3f, shape: vec3f, uv: vec2f, anchor: vec3f, view: mat4x4f) -> vec4f {
  let across = (vec4f(uv * shape.y, 0.0, 0.0) * view).xyz;
  return vec4f(anchor + position + across * vec3f(1.0, shape.x, 1.0), 1.0);
}`,
  },
});

/** A bead of water, which shows the bright sky upside down. */
export const DropletShadeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstDropletShadeBlock",
  stage: "Fragment",
  call: "cbDropletShade",
  inputs: { uv: "Vector2", light: "Color3", clearness: "Color3" },
  outputs: { color: "Color3", alpha: "Float", state: "Vector4" },
  chunk: {
    name: "dropletShade",
    glsl: /* glsl */ `
struct cbDropletShadeResult { vec3 color; float alpha; vec4 state; };
cbDropletShadeResult cbDropletShade(vec2 uv, vec3 light, vec3 clearness) {
  return cbDropletShadeResult(light * (0.55 - 0.3 * uv.y), 0.7, vec4(vec3(clamp(2.0 - 2.0 * length(uv), 0.0, 1.0) * clearness.r), 1.0));
}`,
    wgsl: /* wgsl */ `
struct cbDropletShadeResult { color: vec3f, alpha: f32, state: vec4f }
fn cbDropletShade(uv: vec2f, light: vec3f, clearness: vec3f) -> cbDropletShadeResult {
  return cbDropletShadeResult(light * (0.55 - 0.3 * uv.y), 0.7, vec4f(vec3f(saturate(2.0 - 2.0 * length(uv)) * clearness.r), 1.0));
}`,
  },
});
