import { defineBlock } from "../core/functionBlock.js";

/**
 * Puts a vertex of a sphere of directions on the far plane, and finds the light that reaches the clouds there.
 * `depth`: x, the sphere's radius; y, the far plane's clip depth.
 */
export const CloudDomeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstCloudDomeBlock",
  stage: "Vertex",
  call: "cbCloudDome",
  inputs: {
    direction: "Vector3",
    skyColor: "Color3",
    sunColor: "Color3",
    toSun: "Vector3",
    flashColor: "Color3",
    toFlash: "Vector3",
    depth: "Vector2",
    view: "Matrix",
    projection: "Matrix",
  },
  outputs: { clip: "Vector4", ray: "Vector3", daylight: "Vector3", flash: "Vector3" },
  chunk: {
    name: "cloudDome",
    glsl: /* glsl */ `
struct cbCloudDomeResult { vec4 clip; vec3 ray; vec3 daylight; vec3 flash; };
cbCloudDomeResult cbCloudDome(vec3 direction, vec3 skyColor, vec3 sunColor, vec3 toSun, vec3 flashColor, vec3 toFlash,
    vec2 depth, mat4 view, mat4 projection) {
  vec4 clip = projection * vec4((view * vec4(direction, 0.0)).xyz * depth.x, 1.0);
  clip.z = depth.y * clip.w;
  float height = 1.0 - 0.2 * smoothstep(0.0, 0.7, direction.y) - 0.45 * smoothstep(0.0, 0.6, -direction.y);
  vec3 daylight = (skyColor + sunColor * exp(4.0 * dot(direction, toSun) - 4.0)) * height;
  float away = dot(direction, toFlash) - 1.0;
  vec3 flash = flashColor * (0.2 + 0.65 * exp(6.0 * away) + 0.9 * exp(40.0 * away)) * height;
  return cbCloudDomeResult(clip, direction, daylight, flash);
}`,
    wgsl: /* wgsl */ `
struct cbCloudDomeResult { clip: vec4f, ray: vec3f, daylight: vec3f, flash: vec3f }
fn cbCloudDome(direction: vec3f, skyColor: vec3f, sunColor: vec3f, toSun: vec3f, flashColor: vec3f, toFlash: vec3f,
    depth: vec2f, view: mat4x4f, projection: mat4x4f) -> cbCloudDomeResult {
  var clip = projection * vec4f((view * vec4f(direction, 0.0)).xyz * depth.x, 1.0);
  clip.z = depth.y * clip.w;
  let height = 1.0 - 0.2 * smoothstep(0.0, 0.7, direction.y) - 0.45 * smoothstep(0.0, 0.6, -direction.y);
  let daylight = (skyColor + sunColor * exp(4.0 * dot(direction, toSun) - 4.0)) * height;
  let away = dot(direction, toFlash) - 1.0;
  let flash = flashColor * (0.2 + 0.65 * exp(6.0 * away) + 0.9 * exp(40.0 * away)) * height;
  return cbCloudDomeResult(clip, direction, daylight, flash);
}`,
  },
});

/** What `cbClouds` multiplies the daylight by at the horizon. */
export const HORIZON_SHADE = [0.59, 0.62, 0.66] as const;

/**
 * The clouds along a ray, in gamma space: pale high cloud, a shelf of billows under it and dark scud under that, from
 * three scales of one noise texture on a curved ceiling.
 *
 * `drift` and `fineDrift` move the three scales. `weather`: x, from -1 (no cloud) to 1 (no gap); y, contrast. `fineness`: 1 to read the finest.
 * `fog`: a colour for the horizon, and how much of it.
 */
