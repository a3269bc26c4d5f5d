import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";

/** The varyings of Babylon's materials, by the define that brings them. */
const VARYINGS: Readonly<Record<string, number>> = {
  NORMAL: 1,
  TANGENT: 3,
  FOG: 1,
  USESPHERICALINVERTEX: 1,
  VERTEXCOLOR: 1,
  INSTANCESCOLOR: 1,
  LOGARITHMICDEPTH: 1,
  CLUSTLIGHT_BATCH: 1,
  PREPASS: 2,
  PREPASS_VELOCITY: 2,
  PREPASS_VELOCITY_LINEAR: 2,
};
/** The position, and the built-in that tells which side is seen. */
const ALWAYS = 2;

/**
 * Whether a material's shader can hand on one more varying. WebGPU allows 16 by default, of which cascaded shadows take
 * 9, and one too many loses the whole frame. WebGL2 packs them, and drops those that are not used.
 */
export function hasSpareVarying(material: Material, defines: MaterialDefines): boolean {
  const engine = material.getScene().getEngine();
  if (!engine.isWebGPU) return true;
  let count = ALWAYS;
  for (const [name, value] of Object.entries(defines)) {
    if (name.endsWith("DIRECTUV")) count += Number(value === 0 && Boolean(defines[name.slice(0, -8)]));
    else if (!value) continue;
    else if (/^SHADOW\d+$/.test(name)) count += defines[name.replace("W", "WCSM")] ? 9 : 2;
    else count += VARYINGS[name] ?? Number(/^(MAINUV|CLIPPLANE)/.test(name));
  }
  return count < engine.getCaps().maxVaryingVectors;
}
