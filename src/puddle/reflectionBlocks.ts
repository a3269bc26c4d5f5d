import { defineBlock } from "../core/functionBlock.js";

/**
 * What the water mirrors, as linear light, and in alpha the cosine at which it is seen. The mirror's picture lies over
 * the sky. Roughness smears it along the vertical only, as it does on real water at a low angle.
 *
 * - `sky`: the light where there is no environment map, or the map's level. Its `w` is 1 with a map, 2 with one in gamma.
 * - `glow`: the light of hemispheric lights and of lightning, shown as faint clouds.
 * - `toMirror`: from an offset to the mirror's texture coordinates, times `w`. `area`: the part of it that is drawn.
 * - `sampling`: the mirror's weight, the number of samples, and how far away the mirrored things are taken to be.
 */
export const PuddleMirrorBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleMirrorBlock",
  stage: "Fragment",
  call: "cbPuddleMirror",
  inputs: {
    offset: "Vector3",
    eye: "Vector4",
    pixel: "Vector2",
    state: "Vector4",
    ripple: "Vector4",
    sky: "Vector4",
    glow: "Color3",
    toSky: "Matrix",
    toMirror: "Matrix",
    area: "Vector4",
    sampling: "Vector3",
  },
  samplers: { noise: "2d", environment: "cube", mirror: "2d" },
  outputs: { reflection: "Vector4" },
  chunk: {
    name: "puddleMirror",
    glsl: /* glsl */ `
vec4 cbPuddleMirror(vec3 offset, vec4 eye, vec2 pixel, vec4 state, vec4 ripple, vec4 sky, vec3 glow, mat4 toSky,
    mat4 toMirror, vec4 area, vec3 sampling, sampler2D noise, samplerCube environment, sampler2D mirror) {
  vec3 ray = normalize(offset - eye.xyz);
  if (state.y <= 0.0) return vec4(0.0, 0.0, 0.0, abs(ray.y));
  vec3 normal = normalize(vec3(-ripple.x, 1.0, -ripple.y));
  vec3 bounce = reflect(ray, normal);
  bounce.y = abs(bounce.y);
  vec3 light = sky.rgb;
  if (sky.w > 0.5) {
    vec3 texel = textureLod(environment, (toSky * vec4(bounce, 0.0)).xyz, floor(1.0 + 40.0 * ripple.z)).rgb;
    light *= sky.w > 1.5 ? texel * texel * (0.75 + 0.25 * texel) : texel;
  }
  if (glow.r + glow.g + glow.b > 0.0) {
    float clouds = textureLod(noise, bounce.xz * 0.3 / (bounce.y + 0.25), 0.0).b;
    light += glow * (0.25 + 0.75 * smoothstep(0.35, 0.75, clouds)) * min(0.1 + 1.5 * bounce.y, 1.0);
  }
  if (sampling.x > 0.0) {
    vec4 image = toMirror * vec4(offset + sampling.z * vec3(bounce.x, -bounce.y, bounce.z), 1.0);
    vec2 centre = image.xy / image.w;
    vec2 smear = (toMirror[1].xy - centre * toMirror[1].w) / image.w * sampling.z * (0.012 + 7.0 * ripple.z);
    float jitter = fract(dot(floor(pixel), vec2(0.7549, 0.5698)));
    vec4 sum = vec4(0.0);
    for (float tap = 0.0; tap < sampling.y; tap += 1.0) {
      float along = (tap + jitter) * 2.0 / sampling.y - 1.0;
      sum += min(textureLod(mirror, clamp(centre + smear * along * (0.3 + 0.7 * along * along), area.xy, area.zw), 0.0), 12.0);
    }
    sum *= sampling.x / sampling.y;
    light = light * max(1.0 - sum.a, 0.0) + sum.rgb;
  }
  return vec4(light, clamp(dot(ray, normal) * sign(ray.y), 0.25 * abs(ray.y), 1.0));
}`,
    wgsl: /* wgsl */ `
fn cbPuddleMirror(offset: vec3f, eye: vec4f, pixel: vec2f, state: vec4f, ripple: vec4f, sky: vec4f, glow: vec3f,
    toSky: mat4x4f, toMirror: mat4x4f, area: vec4f, sampling: vec3f, noise: texture_2d<f32>, noiseSampler: sampler,
    environment: texture_cube<f32>, environmentSampler: sampler, mirror: texture_2d<f32>, mirrorSampler: sampler) -> vec4f {
  let ray = normalize(offset - eye.xyz);
  if (state.y <= 0.0) { return vec4f(0.0, 0.0, 0.0, abs(ray.y)); }
  let normal = normalize(vec3f(-ripple.x, 1.0, -ripple.y));
  var bounce = reflect(ray, normal);
  bounce.y = abs(bounce.y);
  var light = sky.rgb;
  if (sky.w > 0.5) {
    let texel = textureSampleLevel(environment, environmentSampler, (toSky * vec4f(bounce, 0.0)).xyz, floor(1.0 + 40.0 * ripple.z)).rgb;
    light *= select(texel, texel * texel * (0.75 + 0.25 * texel), sky.w > 1.5);
  }
  if (glow.r + glow.g + glow.b > 0.0) {
    let clouds = textureSampleLevel(noise, noiseSampler, bounce.xz * 0.3 / (bounce.y + 0.25), 0.0).b;
    light += glow * (0.25 + 0.75 * smoothstep(0.35, 0.75, clouds)) * min(0.1 + 1.5 * bounce.y, 1.0);
  }
  if (sampling.x > 0.0) {
    let image = toMirror * vec4f(offset + sampling.z * vec3f(bounce.x, -bounce.y, bounce.z), 1.0);
    let centre = image.xy / image.w;
    let smear = (toMirror[1].xy - centre * toMirror[1].w) / image.w * sampling.z * (0.012 + 7.0 * ripple.z);
    let jitter = fract(dot(floor(pixel), vec2f(0.7549, 0.5698)));
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < sampling.y; tap += 1.0) {
      let along = (tap + jitter) * 2.0 / sampling.y - 1.0;
      sum += min(textureSampleLevel(mirror, mirrorSampler, clamp(centre + smear * along * (0.3 + 0.7 * along * along), area.xy, area.zw), 0.0), vec4f(12.0));
    }
    sum *= sampling.x / sampling.y;
    light = light * max(1.0 - sum.a, 0.0) + sum.rgb;
  }
  return vec4f(light, clamp(dot(ray, normal) * sign(ray.y), 0.25 * abs(ray.y), 1.0));
}`,
  },
});

