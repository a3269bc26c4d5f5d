import type { SamplerKind } from "../../engine/materials/blockCode.js";
import {
  packedTypesIn,
  typeSource,
  type IShaderChunk,
  type IShaderCode,
  type ShaderType,
} from "../shader/shaderChunk.js";
import { functionSource, samplerParameters, structSource, typed, type Language } from "../shader/shaderTypes.js";

/**
 * A block that is one shader function. `glsl` and `wgsl` are that function's body: its parameters are the inputs and the
 * samplers, by name. It returns the only output, or `Result(…)` of all outputs in order.
 */
export interface IBlockSpec extends IShaderCode {
  /** Saved graphs hold this name and those of the ports, so neither ever changes. */
  readonly className: string;
  readonly stage: "Vertex" | "Fragment" | "Neutral";
  readonly inputs: Readonly<Record<string, ShaderType>>;
  readonly outputs: Readonly<Record<string, ShaderType>>;
  readonly samplers?: Readonly<Record<string, SamplerKind>>;
  /** Inputs that are zero while unconnected. One that is added to a released block has to be. */
  readonly optional?: readonly string[];
  /** For a port whose name in saved graphs is not its name here. */
  readonly savedAs?: Readonly<Record<string, string>>;
  /** The colour that it gives is that of its `color` input, as far as `imageProcessed` is concerned. */
  readonly keepsColor?: boolean;
}

export function functionNameOf({ className }: IBlockSpec): string {
  return `cb${className.replace(/^Cloudburst|Block$/g, "")}`;
}

function blockSource(spec: IBlockSpec, language: Language): string {
  const name = functionNameOf(spec);
  const declare = ([port, type]: [string, ShaderType]): string => typed(port, typeSource(type, language), language);
  const samplers = Object.entries(spec.samplers ?? {}).flatMap(([sampler, kind]) =>
    samplerParameters(sampler, kind, language),
  );
  const parameters = [...Object.entries(spec.inputs).map(declare), ...samplers];
  const outputs = Object.entries(spec.outputs);
  if (outputs.length === 1)
    return functionSource(name, parameters, typeSource(outputs[0][1], language), spec[language], language);
  const result = `${name}Result`;
  const body = spec[language].replace(/\bResult\b/g, result);
  return `${structSource(result, outputs.map(declare), language)}\n${functionSource(name, parameters, result, body, language)}`;
}

const chunks = /* @__PURE__ */ new WeakMap<IBlockSpec, IShaderChunk>();

/** The block's function, with its signature and its result's struct, for a material plugin to call too. */
export function chunkOf(spec: IBlockSpec): IShaderChunk {
  const chunk = chunks.get(spec) ?? {
    name: functionNameOf(spec),
    needs: [...packedTypesIn(spec.inputs), ...packedTypesIn(spec.outputs), ...(spec.needs ?? [])],
    constants: spec.constants,
    uniforms: spec.uniforms,
    glsl: blockSource(spec, "glsl"),
    wgsl: blockSource(spec, "wgsl"),
  };
  chunks.set(spec, chunk);
  return chunk;
}
