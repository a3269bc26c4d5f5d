import { ClipPlanesBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/clipPlanesBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { shaderLanguageOf } from "../../engine/capabilities.js";
import { followRenderModes } from "../../engine/materials/renderModes.js";
import { wire, type Source } from "./nodeGraph.js";

// The fragment output uses these, and in Babylon 9.0 does not load them.
import "@babylonjs/core/Shaders/ShadersInclude/helperFunctions.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/helperFunctions.js";

export interface IGraphOutputs {
  readonly clipPosition: Source;
  /** The inputs of the fragment output: `rgba`, or `rgb` and `a`. */
  readonly fragment: Readonly<Record<string, Source>>;
  /** With this, the scene's clip planes apply. */
  readonly worldPosition?: Source;
}

/**
 * Makes a material from its graph and starts to build it. Equal graphs in one scene compile one shader between them.
 * `onError` hears of a graph that does not build and of a shader that does not compile.
 */
export function createGraphMaterial(
  name: string,
  scene: Scene,
  { clipPosition, fragment, worldPosition }: IGraphOutputs,
  onError: (message: string) => void,
): NodeMaterial {
  const material = new NodeMaterial(name, scene, { shaderLanguage: shaderLanguageOf(scene) });
  material.doNotSerialize = true;
  material.addOutputNode(wire(new VertexOutputBlock("vertexOutput"), { vector: clipPosition }));
  material.addOutputNode(wire(new FragmentOutputBlock("fragmentOutput"), fragment));
  if (worldPosition) material.addOutputNode(wire(new ClipPlanesBlock("clipPlanes"), { worldPosition }));
  material.onError = (_effect, errors): void => onError(`the shader of ${name} does not compile: ${errors}`);
  material.onBuildErrorObservable.add(onError);
  material.onDisposeObservable.addOnce(followRenderModes(material));
  material.build();
  return material;
}
