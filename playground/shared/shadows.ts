import type { IShadowLight } from "@babylonjs/core/Lights/shadowLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import "@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Quality } from "../../src/index.js";

export function castShadows(light: IShadowLight, quality: Quality, models: TransformNode[]): void {
  const shadows = new ShadowGenerator(quality === "low" ? 512 : 1024, light);
  shadows.usePercentageCloserFiltering = true;
  shadows.filteringQuality = quality === "low" ? ShadowGenerator.QUALITY_LOW : ShadowGenerator.QUALITY_MEDIUM;
  for (const mesh of models.flatMap((model) => model.getChildMeshes())) shadows.addShadowCaster(mesh, false);
}