export const CloudsBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstCloudsBlock",
  stage: "Fragment",
  call: "cbClouds",
  inputs: {
    ray: "Vector3",
    daylight: "Vector3",
    flash: "Vector3",
    drift: "Vector4",
    fineDrift: "Vector2",
    weather: "Vector2",
    fineness: "Float",
    fog: "Color4",
  },
  samplers: { noise: "2d" },
  outputs: { rgba: "Color4" },
  chunk: {
    name: "clouds",
    glsl: /* glsl */ `
vec4 cbClouds(vec3 ray, vec3 daylight, vec3 flash, vec4 drift, vec2 fineDrift, vec2 weather, float fineness, vec4 fog,
    sampler2D map) {
  float up = max(ray.y, 0.0);
  vec2 ceiling = ray.xz / (up + 0.3);
  vec4 big = textureLod(map, ceiling * 0.125 + drift.xy, 0.0) - 0.5;
  vec4 mid = textureLod(map, ceiling * 0.33 + ray.xz * big.x * 0.04 + drift.zw, 0.0) - 0.5;
  vec4 fine = vec4(0.0);
  if (fineness > 0.0) fine = textureLod(map, ceiling * 0.93 + mid.yz * 0.03 + fineDrift, 0.0) - 0.5;
  vec2 toLight = vec2(0.3, 0.2) * up - ray.xz;
  float detail = mid.x * 0.5 + fine.x * 0.17 + fine.w * 0.08;
  float relief = dot(mid.yz * 0.36 + fine.yz * 0.12, toLight);
  float slope = dot(big.yz, toLight);
  float shelf = big.x + detail;
  float scud = big.w * 0.8 + big.x * 0.5 + detail - 0.1;
  float soft = clamp(0.08 + 0.3 * slope + 0.14 * up, 0.04, 0.25);
  float tone = 0.88 - big.w * 0.3 - mid.w * 0.2 - fine.w * 0.06 - shelf * 0.25 + relief * 0.5;
  tone = mix(tone, 0.62 - shelf * 0.45 + relief + slope * 0.25, smoothstep(-soft, soft, shelf + 0.1));
  tone = mix(tone, 0.42 - scud * 0.4 + relief * 0.7, 0.9 * smoothstep(-soft, soft, scud));
  float thickness = shelf + weather.x;
  tone += 0.75 * (1.0 - smoothstep(-0.1, 0.5, thickness));
  float clear = min(up * 2.6, 1.0) - 1.0;
  float haze = clear * clear * clear * clear;
  tone = mix(0.72, max(tone, 0.12), weather.y * (1.0 - haze));
  vec3 shade = (0.08 + tone * (0.36 + 0.62 * tone)) * mix(vec3(0.78, 0.88, 1.0), vec3(1.0), tone * 0.7);
  vec3 rgb = mix(daylight * shade + flash * tone * tone, fog.rgb, fog.a * haze);
  float grain = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
  float alpha = clamp((thickness - shelf * haze - clamp(weather.x + 0.3, 0.2, 0.85) * clear * clear) * 5.0 + 0.5, 0.0, 1.0);
  return vec4(max(rgb + grain / 255.0, 0.0), alpha);
}`,
    wgsl: /* wgsl */ `
fn cbClouds(ray: vec3f, daylight: vec3f, flash: vec3f, drift: vec4f, fineDrift: vec2f, weather: vec2f, fineness: f32,
    fog: vec4f, map: texture_2d<f32>, mapSampler: sampler) -> vec4f {
  let up = max(ray.y, 0.0);
  let ceiling = ray.xz / (up + 0.3);
  let big = textureSampleLevel(map, mapSampler, ceiling * 0.125 + drift.xy, 0.0) - 0.5;
  let mid = textureSampleLevel(map, mapSampler, ceiling * 0.33 + ray.xz * big.x * 0.04 + drift.zw, 0.0) - 0.5;
  var fine = vec4f(0.0);
  if (fineness > 0.0) { fine = textureSampleLevel(map, mapSampler, ceiling * 0.93 + mid.yz * 0.03 + fineDrift, 0.0) - 0.5; }
  let toLight = vec2f(0.3, 0.2) * up - ray.xz;
  let detail = mid.x * 0.5 + fine.x * 0.17 + fine.w * 0.08;
  let relief = dot(mid.yz * 0.36 + fine.yz * 0.12, toLight);
  let slope = dot(big.yz, toLight);
  let shelf = big.x + detail;
  let scud = big.w * 0.8 + big.x * 0.5 + detail - 0.1;
  let soft = clamp(0.08 + 0.3 * slope + 0.14 * up, 0.04, 0.25);
  var tone = 0.88 - big.w * 0.3 - mid.w * 0.2 - fine.w * 0.06 - shelf * 0.25 + relief * 0.5;
  tone = mix(tone, 0.62 - shelf * 0.45 + relief + slope * 0.25, smoothstep(-soft, soft, shelf + 0.1));
  tone = mix(tone, 0.42 - scud * 0.4 + relief * 0.7, 0.9 * smoothstep(-soft, soft, scud));
  let thickness = shelf + weather.x;
  tone += 0.75 * (1.0 - smoothstep(-0.1, 0.5, thickness));
  let clear = min(up * 2.6, 1.0) - 1.0;
  let haze = clear * clear * clear * clear;
  tone = mix(0.72, max(tone, 0.12), weather.y * (1.0 - haze));
  let shade = (0.08 + tone * (0.36 + 0.62 * tone)) * mix(vec3f(0.78, 0.88, 1.0), vec3f(1.0), tone * 0.7);
  let rgb = mix(daylight * shade + flash * tone * tone, fog.rgb, fog.a * haze);
  let grain = fract(dot(fragmentInputs.position.xy, vec2f(0.7549, 0.5698))) - 0.5;
  let alpha = clamp((thickness - shelf * haze - clamp(weather.x + 0.3, 0.2, 0.85) * clear * clear) * 5.0 + 0.5, 0.0, 1.0);
  return vec4f(max(rgb + grain / 255.0, vec3f(0.0)), alpha);
}`,
  },
});
