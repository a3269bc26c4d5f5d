import { definePacked } from "../../../render/shader/packed.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";

/** `gradient` is how far a change of direction moves the image across the mirror's texture. */
export const BendU = /* @__PURE__ */ definePacked("BendU", "Vector4", { gradient: "xyz", mirrorWeight: "w" });
export const BendV = /* @__PURE__ */ definePacked("BendV", "Vector4", { gradient: "xyz", samples: "w" });

/** The part of a mirror's texture that is drawn. */
export const MirrorArea = /* @__PURE__ */ definePacked("MirrorArea", "Vector4", { lowest: "xy", highest: "zw" });

/**
 * `cbMirrored`: the premultiplied, linear image in a mirror's texture about `centre`. `spread` smears it along the vertical
 * only, as roughness does on real water at a low angle. `phase`, from 0 to 1, shifts the samples.
 */
export const mirrorChunk: IShaderChunk = {
  name: "mirror",
  needs: [BendU, BendV, MirrorArea],
  /** Or one sample of a lamp would outshine all others. */
  constants: { MAX_SAMPLE: 8 },
  glsl: /* glsl */ `
vec4 cbMirrored(vec2 centre, float spread, float phase, CbBendU bendU, CbBendV bendV, CbMirrorArea area, sampler2D mirror) {
  vec2 smear = vec2(bendU.gradient.y, bendV.gradient.y) * spread;
  vec4 sum = vec4(0.0);
  float tap = 0.0;
  do {
    float along = (tap + phase) * 2.0 / bendV.samples - 1.0;
    // Samples gather about the middle, so that a streak tapers.
    vec2 place = centre + smear * along * (0.4 + 0.6 * along * along);
    sum += min(textureLod(mirror, clamp(place, area.lowest, area.highest), 0.0), vec4(MAX_SAMPLE));
  } while (++tap < bendV.samples);
  return sum * bendU.mirrorWeight / bendV.samples;
}`,
  wgsl: /* wgsl */ `
fn cbMirrored(centre: vec2f, spread: f32, phase: f32, bendU: CbBendU, bendV: CbBendV, area: CbMirrorArea, mirror: texture_2d<f32>, mirrorSampler: sampler) -> vec4f {
  let smear = vec2f(bendU.gradient.y, bendV.gradient.y) * spread;
  var sum = vec4f(0.0);
  var tap = 0.0;
  loop {
    let along = (tap + phase) * 2.0 / bendV.samples - 1.0;
    let place = centre + smear * along * (0.4 + 0.6 * along * along);
    sum += min(textureSampleLevel(mirror, mirrorSampler, clamp(place, area.lowest, area.highest), 0.0), vec4f(MAX_SAMPLE));
    tap += 1;
    if (tap >= bendV.samples) { break; }
  }
  return sum * bendU.mirrorWeight / bendV.samples;
}`,
};
