import type { IBlockSpec } from "../render/graph/blockSpec.js";
import { defineBlock } from "../render/graph/functionBlock.js";
import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { SkyDepth } from "../render/sky/skyMesh.js";

/** `cbSkyLight`: the daylight behind the clouds, in gamma space. An overcast sky is brightest overhead. */
export const skyLightChunk: IShaderChunk = {
  name: "skyLight",
  constants: {
    /** How much brighter it is overhead, and between which sines of the elevation. */
    ZENITH_GAIN: [0.5, 0.25, 1],
    SUN_FOCUS: 4,
  },
  glsl: /* glsl */ `
vec3 cbSkyLight(vec3 direction, vec3 skyColor, vec3 sunColor, vec3 toSun) {
  float gain = 1.0 + ZENITH_GAIN.x * smoothstep(ZENITH_GAIN.y, ZENITH_GAIN.z, direction.y);
  return (skyColor + sunColor * exp(SUN_FOCUS * (dot(direction, toSun) - 1.0))) * gain;
}`,
  wgsl: /* wgsl */ `
fn cbSkyLight(direction: vec3f, skyColor: vec3f, sunColor: vec3f, toSun: vec3f) -> vec3f {
  let gain = 1.0 + ZENITH_GAIN.x * smoothstep(ZENITH_GAIN.y, ZENITH_GAIN.z, direction.y);
  return (skyColor + sunColor * exp(SUN_FOCUS * (dot(direction, toSun) - 1.0))) * gain;
}`,
};

/** Puts a vertex of a sphere of directions on the far plane, and finds the light that reaches the clouds there. */
export const CloudDomeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstCloudDomeBlock",
  stage: "Vertex",
  inputs: {
    direction: "Vector3",
    skyColor: "Color3",
    sunColor: "Color3",
    toSun: "Vector3",
    flashColor: "Color3",
    toFlash: "Vector3",
    depth: SkyDepth,
    view: "Matrix",
    projection: "Matrix",
    /** See `Sky.waterLift`. */
    lift: "Float",
  },
  optional: ["lift"],
  outputs: { clip: "Vector4", ray: "Vector3", daylight: "Vector3", flash: "Vector3" },
  needs: [skyLightChunk],
  constants: {
    /** A flash lights the whole sky, a wide patch of it, and a narrow one. */
    FLASH_SHARES: [0.17, 0.6, 1.5],
    FLASH_FOCUS: [0, 7, 36],
    /** It rises from the horizon no faster than water's reflectance falls, and evens out the brighter zenith. */
    LIFT_RISE: [0.2, 0.52],
    LIFT_FALL: [0.55, 0.8],
    LIFT_GAINS: [0.42, -0.77],
  },
  glsl: /* glsl */ `
  vec4 clip = projection * vec4((view * vec4(direction, 0.0)).xyz * depth.radius, 1.0);
  clip.z = depth.farClip * clip.w;
  float lifted = lift * dot(LIFT_GAINS, vec2(smoothstep(LIFT_RISE.x, LIFT_RISE.y, direction.y), smoothstep(LIFT_FALL.x, LIFT_FALL.y, direction.y)));
  vec3 flash = flashColor * dot(FLASH_SHARES, exp(FLASH_FOCUS * (dot(direction, toFlash) - 1.0)));
  return Result(clip, direction, cbSkyLight(direction, skyColor, sunColor, toSun) * (1.0 + lifted), flash);`,
  wgsl: /* wgsl */ `
  var clip = projection * vec4f((view * vec4f(direction, 0.0)).xyz * depth.radius, 1.0);
  clip.z = depth.farClip * clip.w;
  let lifted = lift * dot(LIFT_GAINS, vec2f(smoothstep(LIFT_RISE.x, LIFT_RISE.y, direction.y), smoothstep(LIFT_FALL.x, LIFT_FALL.y, direction.y)));
  let flash = flashColor * dot(FLASH_SHARES, exp(FLASH_FOCUS * (dot(direction, toFlash) - 1.0)));
  return Result(clip, direction, cbSkyLight(direction, skyColor, sunColor, toSun) * (1.0 + lifted), flash);`,
});

/** What the clouds multiply the daylight by at the horizon. */
export const HORIZON_SHADE = [0.507, 0.538, 0.576] as const;

export const CloudDrift = /* @__PURE__ */ definePacked("CloudDrift", "Vector4", { big: "xy", mid: "zw" });

export const CloudWeather = /* @__PURE__ */ definePacked("CloudWeather", "Vector2", {
  /** From -1 (no cloud) to 1 (no gap). */
  thickness: "x",
  contrast: "y",
});

/** A texel of `cloudNoise`, less a half. */
const CloudTexel = /* @__PURE__ */ definePacked("CloudTexel", "Vector4", { billows: "x", slope: "yz", wisps: "w" });

/**
 * The clouds along a ray, in gamma space: pale high cloud, a shelf of billows under it and dark scud under that, from
 * three scales of one noise texture on a curved ceiling. `fineness` is 1 to read the finest. The horizon takes the colour
 * of `fog` by its alpha. `lining` is from 0 to 1.
 */
