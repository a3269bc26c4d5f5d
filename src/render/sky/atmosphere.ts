import type { Scene } from "@babylonjs/core/scene.js";
import { farDepthOf } from "../../engine/capabilities.js";

/** Clip depth, over w, between one layer of the sky and the next: a few steps of a 24-bit buffer. */
const LAYER_GAP = 5e-7;

/** Babylon's Atmosphere add-on. After the scene, it paints its sky over every pixel that is still at the far plane. */
export function atmosphereOf(scene: Scene): { drawSkyCompositor(): void } | null {
  const atmosphere = scene.getExternalData<{ isEnabled(): boolean; drawSkyCompositor(): void }>("atmosphere");
  return atmosphere?.isEnabled() ? atmosphere : null;
}

/** The clip depth, over w, for the clouds (layer 1), the haze (2) or the bolts (3). */
export function skyDepthOf(scene: Scene, layer: number): number {
  const far = farDepthOf(scene);
  return atmosphereOf(scene) ? far + (far > 0.5 ? -LAYER_GAP : LAYER_GAP) * layer : far;
}
