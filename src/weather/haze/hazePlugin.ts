import { defineSurfacePlugin } from "../../render/plugins/surfacePlugin.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { BEARINGS, LONGEST_COVER_M } from "./coverRing.js";
import { hazeChunk, HazeState } from "./hazeChunk.js";

/** Without its wisps, the veil is even. */
export const HAZE_FEATURES = ["CURTAINS", "VEIL", "WISPS"] as const;

const surfaceHazeChunk: IShaderChunk = {
  name: "surfaceHaze",
  needs: [hazeChunk, { name: "hazeNoise", samplers: { cbHazeNoise: "2d" }, feature: "WISPS", glsl: "", wgsl: "" }],
  uniforms: { cbHazeState: HazeState, cbHazeCurtains: "Matrix" },
  samplers: { cbHazeCover: "2d" },
  constants: {
    LONGEST_COVER_M,
    BEARINGS,
    /** The cover is measured on the level, and a slanting ray's is longer. But a steep one may climb a tower in the open. */
    MAX_SLANT: 1.3,
  },
  glsl: /* glsl */ `
// A gamma-space colour, seen through the haze.
vec3 cbHazed(vec3 color, vec3 worldPosition, float contrast) {
  CbHazeState haze = cbHazeState;
  vec3 offset = (worldPosition - haze.eye) * haze.metresPerUnit;
  float range = length(offset) + 1e-6;
#ifdef CB_NO_CURTAINS
  float cover = texelFetch(cbHazeCover, ivec2(int(min(cbBearing(offset.xz), 0.999) * BEARINGS), 0), 0).r;
#else
  float cover = textureLod(cbHazeCover, vec2(cbBearing(offset.xz), 0.5), 0.0).r;
#endif
  float start = cover * cover * LONGEST_COVER_M * min(range * inversesqrt(dot(offset.xz, offset.xz) + 1e-6), MAX_SLANT);
  vec4 veil = vec4(0.0);
#ifndef CB_NO_VEIL
#ifdef CB_NO_WISPS
  veil = cbEvenVeil(offset / range, range - start, cbHazeSkyIn(cbHazeCurtains));
#else
  veil = cbVeil(offset / range, range - start, haze.slope, cbHazeSkyIn(cbHazeCurtains), cbHazeNoise);
#endif
#endif
  vec4 over = cbHazeAlong(offset / range, range, start, veil * vec4(1.0, contrast, contrast, 1.0), haze, cbHazeCurtains);
  // Mixed in gamma space, a lamp would fade far sooner than its light does.
  float glare = clamp(max(color.r, max(color.g, color.b)) - 1.0, 0.0, 1.0);
  return mix(color, over.rgb, over.a * mix(1.0, over.a, glare));
}`,
  wgsl: /* wgsl */ `
fn cbHazed(color: vec3f, worldPosition: vec3f, contrast: f32) -> vec3f {
  let haze = cbHazeState;
  let offset = (worldPosition - haze.eye) * haze.metresPerUnit;
  let range = length(offset) + 1e-6;
#ifdef CB_NO_CURTAINS
  let cover = textureLoad(cbHazeCover, vec2i(i32(min(cbBearing(offset.xz), 0.999) * BEARINGS), 0), 0).r;
#else
  let cover = textureSampleLevel(cbHazeCover, cbHazeCoverSampler, vec2f(cbBearing(offset.xz), 0.5), 0.0).r;
#endif
  let start = cover * cover * LONGEST_COVER_M * min(range * inverseSqrt(dot(offset.xz, offset.xz) + 1e-6), MAX_SLANT);
  var veil = vec4f(0.0);
#ifndef CB_NO_VEIL
#ifdef CB_NO_WISPS
  veil = cbEvenVeil(offset / range, range - start, cbHazeSkyIn(cbHazeCurtains));
#else
  veil = cbVeil(offset / range, range - start, haze.slope, cbHazeSkyIn(cbHazeCurtains), cbHazeNoise, cbHazeNoiseSampler);
#endif
#endif
  let over = cbHazeAlong(offset / range, range, start, veil * vec4f(1.0, contrast, contrast, 1.0), haze, cbHazeCurtains);
  let glare = saturate(max(color.r, max(color.g, color.b)) - 1.0);
  return mix(color, over.rgb, over.a * mix(1.0, over.a, glare));
}`,
};

/**
 * Every kind of material mixes the haze in gamma space, so that it looks alike on all, and stays thin on black. For
 * physical ones that is a gamma of 2, which is cheaper.
 */
export const hazePlugin = /* @__PURE__ */ defineSurfacePlugin({
  className: "HazeMaterialPlugin",
  priority: 420,
  define: "CLOUDBURST_HAZE",
  features: HAZE_FEATURES,
  litOnly: false,
  chunk: surfaceHazeChunk,
  /** In that gamma the veil needs more light to match the sky, or the horizon would show in it. */
  scope: { constants: { ROOT_CONTRAST: 1.13 } },
  hooks: (kind, { local, vec3, vec4, varying }) => ({
    CUSTOM_FRAGMENT_BEFORE_FOG:
      kind === "standard"
        ? `color = ${vec4}(cbHazed(color.rgb, ${varying}vPositionW, 1.0), color.a);`
        : `${local("vec3")} cbRoot = cbHazed(sqrt(max(finalColor.rgb, ${vec3}(0.0))), ${varying}vPositionW, ROOT_CONTRAST);
finalColor = ${vec4}(cbRoot * cbRoot, finalColor.a);`,
  }),
});
