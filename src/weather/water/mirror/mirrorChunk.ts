import { definePacked } from "../../../render/shader/packed.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";

/** `gradient` is how far a change of direction moves the image across the mirror's texture. */
export const BendU = /* @__PURE__ */ definePacked("BendU", "Vector4", { gradient: "xyz", mirrorWeight: "w" });
export const BendV = /* @__PURE__ */ definePacked("BendV", "Vector4", { gradient: "xyz", samples: "w" });

/** The part of a mirror's texture that is drawn. */
export const MirrorArea = /* @__PURE__ */ definePacked("MirrorArea", "Vector4", { lowest: "xy", highest: "zw" });

/**
 * `cbMirrored`: the premultiplied, linear image in a mirror's texture about `centre`. `spread` smears it along the vertical
 * only, as roughness does on real water at a low angle. `glare` lifts what is brighter than white, since a game's bulbs are far
 * dimmer than real ones. `phase`, from 0 to 1, shifts the samples.
 */
export const mirrorChunk: IShaderChunk = {
  name: "mirror",
  needs: [BendU, BendV, MirrorArea],
  /** Or one sample of a lamp would outshine all others. */
  constants: { MAX_SAMPLE: 8 },
  glsl: /* glsl */ `
vec4 cbMirrored(vec2 centre, float spread, float glare, float phase, CbBendU bendU, CbBendV bendV, CbMirrorArea area, sampler2D mirror) {
  vec2 smear = vec2(bendU.gradient.y, bendV.gradient.y) * spread;
  vec4 sum = vec4(0.0);
  float tap = 0.0;
  do {
    float along = (tap + phase) * 2.0 / bendV.samples - 1.0;
    // Samples gather about the middle, so that a streak tapers.
    vec2 place = centre + smear * along * (0.22 + 0.78 * along * along);
    vec4 seen = min(textureLod(mirror, clamp(place, area.lowest, area.highest), 0.0), vec4(MAX_SAMPLE));
    sum += seen + vec4(seen.rgb * glare * clamp(max(seen.r, max(seen.g, seen.b)) - 1.0, 0.0, 1.0), 0.0);
  } while (++tap < bendV.samples);
  return sum * bendU.mirrorWeight / bendV.samples;
}`,
  wgsl: /* wgsl */ `
fn cbMirrored(centre: vec2f, spread: f32, glare: f32, phase: f32, bendU: CbBendU, bendV: CbBendV, area: CbMirrorArea, mirror: texture_2d<f32>, mirrorSampler: sampler) -> vec4f {
  let smear = vec2f(bendU.gradient.y, bendV.gradient.y) * spread;
  var sum = vec4f(0.0);
  var tap = 0.0;
  loop {
    let along = (tap + phase) * 2.0 / bendV.samples - 1.0;
    let place = centre + smear * along * (0.22 + 0.78 * along * along);
    let seen = min(textureSampleLevel(mirror, mirrorSampler, clamp(place, area.lowest, area.highest), 0.0), vec4f(MAX_SAMPLE));
    sum += seen + vec4f(seen.rgb * glare * saturate(max(seen.r, max(seen.g, seen.b)) - 1.0), 0.0);
    tap += 1;
    if (tap >= bendV.samples) { break; }
  }
  return sum * bendU.mirrorWeight / bendV.samples;
}`,
};
