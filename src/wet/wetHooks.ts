import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";

export type HostKind = "standard" | "pbr" | "openPbr";

// No named hook lies between the standard shader's gloss and its lights, nor on every path to the PBR shader's roughness.
const AFTER_STANDARD_GLOSS = "!(?:vec3|var) diffuseBase\\b[^;]*;";
const AFTER_PBR_REFLECTIVITY = "!(?:float|var) microSurface[^;=]*=reflectivityOut[^;]*;";

/**
 * The code that calls `cbWetSurface` in each kind of material, by hook. Where a material has no reflection of its own,
 * the water on it reflects the clear colour, as it also does where a storm's clouds hide the environment.
 *
 * A standard material has no roughness: it counts as 0.8 up to the default specular power, and as smoother above.
 * It works in gamma space, and its base colour also tints its emission, which must not darken.
 */
export function wetHooks(kind: HostKind, language: ShaderLanguage): Record<string, string> {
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
  const sky = `${uniform}cbWetMesh[2].rgb`;
  const clouds = `${uniform}cbWetMesh[2].a * cbWet.wetness * smoothstep(-0.2, 0.0, reflect(-viewDirectionW, normalW).y)`;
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
finalRadianceScaled *= 1.0 + (2.0 * cbWet.water * length(normalW.xz) - cbWet.wetRoughness * cbWet.wetness) * (1.0 - reflectanceF0);
#endif`,
      CUSTOM_FRAGMENT_BEFORE_FOG: pbrSky,
    };
  }
  return {
    [AFTER_STANDARD_GLOSS]: `${wet(`${vec3}(1.0)`, "clamp(1.7 - 0.15 * log2(glossiness + 0.001), 0.2, 0.8)", "0.0")}
${float} cbDarkening = pow(cbWet.wetColor.r, 0.4545);
${float} cbGlow = min(length(${uniform}vEmissiveColor), 1.0);
#ifdef EMISSIVE
cbGlow = 1.0;
#endif
baseColor *= ${vec4}(${vec3}(mix(cbDarkening, 1.0, cbGlow)), 1.0);
diffuseColor *= mix(1.0, cbDarkening, cbGlow);
glossiness = mix(glossiness, max(glossiness, 10.0 / (cbWet.wetRoughness * cbWet.wetRoughness + 0.004)), cbWet.wetness);
specularColor = max(specularColor, ${vec3}(min(0.25 * cbWet.wetness + 0.3 * cbWet.water + 3.0 * ${sheen}, 1.0)));`,
    CUSTOM_FRAGMENT_BEFORE_FOG: `
#ifndef REFLECTION
color = ${vec4}(sqrt(color.rgb * color.rgb + ${sky} * ${sheen}), color.a);
#endif`,
  };
}
