import type { IShaderChunk } from "../render/shader/shaderChunk.js";

/** `cbWaves`: from -1 to 1, the sum of three rounded fronts. The matrix takes a position to their phases. */
export const wavesChunk: IShaderChunk = {
  name: "waves",
  constants: { FRONT_WEIGHTS: [0.45, 0.35, 0.2] },
  glsl: /* glsl */ `
float cbWaves(vec3 position, mat4 waves) {
  vec3 fronts = abs(fract((waves * vec4(position, 1.0)).xyz) - 0.5) * 4.0 - 1.0;
  return dot(fronts * (1.5 - 0.5 * fronts * fronts), FRONT_WEIGHTS);
}`,
  wgsl: /* wgsl */ `
fn cbWaves(position: vec3f, waves: mat4x4f) -> f32 {
  let fronts = abs(fract((waves * vec4f(position, 1.0)).xyz) - 0.5) * 4.0 - 1.0;
  return dot(fronts * (1.5 - 0.5 * fronts * fronts), FRONT_WEIGHTS);
}`,
};
