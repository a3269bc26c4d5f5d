import { chunkOf } from "../render/graph/blockSpec.js";
import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { CloudDrift, CLOUDS, CloudWeather, HORIZON_SHADE, skyLightChunk } from "./cloudBlocks.js";

/** One face of one mipmap. A texel's direction is its place along the first two axes, plus the third. */
export const CubeFace = /* @__PURE__ */ definePacked("CubeFace", "Matrix", {
  across: "0.xyz",
  along: "1.xyz",
  front: "2.xyz",
  /** The mipmap of the user's cube that is as rough. */
  ownMip: "0.w",
  /** From 0 for a mirror to 1 for the roughest reflection, and 2 for diffuse light. */
  blur: "1.w",
  /** How much of the clouds' pattern shows at that roughness. */
  detail: "2.w",
  /** Texels are stored to the power of one over this, and if the second is 1 they have a divisor in their alpha. */
  gamma: "3.x",
  divided: "3.y",
});

export const EnvironmentLook = /* @__PURE__ */ definePacked("EnvironmentLook", "Matrix", {
  /** Those of `cbSkyLight`. */
  skyColor: "0.xyz",
  sunColor: "1.xyz",
  toSun: "2.xyz",
  /** Linear, on level ground. */
  diffuse: "3.xyz",
  /** The share of the user's sky that clouds may hide, and the share that they do. */
  dimming: "0.w",
  share: "1.w",
  /** What materials multiply texels by. */
  level: "2.w",
  /** The ground is no brighter than this, in linear light. */
  brightestGround: "3.w",
});

/**
 * The storm's sky over the lower half of the user's environment. A rougher mipmap is not filtered, but drawn with less
 * detail and a softer horizon.
 */
export const environmentShader: IShaderChunk = {
  name: "environment",
  needs: [skyLightChunk, /* @__PURE__ */ chunkOf(CLOUDS)],
  uniforms: {
    face: CubeFace,
    look: EnvironmentLook,
    toWorld: "Matrix",
    drift: CloudDrift,
    fineDrift: "Vector2",
    weather: CloudWeather,
  },
  samplers: { noise: "2d", own: "cube" },
  constants: {
    HORIZON_SHADE,
    /** What the clouds multiply the daylight by, on average. */
    MEAN_SHADE: [0.47, 0.5, 0.535],
    /** The sines of the elevation above which there is no haze, and below which the ground has none. */
    HAZE: [0.22, 0.12],
    /** A rough lookup of the ground is pushed down this far, out of the glare of the user's sun. */
    GROUND_PUSH: 1.2,
    LUMINANCE: [0.3, 0.59, 0.11],
  },
  glsl: /* glsl */ `
varying vec2 vUV;
vec3 cbOwnLight(vec3 direction) {
  vec4 texel = textureLod(own, direction, face.ownMip);
  // A sun too bright for half floats leaves texels that are no numbers.
  if (!(texel.r + texel.g + texel.b < 2e5)) return vec3(look.brightestGround);
  return pow(max(texel.rgb, vec3(1e-9)), vec3(face.gamma)) / mix(1.0, max(texel.a, 0.004), face.divided) * look.level;
}
void main() {
  vec3 direction = normalize(face.across * (2.0 * vUV.x - 1.0) + face.along * (2.0 * vUV.y - 1.0) + face.front);
  vec3 ray = normalize((toWorld * vec4(direction, 0.0)).xyz);
  float blur = min(face.blur, 1.0);

  vec3 lifted = normalize(vec3(ray.x, mix(max(ray.y, 0.0), 0.55 + 0.3 * ray.y, blur), ray.z));
  vec3 daylight = cbSkyLight(lifted, look.skyColor, look.sunColor, look.toSun);
  vec4 clouds = cbClouds(lifted, daylight, vec3(0.0), drift, fineDrift, weather, 0.0, vec4(0.0), 0.0, 0.0, noise);
  vec3 shaded = mix(daylight * HORIZON_SHADE, mix(daylight * MEAN_SHADE, clouds.rgb, face.detail), smoothstep(0.0, HAZE.x, lifted.y));
  vec3 sky = face.blur > 1.0 ? look.diffuse : pow(max(shaded, vec3(1e-9)), vec3(2.2));

  vec3 ground = cbOwnLight(direction - (vec4(0.0, GROUND_PUSH * blur * (1.0 + ray.y), 0.0, 0.0) * toWorld).xyz);
  ground *= min(1.0, look.brightestGround / dot(ground, LUMINANCE));
  vec3 storm = mix(ground, sky, smoothstep(-HAZE.y - 1.4 * blur, 1.4 * blur, ray.y));
  float share = mix(look.share, look.dimming * clouds.a, face.detail * smoothstep(0.0, HAZE.x, ray.y));
  gl_FragColor = vec4(pow(min(mix(cbOwnLight(direction), storm, share) / look.level, vec3(6e4)), vec3(1.0 / face.gamma)), 1.0);
}`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
fn cbOwnLight(direction: vec3f) -> vec3f {
  let texel = textureSampleLevel(own, ownSampler, direction, face.ownMip);
  if (!(texel.r + texel.g + texel.b < 2e5)) { return vec3f(look.brightestGround); }
  return pow(max(texel.rgb, vec3f(1e-9)), vec3f(face.gamma)) / mix(1.0, max(texel.a, 0.004), face.divided) * look.level;
}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let direction = normalize(face.across * (2.0 * fragmentInputs.vUV.x - 1.0) + face.along * (2.0 * fragmentInputs.vUV.y - 1.0) + face.front);
  let ray = normalize((toWorld * vec4f(direction, 0.0)).xyz);
  let blur = min(face.blur, 1.0);

  let lifted = normalize(vec3f(ray.x, mix(max(ray.y, 0.0), 0.55 + 0.3 * ray.y, blur), ray.z));
  let daylight = cbSkyLight(lifted, look.skyColor, look.sunColor, look.toSun);
  let clouds = cbClouds(lifted, daylight, vec3f(0.0), drift, fineDrift, weather, 0.0, vec4f(0.0), 0.0, 0.0, noise, noiseSampler);
  let shaded = mix(daylight * HORIZON_SHADE, mix(daylight * MEAN_SHADE, clouds.rgb, face.detail), smoothstep(0.0, HAZE.x, lifted.y));
  let sky = select(pow(max(shaded, vec3f(1e-9)), vec3f(2.2)), look.diffuse, face.blur > 1.0);

  var ground = cbOwnLight(direction - (vec4f(0.0, GROUND_PUSH * blur * (1.0 + ray.y), 0.0, 0.0) * toWorld).xyz);
  ground *= min(1.0, look.brightestGround / dot(ground, LUMINANCE));
  let storm = mix(ground, sky, smoothstep(-HAZE.y - 1.4 * blur, 1.4 * blur, ray.y));
  let share = mix(look.share, look.dimming * clouds.a, face.detail * smoothstep(0.0, HAZE.x, ray.y));
  fragmentOutputs.color = vec4f(pow(min(mix(cbOwnLight(direction), storm, share) / look.level, vec3f(6e4)), vec3f(1.0 / face.gamma)), 1.0);
}`,
};
