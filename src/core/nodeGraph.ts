import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
// The fragment output uses these, and in Babylon 9.0 does not load them.
import "@babylonjs/core/Shaders/ShadersInclude/helperFunctions.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/helperFunctions.js";
import type { PortType } from "./functionBlock.js";
import { followRenderModes } from "./renderModes.js";
import { shaderLanguageOf } from "./shaderChunk.js";

/** An output, or a block standing for its first output. */
export type Source = NodeMaterialConnectionPoint | NodeMaterialBlock;

export type UniformValue = number | Vector2 | Vector3 | Vector4 | Color3 | Color4 | Matrix;

/** Connects sources to the block's inputs by name, and returns the block. */
export function wire<T extends NodeMaterialBlock>(block: T, sources: Readonly<Record<string, Source>>): T {
  for (const [name, source] of Object.entries(sources)) {
    const input = block.getInputByName(name);
    if (!input) throw new Error(`${block.getClassName()} has no input named ${name}.`);
    (source instanceof NodeMaterialBlock ? source.outputs[0] : source).connectTo(input);
  }
  return block;
}

/** A uniform that holds `value` itself, so that editing a vector in place changes what is drawn. */
export function uniform(name: string, value: UniformValue): InputBlock {
  const block = new InputBlock(name);
  block.value = value;
  return block;
}

export function attribute(name: string, type: PortType): InputBlock {
  return new InputBlock(name, undefined, NodeMaterialBlockConnectionPointTypes[type]).setAsAttribute(name);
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

export interface IGraphOutputs {
  readonly clipPosition: Source;
  /** The inputs of the fragment output: `rgba`, or `rgb` and `a`. */
  readonly fragment: Readonly<Record<string, Source>>;
  /** Blocks that lead to no output, such as the clip planes'. */
  readonly others?: readonly NodeMaterialBlock[];
}

/**
 * Makes an effect's material from its graph and starts to build it. Equal graphs in one scene compile one shader
 * between them. `onError` hears of a graph that does not build and of a shader that does not compile.
 */
export function createGraphMaterial(
  name: string,
  scene: Scene,
  outputs: IGraphOutputs,
  onError: (message: string) => void,
): NodeMaterial {
  const material = new NodeMaterial(name, scene, { shaderLanguage: shaderLanguageOf(scene) });
  material.doNotSerialize = true;
  material.addOutputNode(wire(new VertexOutputBlock("vertexOutput"), { vector: outputs.clipPosition }));
  material.addOutputNode(wire(new FragmentOutputBlock("fragmentOutput"), outputs.fragment));
  material.onError = (_effect, errors): void => onError(`the shader of ${name} does not compile: ${errors}`);
  material.onBuildErrorObservable.add(onError);
  for (const block of outputs.others ?? []) material.addOutputNode(block);
  followRenderModes(material);
  material.build();
  return material;
}
