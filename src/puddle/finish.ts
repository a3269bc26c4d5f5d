import { Constants } from "@babylonjs/core/Engines/constants.js";
import { ClipPlanesBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/clipPlanesBlock.js";
import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { imageProcessed } from "../core/imageProcessing.js";
import { createGraphMaterial, systemValue, transform, uniform, wire, type Source } from "../core/nodeGraph.js";
import { PuddleFadeBlock } from "./blendBlocks.js";

/** A premultiplied colour in gamma space, and a vector whose `z` says how much of it shows. */
export interface IShading {
  readonly color: Source;
  readonly alpha: Source;
  readonly state: Source;
}

/** Ends a graph with the scene's fog, image processing and clip planes. `shade` is told how clear of fog it is. */
export function finishGraph(
  name: string,
  scene: Scene,
  worldPosition: Source,
  shade: (clearness: Source) => IShading,
  onError: (message: string) => void,
): NodeMaterial {
  const clearness = wire(new FogBlock("fog"), {
    worldPosition,
    view: systemValue("View"),
    input: uniform("clear", Color3.White()),
    fogColor: uniform("hidden", Color3.Black()),
  });
  const { color, alpha, state } = shade(clearness);
  const processed = imageProcessed(color).rgb;
  const outputs = {
    clipPosition: transform(worldPosition, systemValue("ViewProjection")),
    fragment: { rgba: wire(new PuddleFadeBlock(), { color: processed, alpha, state, clearness }) },
    others: [wire(new ClipPlanesBlock("clipPlanes"), { worldPosition })],
  };
  const material = createGraphMaterial(name, scene, outputs, onError);
  material.alphaMode = Constants.ALPHA_PREMULTIPLIED_PORTERDUFF;
  material.backFaceCulling = false;
  return material;
}
