import type { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { PassSamplerKind } from "../../engine/materials/blockCode.js";
import {
  COMPONENTS,
  floatType,
  languageName,
  samplerParameters,
  typed,
  type Language,
  type ValueType,
} from "./shaderTypes.js";

/** A float, a vector, or as a bigint an integer. */
export type ShaderConstant = number | bigint | readonly number[];

/** Several named fields in one vector or matrix, which shaders see as the struct `Cb<name>`: see `definePacked`. */
export interface IPackedType extends IShaderChunk {
  readonly valueType: ValueType;
}

export type ShaderType = ValueType | IPackedType;

/** What the names in a piece of shader code stand for, in either language. */
export interface IShaderScope {
  /** Each name is replaced by its value, so none can clash with a name in the user's shader. */
  readonly constants?: Readonly<Record<string, ShaderConstant>>;
  /** Both languages read these by their bare names, and a packed one by its fields. */
  readonly uniforms?: Readonly<Record<string, ShaderType>>;
}

export interface IShaderCode extends IShaderScope {
  readonly needs?: readonly IShaderChunk[];
  /** Comments, which take whole lines or their ends, stand in the GLSL alone. */
  readonly glsl: string;
  readonly wgsl: string;
}

/** One piece of shader maths, as functions in both languages, for blocks and material plugins to share. */
export interface IShaderChunk extends IShaderCode {
  /** Unique, and usable in an identifier. */
  readonly name: string;
  /** Declared for the chunk, as its `uniforms` are. Whoever uses it binds them. */
  readonly samplers?: Readonly<Record<string, PassSamplerKind>>;
  /** Without this feature of a `ShaderVariant`, its samplers are not declared, and take no texture unit. */
  readonly feature?: string;
}

export function valueTypeOf(type: ShaderType): ValueType {
  return typeof type === "string" ? type : type.valueType;
}

export function typeSource(type: ShaderType, language: Language): string {
  return typeof type === "string" ? floatType(COMPONENTS[type], language) : `Cb${type.name}`;
}

/** An expression of a port's or a uniform's value, as the shader's code sees it. */
export function unpacked(type: ShaderType, value: string): string {
  return typeof type === "string" ? value : `cbUnpack${type.name}(${value})`;
}

export function packedTypesIn(types: Readonly<Record<string, ShaderType>> = {}): IPackedType[] {
  return Object.values(types).filter((type) => typeof type !== "string");
}

function literal(value: ShaderConstant, language: Language): string {
  if (typeof value === "object")
    return `${floatType(value.length, language)}(${value.map((part) => literal(part, language)).join(", ")})`;
  const digits = typeof value === "number" && /^-?\d+$/.test(`${value}`) ? `${value}.0` : `${value}`;
  return value < 0 ? `(${digits})` : digits;
}

/** Fills in constants and uniforms. Comments go, since Babylon's preprocessor cuts lines at any semicolon. */
export function expandCode(code: string, language: Language, { constants = {}, uniforms = {} }: IShaderScope): string {
  return code.replace(/\s*\/\/.*|\w+/g, (word) => {
    if (Object.hasOwn(constants, word)) return literal(constants[word], language);
    if (Object.hasOwn(uniforms, word)) return unpacked(uniforms[word], language === "wgsl" ? `uniforms.${word}` : word);
    return word.includes("//") ? "" : word;
  });
}

function ownSource(chunk: IShaderChunk, language: Language): string {
  const uniforms = Object.entries(chunk.uniforms ?? {}).map(
    ([name, type]) => `uniform ${typed(name, typeSource(valueTypeOf(type), language), language)};\n`,
  );
  const samplers = Object.entries(chunk.samplers ?? {})
    .flatMap(([name, kind]) => samplerParameters(name, kind, language))
    .map((sampler) => `${language === "wgsl" ? "var" : "uniform"} ${sampler};\n`);
  if (chunk.feature) samplers.unshift(`#ifndef CB_NO_${chunk.feature}\n`);
  if (chunk.feature) samplers.push("#endif\n");
  const code = [...uniforms, ...samplers, expandCode(chunk[language], language, chunk)].join("");
  return `\n#ifndef CLOUDBURST_${chunk.name}\n#define CLOUDBURST_${chunk.name}\n${code}\n#endif\n`;
}

/** A chunk and all that it needs, each once, and after what that needs. */
function withNeeds(chunk: IShaderChunk): IShaderChunk[] {
  const needs = [...packedTypesIn(chunk.uniforms), ...(chunk.needs ?? [])];
  return [...new Set([...needs.flatMap(withNeeds), chunk])];
}

const sources = /* @__PURE__ */ new WeakMap<IShaderChunk, Partial<Record<Language, string>>>();

/** The source of a chunk and of all that it needs. Guards let several users put it into one shader. */
export function chunkSource(chunk: IShaderChunk, shaderLanguage: ShaderLanguage): string {
  const language = languageName(shaderLanguage);
  const known = sources.get(chunk) ?? {};
  sources.set(chunk, known);
  // A fragment shader's integers may otherwise have 16 bits.
  const precision = language === "glsl" ? "\nprecision highp int;" : "";
  return (known[language] ??= withNeeds(chunk).reduce((source, each) => source + ownSource(each, language), precision));
}

/** The names that an effect has to list, for a chunk and all that it needs. */
export function bindingsOf(chunk: IShaderChunk): { uniforms: string[]; samplers: string[] } {
  const namesOf = (key: "uniforms" | "samplers"): string[] =>
    withNeeds(chunk).flatMap((each) => Object.keys(each[key] ?? {}));
  return { uniforms: namesOf("uniforms"), samplers: namesOf("samplers") };
}

/** The feature of each texture that a chunk reads. Every mesh asks when it works out its defines. */
const samplerFeatures = /* @__PURE__ */ new WeakMap<IShaderChunk, (string | undefined)[]>();

/** How many textures a chunk and all that it needs read for a feature, or without one whatever the features. */
export function countSamplers(chunk: IShaderChunk, feature?: string): number {
  if (!samplerFeatures.has(chunk))
    samplerFeatures.set(
      chunk,
      withNeeds(chunk).flatMap((each) => Object.keys(each.samplers ?? {}).map(() => each.feature)),
    );
  return samplerFeatures.get(chunk)!.filter((each) => each === feature).length;
}
