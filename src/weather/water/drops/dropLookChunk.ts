import { backdropChunk } from "../../../render/backdrop/backdropChunk.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";
import { glintChunk } from "./glints.js";
import { surfaceDropChunk } from "./surfaceDropChunk.js";

/**
 * `cbWithDrop`: a finished pixel with its drop. A drop is a fish-eye lens. On glass it shows what lies behind it upside
 * down: the backdrop, or else a guess of sky above ground. On paint it gathers the sky's light on its lower side.
 */
export const dropLookChunk: IShaderChunk = {
  name: "dropLook",
  needs: [surfaceDropChunk, backdropChunk, glintChunk],
  constants: {
    /** How far a drop's edge looks aside, in heights of the view. */
    FIELD: 0.42,
    /** The rim mirrors the dark room. It is widest at the top. */
    RIM: [0.55, 0.98],
    RIM_DARKNESS: 0.76,
    GUESSED_GROUND: 0.1,
    GUESSED_SKY: 1.5,
    GUESS_OPACITY: 0.66,
    /** A film blurs over this many heights of the view. */
    FILM_BLUR: 0.014,
    GATHERED: 1.9,
    /** The sky's own glint: where it lies, its radius, and how bright it is. */
    SKY_SPOT: [-0.18, 0.46],
    SKY_SPOT_RADIUS: 0.34,
    SKY_GLINT: 3,
    /** The sky that lies above the backdrop, seen at the foot of a drop. */
    SKY_BEYOND: 1.7,
  },
  glsl: /* glsl */ `
// Adds linear light to a share of a pixel, as the shader's output holds it.
vec3 cbPlusLight(vec3 color, vec3 light, float cover) {
#ifdef IMAGEPROCESSINGPOSTPROCESS
  return color + light * cover;
#else
  return sqrt(color * color + light * (cover * cover) / (1.0 + 0.7 * light));
#endif
}
// Where the drop looks, in heights of the view from the pixel.
vec2 cbDropLook(CbSurfaceDrop drop) {
  return -drop.spot * FIELD * (0.6 + 0.4 * dot(drop.spot, drop.spot));
}
// For a material that refracts a picture of its own.
vec2 cbThroughDrop(vec2 uv) {
  return 1.0 - abs(1.0 - abs(uv + cbDropLook(cbDrop) * vec2(0.6, -1.0) * step(0.5, cbDrop.cover)));
}
vec4 cbWithDrop(vec4 color, CbSurfaceDrop drop, vec3 toEye) {
  if (drop.cover + drop.film <= 0.0) return color;
  CbDropState state = cbDropStateNow();
  vec2 spot = drop.spot;
  float rim = smoothstep(RIM.x, RIM.y, length(spot) + 0.28 * spot.y - 0.1 * spot.x) * RIM_DARKNESS;
#ifdef IMAGEPROCESSINGPOSTPROCESS
  rim *= 2.0 - rim;
#endif
  float foot = 1.0 - smoothstep(-0.75, 0.1, spot.y - 0.4 * spot.x);
  float blur = SKY_SPOT_RADIUS * SKY_SPOT_RADIUS + 0.5 / (drop.radius * drop.radius);
  float skySpot = max(1.0 - dot(spot - SKY_SPOT, spot - SKY_SPOT) / blur, 0.0) * SKY_SPOT_RADIUS * SKY_SPOT_RADIUS / blur;
  vec3 glints = cbGlints(spot, drop.radius, drop.luck, -toEye);
  float alpha = mix(1.0, clamp(color.a, 0.0, 1.0), state.blends);
#ifdef PREMULTIPLYALPHA
  vec3 own = color.rgb;
#else
  vec3 own = color.rgb * alpha;
#endif

#ifdef CB_NO_PANE
  vec3 lit = own * mix(0.6, GATHERED, foot) * (1.0 - 0.8 * rim);
  vec3 painted = cbPlusLight(lit, state.sky * (skySpot * SKY_GLINT + 0.3 * foot * (1.0 - rim)) + glints, 1.0);
  return vec4(mix(color.rgb, painted, drop.cover), color.a);
#else
  vec3 seen = vec3(0.0);
  float hidden = drop.cover * mix(GUESS_OPACITY, 1.0, rim);
  float sky = mix(GUESSED_GROUND, GUESSED_SKY, foot);
#ifndef CB_NO_BACKDROP
  if (cbBackdropView().there > 0.0) {
    float inDrop = step(1e-3, drop.cover);
    float mip = mix(log2(1.0 + FILM_BLUR * state.rows * drop.film), log2(max(0.5 * FIELD * state.rows / drop.radius, 1.0)), inDrop);
    seen = cbBackdropAt(gl_FragCoord.xy + mix(drop.bend, cbDropLook(drop) * state.rows, inDrop), mip) * (1.0 - rim * inDrop);
    hidden = mix(1.0, drop.cover, inDrop);
    sky = SKY_BEYOND * foot * foot;
  }
#endif
  // What the material lets through is replaced. One that refracts by itself has looked through the drop already.
  float covered = (1.0 - alpha) * hidden;
  vec3 sum = own * (1.0 - rim * drop.cover * alpha) + seen * covered;
  sum = cbPlusLight(sum, state.sky * (skySpot * SKY_GLINT * 0.5 + mix(sky, 0.5 * foot, alpha) * (1.0 - rim)) + glints, drop.cover);
  float total = mix(color.a, alpha + covered, state.blends);
#ifdef PREMULTIPLYALPHA
  return vec4(sum, total);
#else
  return vec4(sum / max(alpha + covered, 1e-4), total);
#endif
#endif
}`,
  wgsl: /* wgsl */ `
fn cbPlusLight(color: vec3f, light: vec3f, cover: f32) -> vec3f {
#ifdef IMAGEPROCESSINGPOSTPROCESS
  return color + light * cover;
#else
  return sqrt(color * color + light * (cover * cover) / (1.0 + 0.7 * light));
#endif
}
fn cbDropLook(drop: CbSurfaceDrop) -> vec2f {
  return -drop.spot * FIELD * (0.6 + 0.4 * dot(drop.spot, drop.spot));
}
fn cbThroughDrop(uv: vec2f) -> vec2f {
  return 1.0 - abs(1.0 - abs(uv + cbDropLook(cbDrop) * vec2f(0.6, -1.0) * step(0.5, cbDrop.cover)));
}
fn cbWithDrop(color: vec4f, drop: CbSurfaceDrop, toEye: vec3f) -> vec4f {
  if (drop.cover + drop.film <= 0.0) { return color; }
  let state = cbDropStateNow();
  let spot = drop.spot;
  var rim = smoothstep(RIM.x, RIM.y, length(spot) + 0.28 * spot.y - 0.1 * spot.x) * RIM_DARKNESS;
#ifdef IMAGEPROCESSINGPOSTPROCESS
  rim *= 2.0 - rim;
#endif
  let foot = 1.0 - smoothstep(-0.75, 0.1, spot.y - 0.4 * spot.x);
  let blur = SKY_SPOT_RADIUS * SKY_SPOT_RADIUS + 0.5 / (drop.radius * drop.radius);
  let skySpot = max(1.0 - dot(spot - SKY_SPOT, spot - SKY_SPOT) / blur, 0.0) * SKY_SPOT_RADIUS * SKY_SPOT_RADIUS / blur;
  let glints = cbGlints(spot, drop.radius, drop.luck, -toEye);
  let alpha = mix(1.0, saturate(color.a), state.blends);
#ifdef PREMULTIPLYALPHA
  let own = color.rgb;
#else
  let own = color.rgb * alpha;
#endif

#ifdef CB_NO_PANE
  let lit = own * mix(0.6, GATHERED, foot) * (1.0 - 0.8 * rim);
  let painted = cbPlusLight(lit, state.sky * (skySpot * SKY_GLINT + 0.3 * foot * (1.0 - rim)) + glints, 1.0);
  return vec4f(mix(color.rgb, painted, drop.cover), color.a);
#else
  var seen = vec3f(0.0);
  var hidden = drop.cover * mix(GUESS_OPACITY, 1.0, rim);
  var sky = mix(GUESSED_GROUND, GUESSED_SKY, foot);
#ifndef CB_NO_BACKDROP
  if (cbBackdropView().there > 0.0) {
    let inDrop = step(1e-3, drop.cover);
    let mip = mix(log2(1.0 + FILM_BLUR * state.rows * drop.film), log2(max(0.5 * FIELD * state.rows / drop.radius, 1.0)), inDrop);
    seen = cbBackdropAt(fragmentInputs.position.xy + mix(drop.bend, cbDropLook(drop) * state.rows, inDrop), mip) * (1.0 - rim * inDrop);
    hidden = mix(1.0, drop.cover, inDrop);
    sky = SKY_BEYOND * foot * foot;
  }
#endif
  let covered = (1.0 - alpha) * hidden;
  var sum = own * (1.0 - rim * drop.cover * alpha) + seen * covered;
  sum = cbPlusLight(sum, state.sky * (skySpot * SKY_GLINT * 0.5 + mix(sky, 0.5 * foot, alpha) * (1.0 - rim)) + glints, drop.cover);
  let total = mix(color.a, alpha + covered, state.blends);
#ifdef PREMULTIPLYALPHA
  return vec4f(sum, total);
#else
  return vec4f(sum / max(alpha + covered, 1e-4), total);
#endif
#endif
}`,
};
