import { registerWetPlugin } from "./wetMaterialPlugin.js";
import { WetSurfaceBlock } from "./wetSurfaceBlock.js";

export function registerWetClasses(): void {
  WetSurfaceBlock.register();
  registerWetPlugin();
}
