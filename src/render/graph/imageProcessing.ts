import { ImageProcessingBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/imageProcessingBlock.js";
import { wire, type Source } from "./nodeGraph.js";

/** Applies the scene's image processing to a gamma-space colour. */
export function imageProcessed(color: Source): ImageProcessingBlock {
  return wire(new ImageProcessingBlock("imageProcessing"), { color });
}
