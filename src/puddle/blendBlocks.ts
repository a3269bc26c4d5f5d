import { defineBlock } from "../core/functionBlock.js";

/**
 * Puts the water over the ground. `color` is the light that the puddle adds, in gamma space, and `alpha` the share of
 * the ground that it takes away.
 *
 * Light adds up in linear space, but most frames are blended in gamma space. There, alpha is chosen so that the sum is
 * right both on black ground and on ground of the expected brightness.
 *
 * - `tint`: the water's colour and opacity. `tiling`: the pattern's scale and offset.
 * - `light`: what falls on the puddle, and 1 if the frame is linear. `ground`: the expected colour of the lit ground.
 * - `look`: the reflectance from straight above, and 1 with a pattern, 2 with one in gamma.
 */
export const PuddleWaterBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstPuddleWaterBlock",
  stage: "Fragment",
  call: "cbPuddleWater",
  inputs: {
    state: "Vector4",
    ripple: "Vector4",
    swirled: "Vector2",
    reflection: "Vector4",
    glint: "Color3",
    tint: "Vector4",
    tiling: "Vector4",
    light: "Vector4",
    ground: "Color3",
    look: "Vector2",
    clearness: "Color3",
    fogColor: "Color3",
  },
  samplers: { pattern: "2d" },
  outputs: { color: "Color3", alpha: "Float" },
  chunk: {
    name: "puddleWater",
    glsl: /* glsl */ `
struct cbPuddleWaterResult { vec3 color; float alpha; };
cbPuddleWaterResult cbPuddleWater(vec4 state, vec4 ripple, vec2 swirled, vec4 reflection, vec3 glint, vec4 tint,
    vec4 tiling, vec4 light, vec3 ground, vec2 look, vec3 clearness, vec3 fogColor, sampler2D pattern) {
  vec3 body = tint.rgb * (1.0 + 0.35 * ripple.w * min(1.0, 4.0 - 4.0 * min(tint.r, min(tint.g, tint.b))));
  if (look.y > 0.5) {
    vec3 texel = texture(pattern, swirled * tiling.xy + tiling.zw).rgb;
    body = tint.rgb * (look.y > 1.5 ? texel * texel * (0.75 + 0.25 * texel) : texel);
  }
  float cover = state.y / max(state.z, 0.0001);
  float murk = tint.a * tint.a * smoothstep(0.0, 0.3, state.x) * cover;
  vec3 through = mix(vec3(1.0), body, (0.3 + 0.7 * state.x) * cover) * (0.45 - 0.07 * cover) * (1.0 - murk);
  float passed = min(through.r, min(through.g, through.b));
  float grazing = 1.0 - reflection.a;
  float fresnel = mix(look.x, 1.0, grazing * grazing * grazing * grazing * grazing) * mix(0.12, 1.0, cover * cover);
  vec3 added = mix((through - passed) * ground + murk * body * light.rgb, reflection.rgb * cover + glint, fresnel);
  passed *= 1.0 - fresnel;
  if (light.w < 0.5) {
    float expected = max(ground.g, 0.01);
    float own = dot(added, vec3(0.3, 0.5, 0.2)) / expected;
    passed = sqrt(passed + own) - sqrt(own);
  }
  vec3 color = pow(max(added, 0.0), vec3(0.4545));
  float alpha = 1.0 - passed;
  return cbPuddleWaterResult(mix(fogColor * (light.w < 0.5 ? alpha : sqrt(alpha)), color, clearness.r), alpha);
}`,
    wgsl: /* wgsl */ `
struct cbPuddleWaterResult { color: vec3f, alpha: f32 }
fn cbPuddleWater(state: vec4f, ripple: vec4f, swirled: vec2f, reflection: vec4f, glint: vec3f, tint: vec4f, tiling: vec4f,
    light: vec4f, ground: vec3f, look: vec2f, clearness: vec3f, fogColor: vec3f, pattern: texture_2d<f32>,
    patternSampler: sampler) -> cbPuddleWaterResult {
  var body = tint.rgb * (1.0 + 0.35 * ripple.w * min(1.0, 4.0 - 4.0 * min(tint.r, min(tint.g, tint.b))));
  if (look.y > 0.5) {
    let texel = textureSample(pattern, patternSampler, swirled * tiling.xy + tiling.zw).rgb;
    body = tint.rgb * select(texel, texel * texel * (0.75 + 0.25 * texel), look.y > 1.5);
  }
  let cover = state.y / max(state.z, 0.0001);
  let murk = tint.a * tint.a * smoothstep(0.0, 0.3, state.x) * cover;
  let through = mix(vec3f(1.0), body, (0.3 + 0.7 * state.x) * cover) * (0.45 - 0.07 * cover) * (1.0 - murk);
  var passed = min(through.r, min(through.g, through.b));
  let grazing = 1.0 - reflection.a;
  let fresnel = mix(look.x, 1.0, grazing * grazing * grazing * grazing * grazing) * mix(0.12, 1.0, cover * cover);
  let added = mix((through - passed) * ground + murk * body * light.rgb, reflection.rgb * cover + glint, fresnel);
  passed *= 1.0 - fresnel;
  if (light.w < 0.5) {
    let expected = max(ground.g, 0.01);
    let own = dot(added, vec3f(0.3, 0.5, 0.2)) / expected;
    passed = sqrt(passed + own) - sqrt(own);
  }
  let color = pow(max(added, vec3f(0.0)), vec3f(0.4545));
  let alpha = 1.0 - passed;
  return cbPuddleWaterResult(mix(fogColor * select(sqrt(alpha), alpha, light.w < 0.5), color, clearness.r), alpha);
}`,
  },
});

/** Fades a finished, premultiplied colour by `state.z`. It comes after image processing, which may lift black. */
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
  return vec4(color, alpha) * state.z * min(5.0 * clearness.r, 1.0);
}`,
    wgsl: /* wgsl */ `
fn cbPuddleFade(color: vec3f, alpha: f32, state: vec4f, clearness: vec3f) -> vec4f {
  return vec4f(color, alpha) * state.z * min(5.0 * clearness.r, 1.0);
}`,
  },
});
