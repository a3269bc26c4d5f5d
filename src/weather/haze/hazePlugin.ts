import { defineSurfacePlugin } from "../../render/plugins/surfacePlugin.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { LONGEST_COVER_M } from "./coverRing.js";
import { hazeChunk, HazeState } from "./hazeChunk.js";

export const HAZE_FEATURES = ["CURTAINS"] as const;

const surfaceHazeChunk: IShaderChunk = {
  name: "surfaceHaze",
  needs: [hazeChunk],
  uniforms: { cbHazeState: HazeState, cbHazeCurtains: "Matrix" },
  samplers: { cbHazeCover: "2d" },
  constants: { LONGEST_COVER_M },
  glsl: /* glsl */ `
// A gamma-space colour, seen through the haze.
vec3 cbHazed(vec3 color, vec3 worldPosition) {
  CbHazeState haze = cbHazeState;
  vec3 offset = (worldPosition - haze.eye) * haze.metresPerUnit;
  float range = length(offset) + 1e-6;
  float cover = textureLod(cbHazeCover, vec2(cbBearing(offset.xz), 0.5), 0.0).r;
  vec4 over = cbHazeAlong(offset / range, range, cover * cover * LONGEST_COVER_M, haze, cbHazeCurtains);
  return mix(color, over.rgb, over.a);
}`,
  wgsl: /* wgsl */ `
fn cbHazed(color: vec3f, worldPosition: vec3f) -> vec3f {
  let haze = cbHazeState;
  let offset = (worldPosition - haze.eye) * haze.metresPerUnit;
  let range = length(offset) + 1e-6;
  let cover = textureSampleLevel(cbHazeCover, cbHazeCoverSampler, vec2f(cbBearing(offset.xz), 0.5), 0.0).r;
  let over = cbHazeAlong(offset / range, range, cover * cover * LONGEST_COVER_M, haze, cbHazeCurtains);
  return mix(color, over.rgb, over.a);
}`,
};

/** Every kind of material mixes the haze in gamma space, so that it looks alike on all, and stays thin on black. */
export const hazePlugin = /* @__PURE__ */ defineSurfacePlugin({
  className: "HazeMaterialPlugin",
  priority: 420,
  define: "CLOUDBURST_HAZE",
  features: HAZE_FEATURES,
  litOnly: false,
  chunk: surfaceHazeChunk,
  scope: { uniforms: { cbHazeState: HazeState }, constants: { GAMMA: 2.2 } },
  hooks: (kind, { vec3, vec4, varying }) => ({
    CUSTOM_FRAGMENT_BEFORE_FOG:
      kind === "standard"
        ? `color = ${vec4}(cbHazed(color.rgb, ${varying}vPositionW), color.a);`
        : `finalColor = ${vec4}(pow(cbHazed(pow(max(finalColor.rgb, ${vec3}(1e-12)), ${vec3}(1.0 / GAMMA)), ${varying}vPositionW), ${vec3}(GAMMA)), finalColor.a);`,
  }),
});
