import { defineBlock } from "../core/functionBlock.js";

/**
 * Puts the water over the ground. `color` is the light that the puddle adds, in gamma space, and `alpha` the share of
 * the ground that it takes away.
 *
 * Light adds up in linear space, but most frames are blended in gamma space. There, alpha is chosen so that the sum is
 * right both on black ground and on ground of the expected brightness.
 *
 * - `light`: the light that murky water scatters, and how murky it is.
 * - `ground`: the expected colour of the lit ground, and 1 if the frame is linear.
 */
export const PuddleWaterBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleWaterBlock",
  stage: "Fragment",
  call: "cbPuddleWater",
  inputs: {
    state: "Vector4",
    ripple: "Vector3",
    body: "Color3",
    reflection: "Vector4",
    glint: "Color3",
    light: "Vector4",
    ground: "Vector4",
    reflectance: "Float",
    clearness: "Color3",
    fogColor: "Color3",
  },
  outputs: { color: "Color3", alpha: "Float" },
  chunk: {
    name: "puddleWater",
    glsl: /* glsl */ `
struct cbPuddleWaterResult { vec3 color; float alpha; };
cbPuddleWaterResult cbPuddleWater(vec4 state, vec3 ripple, vec3 body, vec4 reflection, vec3 glint, vec4 light,
    vec4 ground, float reflectance, vec3 clearness, vec3 fogColor) {
  float cover = state.y / max(state.z, 0.0001);
  float murk = light.w * min(4.0 * state.x, 1.0) * cover;
  float focus = 1.0 + clamp(2.0 * ripple.x + 3.0 * ripple.y, -0.6, 0.9);
  vec3 through = mix(vec3(1.0), body, (0.3 + 0.7 * state.x) * cover) * ((0.42 - 0.1 * cover) * (1.0 - murk) * focus);
  float passed = min(through.r, min(through.g, through.b));
  float grazing = 1.0 - reflection.a;
  float fresnel = mix(reflectance, 1.0, grazing * grazing * grazing * grazing * grazing) * mix(0.12, 1.0, cover * cover);
  vec3 added = mix((through - passed) * ground.rgb + murk * body * light.rgb, reflection.rgb * cover + glint, fresnel);
  added = max(added, 0.0);
  passed *= 1.0 - fresnel;
  float own = dot(added, vec3(0.3, 0.5, 0.2)) / max(ground.g, 0.05);
  float alpha = 1.0 - (ground.w > 0.5 ? passed : sqrt(passed + own) - sqrt(own));
  vec3 color = pow(added, vec3(0.4545));
#ifdef FOG
  color = mix(fogColor * mix(alpha, sqrt(alpha), ground.w), color, clearness.r);
#endif
  return cbPuddleWaterResult(color, alpha);
}`,
    wgsl: /* wgsl */ `
struct cbPuddleWaterResult { color: vec3f, alpha: f32 }
fn cbPuddleWater(state: vec4f, ripple: vec3f, body: vec3f, reflection: vec4f, glint: vec3f, light: vec4f,
    ground: vec4f, reflectance: f32, clearness: vec3f, fogColor: vec3f) -> cbPuddleWaterResult {
  let cover = state.y / max(state.z, 0.0001);
  let murk = light.w * min(4.0 * state.x, 1.0) * cover;
  let focus = 1.0 + clamp(2.0 * ripple.x + 3.0 * ripple.y, -0.6, 0.9);
  let through = mix(vec3f(1.0), body, (0.3 + 0.7 * state.x) * cover) * ((0.42 - 0.1 * cover) * (1.0 - murk) * focus);
  var passed = min(through.r, min(through.g, through.b));
  let grazing = 1.0 - reflection.a;
  let fresnel = mix(reflectance, 1.0, grazing * grazing * grazing * grazing * grazing) * mix(0.12, 1.0, cover * cover);
  var added = mix((through - passed) * ground.rgb + murk * body * light.rgb, reflection.rgb * cover + glint, fresnel);
  added = max(added, vec3f(0.0));
  passed *= 1.0 - fresnel;
  let own = dot(added, vec3f(0.3, 0.5, 0.2)) / max(ground.g, 0.05);
  let alpha = 1.0 - select(sqrt(passed + own) - sqrt(own), passed, ground.w > 0.5);
  var color = pow(added, vec3f(0.4545));
#ifdef FOG
  color = mix(fogColor * mix(alpha, sqrt(alpha), ground.w), color, clearness.r);
#endif
  return cbPuddleWaterResult(color, alpha);
}`,
  },
});

/**
 * Fades a finished, premultiplied colour by `state.z`, after image processing, which may lift black. `state.w` is its
 * share among overlapping layers, raised so that they cover as much together as one does alone.
 */
export const PuddleFadeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleFadeBlock",
  stage: "Fragment",
  call: "cbPuddleFade",
  inputs: { color: "Color3", alpha: "Float", state: "Vector4", clearness: "Color3" },
  outputs: { rgba: "Color4" },
  chunk: {
    name: "puddleFade",
    glsl: /* glsl */ `
vec4 cbPuddleFade(vec3 color, float alpha, vec4 state, vec3 clearness) {
  vec4 faded = vec4(color, alpha) * (state.z * min(5.0 * clearness.r, 1.0));
  float taken = clamp(faded.a, 0.01, 0.99);
  return faded * ((1.0 - pow(1.0 - taken, state.w)) / taken);
}`,
    wgsl: /* wgsl */ `
fn cbPuddleFade(color: vec3f, alpha: f32, state: vec4f, clearness: vec3f) -> vec4f {
  let faded = vec4f(color, alpha) * (state.z * min(5.0 * clearness.r, 1.0));
  let taken = clamp(faded.a, 0.01, 0.99);
  return faded * ((1.0 - pow(1.0 - taken, state.w)) / taken);
}`,
  },
});
