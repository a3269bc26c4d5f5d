import { CloudDomeBlock, CloudsBlock } from "./cloudBlocks.js";

export function registerStormClasses(): void {
  CloudDomeBlock.register();
  CloudsBlock.register();
}
