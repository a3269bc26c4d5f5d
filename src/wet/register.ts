import { WetSurfaceBlock } from "./wetSurfaceBlock.js";

export function registerWetClasses(): void {
  WetSurfaceBlock.register();
}
