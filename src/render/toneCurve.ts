import type { Scene } from "@babylonjs/core/scene.js";

/** Whether the scene has one of the filmic tone curves, types 1 and 2, which crush what is dark. */
export function isFilmic({ imageProcessingConfiguration: settings }: Scene): boolean {
  return settings.toneMappingEnabled && settings.toneMappingType > 0;
}
