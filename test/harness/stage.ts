import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import type { EngineOptions } from "@babylonjs/core/Engines/thinEngine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { BackEnd } from "./chromium.js";
import { Picture } from "./picture.js";

export interface IStageSceneOptions {
  width?: number;
  height?: number;
  antialias?: boolean;
  engineOptions?: EngineOptions;
}

const READY_TIMEOUT_MS = 60_000;

/** One test's engines and pictures, in the page. */
export class Stage {
  public readonly captures: Picture[] = [];
  public readonly kept: [name: string, picture: Picture][] = [];
  private readonly engines: AbstractEngine[] = [];
  private readonly messages: string[] = [];
  private readonly console = { warn: console.warn, error: console.error };
  private readonly logger = { Warn: Logger.Warn, Error: Logger.Error };

  public constructor(public readonly backEnd: BackEnd) {
    console.warn = console.error = (...parts: unknown[]) => void this.messages.push(parts.join(" "));
    Logger.Warn = Logger.Error = (message) => console.warn(message);
  }

  /** A new engine and scene: black, with no light, 16 ms steps, and a camera at (0, 0, -5) that looks along +Z. */
  public async scene(options: IStageSceneOptions = {}): Promise<Scene> {
    const { width = 160, height = 120, antialias = false, engineOptions } = options;
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = `width:${width}px;height:${height}px`;
    const settings = { stencil: true, antialias, ...engineOptions };
    const engine =
      this.backEnd === "webgpu"
        ? new WebGPUEngine(canvas, settings as object)
        : new Engine(canvas, antialias, settings);
    if (engine instanceof WebGPUEngine) await engine.initAsync();
    engine.setSize(width, height);
    this.engines.push(engine);
    const scene = new Scene(engine);
    scene.clearColor = new Color4(0, 0, 0, 1);
    scene.useConstantAnimationDeltaTime = true;
    new FreeCamera("camera", new Vector3(0, 0, -5), scene).minZ = 0.1;
    return scene;
  }

  /** Renders frames at once, ready or not. */
  public render(scene: Scene, frames = 1): void {
    for (let frame = 0; frame < frames; frame++) {
      scene.getEngine().beginFrame();
      scene.render();
      scene.getEngine().endFrame();
    }
  }

  /** Renders exactly one frame and returns it. */
  public frame(scene: Scene): Picture {
    this.render(scene);
    const picture = new Picture(scene.getEngine().getRenderingCanvas()!);
    if (this.captures.push(picture) > 8) this.captures.shift();
    return picture;
  }

  /** Waits, without a frame, until the scene can draw. */
  public async ready(scene: Scene): Promise<void> {
    const deadline = performance.now() + READY_TIMEOUT_MS;
    while (!scene.isReady()) {
      if (this.messages.some((message) => /Unable to compile|WebGPU uncaptured/.test(message)))
        throw new Error("A shader failed.");
      if (performance.now() > deadline) throw new Error("The scene never became ready.");
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }

  /** Waits until the scene is ready, and returns its next frame. */
  public async capture(scene: Scene): Promise<Picture> {
    await this.ready(scene);
    return this.frame(scene);
  }

  /** Keeps a picture for `npm run pictures` to write. Several under one name become an animation. */
  public keep(name: string, picture: Picture): void {
    this.kept.push([name, picture]);
  }

  /** The warnings and errors logged so far. Any that a test does not take fail it. */
  public takeMessages(): string[] {
    return this.messages.splice(0);
  }

  /** Frees the engines, and logs the messages that nobody took. */
  public async close(): Promise<void> {
    for (const engine of this.engines) {
      const canvas = engine.getRenderingCanvas();
      // WebGPU reports its errors late.
      if (engine instanceof WebGPUEngine && !engine.isDisposed) await engine._device.queue.onSubmittedWorkDone();
      if (!engine.isDisposed) engine.dispose();
      canvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    }
    document.body.replaceChildren();
    Object.assign(console, this.console);
    Object.assign(Logger, this.logger);
    for (const message of this.messages) console.error(message);
  }
}
