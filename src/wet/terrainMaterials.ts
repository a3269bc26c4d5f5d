import type { Material } from "@babylonjs/core/Materials/material.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { IEffectEdit } from "../engine/materials/deriveEffect.js";
import { editShaders } from "../engine/materials/editShaders.js";
import { isUnlit } from "../engine/materials/materialKinds.js";
import { SYNTAX, type IPluginSource } from "../render/plugins/surfacePlugin.js";
import { bindingsOf, chunkSource, expandCode, type IShaderScope } from "../render/shader/shaderChunk.js";
import { languageName } from "../render/shader/shaderTypes.js";
import { wetChunk } from "./wetChunk.js";
import { WET_UNIFORMS } from "./wetUniforms.js";

/** The materials of `@babylonjs/materials` that people use for ground, and what each calls its textures' colour. */
const COLORS: Readonly<Record<string, string | undefined>> = {
  TerrainMaterial: "baseColor",
  MixMaterial: "finalMixColor",
  TriPlanarMaterial: "baseColor",
};

const BEFORE_LIGHTS = /(?:vec3|var) diffuseBase\b/;
const AFTER_LIGHTS = /(?:vec4|var) color\b[^;]*finalSpecular[^;]*;/;
const SCOPE: IShaderScope = { uniforms: WET_UNIFORMS, constants: { ROUGHNESS: 0.8, DARKEST_COLOR: 0.03, GAMMA: 2.2 } };

/** They are lit as a standard material is, in gamma space. */
function wetSource(source: string, material: Material): string {
  const shaderLanguage = source.includes("@fragment") ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
  const language = languageName(shaderLanguage);
  const { local, vec3, vec4, varying } = SYNTAX[language];
  const kind = material.getClassName();
  const position = `${varying}vPositionW`;
  const normal =
    kind !== "TriPlanarMaterial"
      ? `${varying}vNormalW`
      : language === "glsl"
        ? "tangentSpace[2]"
        : `${varying}tangentSpace2`;
  const guarded = (code: string): string => `\n#ifdef NORMAL\n${expandCode(code, language, SCOPE)}\n#endif\n`;
  const wet = `
${local("vec3")} cbOutward = normalize(${normal});
${local("vec3")} cbDry = pow(max(${COLORS[kind]}.rgb * diffuseColor, ${vec3}(DARKEST_COLOR)), ${vec3}(GAMMA));
${local("cbWetSurfaceResult")} cbWet = cbWetSurface(${vec4}(${position}, 1.0), ${vec4}(cbOutward, 0.0), ${vec4}(cbOutward, 0.0), cbDry, ROUGHNESS, 0.0, 0.0);
diffuseColor *= pow(cbWetBed(cbWet, cbOutward, viewDirectionW) / cbDry, ${vec3}(1.0 / GAMMA));`;
  const mirrored = `
${local("vec4")} cbMirror = cbWetMirrored(${position} - cbWetState.eye, cbOutward, cbWet.wetNormal.xyz, viewDirectionW, cbWet.wetRoughness, cbWet.wetness, cbWet.water, cbWetState.metresPerUnit, cbWetDraw);
color = ${vec4}(cbAddLight(color.rgb, cbMirror.rgb * cbWetRelief(cbWet, cbWetCalm(cbWet, cbOutward, cbWetGround.mapped), viewDirectionW, cbWetRush.amount * cbWetGround.mapped, cbWetDraw) + cbWetState.sky * cbWetSheen(cbWet, viewDirectionW) * (1.0 - cbMirror.a)), color.a);`;
  return source
    .replace("#define CUSTOM_FRAGMENT_DEFINITIONS", (hook) => `${chunkSource(wetChunk, shaderLanguage)}\n${hook}`)
    .replace(BEFORE_LIGHTS, (code) => guarded(wet) + code)
    .replace(AFTER_LIGHTS, (code) => code + guarded(mirrored));
}

/** Lets `source` wet one of those, for good, as a plugin would. False for any other material. */
export function hostInTerrainMaterial(material: Material, source: IPluginSource): boolean {
  if (!COLORS[material.getClassName()]) return false;
  const { uniforms, samplers } = bindingsOf(wetChunk);
  const edit = (stage: string, code: string): string => (stage === "fragment" ? wetSource(code, material) : code);
  const editFor = (mesh: AbstractMesh): IEffectEdit | null => {
    const variant = isUnlit(material) ? null : source.definesOf(mesh, material);
    const defines = Object.keys(variant ?? {}).filter((name) => variant![name]);
    return variant && { defines: ["CLOUDBURST_WET", ...defines], attributes: [], uniforms, samplers, edit };
  };
  editShaders(material, editFor, (effect, mesh) => source.bind(effect, mesh, material));
  return true;
}
