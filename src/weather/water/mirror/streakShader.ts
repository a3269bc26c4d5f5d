import { definePacked } from "../../../render/shader/packed.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";
import { MirrorArea } from "./mirrorChunk.js";

export const Streak = /* @__PURE__ */ definePacked("Streak", "Matrix", {
  /** Half its length, in the texture. */
  smear: "0.xy",
  samples: "0.z",
  /** Lifts lamps, since a game's bulbs are far dimmer than real ones. */
  glare: "0.w",
  /** Samples lie this far to either side in turn, so that a small mip misses nothing. */
  aside: "1.xy",
  /** Only what is brighter than this glares. */
  white: "1.z",
  /** What is much darker than `dark` gains this share, so that houses show in the ground beside a bright sky. */
  lift: "2.x",
  dark: "2.y",
  /** `NEARNESS_ALPHA`, or 0 in a mip without it. */
  nearness: "2.z",
  /** 1 where the depths tell nothing, else 0. */
  leastFar: "2.w",
  /** See `mirrorDepthsToRef`. */
  depths: "3.xyzw",
});

/** Covers `drawn`, a part of the target. */
export const streakVertex: IShaderChunk = {
  name: "streakArea",
  uniforms: { drawn: MirrorArea },
  glsl: /* glsl */ `
attribute vec2 position;
varying vec2 vUV;
void main() {
  vUV = mix(drawn.lowest, drawn.highest, 0.5 + 0.5 * position);
  gl_Position = vec4(2.0 * vUV - 1.0, 0.0, 1.0);
}`,
  wgsl: /* wgsl */ `
attribute position: vec2f;
varying vUV: vec2f;
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
  let place = mix(drawn.lowest, drawn.highest, 0.5 + 0.5 * vertexInputs.position);
  vertexOutputs.vUV = place;
  vertexOutputs.position = vec4f(2.0 * place - 1.0, 0.0, 1.0);
}`,
};

/** Smears a mirror's image along one line. A streak tapers, and that of a lamp reaches further than the rest. */
export const streakShader: IShaderChunk = {
  name: "streak",
  uniforms: { streak: Streak, area: MirrorArea },
  samplers: { image: "2d", depth: "depth" },
  constants: {
    /** Or one texel of a lamp would outshine all others. */
    MAX_SAMPLE: 8,
    /** What is this share of its way from the eye beyond the water counts as far. */
    FAR_SHARE: 0.6,
  },
  glsl: /* glsl */ `
varying vec2 vUV;
// From 0 for what touches the water to 1.
float farAt(vec2 place) {
  vec4 depths = streak.depths;
  float held = texelFetch(depth, ivec2(place * vec2(textureSize(depth, 0))), 0).r;
  return min(abs(held - depths.w) / max(FAR_SHARE * abs(dot(vec3(place, 1.0), depths.xyz) - depths.w), 1e-6), 1.0);
}
void main() {
  vec4 sum = vec4(0.0);
  vec3 lamps = vec3(0.0);
  float total = 0.0;
  float tap = 0.0;
  float far = 1.0;
  vec2 aside = streak.aside;
  do {
    float along = (2.0 * tap + 1.0) / streak.samples - 1.0;
    aside = -aside;
    vec2 place = clamp(vUV + streak.smear * along + aside, area.lowest, area.highest);
    vec4 seen = min(textureLod(image, place, 0.0), vec4(MAX_SAMPLE));
    far = max(farAt(place), streak.leastFar);
    // What is near the water spreads its light over a shorter streak, which still reaches the next sample.
    float reach = max(far, 2.0 / streak.samples);
    float taper = max(1.0 - abs(along) / reach, 0.0);
    float weight = taper * taper * taper / reach;
    sum += seen * weight;
    total += weight;
    lamps += seen.rgb * ((1.0 - abs(along)) * clamp(max(seen.r, max(seen.g, seen.b)) - streak.white, 0.0, 1.0));
  } while (++tap < streak.samples);
  sum /= total;
  sum.a = min(sum.a, 1.0) * (1.0 + streak.nearness * (1.0 - far));
  float shade = max(sum.r, max(sum.g, sum.b)) / streak.dark;
  gl_FragColor = sum + vec4(sum.rgb * (streak.lift / (1.0 + shade * shade)) + lamps * (2.0 * streak.glare / streak.samples), 0.0);
}`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
fn farAt(place: vec2f) -> f32 {
  let depths = streak.depths;
  let held = textureLoad(depth, vec2i(place * vec2f(textureDimensions(depth))), 0);
  return min(abs(held - depths.w) / max(FAR_SHARE * abs(dot(vec3f(place, 1.0), depths.xyz) - depths.w), 1e-6), 1.0);
}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  var sum = vec4f(0.0);
  var lamps = vec3f(0.0);
  var total = 0.0;
  var tap = 0.0;
  var far = 1.0;
  var aside = streak.aside;
  loop {
    let along = (2.0 * tap + 1.0) / streak.samples - 1.0;
    aside = -aside;
    let place = clamp(input.vUV + streak.smear * along + aside, area.lowest, area.highest);
    let seen = min(textureSampleLevel(image, imageSampler, place, 0.0), vec4f(MAX_SAMPLE));
    far = max(farAt(place), streak.leastFar);
    let reach = max(far, 2.0 / streak.samples);
    let taper = max(1.0 - abs(along) / reach, 0.0);
    let weight = taper * taper * taper / reach;
    sum += seen * weight;
    total += weight;
    lamps += seen.rgb * ((1.0 - abs(along)) * clamp(max(seen.r, max(seen.g, seen.b)) - streak.white, 0.0, 1.0));
    tap += 1.0;
    if (tap >= streak.samples) { break; }
  }
  sum /= total;
  sum.a = min(sum.a, 1.0) * (1.0 + streak.nearness * (1.0 - far));
  let shade = max(sum.r, max(sum.g, sum.b)) / streak.dark;
  fragmentOutputs.color = sum + vec4f(sum.rgb * (streak.lift / (1.0 + shade * shade)) + lamps * (2.0 * streak.glare / streak.samples), 0.0);
}`,
};
