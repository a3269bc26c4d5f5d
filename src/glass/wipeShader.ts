import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";

/** Glass that a blade passes this near to is swept, in metres. */
export const WIPE_REACH = 0.05;

/** A blade's two ends, before and after a step, in metres from the map's corner. */
export const WipeStroke = /* @__PURE__ */ definePacked("WipeStroke", "Matrix", {
  rootBefore: "0.xyz",
  tipBefore: "1.xyz",
  rootAfter: "2.xyz",
  tipAfter: "3.xyz",
  /** The map's size. */
  width: "0.w",
  height: "1.w",
  /** What the rain has filled again since the last step. */
  refilled: "2.w",
  /** 0 for a step with no blade. */
  wipes: "3.w",
});

/** One step of a wipe map. Red is how clean the glass is, blue the depth of the last blade, and green their product. */
export const wipeShader: IShaderChunk = {
  name: "wipe",
  uniforms: { cbStroke: WipeStroke },
  samplers: { cbWiped: "2d" },
  constants: { WIPE_REACH, SOFT_EDGE: 0.02 },
  glsl: /* glsl */ `
varying vec2 vUV;
float cbSideOf(vec2 point, vec3 root, vec3 tip) {
  return (tip.x - root.x) * (point.y - root.y) - (tip.y - root.y) * (point.x - root.x);
}
void main() {
  CbWipeStroke stroke = cbStroke;
  vec2 point = vUV * vec2(stroke.width, stroke.height);
  // The blade is taken at the moment at which its line crosses the point.
  float before = cbSideOf(point, stroke.rootBefore, stroke.tipBefore);
  float moment = clamp(before / (before - cbSideOf(point, stroke.rootAfter, stroke.tipAfter) + 1e-9), 0.0, 1.0);
  vec3 root = mix(stroke.rootBefore, stroke.rootAfter, moment);
  vec3 blade = mix(stroke.tipBefore, stroke.tipAfter, moment) - root;
  vec3 nearest = root + blade * clamp(dot(point - root.xy, blade.xy) / (dot(blade.xy, blade.xy) + 1e-9), 0.0, 1.0);
  float swept = stroke.wipes * clamp((WIPE_REACH - distance(point, nearest.xy)) / SOFT_EDGE, 0.0, 1.0);
  vec4 old = textureLod(cbWiped, vUV, 0.0);
  float kept = max(old.x - stroke.refilled, 0.0);
  float depth = swept > kept ? nearest.z / WIPE_REACH : old.z;
  float clean = max(swept, kept);
  gl_FragColor = vec4(clean, clean * depth, depth, 1.0);
}`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
fn cbSideOf(point: vec2f, root: vec3f, tip: vec3f) -> f32 {
  return (tip.x - root.x) * (point.y - root.y) - (tip.y - root.y) * (point.x - root.x);
}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let stroke = cbStroke;
  let point = fragmentInputs.vUV * vec2f(stroke.width, stroke.height);
  let before = cbSideOf(point, stroke.rootBefore, stroke.tipBefore);
  let moment = saturate(before / (before - cbSideOf(point, stroke.rootAfter, stroke.tipAfter) + 1e-9));
  let root = mix(stroke.rootBefore, stroke.rootAfter, moment);
  let blade = mix(stroke.tipBefore, stroke.tipAfter, moment) - root;
  let nearest = root + blade * saturate(dot(point - root.xy, blade.xy) / (dot(blade.xy, blade.xy) + 1e-9));
  let swept = stroke.wipes * saturate((WIPE_REACH - distance(point, nearest.xy)) / SOFT_EDGE);
  let old = textureSampleLevel(cbWiped, cbWipedSampler, fragmentInputs.vUV, 0.0);
  let kept = max(old.x - stroke.refilled, 0.0);
  let depth = select(old.z, nearest.z / WIPE_REACH, swept > kept);
  let clean = max(swept, kept);
  fragmentOutputs.color = vec4f(clean, clean * depth, depth, 1.0);
}`,
};
