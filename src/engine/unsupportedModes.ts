import type { FrameGraphGeometryRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/geometryRendererTask.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { canDrawFloats } from "./capabilities.js";

const warningsOf = /* @__PURE__ */ perScene(() => new Set<string>());

/** For what holds for a whole scene, whichever behavior meets it. */
export function warnOnce(scene: Scene, message: string): void {
  if (!warningsOf(scene).has(message)) Logger.Warn(`Cloudburst: ${message}`);
  warningsOf(scene).add(message);
}

/** A snapshot replays one recorded frame, while the effects' passes and draws come and go. */
export function warnOfSnapshots(scene: Scene): void {
  if (scene.getEngine().snapshotRendering) warnOnce(scene, "effects may freeze until snapshotRendering is off.");
}

export function warnOfNoFloatTargets(scene: Scene): void {
  if (canDrawFloats(scene.getEngine())) return;
  warnOnce(
    scene,
    "this device lacks EXT_color_buffer_float, without which there is no shelter, splash, drip, wave or shard.",
  );
}

/** Whether the scene is depth-peeled, in which a node material can take no part. Warns if so. */
export function isDepthPeeled(scene: Scene): boolean {
  const peeled = (scene as { useOrderIndependentTransparency?: boolean }).useOrderIndependentTransparency === true;
  if (peeled) warnOnce(scene, "rain, puddles and bolts are not drawn while useOrderIndependentTransparency is on.");
  return peeled;
}

/** Whether both eyes are being drawn at once, which a node material cannot do. Warns if so. */
export function isMultiview(scene: Scene): boolean {
  const multiview = (scene.activeCamera?.outputRenderTarget?.getViewCount() ?? 1) > 1;
  if (multiview) warnOnce(scene, "rain, puddles and sky are not drawn in multiview. Render each eye by itself.");
  return multiview;
}

/** Whether a frame graph is drawing its depths and normals, which an effect's shader has no outputs for. */
export function isGeometryPass(scene: Scene): boolean {
  for (const task of scene.frameGraph?.tasks ?? []) {
    const { textureDescriptions, objectRenderer } = task as unknown as Partial<FrameGraphGeometryRendererTask>;
    if (textureDescriptions && objectRenderer?.renderPassId === scene.getEngine().currentRenderPassId) return true;
  }
  return false;
}
