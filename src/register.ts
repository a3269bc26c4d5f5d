import { registerInflateBlock } from "./inflate/shading/inflateBlock.js";
import { registerInflatePlugin } from "./inflate/shading/inflateMaterialPlugin.js";
import { BoltCardBlock, BoltGlowBlock } from "./lightning/boltBlocks.js";
import { flashPlugin } from "./lightning/flashPlugin.js";
import { PuddleFadeBlock, PuddleWaterBlock } from "./puddle/blocks/blendBlocks.js";
import { DropletShadeBlock, DropletVertexBlock } from "./puddle/blocks/dropletBlocks.js";
import { PuddleRippleBlock } from "./puddle/blocks/rippleBlock.js";
import { PuddleShoreBlock, PuddleVertexBlock } from "./puddle/blocks/shoreBlocks.js";
import { DripBlock, DripPaintBlock } from "./rain/drips/dripBlocks.js";
import { BounceBlock } from "./rain/bounceBlock.js";
import { DropPaintBlock } from "./rain/dropPaintBlock.js";
import { GlowBlock } from "./rain/glowBlock.js";
import { GlowPaintBlock } from "./rain/glowPaintBlock.js";
import { StreakBlock } from "./rain/streakBlock.js";
import { LinearBlendBlock } from "./render/graph/linearBlendBlock.js";
import { VertexFogBlock } from "./render/graph/vertexFog.js";
import { ProcessedColorBlock, VertexImageProcessingBlock } from "./render/graph/vertexImageProcessing.js";
import { SkyDomeBlock } from "./render/sky/skyDome.js";
import { MistBlock } from "./retired/mistBlock.js";
import { CloudDomeBlock, CloudsBlock } from "./storm/cloudBlocks.js";
import { SkyHazeBlock } from "./weather/haze/hazeChunk.js";
import { hazePlugin } from "./weather/haze/hazePlugin.js";
import { LandingBlock } from "./weather/precipitation/landingBlock.js";
import { LatticeBlock } from "./weather/precipitation/lattice/latticeBlock.js";
import { LampLightBlock, SkyLightBlock, ToneBlock } from "./weather/precipitation/lightBlocks.js";
import { dropPlugin } from "./weather/water/drops/dropPlugin.js";
import { WaterGlintBlock } from "./weather/water/glintBlock.js";
import { WaterReflectionBlock } from "./weather/water/reflectionBlock.js";
import { SprayBlock, SprayPaintBlock } from "./weather/water/sprayBlocks.js";
import { SprayFlightBlock } from "./weather/water/sprayFlightBlock.js";
import { wetPlugin } from "./wet/wetPlugin.js";
import { WetSurfaceBlock } from "./wet/wetSurfaceBlock.js";

// Graphs that were saved before the rain had its own fog hold this block, and parse only if it is loaded.
import "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";

/**
 * Registers every material plugin and node block with Babylon. Each does so itself when it is first constructed, so
 * this is only needed before parsing a saved scene, material or node graph that holds one.
 */
export function registerCloudburst(): void {
  const blocks = [
    [VertexFogBlock, VertexImageProcessingBlock, ProcessedColorBlock],
    [LatticeBlock, LandingBlock, SkyLightBlock, LampLightBlock, ToneBlock],
    [StreakBlock, BounceBlock, DropPaintBlock, DripBlock, DripPaintBlock, GlowBlock, GlowPaintBlock],
    [SkyDomeBlock, SkyHazeBlock, LinearBlendBlock, MistBlock],
    [WaterReflectionBlock, WaterGlintBlock],
    [PuddleVertexBlock, PuddleShoreBlock, PuddleRippleBlock, PuddleWaterBlock, PuddleFadeBlock],
    [DropletVertexBlock, DropletShadeBlock, SprayBlock, SprayFlightBlock, SprayPaintBlock],
    [WetSurfaceBlock, BoltCardBlock, BoltGlowBlock, CloudDomeBlock, CloudsBlock],
  ];
  for (const block of blocks.flat()) block.register();
  for (const plugin of [wetPlugin, dropPlugin, hazePlugin, flashPlugin]) plugin.register();
  registerInflatePlugin();
  registerInflateBlock();
}
