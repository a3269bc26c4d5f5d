import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { chunkSource } from "../../render/shader/shaderChunk.js";
import { alongNormalChunk, inflateFieldChunk, moveVertexCode } from "./inflateChunks.js";

// A mesh without normals is shaded by its facets, in the fragment stage, so its balloon's normal has to go there.
const IF_FACETED = "#if defined(CB_INFLATE_FIELD) && !defined(NORMAL)";

// Babylon's own hook comes too late: PBR has given the position to the prepass by then.
const BEFORE_WORLD_POSITION = "!(?:vec4 worldPos|var worldPos: vec4f)=finalWorld";

function declareRoundNormal(wgsl: boolean): string {
  return `${IF_FACETED}\nvarying ${wgsl ? "cbRoundNormal: vec4f" : "vec4 cbRoundNormal"};\n#endif`;
}

export function vertexCode(language: ShaderLanguage): Record<string, string> {
  const wgsl = language === ShaderLanguage.WGSL;
  const [vec4, uniforms, outputs] = wgsl ? ["vec4f", "uniforms.", "vertexOutputs."] : ["vec4", "", ""];
  const move = (offset: string): string => moveVertexCode(offset, wgsl);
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
    [BEFORE_WORLD_POSITION]: `
#ifdef CB_INFLATE_FIELD
${move("cbInflateOffset(inflation, finalWorld)")}
#endif
${IF_FACETED}
${outputs}cbRoundNormal = ${vec4}(cbWorldNormal(finalWorld, inflation.rounded), inflation.shading);
#endif
#if defined(CB_INFLATE_RAW) && defined(NORMAL)
${move(`cbWorldNormal(finalWorld, normalUpdated) * finalWorld[3].w * ${uniforms}cbInflateAmount`)}
#endif
$0`,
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
