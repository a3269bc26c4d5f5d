import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { PackedValue } from "../shader/packed.js";
import { valueTypeOf, type ShaderType } from "../shader/shaderChunk.js";
import { FunctionBlock } from "./functionBlock.js";

/** An output, or a block standing for its first output. */
export type Source = NodeMaterialConnectionPoint | NodeMaterialBlock;

export type UniformValue = number | Vector2 | Vector3 | Vector4 | Color3 | Color4 | Matrix | PackedValue;

/** Connects sources to the block's inputs by name, and returns the block. */
export function wire<T extends NodeMaterialBlock>(block: T, sources: Readonly<Record<string, Source>>): T {
  for (const [name, source] of Object.entries(sources)) {
    const input = block instanceof FunctionBlock ? block.in(name) : block.getInputByName(name);
    if (!input) throw new Error(`${block.getClassName()} has no input named ${name}.`);
    (source instanceof NodeMaterialBlock ? source.outputs[0] : source).connectTo(input);
  }
  return block;
}

/** A uniform that holds `value` itself, so that editing a vector in place changes what is drawn. */
export function uniform(name: string, value: UniformValue): InputBlock {
  const block = new InputBlock(name);
  block.value = value instanceof PackedValue ? value.value : value;
  return block;
}

/** A `uniform` for each value, under its key. */
export function uniforms<Name extends string>(values: Readonly<Record<Name, UniformValue>>): Record<Name, InputBlock> {
  const entries = Object.entries<UniformValue>(values).map(([name, value]) => [name, uniform(name, value)]);
  return Object.fromEntries(entries);
}

/** A number in the shader's text, so that the compiler leaves out what it switches off. */
export function constant(name: string, value: number): InputBlock {
  return Object.assign(uniform(name, value), { isConstant: true });
}

export function attribute(name: string, type: ShaderType): InputBlock {
  return new InputBlock(name, undefined, NodeMaterialBlockConnectionPointTypes[valueTypeOf(type)]).setAsAttribute(name);
}

export function systemValue(value: keyof typeof NodeMaterialSystemValues): InputBlock {
  // Floating origin finds the matrices by these lower-case names.
  const name = value[0].toLowerCase() + value.slice(1);
  return new InputBlock(name).setAsSystemValue(NodeMaterialSystemValues[value]);
}

export function transform(vector: Source, matrix: Source, w = 1): TransformBlock {
  const block = wire(new TransformBlock("transform"), { vector, transform: matrix });
  block.complementW = w;
  return block;
}
