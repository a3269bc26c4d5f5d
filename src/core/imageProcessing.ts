import { ImageProcessingBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/imageProcessingBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { wire, type Source } from "./nodeGraph.js";

/** The stock block gives its colour-grading texture no unit of its own, and WebGL refuses a draw that shares one. */
class GradingBlock extends ImageProcessingBlock {
  protected override _buildBlock(state: NodeMaterialBuildState): this {
    state.samplers.push("txColorTransform");
    return super._buildBlock(state);
  }
}

/** Applies the scene's image processing to a gamma-space colour. */
export function imageProcessed(color: Source): ImageProcessingBlock {
  return wire(new GradingBlock("imageProcessing"), { color });
}
