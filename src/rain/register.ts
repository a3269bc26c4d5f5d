import { RainDevelopBlock, RainDevelopedBlock } from "./developBlocks.js";
import { RainDropPaintBlock } from "./dropPaintBlock.js";
import { RainFogBlock } from "./fogBlock.js";
import { RainGlowBlock } from "./glowBlock.js";
import { RainLandingBlock } from "./landingBlock.js";
import { RainLatticeBlock } from "./latticeBlock.js";
import { RainLampLightBlock, RainSkyLightBlock, RainToneBlock } from "./lightBlocks.js";
import { RainMistBlock, RainMistPaintBlock } from "./mistBlocks.js";
import { RainStreakBlock } from "./streakBlock.js";

/** Lets `NodeMaterial.Parse` find the rain's blocks. */
export function registerRainClasses(): void {
  const drops = [RainLatticeBlock, RainStreakBlock, RainLandingBlock, RainDropPaintBlock];
  const lights = [
    RainSkyLightBlock,
    RainLampLightBlock,
    RainToneBlock,
    RainFogBlock,
    RainDevelopBlock,
    RainDevelopedBlock,
  ];
  for (const block of [...drops, ...lights, RainMistBlock, RainMistPaintBlock, RainGlowBlock]) block.register();
}
