import { backdropChunk } from "../render/backdrop/backdropChunk.js";
import { definePacked } from "../render/shader/packed.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import { dropChunk } from "../weather/water/drops/dropChunk.js";

export const LensState = /* @__PURE__ */ definePacked("LensState", "Matrix", {
  /** As in `CbDropRain`. */
  amount: "0.x",
  lives: "0.y",
  slide: "0.z",
  seed: "0.w",
  /** The light that a drop gathers from outside the picture, as the picture holds it. */
  glow: "1.xyz",
  /** 1 where the picture is linear. */
  linear: "1.w",
});

/** Draws the larger standing drops over a camera's picture, far out of focus. */
export const lensShader: IShaderChunk = {
  name: "lens",
  needs: [dropChunk, backdropChunk],
  uniforms: { cbLens: LensState },
  constants: {
    /** The picture's height on the lens, and the blur. */
    HEIGHT_MM: 80,
    BLUR_MM: 3.6,
    LARGE_MM: dropChunk.constants!.LARGE_MM,
    MEDIUM_MM: dropChunk.constants!.MEDIUM_MM,
    MEDIUM_SHARE: 0.8,
    /** How far a drop's edge looks aside, in its radii, and the blur of what it shows, in heights of the picture. */
    BEND: 1.45,
    SOFTNESS: 0.017,
    /** It spreads a lamp that lies within this many heights over its whole disc. */
    CATCH_REACH: 0.3,
    CATCH_GAIN: 0.7,
  },
  glsl: /* glsl */ `
void main() {
  CbLensState lens = cbLens;
  CbBackdropFrame frame = cbBackdropView();
  vec2 pixel = gl_FragCoord.xy;
  float scale = frame.size.y / HEIGHT_MM;
  CbSheet sheet = CbSheet((pixel - frame.corner - 0.5 * frame.size) / scale, vec2(0.0), vec2(0.0, -1.0), 0.6, BLUR_MM, 1.0, 0.0);
  vec2 slide = sheet.flow * lens.slide;
  CbDisc large = cbStandingDisc(sheet, CbDropRain(lens.amount, 0.0, lens.lives, 0.0, slide, lens.seed), LARGE_MM);
  CbDisc medium = cbStandingDisc(sheet, CbDropRain(lens.amount * MEDIUM_SHARE, 0.0, lens.lives, 0.0, slide, lens.seed), MEDIUM_MM);
  // Blurred edges overlap, so they are blended.
  CbDrop one = cbShaped(large, sheet);
  CbDrop other = cbShaped(medium, sheet);
  float share = other.cover * (1.0 - one.cover) / (one.cover + other.cover * (1.0 - one.cover) + 1e-6);
  CbDrop drop = CbDrop(mix(one.spot * step(1e-3, one.cover), other.spot * step(1e-3, other.cover), share), mix(one.radius, other.radius, share), max(one.cover, other.cover), mix(one.luck, other.luck, share));
  if (drop.cover <= 0.2) discard;
  float cover = smoothstep(0.2, 1.0, drop.cover);
  vec2 offset = drop.spot * drop.radius * scale;
  vec3 seen = cbBackdropAt(pixel - offset * BEND * cover, log2(max(SOFTNESS * frame.size.y * cover, 1.0)));
  // What is much brighter than its surroundings is a lamp.
  vec2 middle = pixel - offset;
  vec3 around = cbBackdropAt(middle - drop.spot * 0.1 * frame.size.y, log2(CATCH_REACH * frame.size.y) - 1.0);
  vec3 caught = max(around - seen, vec3(0.0)) * CATCH_GAIN + lens.glow * (0.3 + drop.luck);
  float edge = smoothstep(0.45, 1.0, length(drop.spot));
  float shade = 1.0 - edge * (0.12 + 0.3 * drop.spot.y) * (1.0 + 0.6 * lens.linear);
  gl_FragColor = vec4(seen * shade + caught * (0.6 + edge * (0.5 - 0.8 * drop.spot.y)), 1.0) * cover;
}`,
  wgsl: /* wgsl */ `
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let lens = cbLens;
  let frame = cbBackdropView();
  let pixel = fragmentInputs.position.xy;
  let scale = frame.size.y / HEIGHT_MM;
  let sheet = CbSheet((pixel - frame.corner - 0.5 * frame.size) / scale, vec2f(0.0), vec2f(0.0, -1.0), 0.6, BLUR_MM, 1.0, 0.0);
  let slide = sheet.flow * lens.slide;
  let large = cbStandingDisc(sheet, CbDropRain(lens.amount, 0.0, lens.lives, 0.0, slide, lens.seed), LARGE_MM);
  let medium = cbStandingDisc(sheet, CbDropRain(lens.amount * MEDIUM_SHARE, 0.0, lens.lives, 0.0, slide, lens.seed), MEDIUM_MM);
  let one = cbShaped(large, sheet);
  let other = cbShaped(medium, sheet);
  let share = other.cover * (1.0 - one.cover) / (one.cover + other.cover * (1.0 - one.cover) + 1e-6);
  let drop = CbDrop(mix(one.spot * step(1e-3, one.cover), other.spot * step(1e-3, other.cover), share), mix(one.radius, other.radius, share), max(one.cover, other.cover), mix(one.luck, other.luck, share));
  if (drop.cover <= 0.2) { discard; }
  let cover = smoothstep(0.2, 1.0, drop.cover);
  let offset = drop.spot * drop.radius * scale;
  let seen = cbBackdropAt(pixel - offset * BEND * cover, log2(max(SOFTNESS * frame.size.y * cover, 1.0)));
  let middle = pixel - offset;
  let around = cbBackdropAt(middle - drop.spot * 0.1 * frame.size.y, log2(CATCH_REACH * frame.size.y) - 1.0);
  let caught = max(around - seen, vec3f(0.0)) * CATCH_GAIN + lens.glow * (0.3 + drop.luck);
  let edge = smoothstep(0.45, 1.0, length(drop.spot));
  let shade = 1.0 - edge * (0.12 + 0.3 * drop.spot.y) * (1.0 + 0.6 * lens.linear);
  fragmentOutputs.color = vec4f(seen * shade + caught * (0.6 + edge * (0.5 - 0.8 * drop.spot.y)), 1.0) * cover;
}`,
};
