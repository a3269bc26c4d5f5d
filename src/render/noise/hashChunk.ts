import type { IShaderChunk } from "../shader/shaderChunk.js";

/** `cbHash(cell)`: three numbers in [0, 1) for a cell of whole numbers. Integer maths makes them equal on every GPU. */
export const hashChunk: IShaderChunk = {
  name: "hash",
  glsl: /* glsl */ `
vec3 cbHash(vec3 cell) {
  highp uvec3 whole = uvec3(ivec3(cell));
  highp uint bits = whole.x * 0x9e3779b1u + whole.y * 0x7feb352du + whole.z * 0x2c1b3c6du + 0x51ed270bu;
  bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
  bits = bits ^ (bits >> 16u);
  // Three multiples of the one hash, each cut to the 24 bits that a float holds.
  return vec3(ivec3((uvec3(bits) * uvec3(1u, 0x01000193u, 0x27d4eb2fu)) >> uvec3(8u))) / 16777216.0;
}`,
  wgsl: /* wgsl */ `
fn cbHash(cell: vec3f) -> vec3f {
  let whole = vec3u(vec3i(cell));
  var bits = whole.x * 0x9e3779b1u + whole.y * 0x7feb352du + whole.z * 0x2c1b3c6du + 0x51ed270bu;
  bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
  bits = bits ^ (bits >> 16u);
  return vec3f(vec3i((vec3u(bits) * vec3u(1u, 0x01000193u, 0x27d4eb2fu)) >> vec3u(8u))) / 16777216.0;
}`,
};

/** `cbNoise` repeats after this many units, so that callers can wrap its input. */
export const NOISE_PERIOD = 256;

/** `cbNoise(point)`: smooth value noise in [0, 1). */
export const noiseChunk: IShaderChunk = {
  name: "noise",
  needs: [hashChunk],
  constants: { NOISE_PERIOD },
  glsl: /* glsl */ `
float cbNoise(vec2 point) {
  vec2 cell = floor(point);
  vec2 blend = smoothstep(vec2(0.0), vec2(1.0), point - cell);
  vec4 corners = mod(vec4(cell, cell + 1.0), NOISE_PERIOD);
  vec2 low = vec2(cbHash(vec3(corners.xy, 0.0)).x, cbHash(vec3(corners.xw, 0.0)).x);
  vec2 high = vec2(cbHash(vec3(corners.zy, 0.0)).x, cbHash(vec3(corners.zw, 0.0)).x);
  vec2 across = mix(low, high, blend.x);
  return mix(across.x, across.y, blend.y);
}`,
  wgsl: /* wgsl */ `
fn cbNoise(point: vec2f) -> f32 {
  let cell = floor(point);
  let blend = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
  let corners = fract(vec4f(cell, cell + 1.0) / NOISE_PERIOD) * NOISE_PERIOD;
  let low = vec2f(cbHash(vec3f(corners.xy, 0.0)).x, cbHash(vec3f(corners.xw, 0.0)).x);
  let high = vec2f(cbHash(vec3f(corners.zy, 0.0)).x, cbHash(vec3f(corners.zw, 0.0)).x);
  let across = mix(low, high, blend.x);
  return mix(across.x, across.y, blend.y);
}`,
};
