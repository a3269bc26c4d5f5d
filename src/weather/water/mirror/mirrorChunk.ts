import { definePacked } from "../../../render/shader/packed.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";

/** `gradient` is how far a change of direction moves the image across the mirror's texture. */
export const BendU = /* @__PURE__ */ definePacked("BendU", "Vector4", { gradient: "xyz", mirrorWeight: "w" });
export const BendV = /* @__PURE__ */ definePacked("BendV", "Vector4", {
  gradient: "xyz",
  /** 1 if the texture's alpha tells how near the water things are, else 0. */
  hasNearness: "w",
});

/** The part of a mirror's texture that is drawn. */
export const MirrorArea = /* @__PURE__ */ definePacked("MirrorArea", "Vector4", { lowest: "xy", highest: "zw" });

/** How far the image is smeared in the second and the third mip of a `StreakMap`, in radians. */
export const MIP_SPREADS = [0.09, 0.42] as const;

/** In the first mip of a `StreakMap`, what touches the water has this much more alpha than 1, and what is far none. */
export const NEARNESS_ALPHA = 0.125;

/**
 * `cbMirrored`: the premultiplied, linear image in a mirror's texture at `place`. `bend` moves it, and `spread` smears it
 * along the vertical, as roughness does on real water at a low angle. Both shrink for what is near the water, so that a
 * figure stands on its own image.
 */
export const mirrorChunk: IShaderChunk = {
  name: "mirror",
  needs: [MirrorArea, BendU, BendV],
  constants: { MIP_SPREADS, NEARNESS_ALPHA },
  glsl: /* glsl */ `
vec4 cbMirrored(vec2 place, vec3 bend, float spread, CbBendU u, CbBendV v, CbMirrorArea area, sampler2D mirror) {
  float far = 1.0 - v.hasNearness * clamp((texelFetch(mirror, ivec2(clamp(place, area.lowest, area.highest) * vec2(textureSize(mirror, 0))), 0).a - 1.0) / NEARNESS_ALPHA, 0.0, 1.0);
  float smear = far * spread;
  float mip = min(smear / MIP_SPREADS.x, 1.0 + (smear - MIP_SPREADS.x) / (MIP_SPREADS.y - MIP_SPREADS.x));
  vec2 bent = place + far * vec2(dot(bend, u.gradient), dot(bend, v.gradient));
  vec4 seen = textureLod(mirror, clamp(bent, area.lowest, area.highest), min(mip, 2.0));
  return vec4(seen.rgb, min(seen.a, 1.0));
}`,
  wgsl: /* wgsl */ `
fn cbMirrored(place: vec2f, bend: vec3f, spread: f32, u: CbBendU, v: CbBendV, area: CbMirrorArea, mirror: texture_2d<f32>, mirrorSampler: sampler) -> vec4f {
  let far = 1.0 - v.hasNearness * saturate((textureLoad(mirror, vec2i(clamp(place, area.lowest, area.highest) * vec2f(textureDimensions(mirror))), 0).a - 1.0) / NEARNESS_ALPHA);
  let smear = far * spread;
  let mip = min(smear / MIP_SPREADS.x, 1.0 + (smear - MIP_SPREADS.x) / (MIP_SPREADS.y - MIP_SPREADS.x));
  let bent = place + far * vec2f(dot(bend, u.gradient), dot(bend, v.gradient));
  let seen = textureSampleLevel(mirror, mirrorSampler, clamp(bent, area.lowest, area.highest), min(mip, 2.0));
  return vec4f(seen.rgb, min(seen.a, 1.0));
}`,
};
