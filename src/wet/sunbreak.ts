import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ramp } from "../core/math.js";
import type { IShaderChunk } from "../render/shader/shaderChunk.js";
import type { Sky } from "../render/sky/sky.js";

/** The light comes in under the clouds at this sine, however high the sun stands. */
const ELEVATION = 0.24;
/** A sun has no side until it leans from the zenith by these sines. */
const LEANING = [0.05, 0.3];
/** It comes in between these brightnesses of the sky, so that a moon has none. */
const DAYLIGHT = [0.25, 0.38];

/** Towards the light that breaks in under a storm's clouds. Its length is how much there is, from 0 to 1. */
export function sunbreakToRef({ glow, color, sunHidden }: Sky, farAbove: number, result: Vector3): void {
  const leaning = Math.hypot(glow.x, glow.z) / (glow.length() || 1);
  // From above it would lie on the whole level.
  const amount = sunHidden * ramp(LEANING, leaning) * ramp(DAYLIGHT, color.toLuminance()) * (1 - farAbove);
  result.set(glow.x, 0, glow.z).normalize().y = ELEVATION;
  result.normalize().scaleInPlace(amount);
}

/**
 * `cbSunbreak`: what that light adds to a surface, as a share of the light that it has. It falls in swathes, and only on what is
 * some way off, where its lack of shadows does not show. `swathe` is from -1 to 1.
 */
export const sunbreakChunk: IShaderChunk = {
  name: "sunbreak",
  constants: { SUNBREAK: [3.6, 2.3, 0.7], RANGE_M: [12, 27], EDGE: [-0.35, 0.25] },
  glsl: /* glsl */ `
vec3 cbSunbreak(vec3 toLight, vec3 outward, float range, float swathe) {
  return SUNBREAK * (max(dot(outward, toLight), 0.0) * smoothstep(RANGE_M.x, RANGE_M.y, range) * smoothstep(EDGE.x, EDGE.y, swathe));
}`,
  wgsl: /* wgsl */ `
fn cbSunbreak(toLight: vec3f, outward: vec3f, range: f32, swathe: f32) -> vec3f {
  return SUNBREAK * (max(dot(outward, toLight), 0.0) * smoothstep(RANGE_M.x, RANGE_M.y, range) * smoothstep(EDGE.x, EDGE.y, swathe));
}`,
};
