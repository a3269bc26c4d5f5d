import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Whether what is drawn after a post-process would miss an exposure of over a stop. */
export function missesExposure(scene: Scene, isProcessedLater: boolean): boolean {
  const { applyByPostProcess, exposure } = scene.imageProcessingConfiguration;
  return applyByPostProcess && !isProcessedLater && Math.abs(Math.log2(exposure)) > 1;
}

/**
 * The last of a camera's post-processes that wipe out what is thin and fast, as TAA and depth of field do. Null if there
 * is none, if it draws into the texture that the scene was drawn in, or if it comes after an exposure of over a stop.
 */
export function lastBlurOf(camera: Camera): PostProcess | null {
  if (camera._postProcesses.length === 0 || !camera.getScene().postProcessesEnabled) return null;
  const chain = camera._postProcesses.filter((step) => step !== null);
  const kinds = chain.map((step) => (step.name === "TAAPass" ? step.name : step.getClassName()));
  const last = Math.max(kinds.lastIndexOf("TAAPass"), kinds.lastIndexOf("DepthOfFieldMergePostProcess"));
  if (last < 0 || missesExposure(camera.getScene(), kinds.includes("ImageProcessingPostProcess", last))) return null;
  const sharesWithScene =
    (chain[last + 1] as unknown as { _shareOutputWithPostProcess?: PostProcess } | undefined)
      ?._shareOutputWithPostProcess === chain[0];
  return chain[last].isReady() && !sharesWithScene ? chain[last] : null;
}

/** Null for the canvas. */
export function boundTargetOf(engine: AbstractEngine): RenderTargetWrapper | null {
  return engine._currentRenderTarget;
}
