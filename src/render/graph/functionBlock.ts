import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import {
  declareOutput,
  emitFunctions,
  emitSampler,
  freeVariableName,
  type SamplerKind,
} from "../../engine/materials/blockCode.js";
import { bindTexture } from "../shader/bindTexture.js";
import { bindingsOf, chunkSource, typeSource, unpacked, valueTypeOf } from "../shader/shaderChunk.js";
import { languageName } from "../shader/shaderTypes.js";
import { meshVariants } from "../shader/shaderVariant.js";
import { chunkOf, functionNameOf, type IBlockSpec } from "./blockSpec.js";

interface ISamplerSlot {
  readonly name: string;
  readonly kind: SamplerKind;
  uniform: string;
  bound?: BaseTexture | null | undefined;
}

/** A node block that is one call of a shader function. */
export class FunctionBlock<Spec extends IBlockSpec = IBlockSpec> extends NodeMaterialBlock {
  /** What each sampler reads. It may change before any draw at no cost, and is not saved with the graph. */
  public readonly textures: { -readonly [Name in keyof Spec["samplers"]]?: BaseTexture | null } = {};

  private readonly samplerSlots: ISamplerSlot[];

  public constructor(
    /** @internal What the block was made from. */
    public readonly spec: Spec,
    name: string = spec.className,
  ) {
    super(name, NodeMaterialBlockTargets[spec.stage as IBlockSpec["stage"]]);
    const types = NodeMaterialBlockConnectionPointTypes;
    for (const [port, type] of Object.entries(spec.inputs)) {
      this.registerInput(this.savedNameOf(port), types[valueTypeOf(type)], spec.optional?.includes(port));
    }
    for (const [port, type] of Object.entries(spec.outputs))
      this.registerOutput(this.savedNameOf(port), types[valueTypeOf(type)]);
    this.samplerSlots = Object.entries(spec.samplers ?? {}).map(([name, kind]) => ({ name, kind, uniform: "" }));
  }

  /** The input of that name. */
  public in(name: string): NodeMaterialConnectionPoint | null {
    return this.getInputByName(this.savedNameOf(name));
  }

  /** The output of that name. */
  public out(name: keyof Spec["outputs"] & string): NodeMaterialConnectionPoint {
    return this.getOutputByName(this.savedNameOf(name))!;
  }

  public override prepareDefines(
    defines: NodeMaterialDefines,
    _material: NodeMaterial,
    mesh?: AbstractMesh,
    _instanced?: boolean,
    subMesh?: SubMesh,
  ): void {
    const variant = mesh && subMesh && meshVariants.get(mesh)?.(subMesh);
    for (const name in variant) defines.setValue(name, variant[name], true);
  }

  public override bind(effect: Effect): void {
    const textures: Record<string, BaseTexture | null | undefined> = this.textures;
    for (const slot of this.samplerSlots)
      bindTexture(effect, slot.uniform, (slot.bound = textures[slot.name]), slot.kind);
  }

  /** @internal For a draw that follows one with this block and this effect. */
  public bindChanges(effect: Effect): void {
    const textures: Record<string, BaseTexture | null | undefined> = this.textures;
    for (const slot of this.samplerSlots) {
      const texture = textures[slot.name];
      if (texture !== slot.bound) bindTexture(effect, slot.uniform, (slot.bound = texture), slot.kind);
    }
  }

  protected override _buildBlock(state: NodeMaterialBuildState): this {
    super._buildBlock(state);
    const { spec } = this;
    const language = languageName(state.shaderLanguage);
    this.declareInShader(state);
    const args = Object.values(spec.inputs).map((type, index) => {
      const input = this.inputs[index];
      const storage = typeSource(valueTypeOf(type), language);
      return unpacked(
        type,
        input.isConnected ? input.associatedVariableName : `${storage}(${language === "glsl" ? "0.0" : ""})`,
      );
    });
    for (const slot of this.samplerSlots) {
      slot.uniform = freeVariableName(state, `${slot.name}Texture`);
      emitSampler(state, slot.uniform, slot.kind);
      args.push(language === "wgsl" && slot.kind !== "data" ? `${slot.uniform}, ${slot.uniform}Sampler` : slot.uniform);
    }
    const call = functionNameOf(spec);
    let result = `${call}(${args.join(", ")})`;
    if (this.outputs.length > 1) {
      const variable = freeVariableName(state, "result");
      state.compilationString += `${language === "wgsl" ? "let" : `${call}Result`} ${variable} = ${result};\n`;
      result = variable;
    }
    Object.entries(spec.outputs).forEach(([port, type], index) => {
      const value = this.outputs.length > 1 ? `${result}.${port}` : result;
      const stored = typeof type === "string" ? value : `cbPack${type.name}(${value})`;
      state.compilationString += `${declareOutput(state, this.outputs[index])} = ${stored};\n`;
    });
    return this;
  }

  private declareInShader(state: NodeMaterialBuildState): void {
    const chunk = chunkOf(this.spec);
    const { blocksWithDefines, forcedBindableBlocks, nodeMaterial } = state.sharedData;
    const { uniforms, samplers } = bindingsOf(chunk);
    emitFunctions(state, `cloudburst_${chunk.name}`, chunkSource(chunk, state.shaderLanguage));
    if (this.samplerSlots.length + uniforms.length > 0) forcedBindableBlocks.push(this);
    // The stock block gives its colour-grading texture no unit of its own, and WebGL refuses a draw that shares one.
    if (nodeMaterial.attachedBlocks.some((block) => block.getClassName() === "ImageProcessingBlock"))
      samplers.push("txColorTransform");
    state.uniforms.push(...uniforms.filter((name) => !state.uniforms.includes(name)));
    state.samplers.push(...samplers.filter((name) => !state.samplers.includes(name)));
    // One block sets the variant for all.
    if (!blocksWithDefines.some((block) => block instanceof FunctionBlock)) blocksWithDefines.push(this);
  }

  private savedNameOf(port: string): string {
    return this.spec.savedAs?.[port] ?? port;
  }
}

export interface IBlockClass<Spec extends IBlockSpec = IBlockSpec> {
  new (name?: string): FunctionBlock<Spec>;
  /** Lets `NodeMaterial.Parse` find the class. Constructing one does it too. */
  register(): void;
}

/** Makes the class of a block that is one function call. */
export function defineBlock<const Spec extends IBlockSpec>(spec: Spec): IBlockClass<Spec> {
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
