import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { chunkSource } from "../../render/shader/shaderChunk.js";
import { alongNormalChunk, inflateFieldChunk } from "./inflateChunks.js";

// A mesh without normals is shaded by its facets, in the fragment stage, so its balloon's normal has to go there.
const IF_FACETED = "#if defined(CB_INFLATE_FIELD) && !defined(NORMAL)";

function declareRoundNormal(wgsl: boolean): string {
  return `${IF_FACETED}\nvarying ${wgsl ? "cbRoundNormal: vec4f" : "vec4 cbRoundNormal"};\n#endif`;
}

export function vertexCode(language: ShaderLanguage): Record<string, string> {
  const wgsl = language === ShaderLanguage.WGSL;
  const [vec4, uniforms, outputs] = wgsl ? ["vec4f", "uniforms.", "vertexOutputs."] : ["vec4", "", ""];
  const move = (offset: string): string => `worldPos += ${vec4}(${offset}, 0.0);\n${outputs}vPositionW = worldPos.xyz;`;
  return {
    CUSTOM_VERTEX_DEFINITIONS: `
#ifdef CB_INFLATE_RAW
${wgsl ? "uniform cbInflateAmount: f32;" : "uniform float cbInflateAmount;"}
${chunkSource(alongNormalChunk, language)}
#endif
#ifdef CB_INFLATE_FIELD
${chunkSource(inflateFieldChunk, language)}
#endif
${declareRoundNormal(wgsl)}`,
    CUSTOM_VERTEX_UPDATE_NORMAL: `
#ifdef CB_INFLATE_FIELD
${wgsl ? "let" : "CbInflation"} inflation = cbInflation();
#ifdef NORMAL
normalUpdated = cbInflateNormal(inflation, normalUpdated);
#ifdef TANGENT
tangentUpdated -= ${vec4}(cbUnit(normalUpdated) * dot(cbUnit(normalUpdated), tangentUpdated.xyz) * inflation.shading, 0.0);
#endif
#endif
#endif`,
    CUSTOM_VERTEX_UPDATE_WORLDPOS: `
#ifdef CB_INFLATE_FIELD
${move("cbInflateOffset(inflation, finalWorld)")}
#endif
${IF_FACETED}
${outputs}cbRoundNormal = ${vec4}(cbWorldNormal(finalWorld, inflation.rounded), inflation.shading);
#endif
#if defined(CB_INFLATE_RAW) && defined(NORMAL)
${move(`cbWorldNormal(finalWorld, normalUpdated) * worldPos.w * ${uniforms}cbInflateAmount`)}
#endif`,
  };
}

export function fragmentCode(language: ShaderLanguage): Record<string, string> {
  const wgsl = language === ShaderLanguage.WGSL;
  const round = `${wgsl ? "fragmentInputs." : ""}cbRoundNormal`;
  return {
    CUSTOM_FRAGMENT_DEFINITIONS: declareRoundNormal(wgsl),
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: `${IF_FACETED}\nnormalW = normalize(mix(normalW, ${round}.xyz, ${round}.w));\n#endif`,
  };
}
