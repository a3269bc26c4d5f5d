import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import type { FrameGraphTask } from "@babylonjs/core/FrameGraph/frameGraphTask.js";
import type { FrameGraphRenderPass } from "@babylonjs/core/FrameGraph/Passes/renderPass.js";
import type { FrameGraphTAATask } from "@babylonjs/core/FrameGraph/Tasks/PostProcesses/taaTask.js";
import type { FrameGraphObjectRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js";
import type { InternalTextureSource } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { missesExposure } from "./postProcesses.js";
import { wrapMethod } from "./wrapMethod.js";

export type PictureTask = FrameGraphObjectRendererTask;

/** The tasks in which a frame graph draws a camera's picture. */
export function pictureTasksOf(scene: Scene): PictureTask[] {
  return (scene.frameGraph?.tasks ?? []).filter(
    (task): task is PictureTask => task.getClassName() === "FrameGraphObjectRendererTask" && !task.disabled,
  );
}

function renderPassesOf(task: FrameGraphTask): FrameGraphRenderPass[] {
  const passes = task.disabled && task.passesDisabled.length > 0 ? task.passesDisabled : task.passes;
  return passes.filter((pass): pass is FrameGraphRenderPass => "setRenderTarget" in pass);
}

/** The tasks that a picture goes through, in order. A graph may draw others beside it. */
function tasksAfter(graph: FrameGraph, picture: PictureTask): FrameGraphTask[] {
  const resolve = (handle: number): number => graph.textureManager._textures.get(handle)?.refHandle ?? handle;
  const reached = new Set([resolve(picture.outputTexture)]);
  return graph.tasks.slice(graph.tasks.indexOf(picture) + 1).filter((task) => {
    const passes = renderPassesOf(task);
    const used = new Set<number>();
    for (const pass of passes) pass.collectDependencies(used);
    if (![...used].some((handle) => reached.has(resolve(handle)))) return false;
    for (const handle of [passes.at(-1)!.renderTarget ?? []].flat()) reached.add(resolve(handle));
    return true;
  });
}

export function isTaaTask(task: FrameGraphTask): task is FrameGraphTAATask {
  return task.getClassName() === "FrameGraphTAATask";
}

/**
 * The last TAA or depth of field that a picture goes through. Null if there is none, if it comes after an exposure of
 * over a stop, or if more meshes are drawn over the picture before it.
 */
export function lastBlurTaskOf(graph: FrameGraph, picture: PictureTask): FrameGraphTask | null {
  const chain = tasksAfter(graph, picture).filter((task) => !task.disabled);
  const kinds = chain.map((task) => task.getClassName());
  const last = Math.max(kinds.lastIndexOf("FrameGraphTAATask"), kinds.lastIndexOf("FrameGraphDepthOfFieldTask"));
  if (last < 0 || missesExposure(graph.scene, kinds.includes("FrameGraphImageProcessingTask", last))) return null;
  const { x, y } = picture.camera.viewport;
  const isDrawnOver = chain.slice(0, last).some((task) => {
    const viewport = task.getClassName() === picture.getClassName() && (task as PictureTask).camera.viewport;
    return viewport && viewport.x === x && viewport.y === y;
  });
  return isDrawnOver ? null : chain[last];
}

/** What a task has drawn into. Undefined for the canvas. */
export function outputOf(task: FrameGraphTask): RenderTargetWrapper | undefined {
  return renderPassesOf(task).at(-1)!.frameGraphRenderTarget.renderTargetWrapper;
}

/** Whether a rendering group after `group` has cleared, or will clear, the depth of the picture that is being drawn. */
export function clearsDepthAfter({ objectRenderer: { renderingManager } }: PictureTask, group: number): boolean {
  const { _renderingGroups: groups } = renderingManager as unknown as { _renderingGroups: { _empty: boolean }[] };
  return groups.some((later, index) => {
    if (index <= group || !later || later._empty) return false;
    const setup = renderingManager.getAutoClearDepthStencilSetup(index);
    return setup?.autoClear && setup.depth;
  });
}

/** A target with a colour of its own and the depth of one of a graph's, put together as the graph does it. */
export function createTargetOnDepthOf(
  engine: AbstractEngine,
  source: RenderTargetWrapper,
  cleanup: Cleanup,
): RenderTargetWrapper {
  const { width, height, samples } = source;
  const options = { textureCount: 1, generateDepthBuffer: false, samples, dontCreateTextures: true };
  const target = engine.createMultipleRenderTarget({ width, height }, options, true);
  const color = {
    type: source.texture!.type ? Constants.TEXTURETYPE_HALF_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE,
    samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    samples,
    createMSAATexture: samples > 1,
  };
  const renderTarget: InternalTextureSource.RenderTarget = 5;
  target.setTexture(engine._createInternalTexture({ width, height }, color, false, renderTarget), 0, false);
  target.setDepthStencilTexture(source.depthStencilTexture, false);
  cleanup.add(() => {
    // The depth stays the graph's.
    target.setDepthStencilTexture(null, false);
    target.dispose();
  });
  return target;
}

/** Has TAA read what `history` gives, if anything, for its last frame, until the returned function is called. */
export function replaceHistory({ postProcess }: FrameGraphTAATask, history: () => ThinTexture | null): () => void {
  return wrapMethod(postProcess, "bind", (bind) => (noDefaultBindings) => {
    bind(noDefaultBindings);
    const texture = history();
    if (texture) postProcess.effect.setTexture("historySampler", texture);
  });
}