/**
 * The glints of up to four lights, before Fresnel. The slopes that could send a light to the eye are spread further
 * along the line of sight than across it, and with a long tail: that draws each lamp out into a streak.
 *
 * Each matrix has a column for a light. `places`: its offset, and where its cone ends. `colors`: its colour, and its
 * falloff with the square of the distance, negative after the last light. `aims`: its direction, and where it is full.
 */
export const PuddleGlintBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleGlintBlock",
  stage: "Fragment",
  call: "cbPuddleGlint",
  inputs: {
    offset: "Vector3",
    eye: "Vector4",
    state: "Vector4",
    ripple: "Vector4",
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
  float reach = smoothstep(place.w, aim.w, -dot(toLight, aim.xyz)) * clamp(toLight.y * 30.0, 0.0, 1.0);
  return color.rgb * (reach * lobe.w / (spread * spread * (1.0 + color.w * squared)));
}
vec3 cbPuddleGlint(vec3 offset, vec4 eye, vec4 state, vec4 ripple, mat4 places, mat4 colors, mat4 aims) {
  if (colors[0].w < 0.0) return vec3(0.0);
  vec3 toEye = normalize(eye.xyz - offset);
  float roughness = mix(0.09, 0.014 + 0.9 * ripple.z, state.y);
  float sharpness = 1.0 / (roughness * roughness);
  vec4 lobe = vec4(normalize(toEye.xz + 0.00001), sharpness, 0.03 * sharpness / max(toEye.y, 0.1));
  vec3 sum = cbOneGlint(offset, toEye, lobe, ripple.xy, places[0], colors[0], aims[0]);
  if (colors[1].w >= 0.0) sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[1], colors[1], aims[1]);
  if (colors[2].w >= 0.0) sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[2], colors[2], aims[2]);
  if (colors[3].w >= 0.0) sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[3], colors[3], aims[3]);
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
  let reach = smoothstep(place.w, aim.w, -dot(toLight, aim.xyz)) * saturate(toLight.y * 30.0);
  return color.rgb * (reach * lobe.w / (spread * spread * (1.0 + color.w * squared)));
}
fn cbPuddleGlint(offset: vec3f, eye: vec4f, state: vec4f, ripple: vec4f, places: mat4x4f, colors: mat4x4f, aims: mat4x4f) -> vec3f {
  if (colors[0].w < 0.0) { return vec3f(0.0); }
  let toEye = normalize(eye.xyz - offset);
  let roughness = mix(0.09, 0.014 + 0.9 * ripple.z, state.y);
  let sharpness = 1.0 / (roughness * roughness);
  let lobe = vec4f(normalize(toEye.xz + 0.00001), sharpness, 0.03 * sharpness / max(toEye.y, 0.1));
  var sum = cbOneGlint(offset, toEye, lobe, ripple.xy, places[0], colors[0], aims[0]);
  if (colors[1].w >= 0.0) { sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[1], colors[1], aims[1]); }
  if (colors[2].w >= 0.0) { sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[2], colors[2], aims[2]); }
  if (colors[3].w >= 0.0) { sum += cbOneGlint(offset, toEye, lobe, ripple.xy, places[3], colors[3], aims[3]); }
  return sum / (1.0 + 0.02 * max(sum.r, max(sum.g, sum.b)));
}`,
  },
});
