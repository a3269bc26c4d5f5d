import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { declareOutput, emitFunctions, emitSampler, freeVariableName } from "./engineInternals.js";
import { chunkSource, type IShaderChunk } from "./shaderChunk.js";

export type PortType = "Float" | "Vector2" | "Vector3" | "Vector4" | "Color3" | "Color4" | "Matrix";

/**
 * A block that is one call of a shader function. The function takes the inputs in order and then the samplers (in WGSL
 * each as a texture and a sampler). It returns the only output, or a struct `<call>Result` with a member for each.
 */
export interface IFunctionBlockSpec {
  /** Saved graphs hold this name and those of the ports. */
  readonly className: string;
  readonly stage: "Vertex" | "Fragment" | "Neutral";
  readonly chunk: IShaderChunk;
  readonly call: string;
  readonly inputs: Readonly<Record<string, PortType>>;
  readonly outputs: Readonly<Record<string, PortType>>;
  readonly samplers?: Readonly<Record<string, "2d" | "cube">>;
}

interface ISamplerSlot {
  readonly name: string;
  readonly kind: "2d" | "cube";
  uniform: string;
  /** Stands in for a missing texture, since neither back end draws with an empty slot. */
  blank?: ThinTexture;
}

export class FunctionBlock<Spec extends IFunctionBlockSpec = IFunctionBlockSpec> extends NodeMaterialBlock {
  /** What each sampler reads. It may change before any draw at no cost, and is not saved with the graph. */
  public readonly textures: { -readonly [Name in keyof Spec["samplers"]]?: BaseTexture | null } = {};

  private readonly samplerSlots: ISamplerSlot[];

  public constructor(
    private readonly spec: Spec,
    name: string = spec.className,
  ) {
    super(name, NodeMaterialBlockTargets[spec.stage as IFunctionBlockSpec["stage"]]);
    const types = NodeMaterialBlockConnectionPointTypes;
    for (const [port, type] of Object.entries(spec.inputs)) this.registerInput(port, types[type]);
    for (const [port, type] of Object.entries(spec.outputs)) this.registerOutput(port, types[type]);
    this.samplerSlots = Object.entries(spec.samplers ?? {}).map(([name, kind]) => ({ name, kind, uniform: "" }));
  }

  /** The output of that name. */
  public out(name: keyof Spec["outputs"] & string): NodeMaterialConnectionPoint {
    return this.getOutputByName(name)!;
  }

  public override bind(effect: Effect): void {
    for (let index = 0; index < this.samplerSlots.length; index++) {
      const slot = this.samplerSlots[index];
      const texture = (this.textures as Record<string, BaseTexture | null | undefined>)[slot.name];
      const engine = effect.getEngine();
      // NullEngine, the only one without texelFetch, cannot make a cube.
      if (slot.kind === "2d") slot.blank ??= new ThinTexture(engine.emptyTexture);
      else if (engine.getCaps().texelFetch) slot.blank ??= new ThinTexture(engine.emptyCubeTexture);
      effect.setTexture(slot.uniform, texture?.isReady() ? texture : (slot.blank ?? null));
    }
  }

  protected override _buildBlock(state: NodeMaterialBuildState): this {
    super._buildBlock(state);
    const { chunk, call } = this.spec;
    const wgsl = state.shaderLanguage === ShaderLanguage.WGSL;
    emitFunctions(state, `cloudburst_${chunk.name}`, chunkSource(chunk, state.shaderLanguage));
    const args = this.inputs.map((input) => input.associatedVariableName);
    for (const slot of this.samplerSlots) {
      slot.uniform = freeVariableName(state, `${slot.name}Texture`);
      emitSampler(state, slot.uniform, slot.kind);
      args.push(wgsl ? `${slot.uniform}, ${slot.uniform}Sampler` : slot.uniform);
    }
    if (this.samplerSlots.length > 0) state.sharedData.forcedBindableBlocks.push(this);
    const expression = `${call}(${args.join(", ")})`;
    if (this.outputs.length === 1) {
      state.compilationString += `${declareOutput(state, this.outputs[0])} = ${expression};\n`;
      return this;
    }
    const result = freeVariableName(state, "result");
    state.compilationString += `${wgsl ? "let" : `${call}Result`} ${result} = ${expression};\n`;
    for (const output of this.outputs) {
      state.compilationString += `${declareOutput(state, output)} = ${result}.${output.name};\n`;
    }
    return this;
  }
}

export interface IFunctionBlockClass<Spec extends IFunctionBlockSpec> {
  new (name?: string): FunctionBlock<Spec>;
  /** Lets `NodeMaterial.Parse` find the class. Constructing one does it too. */
  register(): void;
}

/** Makes the class of a block that is one function call. */
export function defineBlock<const Spec extends IFunctionBlockSpec>(spec: Spec): IFunctionBlockClass<Spec> {
  return class DefinedBlock extends FunctionBlock<Spec> {
    public static register(): void {
      RegisterClass(`BABYLON.${spec.className}`, DefinedBlock);
    }

    public constructor(name?: string) {
      super(spec, name);
      DefinedBlock.register();
    }

    public override getClassName(): string {
      return spec.className;
    }
  };
}
