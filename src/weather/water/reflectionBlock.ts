import { defineBlock } from "../../render/graph/functionBlock.js";
import { definePacked } from "../../render/shader/packed.js";
import { BendU, BendV, MirrorArea, mirrorChunk } from "./mirror/mirrorChunk.js";
import { Ripple } from "./rings.js";

export const MirroredSky = /* @__PURE__ */ definePacked("MirroredSky", "Vector4", {
  /** The even part of the sky. */
  color: "xyz",
  /** Negative if the environment map is in gamma space. */
  environmentLevel: "w",
});

/** The shares of the sky that water goes without where the mirror has no image, as wet ground's pools do. */
export const SkyLoss = /* @__PURE__ */ definePacked("SkyLoss", "Vector2", { always: "x", fromAbove: "y" });

export const Reflection = /* @__PURE__ */ definePacked("Reflection", "Vector4", {
  light: "xyz",
  /** Of the angle at which the surface is seen. */
  cosine: "w",
});

/**
 * What water mirrors, as linear light. The mirror's image lies over the sky.
 * `image` is the pixel's place in the mirror's texture, times its `z`. Without an
 * environment map, `glow` is the light of hemispheric lights, shown as clouds so that there is something to mirror.
 */
export const WaterReflectionBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleMirrorBlock",
  stage: "Fragment",
  inputs: {
    away: "Vector3",
    image: "Vector3",
    ripple: Ripple,
    sky: MirroredSky,
    glow: "Color3",
    toSky: "Matrix",
    bendU: BendU,
    bendV: BendV,
    area: MirrorArea,
    loss: SkyLoss,
  },
  optional: ["loss"],
  samplers: { noise: "2d", environment: "cube", mirror: "2d" },
  outputs: { reflection: Reflection },
  needs: [mirrorChunk],
  constants: {
    /** The made-up clouds lie on a curved ceiling. */
    CLOUD_SCALE: 0.6,
    CEILING_CURVE: 0.3,
    CLOUD_FLOOR: 0.75,
    CLOUD_CONTRAST: 0.9,
    CLOUD_EDGE: [0.35, 0.85],
    MIPS_PER_ROUGHNESS: 60,
    SMEAR_PER_ROUGHNESS: 5,
    MAX_SMEAR: 0.12,
    /** A wave that faces away is still seen at this share of level water's cosine. */
    MIN_FACING: 0.25,
  },
  glsl: /* glsl */ `
  vec3 ray = normalize(away);
  vec3 normal = normalize(vec3(-ripple.slope.x, 1.0, -ripple.slope.y));
  vec3 bounce = reflect(ray, normal);
  bounce.y = abs(bounce.y);
#ifdef CB_NO_ENVIRONMENT
  float clouds = smoothstep(CLOUD_EDGE.x, CLOUD_EDGE.y, texture(noise, bounce.xz * CLOUD_SCALE / (bounce.y + CEILING_CURVE)).b);
  vec3 light = sky.color + glow * (CLOUD_FLOOR + CLOUD_CONTRAST * clouds) * min(2.0 * bounce.y, 1.0);
#else
  vec3 texel = textureLod(environment, (toSky * vec4(bounce, 0.0)).xyz, floor(0.5 + MIPS_PER_ROUGHNESS * ripple.roughness)).rgb;
  vec3 light = sky.color + texel * (sky.environmentLevel < 0.0 ? -texel : vec3(1.0)) * sky.environmentLevel;
#endif
  vec3 bend = vec3(bounce.x, -bounce.y, bounce.z) - ray;
  vec4 sum = cbMirrored(image.xy / image.z, bend, min(SMEAR_PER_ROUGHNESS * ripple.roughness, MAX_SMEAR), bendU, bendV, area, mirror) * bendU.mirrorWeight;
  float cosine = clamp(dot(ray, normal) * sign(ray.y), MIN_FACING * abs(ray.y), 1.0);
  light *= 1.0 - loss.always - loss.fromAbove * cosine * (2.0 - cosine);
  return CbReflection(light * max(1.0 - sum.a, 0.0) + sum.rgb, cosine);`,
  wgsl: /* wgsl */ `
  let ray = normalize(away);
  let normal = normalize(vec3f(-ripple.slope.x, 1.0, -ripple.slope.y));
  var bounce = reflect(ray, normal);
  bounce.y = abs(bounce.y);
#ifdef CB_NO_ENVIRONMENT
  let clouds = smoothstep(CLOUD_EDGE.x, CLOUD_EDGE.y, textureSample(noise, noiseSampler, bounce.xz * CLOUD_SCALE / (bounce.y + CEILING_CURVE)).b);
  var light = sky.color + glow * (CLOUD_FLOOR + CLOUD_CONTRAST * clouds) * min(2.0 * bounce.y, 1.0);
#else
  let texel = textureSampleLevel(environment, environmentSampler, (toSky * vec4f(bounce, 0.0)).xyz, floor(0.5 + MIPS_PER_ROUGHNESS * ripple.roughness)).rgb;
  var light = sky.color + texel * (select(vec3f(1.0), -texel, sky.environmentLevel < 0.0)) * sky.environmentLevel;
#endif
  let bend = vec3f(bounce.x, -bounce.y, bounce.z) - ray;
  let sum = cbMirrored(image.xy / image.z, bend, min(SMEAR_PER_ROUGHNESS * ripple.roughness, MAX_SMEAR), bendU, bendV, area, mirror, mirrorSampler) * bendU.mirrorWeight;
  let cosine = clamp(dot(ray, normal) * sign(ray.y), MIN_FACING * abs(ray.y), 1.0);
  light *= 1.0 - loss.always - loss.fromAbove * cosine * (2.0 - cosine);
  return CbReflection(light * max(1.0 - sum.a, 0.0) + sum.rgb, cosine);`,
});
