import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** One piece of shader maths, as functions in both languages, for blocks and material plugins to share. */
export interface IShaderChunk {
  /** Unique, and usable in an identifier. */
  readonly name: string;
  readonly needs?: readonly IShaderChunk[];
  readonly glsl: string;
  readonly wgsl: string;
}

/** The engine's own language. Any other makes WebGPU download a compiler. */
export function shaderLanguageOf(scene: Scene): ShaderLanguage {
  return scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
}

/** The source of a chunk and of all that it needs. Guards let several users put it into one shader. */
export function chunkSource(chunk: IShaderChunk, language: ShaderLanguage): string {
  const needed = (chunk.needs ?? []).map((need) => chunkSource(need, language)).join("");
  const code = language === ShaderLanguage.WGSL ? chunk.wgsl : chunk.glsl;
  return `${needed}\n#ifndef CLOUDBURST_${chunk.name}\n#define CLOUDBURST_${chunk.name}\n${code}\n#endif\n`;
}
