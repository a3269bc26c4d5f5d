import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { PassSamplerKind } from "../../engine/materials/blockCode.js";

export type ValueType = "Float" | "Vector2" | "Vector3" | "Vector4" | "Color3" | "Color4" | "Matrix";

export type Language = "glsl" | "wgsl";

export const COMPONENTS: Readonly<Record<ValueType, number>> = {
  Float: 1,
  Vector2: 2,
  Vector3: 3,
  Vector4: 4,
  Color3: 3,
  Color4: 4,
  Matrix: 16,
};

export function languageName(language: ShaderLanguage): Language {
  return language === ShaderLanguage.WGSL ? "wgsl" : "glsl";
}

/** The type that holds so many floats. */
export function floatType(components: number, language: Language): string {
  if (language === "glsl") return components === 1 ? "float" : components === 16 ? "mat4" : `vec${components}`;
  return components === 1 ? "f32" : components === 16 ? "mat4x4f" : `vec${components}f`;
}

/** A name with its type, as a parameter, a member or a uniform is declared. */
export function typed(name: string, type: string, language: Language): string {
  return language === "glsl" ? `${type} ${name}` : `${name}: ${type}`;
}

export function structSource(name: string, members: readonly string[], language: Language): string {
  return language === "glsl"
    ? `struct ${name} { ${members.join("; ")}; };`
    : `struct ${name} { ${members.join(", ")} }`;
}

export function functionSource(
  name: string,
  parameters: readonly string[],
  type: string,
  body: string,
  language: Language,
): string {
  const call = `${name}(${parameters.join(", ")})`;
  return `${language === "glsl" ? `${type} ${call}` : `fn ${call} -> ${type}`} {${body}\n}`;
}

/** WGSL has a sampler beside each texture that is filtered. GLSL's are `lowp` unless told otherwise, which phones honour. */
export function samplerParameters(name: string, kind: PassSamplerKind, language: Language): string[] {
  if (language === "glsl") return [`highp ${kind === "cube" ? "samplerCube" : "sampler2D"} ${name}`];
  if (kind === "depth") return [`${name}: texture_depth_2d`];
  const texture = `${name}: texture_${kind === "cube" ? "cube" : "2d"}<f32>`;
  return kind === "data" ? [texture] : [texture, `${name}Sampler: sampler`];
}