export const CLOUDS = {
  className: "CloudburstCloudsBlock",
  stage: "Fragment",
  inputs: {
    ray: "Vector3",
    daylight: "Vector3",
    flash: "Vector3",
    drift: CloudDrift,
    fineDrift: "Vector2",
    weather: CloudWeather,
    fineness: "Float",
    fog: "Color4",
    lining: "Float",
    /** See `Sky.waterLift`. */
    lift: "Float",
  },
  optional: ["lining", "lift"],
  samplers: { noise: "2d" },
  outputs: { rgba: "Color4" },
  needs: [CloudTexel],
  constants: {
    CEILING_CURVE: 0.3,
    /** Tiles for each height of the ceiling, at the three scales, and how far each larger one warps the next. */
    TILES: [0.125, 0.33, 0.93],
    WARP: [0.04, 0.03],
    /** Overhead, where there is no side towards the eye, the light comes from here. */
    OVERHEAD_LIGHT: [0.3, 0.2],
    DETAIL_SHARES: [0.5, 0.17, 0.08],
    RELIEF_SHARES: [0.36, 0.12],
    /** Each layer's tone: its own, then by its thickness, and by its relief. */
    HIGH_TONE: [0.88, -0.25, 0.5],
    SHELF_TONE: [0.62, -0.45, 1],
    SCUD_TONE: [0.42, -0.4, 0.7],
    HIGH_WISPS: [0.3, 0.2, 0.06],
    SHELF_SLOPE: 0.25,
    SCUD_SHARES: [0.8, 0.5],
    SCUD_OPACITY: 0.9,
    /** The shelf begins this much below the noise's mean, and the scud this much above. */
    LAYER_OFFSET: 0.1,
    /** An edge's softness: its own, by the slope, and by the elevation; and its limits. */
    SOFTNESS: [0.08, 0.3, 0.14],
    SOFTNESS_LIMITS: [0.04, 0.25],
    /** Thin cloud lets this much more light through, between these thicknesses. */
    THIN_GLOW: 0.75,
    THIN: [-0.1, 0.5],
    /** The haze reaches up to a sine of 1 / 2.6. */
    HAZE_RATE: 2.6,
    HAZE_TONE: 0.65,
    DARKEST_TONE: 0.12,
    /** In water dark cloud goes this share of the way to this tone, or roofs and figures would not stand out of it. */
    LIFTED_TONE: [0.36, 0.92],
    LIFTED_FROM: [0.12, 0.36],
    TONE_CURVE: [0.08, 0.36, 0.62],
    /** Between these tones cloud gains a warm silver lining, which gives wet ground its highlights. */
    LINING_TONES: [0.68, 1.05],
    LINING: [0.58, 0.44, 0.22],
    SHADOW_HUE: [0.68, 0.85, 1],
    HUE_LOSS: 0.7,
    /** Clouds open first at the horizon: by their thickness plus this, within the limits. */
    HORIZON_GAP: 0.3,
    HORIZON_GAP_LIMITS: [0.2, 0.85],
    EDGE_RATE: 5,
  },
  glsl: /* glsl */ `
  float up = max(ray.y, 0.0);
  vec2 ceiling = ray.xz / (up + CEILING_CURVE);
  CbCloudTexel big = cbUnpackCloudTexel(textureLod(noise, ceiling * TILES.x + drift.big, 0.0) - 0.5);
  CbCloudTexel mid = cbUnpackCloudTexel(textureLod(noise, ceiling * TILES.y + ray.xz * big.billows * WARP.x + drift.mid, 0.0) - 0.5);
  CbCloudTexel fine = cbUnpackCloudTexel(vec4(0.0));
  if (fineness > 0.0) fine = cbUnpackCloudTexel(textureLod(noise, ceiling * TILES.z + mid.slope * WARP.y + fineDrift, 0.0) - 0.5);

  vec2 toLight = OVERHEAD_LIGHT * up - ray.xz;
  float detail = dot(vec3(mid.billows, fine.billows, fine.wisps), DETAIL_SHARES);
  float relief = dot(mid.slope * RELIEF_SHARES.x + fine.slope * RELIEF_SHARES.y, toLight);
  float slope = dot(big.slope, toLight);
  float shelf = big.billows + detail;
  float scud = dot(vec2(big.wisps, big.billows), SCUD_SHARES) + detail - LAYER_OFFSET;
  float soft = clamp(dot(vec3(1.0, slope, up), SOFTNESS), SOFTNESS_LIMITS.x, SOFTNESS_LIMITS.y);
  float tone = dot(vec3(1.0, shelf, relief), HIGH_TONE) - dot(vec3(big.wisps, mid.wisps, fine.wisps), HIGH_WISPS);
  tone = mix(tone, dot(vec3(1.0, shelf, relief), SHELF_TONE) + slope * SHELF_SLOPE, smoothstep(-soft, soft, shelf + LAYER_OFFSET));
  tone = mix(tone, dot(vec3(1.0, scud, relief), SCUD_TONE), SCUD_OPACITY * smoothstep(-soft, soft, scud));
  float thickness = shelf + weather.thickness;
  tone += THIN_GLOW * (1.0 - smoothstep(THIN.x, THIN.y, thickness));

  float low = 1.0 - min(up * HAZE_RATE, 1.0);
  float haze = low * low * low * low;
  tone = mix(HAZE_TONE, max(tone, DARKEST_TONE), weather.contrast * (1.0 - haze));
  tone += lift * LIFTED_TONE.x * smoothstep(LIFTED_FROM.x, LIFTED_FROM.y, up) * max(LIFTED_TONE.y - tone, 0.0);
  vec3 shade = dot(vec3(1.0, tone, tone * tone), TONE_CURVE) * mix(SHADOW_HUE, vec3(1.0), tone * HUE_LOSS);
  shade += lining * LINING * smoothstep(LINING_TONES.x, LINING_TONES.y, tone);
  vec3 rgb = mix(daylight * shade + flash * tone * tone, fog.rgb, fog.a * haze);
  // A low-discrepancy dither, against banding.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
  float gap = clamp(weather.thickness + HORIZON_GAP, HORIZON_GAP_LIMITS.x, HORIZON_GAP_LIMITS.y) * low * low;
  float alpha = clamp((thickness - shelf * haze - gap) * EDGE_RATE + 0.5, 0.0, 1.0);
  return vec4(max(rgb + dither / 255.0, vec3(0.0)), alpha);`,
  wgsl: /* wgsl */ `
  let up = max(ray.y, 0.0);
  let ceiling = ray.xz / (up + CEILING_CURVE);
  let big = cbUnpackCloudTexel(textureSampleLevel(noise, noiseSampler, ceiling * TILES.x + drift.big, 0.0) - 0.5);
  let mid = cbUnpackCloudTexel(textureSampleLevel(noise, noiseSampler, ceiling * TILES.y + ray.xz * big.billows * WARP.x + drift.mid, 0.0) - 0.5);
  var fine = cbUnpackCloudTexel(vec4f(0.0));
  if (fineness > 0.0) { fine = cbUnpackCloudTexel(textureSampleLevel(noise, noiseSampler, ceiling * TILES.z + mid.slope * WARP.y + fineDrift, 0.0) - 0.5); }

  let toLight = OVERHEAD_LIGHT * up - ray.xz;
  let detail = dot(vec3f(mid.billows, fine.billows, fine.wisps), DETAIL_SHARES);
  let relief = dot(mid.slope * RELIEF_SHARES.x + fine.slope * RELIEF_SHARES.y, toLight);
  let slope = dot(big.slope, toLight);
  let shelf = big.billows + detail;
  let scud = dot(vec2f(big.wisps, big.billows), SCUD_SHARES) + detail - LAYER_OFFSET;
  let soft = clamp(dot(vec3f(1.0, slope, up), SOFTNESS), SOFTNESS_LIMITS.x, SOFTNESS_LIMITS.y);
  var tone = dot(vec3f(1.0, shelf, relief), HIGH_TONE) - dot(vec3f(big.wisps, mid.wisps, fine.wisps), HIGH_WISPS);
  tone = mix(tone, dot(vec3f(1.0, shelf, relief), SHELF_TONE) + slope * SHELF_SLOPE, smoothstep(-soft, soft, shelf + LAYER_OFFSET));
  tone = mix(tone, dot(vec3f(1.0, scud, relief), SCUD_TONE), SCUD_OPACITY * smoothstep(-soft, soft, scud));
  let thickness = shelf + weather.thickness;
  tone += THIN_GLOW * (1.0 - smoothstep(THIN.x, THIN.y, thickness));

  let low = 1.0 - min(up * HAZE_RATE, 1.0);
  let haze = low * low * low * low;
  tone = mix(HAZE_TONE, max(tone, DARKEST_TONE), weather.contrast * (1.0 - haze));
  tone += lift * LIFTED_TONE.x * smoothstep(LIFTED_FROM.x, LIFTED_FROM.y, up) * max(LIFTED_TONE.y - tone, 0.0);
  var shade = dot(vec3f(1.0, tone, tone * tone), TONE_CURVE) * mix(SHADOW_HUE, vec3f(1.0), tone * HUE_LOSS);
  shade += lining * LINING * smoothstep(LINING_TONES.x, LINING_TONES.y, tone);
  let rgb = mix(daylight * shade + flash * tone * tone, fog.rgb, fog.a * haze);
  let dither = fract(dot(fragmentInputs.position.xy, vec2f(0.7549, 0.5698))) - 0.5;
  let gap = clamp(weather.thickness + HORIZON_GAP, HORIZON_GAP_LIMITS.x, HORIZON_GAP_LIMITS.y) * low * low;
  let alpha = saturate((thickness - shelf * haze - gap) * EDGE_RATE + 0.5);
  return vec4f(max(rgb + dither / 255.0, vec3f(0.0)), alpha);`,
} as const satisfies IBlockSpec;

export const CloudsBlock = /* @__PURE__ */ defineBlock(CLOUDS);
