import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import type { FrameGraphTask } from "@babylonjs/core/FrameGraph/frameGraphTask.js";
import type { FrameGraphTAATask } from "@babylonjs/core/FrameGraph/Tasks/PostProcesses/taaTask.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { perScene } from "../../core/perScene.js";
import {
  clearsDepthAfter,
  createTargetOnDepthOf,
  isTaaTask,
  lastBlurTaskOf,
  outputOf,
  pictureTasksOf,
  replaceHistory,
  type PictureTask,
} from "../../engine/frameGraphs.js";
import { boundTargetOf } from "../../engine/postProcesses.js";
import { plainTexture } from "../shader/plainTexture.js";
import { CLEAR, OverlayPass } from "./overlayPass.js";

/**
 * `AfterBlur` for a frame graph, which reuses a picture's textures as soon as it has read them. So what is put off is
 * drawn at the end of its own task, into a layer that shares the depth, and only the layer waits for the blur.
 */
class AfterGraphBlur {
  private readonly resources = new Cleanup();
  private pass: OverlayPass | null = null;
  private holders = 0;
  /** All that was made for one build of one graph. */
  private readonly build = new Cleanup();
  private graph: FrameGraph | null = null;
  private readonly layers = new Map<PictureTask, RenderTargetWrapper>();
  /** The layers that each blur is to be followed by in this frame. */
  private readonly due = new Map<FrameGraphTask, Set<RenderTargetWrapper>>();
  /** What the task that is being drawn has put off, and the blur that it waits for. */
  private readonly waiting: (() => void)[] = [];
  private nextBlur: FrameGraphTask | null = null;

  public constructor(private readonly scene: Scene) {}

  /** Keeps its shader and its textures, until the returned function is called. */
  public hold(): () => void {
    this.holders++;
    return () => {
      if (--this.holders > 0) return;
      this.build.run();
      this.resources.run();
      this.pass = null;
    };
  }

  /** Starts the compile, if the graph needs it. */
  public isReady(): boolean {
    const { scene } = this;
    return !pictureTasksOf(scene).some((task) => lastBlurTaskOf(scene.frameGraph!, task)) || this.isPassReady();
  }

  /** False if a mesh of this rendering group is better drawn now. */
  public putOff(group: number, draw: () => void): boolean {
    const { scene, layers, due, build } = this;
    const engine = scene.getEngine();
    const graph = scene.frameGraph!;
    const source = boundTargetOf(engine);
    const task = pictureTasksOf(scene).find((each) => each.objectRenderer.renderPassId === engine.currentRenderPassId);
    const blur = task && source?.depthStencilTexture && lastBlurTaskOf(graph, task);
    if (!blur || clearsDepthAfter(task, group) || !this.isPassReady()) return false;
    if (graph !== this.graph) this.followGraph(graph);
    if (!due.has(blur)) this.followBlur(blur);
    if (!layers.has(task)) {
      const layer = createTargetOnDepthOf(engine, source, build);
      layers.set(task, layer);
      build.observe(task.objectRenderer.onAfterRenderingManagerRenderObservable, () => this.drawWaiting(layer));
    }
    this.waiting.push(draw);
    this.nextBlur = blur;
    return true;
  }

  private isPassReady(): boolean {
    return (this.pass ??= new OverlayPass(this.scene, this.resources)).isReady();
  }

  private followGraph(graph: FrameGraph): void {
    const { scene, build, layers, due } = this;
    build.run();
    this.graph = graph;
    build.add(() => {
      this.graph = null;
      layers.clear();
      due.clear();
    });
    build.observe(graph.onBuildObservable, () => build.run());
    build.observe(scene.onBeforeRenderObservable, () => {
      // A frame that threw may have left some.
      this.waiting.length = 0;
      for (const drawn of due.values()) drawn.clear();
      if (scene.frameGraph !== graph) build.run();
    });
  }

  private followBlur(blur: FrameGraphTask): void {
    const engine = this.scene.getEngine();
    const drawn = new Set<RenderTargetWrapper>();
    this.due.set(blur, drawn);
    const keepHistory = isTaaTask(blur) ? this.historyKeeperOf(blur) : null;
    this.build.observe(blur.onAfterTaskExecute, () => {
      keepHistory?.(drawn.size > 0);
      if (drawn.size === 0) return;
      const output = outputOf(blur);
      if (output) engine.bindFramebuffer(output, 0, undefined, undefined, true);
      else engine.setViewport({ x: 0, y: 0, width: 1, height: 1 });
      for (const layer of drawn) this.pass!.draw(layer.texture);
      engine.restoreDefaultFramebuffer();
    });
  }

  /** TAA's output is also its history. The returned function copies it before it is drawn over, for TAA to read instead. */
  private historyKeeperOf(taa: FrameGraphTAATask): (isDrawnOver: boolean) => void {
    const engine = this.scene.getEngine();
    const { width, height, texture } = outputOf(taa)!;
    const samplingMode = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
    const options = { type: texture!.type, samplingMode, generateDepthBuffer: false };
    const copy = this.build.own(engine.createRenderTargetTexture({ width, height }, options));
    const history = plainTexture(copy.texture);
    let isKept = false;
    this.build.add(replaceHistory(taa, () => (isKept ? history : null)));
    return (isDrawnOver) => {
      isKept = isDrawnOver;
      if (!isKept) return;
      engine.bindFramebuffer(copy, 0, undefined, undefined, true);
      this.pass!.draw(outputOf(taa)!.texture, Constants.ALPHA_DISABLE);
      engine.unBindFramebuffer(copy);
    };
  }

  private drawWaiting(layer: RenderTargetWrapper): void {
    const { scene, waiting } = this;
    if (waiting.length === 0) return;
    const engine = scene.getEngine();
    const [source, viewport] = [boundTargetOf(engine)!, engine.currentViewport];
    const drawn = this.due.get(this.nextBlur!)!;
    engine.bindFramebuffer(layer, 0, undefined, undefined, true);
    // The eyes of a rig share a layer.
    if (!drawn.has(layer)) engine.clear(CLEAR, true, false, false);
    drawn.add(layer);
    if (viewport) engine.setViewport(viewport);
    for (const draw of waiting.splice(0)) draw();
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    engine.unBindFramebuffer(layer);
    engine.bindFramebuffer(source, 0, undefined, undefined, true);
    if (viewport) engine.setViewport(viewport);
    scene.resetCachedMaterial();
  }
}

export const afterGraphBlurOf = /* @__PURE__ */ perScene((scene) => new AfterGraphBlur(scene));
