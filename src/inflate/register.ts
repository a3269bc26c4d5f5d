import { registerInflateBlock } from "./inflateBlock.js";
import { registerInflatePlugin } from "./inflateMaterialPlugin.js";

export function registerInflateClasses(): void {
  registerInflatePlugin();
  registerInflateBlock();
}
