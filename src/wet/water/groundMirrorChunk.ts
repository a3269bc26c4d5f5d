import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { mirrorChunk } from "../../weather/water/mirror/mirrorChunk.js";
import { WetDraw } from "../wetUniforms.js";
import { wetFresnelChunk } from "./wetFresnelChunk.js";

export const WetMirror = /* @__PURE__ */ definePacked("WetMirror", "Matrix", {
  bendU: "0.xyzw",
  bendV: "1.xyzw",
  area: "2.xyzw",
  normal: "3.xyz",
  /** In scene units. */
  eyeOverPlane: "3.w",
});

/**
 * `cbWetMirrored`: the scene that a wet surface mirrors, as light that it adds, and the share of its own reflection that
 * this replaces. `offset` is from the eye. Ground that lies a little off the mirror's plane looks the image up where its
 * own would be, and ground that is far off it or steep goes without.
 */
export const groundMirrorChunk: IShaderChunk = {
  name: "groundMirror",
  needs: [mirrorChunk, wetFresnelChunk, WetDraw],
  uniforms: { cbWetMirror: WetMirror, cbWetToMirror: "Matrix" },
  samplers: { cbWetMirrorMap: "2d" },
  feature: "MIRROR",
  constants: {
    /** The mirror fades out as the ground lies between these shares of its distance off the plane, or tilts from it. */
    OFF_PLANE: [0.03, 0.075],
    MAX_OFF_PLANE_M: 40,
    ALIGNED: [0.95, 0.992],
    /** A film's grain bends the image less than it tilts. */
    FILM_BEND: 0.7,
    SMEAR_PER_ROUGHNESS: 2.3,
    SMOOTHEST: 0.06,
  },
  glsl: /* glsl */ `
vec4 cbWetMirrored(vec3 offset, vec3 outward, vec3 normal, vec3 toEye, float roughness, float wetness, float water, float metresPerUnit, CbWetDraw draw) {
#ifdef CB_NO_MIRROR
  return vec4(0.0);
#else
  CbWetMirror plane = cbWetMirror;
  CbBendU bendU = cbUnpackBendU(plane.bendU);
  CbBendV bendV = cbUnpackBendV(plane.bendV);
  float off = dot(offset, plane.normal) + plane.eyeOverPlane;
  float range = min(length(offset) + 1e-6, MAX_OFF_PLANE_M / metresPerUnit);
  float weight = bendU.mirrorWeight * wetness * smoothstep(ALIGNED.x, ALIGNED.y, dot(outward, plane.normal)) * (1.0 - smoothstep(OFF_PLANE.x, OFF_PLANE.y, abs(off) / range));
  vec3 bounce = reflect(-toEye, normalize(mix(outward, normal, mix(FILM_BEND, 1.0, water))));
  vec3 bend = bounce - plane.normal * (2.0 * max(dot(bounce, plane.normal), 0.0)) + toEye;
  vec4 image = cbWetToMirror * vec4(offset - 2.0 * off * plane.normal, 1.0);
  float smear = SMEAR_PER_ROUGHNESS * max(roughness - SMOOTHEST, 0.0);
  vec4 seen = cbMirrored(image.xy / max(image.w, 1e-6), bend, smear, bendU, bendV, cbUnpackMirrorArea(plane.area), cbWetMirrorMap) * weight;
  return vec4(seen.rgb * cbWetFresnel(normal, toEye, roughness, water, draw.reflectance), clamp(seen.a, 0.0, 1.0));
#endif
}`,
  wgsl: /* wgsl */ `
fn cbWetMirrored(offset: vec3f, outward: vec3f, normal: vec3f, toEye: vec3f, roughness: f32, wetness: f32, water: f32, metresPerUnit: f32, draw: CbWetDraw) -> vec4f {
#ifdef CB_NO_MIRROR
  return vec4f(0.0);
#else
  let plane = cbWetMirror;
  let bendU = cbUnpackBendU(plane.bendU);
  let bendV = cbUnpackBendV(plane.bendV);
  let off = dot(offset, plane.normal) + plane.eyeOverPlane;
  let range = min(length(offset) + 1e-6, MAX_OFF_PLANE_M / metresPerUnit);
  let weight = bendU.mirrorWeight * wetness * smoothstep(ALIGNED.x, ALIGNED.y, dot(outward, plane.normal)) * (1.0 - smoothstep(OFF_PLANE.x, OFF_PLANE.y, abs(off) / range));
  let bounce = reflect(-toEye, normalize(mix(outward, normal, mix(FILM_BEND, 1.0, water))));
  let bend = bounce - plane.normal * (2.0 * max(dot(bounce, plane.normal), 0.0)) + toEye;
  let image = cbWetToMirror * vec4f(offset - 2.0 * off * plane.normal, 1.0);
  let smear = SMEAR_PER_ROUGHNESS * max(roughness - SMOOTHEST, 0.0);
  let seen = cbMirrored(image.xy / max(image.w, 1e-6), bend, smear, bendU, bendV, cbUnpackMirrorArea(plane.area), cbWetMirrorMap, cbWetMirrorMapSampler) * weight;
  return vec4f(seen.rgb * cbWetFresnel(normal, toEye, roughness, water, draw.reflectance), saturate(seen.a));
#endif
}`,
};
