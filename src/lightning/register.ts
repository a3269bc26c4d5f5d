import { BoltCardBlock, BoltGlowBlock } from "./boltBlocks.js";

export function registerLightningClasses(): void {
  BoltCardBlock.register();
  BoltGlowBlock.register();
}
