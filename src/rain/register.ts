// The graphs that 0.1.0 saved hold this block, and parse only if it is loaded.
import "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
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
  const lights = [RainSkyLightBlock, RainLampLightBlock, RainToneBlock];
  const haze = [RainMistBlock, RainMistPaintBlock, RainGlowBlock];
  const finish = [RainFogBlock, RainDevelopBlock, RainDevelopedBlock];
  for (const block of [...drops, ...lights, ...haze, ...finish]) block.register();
}
