import { definePacked } from "../../../render/shader/packed.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";

/** `gradient` is how far a change of direction moves the image across the mirror's texture. */
export const BendU = /* @__PURE__ */ definePacked("BendU", "Vector4", { gradient: "xyz", mirrorWeight: "w" });
export const BendV = /* @__PURE__ */ definePacked("BendV", "Vector4", { gradient: "xyz" });

/** The part of a mirror's texture that is drawn. */
export const MirrorArea = /* @__PURE__ */ definePacked("MirrorArea", "Vector4", { lowest: "xy", highest: "zw" });

/** How far the image is smeared in the second and the third mip of a `StreakMap`, in radians. */
export const MIP_SPREADS = [0.09, 0.42] as const;

/**
 * `cbMirrored`: the premultiplied, linear image in a mirror's texture at `place`. `spread` smears it along the vertical,
 * as roughness does on real water at a low angle.
 */
export const mirrorChunk: IShaderChunk = {
  name: "mirror",
  needs: [MirrorArea],
  constants: { MIP_SPREADS },
  glsl: /* glsl */ `
vec4 cbMirrored(vec2 place, float spread, CbMirrorArea area, sampler2D mirror) {
  float mip = min(spread / MIP_SPREADS.x, 1.0 + (spread - MIP_SPREADS.x) / (MIP_SPREADS.y - MIP_SPREADS.x));
  return textureLod(mirror, clamp(place, area.lowest, area.highest), min(mip, 2.0));
}`,
  wgsl: /* wgsl */ `
fn cbMirrored(place: vec2f, spread: f32, area: CbMirrorArea, mirror: texture_2d<f32>, mirrorSampler: sampler) -> vec4f {
  let mip = min(spread / MIP_SPREADS.x, 1.0 + (spread - MIP_SPREADS.x) / (MIP_SPREADS.y - MIP_SPREADS.x));
  return textureSampleLevel(mirror, mirrorSampler, clamp(place, area.lowest, area.highest), min(mip, 2.0));
}`,
};
