import type { IShaderChunk } from "../render/shader/shaderChunk.js";

/**
 * `cbRounded`: four waves from -1 to 1, much like cosines of whole turns. `cbWaves`: the sum of three such fronts. The matrix
 * takes a position to their phases.
 */
export const wavesChunk: IShaderChunk = {
  name: "waves",
  constants: { FRONT_WEIGHTS: [0.45, 0.35, 0.2] },
  glsl: /* glsl */ `
vec4 cbRounded(vec4 phases) {
  vec4 fronts = abs(fract(phases) - 0.5) * 4.0 - 1.0;
  return fronts * (1.5 - 0.5 * fronts * fronts);
}
float cbWaves(vec3 position, mat4 waves) {
  return dot(cbRounded(waves * vec4(position, 1.0)).xyz, FRONT_WEIGHTS);
}`,
  wgsl: /* wgsl */ `
fn cbRounded(phases: vec4f) -> vec4f {
  let fronts = abs(fract(phases) - 0.5) * 4.0 - 1.0;
  return fronts * (1.5 - 0.5 * fronts * fronts);
}
fn cbWaves(position: vec3f, waves: mat4x4f) -> f32 {
  return dot(cbRounded(waves * vec4f(position, 1.0)).xyz, FRONT_WEIGHTS);
}`,
};
