import type { PluginHostKind } from "../../engine/materials/materialKinds.js";
import type { IHookSyntax } from "../../render/plugins/surfacePlugin.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/**
 * `cbWetRounding`: the slope with which a film of water rounds off stones towards their joints, going by the red of an
 * occlusion map. A normal map's bevels are too narrow to hold a highlight. `w` is 1 for a map that is fine enough to show joints.
 */
export const roundingChunk: IShaderChunk = {
  name: "wetRounding",
  constants: {
    /** The map is read at three points this far about the pixel, and blurred as much. */
    REACH_M: 0.025,
    SLOPE: 2.7,
    /** With fewer texels than these in that reach, it holds baked shadows. */
    FINE_TEXELS: [2, 4],
    /** Far off it is blurred over this share of a pixel's length, or the joints would flicker. */
    PIXEL_BLUR: 0.4,
  },
  glsl: /* glsl */ `
vec4 cbWetRounding(sampler2D occlusion, vec2 uv, vec2 metres) {
  mat2 steps = mat2(dFdx(metres), dFdy(metres));
  float area = determinant(steps);
  mat2 toUv = mat2(dFdx(uv), dFdy(uv)) * mat2(steps[1].y, -steps[0].y, -steps[1].x, steps[0].x) * (REACH_M * area / (area * area + 1e-20));
  float texels = length(toUv[0] * vec2(textureSize(occlusion, 0)));
  float mip = log2(1e-6 + texels * max(1.0, PIXEL_BLUR * max(length(steps[0]), length(steps[1])) / REACH_M));
  float east = textureLod(occlusion, uv + toUv[0], mip).r;
  float north = textureLod(occlusion, uv + toUv * vec2(-0.5, 0.866), mip).r;
  float south = textureLod(occlusion, uv + toUv * vec2(-0.5, -0.866), mip).r;
  return vec4(vec3(0.5 * (north + south) - east, 0.0, 0.866 * (south - north)) * SLOPE, 1.0) * smoothstep(FINE_TEXELS.x, FINE_TEXELS.y, texels);
}`,
  wgsl: /* wgsl */ `
fn cbWetRounding(occlusion: texture_2d<f32>, occlusionSampler: sampler, uv: vec2f, metres: vec2f) -> vec4f {
  let steps = mat2x2f(dpdx(metres), dpdy(metres));
  let area = determinant(steps);
  let toUv = mat2x2f(dpdx(uv), dpdy(uv)) * mat2x2f(steps[1].y, -steps[0].y, -steps[1].x, steps[0].x) * (REACH_M * area / (area * area + 1e-20));
  let texels = length(toUv[0] * vec2f(textureDimensions(occlusion)));
  let mip = log2(1e-6 + texels * max(1.0, PIXEL_BLUR * max(length(steps[0]), length(steps[1])) / REACH_M));
  let east = textureSampleLevel(occlusion, occlusionSampler, uv + toUv[0], mip).r;
  let north = textureSampleLevel(occlusion, occlusionSampler, uv + toUv * vec2f(-0.5, 0.866), mip).r;
  let south = textureSampleLevel(occlusion, occlusionSampler, uv + toUv * vec2f(-0.5, -0.866), mip).r;
  return vec4f(vec3f(0.5 * (north + south) - east, 0.0, 0.866 * (south - north)) * SLOPE, 1.0) * smoothstep(FINE_TEXELS.x, FINE_TEXELS.y, texels);
}`,
};

/** Runs once `cbWet` is known. Parallax and broken-up tiling move the joints away from the map's own. */
export function roundingHook(kind: PluginHostKind, { language, local, vec4, varying, uniform }: IHookSyntax): string {
  if (kind === "openPbr") return "";
  const metres = `(${varying}vPositionW - cbWetState.eye).xz * cbWetState.metresPerUnit`;
  const roundBy = (map: string, uv: string, strength = "1.0"): string => `
${local("vec4")} cbRound = cbWetRounding(${language === "wgsl" ? `${map}, ${map}Sampler` : map}, ${varying}${uv}, ${metres});
cbWet.wetNormal = normalize(cbWet.wetNormal + ${vec4}(cbRound.xyz, 0.0) * (${strength} * cbWet.wetness * (1.0 - cbWet.water) * smoothstep(GROUND_UP, 1.0, cbOutward.y)));
cbWet.sunk *= cbRound.w;`;
  return `
#if defined(CB_NO_DETAIL) || defined(PARALLAX) || TEXTURE_REPETITION_MODE > 0
#elif defined(METALLICWORKFLOW) && defined(REFLECTIVITY) && defined(AOSTOREINMETALMAPRED)
${roundBy("reflectivitySampler", "vReflectivityUV")}
#elif defined(AMBIENT)
${roundBy("ambientSampler", "vAmbientUV", kind === "pbr" ? `${uniform}vAmbientInfos.z` : undefined)}
#endif`;
}
