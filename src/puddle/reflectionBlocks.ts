import { defineBlock } from "../core/functionBlock.js";

/**
 * What the water mirrors, as linear light, and in alpha the cosine at which it is seen. The mirror's picture lies over
 * the sky. Roughness smears it along the vertical only, as it does on real water at a low angle.
 *
 * - `sky`: the even part of the sky, and the level of the environment map: negative if that is in gamma space.
 * - `glow`: without a map, the light of hemispheric lights, shown as clouds so that there is something to mirror.
 * - `bendU`, `bendV`: how far a change of direction moves the image; in `w`, the mirror's weight and the samples.
 * - `area`: the part of the mirror's texture that is drawn.
 */
export const PuddleMirrorBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleMirrorBlock",
  stage: "Fragment",
  call: "cbPuddleMirror",
  inputs: {
    away: "Vector3",
    image: "Vector3",
    ripple: "Vector3",
    sky: "Vector4",
    glow: "Color3",
    toSky: "Matrix",
    bendU: "Vector4",
    bendV: "Vector4",
    area: "Vector4",
  },
  samplers: { noise: "2d", environment: "cube", mirror: "2d" },
  outputs: { reflection: "Vector4" },
  chunk: {
    name: "puddleMirror",
    glsl: /* glsl */ `
vec4 cbPuddleMirror(vec3 away, vec3 image, vec3 ripple, vec4 sky, vec3 glow, mat4 toSky, vec4 bendU,
    vec4 bendV, vec4 area, sampler2D noise, samplerCube environment, sampler2D mirror) {
  vec3 ray = normalize(away);
  vec3 normal = normalize(vec3(-ripple.x, 1.0, -ripple.y));
  vec3 bounce = reflect(ray, normal);
  bounce.y = abs(bounce.y);
#ifdef PUDDLE_NO_ENVIRONMENT
  float clouds = texture(noise, bounce.xz * 0.6 / (bounce.y + 0.3)).b;
  vec3 light = sky.rgb + glow * (0.75 + 0.9 * smoothstep(0.35, 0.85, clouds)) * min(2.0 * bounce.y, 1.0);
#else
  vec3 texel = textureLod(environment, (toSky * vec4(bounce, 0.0)).xyz, floor(0.5 + 60.0 * ripple.z)).rgb;
  vec3 light = sky.rgb + texel * (sky.w < 0.0 ? -texel : vec3(1.0)) * sky.w;
#endif
  vec3 bend = vec3(bounce.x, -bounce.y, bounce.z) - ray;
  vec2 centre = image.xy / image.z + vec2(dot(bend, bendU.xyz), dot(bend, bendV.xyz));
#ifdef PUDDLE_NO_RAIN
  vec4 sum = texture(mirror, clamp(centre, area.xy, area.zw)) * bendU.w;
#else
  vec4 sum = vec4(0.0);
  vec2 smear = vec2(bendU.y, bendV.y) * min(2.6 * ripple.z, 0.06);
  float tap = 0.5;
  do {
    float along = tap * 2.0 / bendV.w - 1.0;
    sum += min(textureLod(mirror, clamp(centre + smear * along, area.xy, area.zw), 0.0), 8.0);
  } while (++tap < bendV.w);
  sum *= bendU.w / bendV.w;
#endif
  return vec4(light * max(1.0 - sum.a, 0.0) + sum.rgb, clamp(dot(ray, normal) * sign(ray.y), 0.25 * abs(ray.y), 1.0));
}`,
    wgsl: /* wgsl */ `
fn cbPuddleMirror(away: vec3f, image: vec3f, ripple: vec3f, sky: vec4f, glow: vec3f, toSky: mat4x4f,
    bendU: vec4f, bendV: vec4f, area: vec4f, noise: texture_2d<f32>, noiseSampler: sampler,
    environment: texture_cube<f32>, environmentSampler: sampler, mirror: texture_2d<f32>, mirrorSampler: sampler) -> vec4f {
  let ray = normalize(away);
  let normal = normalize(vec3f(-ripple.x, 1.0, -ripple.y));
  var bounce = reflect(ray, normal);
  bounce.y = abs(bounce.y);
#ifdef PUDDLE_NO_ENVIRONMENT
  let clouds = textureSample(noise, noiseSampler, bounce.xz * 0.6 / (bounce.y + 0.3)).b;
  let light = sky.rgb + glow * (0.75 + 0.9 * smoothstep(0.35, 0.85, clouds)) * min(2.0 * bounce.y, 1.0);
#else
  let texel = textureSampleLevel(environment, environmentSampler, (toSky * vec4f(bounce, 0.0)).xyz, floor(0.5 + 60.0 * ripple.z)).rgb;
  let light = sky.rgb + texel * select(vec3f(1.0), -texel, sky.w < 0.0) * sky.w;
#endif
  let bend = vec3f(bounce.x, -bounce.y, bounce.z) - ray;
  let centre = image.xy / image.z + vec2f(dot(bend, bendU.xyz), dot(bend, bendV.xyz));
#ifdef PUDDLE_NO_RAIN
  let sum = textureSample(mirror, mirrorSampler, clamp(centre, area.xy, area.zw)) * bendU.w;
#else
  var sum = vec4f(0.0);
  let smear = vec2f(bendU.y, bendV.y) * min(2.6 * ripple.z, 0.06);
  var tap = 0.5;
  loop {
    let along = tap * 2.0 / bendV.w - 1.0;
    sum += min(textureSampleLevel(mirror, mirrorSampler, clamp(centre + smear * along, area.xy, area.zw), 0.0), vec4f(8.0));
    tap += 1.0;
    if (tap >= bendV.w) { break; }
  }
  sum *= bendU.w / bendV.w;
#endif
  return vec4f(light * max(1.0 - sum.a, 0.0) + sum.rgb, clamp(dot(ray, normal) * sign(ray.y), 0.25 * abs(ray.y), 1.0));
}`,
  },
});

