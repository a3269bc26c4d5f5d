import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/**
 * `cbWetRounding`: the slope with which a film of water rounds off stones towards their joints, going by the red of an
 * occlusion map. A normal map's bevels are too narrow to hold a highlight.
 */
export const roundingChunk: IShaderChunk = {
  name: "wetRounding",
  feature: "DETAIL",
  constants: {
    /** The map is read at three points this far about the pixel, and blurred as much. */
    REACH_M: 0.025,
    SLOPE: 2.7,
    /** Far off it is blurred over this share of a pixel's length, or the joints would flicker. */
    PIXEL_BLUR: 0.4,
  },
  glsl: /* glsl */ `
vec3 cbWetRounding(sampler2D occlusion, vec2 uv, vec2 metres) {
  mat2 steps = mat2(dFdx(metres), dFdy(metres));
  float area = determinant(steps);
  mat2 toUv = mat2(dFdx(uv), dFdy(uv)) * mat2(steps[1].y, -steps[0].y, -steps[1].x, steps[0].x) * (REACH_M * area / (area * area + 1e-20));
  float texels = length(toUv[0] * vec2(textureSize(occlusion, 0)));
  float mip = log2(1e-6 + texels * max(1.0, PIXEL_BLUR * length(steps[0] + steps[1]) / REACH_M));
  float east = textureLod(occlusion, uv + toUv[0], mip).r;
  float north = textureLod(occlusion, uv + toUv * vec2(-0.5, 0.866), mip).r;
  float south = textureLod(occlusion, uv + toUv * vec2(-0.5, -0.866), mip).r;
  // A coarser map holds baked shadows, not joints.
  return vec3(0.5 * (north + south) - east, 0.0, 0.866 * (south - north)) * (SLOPE * clamp(texels - 1.0, 0.0, 1.0));
}`,
  wgsl: /* wgsl */ `
fn cbWetRounding(occlusion: texture_2d<f32>, occlusionSampler: sampler, uv: vec2f, metres: vec2f) -> vec3f {
  let steps = mat2x2f(dpdx(metres), dpdy(metres));
  let area = determinant(steps);
  let toUv = mat2x2f(dpdx(uv), dpdy(uv)) * mat2x2f(steps[1].y, -steps[0].y, -steps[1].x, steps[0].x) * (REACH_M * area / (area * area + 1e-20));
  let texels = length(toUv[0] * vec2f(textureDimensions(occlusion)));
  let mip = log2(1e-6 + texels * max(1.0, PIXEL_BLUR * length(steps[0] + steps[1]) / REACH_M));
  let east = textureSampleLevel(occlusion, occlusionSampler, uv + toUv[0], mip).r;
  let north = textureSampleLevel(occlusion, occlusionSampler, uv + toUv * vec2f(-0.5, 0.866), mip).r;
  let south = textureSampleLevel(occlusion, occlusionSampler, uv + toUv * vec2f(-0.5, -0.866), mip).r;
  return vec3f(0.5 * (north + south) - east, 0.0, 0.866 * (south - north)) * (SLOPE * saturate(texels - 1.0));
}`,
};
