import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { PluginHostKind } from "../engine/materials/materialKinds.js";
import type { IShaderScope } from "../render/shader/shaderChunk.js";
import { WET_UNIFORMS } from "./wetChunk.js";

// No named hook lies between the standard shader's gloss and its lights, nor on every path to the PBR shader's roughness.
const AFTER_STANDARD_GLOSS = "!(?:vec3|var) diffuseBase\\b[^;]*;";
const AFTER_PBR_REFLECTIVITY = "!(?:float|var) microSurface[^;=]*=reflectivityOut[^;]*;";

export const HOOK_SCOPE: IShaderScope = {
  uniforms: WET_UNIFORMS,
  constants: {
    CLOUDS_BELOW_HORIZON: -0.2,
    /** Rings and trickles catch some light from any angle. */
    SLOPE_RADIANCE: 2,
    // A standard material's roughness from its specular power, and back.
    ROUGHNESS_AT_POWER_1: 1.7,
    ROUGHNESS_PER_OCTAVE: 0.15,
    SMOOTHEST: 0.2,
    ROUGHEST: 0.8,
    WET_POWER: 10,
    POWER_LIMIT: 0.004,
    DAMP_SPECULAR: 0.25,
    WATER_SPECULAR: 0.3,
    SHEEN_SPECULAR: 3,
    INVERSE_GAMMA: 0.4545,
  },
};

/**
 * The code that calls `cbWetSurface` in each kind of material, by hook. Where a material has no reflection of its own,
 * the water on it reflects the sky's colour, as it also does where a storm's clouds hide the environment.
 *
 * A standard material has no roughness: it counts as 0.8 up to the default specular power, and as smoother above.
 * It works in gamma space, and its base colour also tints its emission, which must not darken.
 */
export function wetHooks(kind: PluginHostKind, language: ShaderLanguage): Record<string, string> {
  const [result, float, vec3, vec4, varying, uniform] =
    language === ShaderLanguage.WGSL
      ? ["let", "var", "vec3f", "vec4f", "fragmentInputs.", "uniforms."]
      : ["cbWetSurfaceResult", "float", "vec3", "vec4", "", ""];
  const wet = (color: string, roughness: string, metallic: string): string => `
${result} cbWet = cbWetSurface(${vec4}(${varying}vPositionW, 1.0), ${vec4}(
#ifdef NORMAL
${varying}vNormalW,
#else
normalW,
#endif
0.0), ${vec4}(normalW, 0.0), ${color}, ${roughness}, ${metallic});
normalW = cbWet.wetNormal.xyz;`;
  const sheen = "cbWetSheen(cbWet, viewDirectionW)";
  const sky = "cbWetState.sky";
  const clouds =
    "cbWetState.cloudCover * cbWet.wetness * smoothstep(CLOUDS_BELOW_HORIZON, 0.0, reflect(-viewDirectionW, normalW).y)";
  const pbrSky = `
#if !defined(REFLECTION) && !defined(UNLIT)
finalColor += ${vec4}(${sky} * ${sheen}, 0.0);
#endif`;

  if (kind === "openPbr") {
    return {
      CUSTOM_FRAGMENT_BEFORE_LIGHTS: `${wet("base_color", "specular_roughness", "base_metalness")}
base_color = cbWet.wetColor;
specular_roughness = cbWet.wetRoughness;`,
      CUSTOM_FRAGMENT_BEFORE_IBLLAYERCOMPOSITION: `slab_glossy_ibl = mix(slab_glossy_ibl, ${sky}, ${clouds});`,
      CUSTOM_FRAGMENT_BEFORE_FOG: pbrSky,
    };
  }
  if (kind === "pbr") {
    return {
      [AFTER_PBR_REFLECTIVITY]: `
#ifdef METALLICWORKFLOW
${wet("reflectivityOut.surfaceAlbedo", "reflectivityOut.roughness", "reflectivityOut.metallic")}
reflectivityOut.surfaceAlbedo = cbWet.wetColor;
#else
${wet("surfaceAlbedo", "reflectivityOut.roughness", "reflectivityOut.reflectanceF0")}
surfaceAlbedo = cbWet.wetColor;
#endif
reflectivityOut.microSurface += reflectivityOut.roughness - cbWet.wetRoughness;
reflectivityOut.roughness = cbWet.wetRoughness;`,
      CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: `
#if defined(REFLECTION) && !defined(UNLIT)
finalRadianceScaled = mix(finalRadianceScaled, ${sky} * colorSpecularEnvironmentReflectance, ${clouds});
finalRadianceScaled *= 1.0 + (SLOPE_RADIANCE * cbWet.water * length(normalW.xz) - cbWet.wetRoughness * cbWet.wetness) * (1.0 - reflectanceF0);
#endif`,
      CUSTOM_FRAGMENT_BEFORE_FOG: pbrSky,
    };
  }
  return {
    [AFTER_STANDARD_GLOSS]: `${wet(`${vec3}(1.0)`, "clamp(ROUGHNESS_AT_POWER_1 - ROUGHNESS_PER_OCTAVE * log2(glossiness + 0.001), SMOOTHEST, ROUGHEST)", "0.0")}
${float} cbDarkening = pow(cbWet.wetColor.r, INVERSE_GAMMA);
${float} cbGlow = min(length(${uniform}vEmissiveColor), 1.0);
#ifdef EMISSIVE
cbGlow = 1.0;
#endif
baseColor *= ${vec4}(${vec3}(mix(cbDarkening, 1.0, cbGlow)), 1.0);
diffuseColor *= mix(1.0, cbDarkening, cbGlow);
glossiness = mix(glossiness, max(glossiness, WET_POWER / (cbWet.wetRoughness * cbWet.wetRoughness + POWER_LIMIT)), cbWet.wetness);
specularColor = max(specularColor, ${vec3}(min(DAMP_SPECULAR * cbWet.wetness + WATER_SPECULAR * cbWet.water + SHEEN_SPECULAR * ${sheen}, 1.0)));`,
    CUSTOM_FRAGMENT_BEFORE_FOG: `
#ifndef REFLECTION
color = ${vec4}(sqrt(color.rgb * color.rgb + ${sky} * ${sheen}), color.a);
#endif`,
  };
}
