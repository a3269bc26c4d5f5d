import { definePacked } from "../shader/packed.js";
import type { IShaderChunk } from "../shader/shaderChunk.js";

export const BackdropFrame = /* @__PURE__ */ definePacked("BackdropFrame", "Matrix", {
  /** The camera's viewport, in pixels. */
  corner: "0.xy",
  size: "0.zw",
  /** From pixels to the texture. */
  scale: "1.xy",
  shift: "1.zw",
  /** 0 in a pass that has no backdrop. */
  there: "2.x",
});

/** `cbBackdropAt`: what had been drawn at a pixel, blurred to a mip. Beyond the viewport the picture is mirrored. */
export const backdropChunk: IShaderChunk = {
  name: "backdrop",
  feature: "BACKDROP",
  uniforms: { cbBackdropFrame: BackdropFrame },
  samplers: { cbBackdrop: "2d" },
  glsl: /* glsl */ `
#ifndef CB_NO_BACKDROP
CbBackdropFrame cbBackdropView() { return cbBackdropFrame; }
vec3 cbBackdropAt(vec2 pixel, float mip) {
  CbBackdropFrame frame = cbBackdropFrame;
  vec2 inside = frame.size - abs(frame.size - abs(pixel - frame.corner));
  return textureLod(cbBackdrop, (inside + frame.corner) * frame.scale + frame.shift, mip).rgb;
}
#endif`,
  wgsl: /* wgsl */ `
#ifndef CB_NO_BACKDROP
fn cbBackdropView() -> CbBackdropFrame { return cbBackdropFrame; }
fn cbBackdropAt(pixel: vec2f, mip: f32) -> vec3f {
  let frame = cbBackdropFrame;
  let inside = frame.size - abs(frame.size - abs(pixel - frame.corner));
  return textureSampleLevel(cbBackdrop, cbBackdropSampler, (inside + frame.corner) * frame.scale + frame.shift, mip).rgb;
}
#endif`,
};
