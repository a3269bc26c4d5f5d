import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { WALL_UP } from "../wetSurfaceChunk.js";

/**
 * `cbWetGleam`: the light under a storm's clouds, as a share of its sky's, that a road or a vehicle's roof stretches towards a fast camera. Nearby
 * it lies in the lanes that tilt away from the eye. Further off, where those would hatch the road, it lies on the smooth patches.
 * Standing water has none, as a decal has none. `mirrored` is what the mirror adds, as such a share, and `share` how much it shows.
 */
export const gleamChunk: IShaderChunk = {
  name: "gleam",
  constants: {
    WALL_UP,
    /** Warmer or dimmer, it would look like mud. */
    GLEAM: [6.2, 5, 3.3],
    /** How fast it falls off with the sine of the view. */
    FALLOFF: 14,
    /** A lane has all of it from this tilt on, and none between these roughnesses. */
    LANE_TILT: 0.04,
    LANE_ROUGHNESS: [0.1, 0.24],
    PATCH_ROUGHNESS: [0.04, 0.1],
    PATCH_SHARE: 0.45,
    /** Where the mirror adds less than these shares of the sky's light, something dark stands in the way. */
    OPEN_SKY: [0.1, 0.3],
    /** Patches take over between these metres. */
    PATCHES_M: [7, 15],
    /** Closer than this it would blotch a car's own bonnet. */
    NEAR_M: [2, 5],
  },
  glsl: /* glsl */ `
vec3 cbWetGleam(cbWetSurfaceResult wet, float mirrored, float share, vec3 calm, vec3 toEye, float range) {
  float lane = smoothstep(0.0, LANE_TILT, dot(calm - wet.wetNormal.xyz, toEye)) * (1.0 - smoothstep(LANE_ROUGHNESS.x, LANE_ROUGHNESS.y, wet.wetRoughness));
  float smoothness = PATCH_SHARE * (1.0 - smoothstep(PATCH_ROUGHNESS.x, PATCH_ROUGHNESS.y, wet.wetRoughness));
  float caught = mix(lane, smoothness, smoothstep(PATCHES_M.x, PATCHES_M.y, range));
  return GLEAM * (caught * smoothstep(NEAR_M.x, NEAR_M.y, range) * mix(1.0, smoothstep(OPEN_SKY.x, OPEN_SKY.y, mirrored), share) * wet.wetness * (1.0 - wet.water) * smoothstep(WALL_UP, 1.0, calm.y) / (1.0 + FALLOFF * toEye.y * toEye.y));
}`,
  wgsl: /* wgsl */ `
fn cbWetGleam(wet: cbWetSurfaceResult, mirrored: f32, share: f32, calm: vec3f, toEye: vec3f, range: f32) -> vec3f {
  let lane = smoothstep(0.0, LANE_TILT, dot(calm - wet.wetNormal.xyz, toEye)) * (1.0 - smoothstep(LANE_ROUGHNESS.x, LANE_ROUGHNESS.y, wet.wetRoughness));
  let smoothness = PATCH_SHARE * (1.0 - smoothstep(PATCH_ROUGHNESS.x, PATCH_ROUGHNESS.y, wet.wetRoughness));
  let caught = mix(lane, smoothness, smoothstep(PATCHES_M.x, PATCHES_M.y, range));
  return GLEAM * (caught * smoothstep(NEAR_M.x, NEAR_M.y, range) * mix(1.0, smoothstep(OPEN_SKY.x, OPEN_SKY.y, mirrored), share) * wet.wetness * (1.0 - wet.water) * smoothstep(WALL_UP, 1.0, calm.y) / (1.0 + FALLOFF * toEye.y * toEye.y));
}`,
};
