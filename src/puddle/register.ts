import { PuddleFadeBlock, PuddleWaterBlock } from "./blendBlocks.js";
import { DropletPlaceBlock, DropletShadeBlock } from "./dropletBlocks.js";
import { PuddleGlintBlock, PuddleMirrorBlock } from "./reflectionBlocks.js";
import { PuddleRippleBlock } from "./rippleBlock.js";
import { PuddlePlaceBlock, PuddleShoreBlock } from "./shoreBlocks.js";

export function registerPuddleClasses(): void {
  const surface = [PuddlePlaceBlock, PuddleShoreBlock, PuddleRippleBlock, DropletPlaceBlock, DropletShadeBlock];
  const light = [PuddleMirrorBlock, PuddleGlintBlock, PuddleWaterBlock, PuddleFadeBlock];
  for (const block of [...surface, ...light]) block.register();
}