const GLINT_CALLS = /* @__PURE__ */ [0, 1, 2, 3]
  .map(
    (slot) => `
#ifndef PUDDLE_NO_GLINT${slot}
  sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[${slot}], colors[${slot}], aims[${slot}]);
#endif`,
  )
  .join("");

/**
 * The glints of up to four lights, before Fresnel. The slopes that could send a light to the eye are spread further
 * along the line of sight than across it, and with a long tail: that draws each lamp out into a streak.
 *
 * Each matrix has a column for a light. `places`: its offset, and where its cone ends. `colors`: its colour, and its
 * falloff with the square of the distance. `aims`: its direction, and where it is full.
 */
export const PuddleGlintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleGlintBlock",
  stage: "Fragment",
  call: "cbPuddleGlint",
  inputs: {
    offset: "Vector3",
    away: "Vector3",
    state: "Vector4",
    ripple: "Vector3",
    places: "Matrix",
    colors: "Matrix",
    aims: "Matrix",
  },
  outputs: { glint: "Color3" },
  chunk: {
    name: "puddleGlint",
    glsl: /* glsl */ `
vec3 cbOneGlint(vec3 offset, vec3 toEye, vec4 lobe, vec2 slope, vec4 place, vec4 color, vec4 aim) {
  vec3 toLight = place.xyz - offset;
  float squared = dot(toLight, toLight);
  toLight *= inversesqrt(squared);
  vec3 halfway = toLight + toEye;
  vec2 miss = halfway.xz / max(halfway.y, 0.001) + slope;
  float along = dot(miss, lobe.xy);
  float spread = 1.0 + (dot(miss, miss) - 0.9 * along * along) * lobe.z;
  float reach = clamp(toLight.y * 30.0, 0.0, 1.0);
#ifndef PUDDLE_NO_CONES
  reach *= smoothstep(place.w, aim.w, -dot(toLight, aim.xyz));
#endif
  return color.rgb * (reach * lobe.w / (spread * spread * (1.0 + color.w * squared)));
}
vec3 cbPuddleGlint(vec3 offset, vec3 away, vec4 state, vec3 ripple, mat4 places, mat4 colors, mat4 aims) {
  vec3 toEye = -normalize(away);
  float roughness = mix(0.09, 0.014 + min(ripple.z, 0.03), state.y);
  float sharpness = 1.0 / (roughness * roughness);
  vec4 lobe = vec4(normalize(toEye.xz + 0.00001), sharpness, 0.02 * sharpness / max(toEye.y, 0.1));
  vec3 sum = vec3(0.0);${GLINT_CALLS}
  return sum / (1.0 + 0.02 * max(sum.r, max(sum.g, sum.b)));
}`,
    wgsl: /* wgsl */ `
fn cbOneGlint(offset: vec3f, toEye: vec3f, lobe: vec4f, slope: vec2f, place: vec4f, color: vec4f, aim: vec4f) -> vec3f {
  var toLight = place.xyz - offset;
  let squared = dot(toLight, toLight);
  toLight *= inverseSqrt(squared);
  let halfway = toLight + toEye;
  let miss = halfway.xz / max(halfway.y, 0.001) + slope;
  let along = dot(miss, lobe.xy);
  let spread = 1.0 + (dot(miss, miss) - 0.9 * along * along) * lobe.z;
  var reach = saturate(toLight.y * 30.0);
#ifndef PUDDLE_NO_CONES
  reach *= smoothstep(place.w, aim.w, -dot(toLight, aim.xyz));
#endif
  return color.rgb * (reach * lobe.w / (spread * spread * (1.0 + color.w * squared)));
}
fn cbPuddleGlint(offset: vec3f, away: vec3f, state: vec4f, ripple: vec3f, places: mat4x4f, colors: mat4x4f, aims: mat4x4f) -> vec3f {
  let toEye = -normalize(away);
  let roughness = mix(0.09, 0.014 + min(ripple.z, 0.03), state.y);
  let sharpness = 1.0 / (roughness * roughness);
  let lobe = vec4f(normalize(toEye.xz + 0.00001), sharpness, 0.02 * sharpness / max(toEye.y, 0.1));
  var sum = vec3f(0.0);${GLINT_CALLS}
  return sum / (1.0 + 0.02 * max(sum.r, max(sum.g, sum.b)));
}`,
  },
});
