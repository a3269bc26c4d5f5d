import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { SceneInstrumentation } from "@babylonjs/core/Instrumentation/sceneInstrumentation.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { createWebGlTimer, createWebGpuTimer, type IGpuTimer } from "./gpuTimer.js";
import { median, milliseconds, type IRow } from "./report.js";

export const WIDTH = 960;
export const HEIGHT = 540;

const WARM_UP_FRAMES = 5;
const RUN_IN_MS = 2000;
const FRAMES = { least: 9, most: 101 };
const RACE_BUDGET_MS = 12_000;

/** Medians of a scene's frames, in ms. */
export interface ITiming {
  readonly main: number;
  readonly frame: number;
  /** By timer query, where the driver has them. */
  readonly gpu: number | null;
  readonly drawCalls: number;
}

export type BenchCase = (rig: Rig) => Promise<IRow[]>;

export function describeTiming({ main, frame, gpu, drawCalls }: ITiming): string {
  const gpuTime = gpu === null ? "" : `, GPU ${milliseconds(gpu)}`;
  return `main ${milliseconds(main)}, frame ${milliseconds(frame)}${gpuTime}, ${drawCalls} draws`;
}

/** An engine on which scenes are timed against each other. */
export class Rig {
  private readonly pixel = new Uint8Array(4);
  private readonly device: GPUDevice | undefined;
  private readonly timer: IGpuTimer | undefined;

  private constructor(
    public readonly engine: AbstractEngine,
    private readonly canvas: HTMLCanvasElement,
  ) {
    engine.setSize(WIDTH, HEIGHT);
    this.device = (canvas.getContext("webgpu") as GPUCanvasContext | null)?.getConfiguration()!.device;
    if (this.device?.features.has("timestamp-query")) this.timer = createWebGpuTimer(engine, this.device);
    // llvmpipe's queries end before it has rasterised anything.
    if (!this.device && engine.getCaps().timerQuery && !this.driver.includes("llvmpipe")) {
      this.timer = createWebGlTimer(engine);
    }
  }

  public static async createAsync(canvas: HTMLCanvasElement, webGpu: boolean): Promise<Rig> {
    if (!webGpu) return new Rig(new Engine(canvas, false), canvas);
    // Babylon leaves out the features that the adapter lacks.
    const deviceDescriptor: GPUDeviceDescriptor = { requiredFeatures: ["timestamp-query"] };
    const engine = new WebGPUEngine(canvas, { antialias: false, deviceDescriptor });
    await engine.initAsync();
    return new Rig(engine, canvas);
  }

  public get driver(): string {
    const { vendor, renderer } = (this.engine as Engine | WebGPUEngine).getInfo();
    return `${this.engine.description}: ${vendor} ${renderer}`;
  }

  /** A black scene with 16 ms steps and a camera at eye height that looks along +Z. */
  public scene(): Scene {
    const scene = new Scene(this.engine);
    scene.clearColor = new Color4(0, 0, 0, 1);
    scene.useConstantAnimationDeltaTime = true;
    new FreeCamera("camera", new Vector3(0, 1.7, 0), scene).minZ = 0.1;
    return scene;
  }

  public draw(scene: Scene): void {
    this.engine.beginFrame();
    scene.render();
    (this.timer ?? this.engine).endFrame();
  }

  /** Waits until the GPU has finished all that was drawn. */
  public async finish(): Promise<void> {
    const gl = this.canvas.getContext("webgl2");
    if (gl) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, this.pixel);
    else await this.device!.queue.onSubmittedWorkDone();
  }

  public async warmUp(scene: Scene): Promise<void> {
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
      await scene.whenReadyAsync(true);
      this.draw(scene);
      await this.finish();
    }
  }

  /** Draws a scene for a while, so that V8 has compiled what it runs, as in a game. Then disposes it. */
  public async runIn(scene: Scene): Promise<void> {
    await this.warmUp(scene);
    for (const end = performance.now() + RUN_IN_MS; performance.now() < end; await this.finish()) this.draw(scene);
    scene.dispose();
  }

  /** Draws a frame and returns its RGBA bytes. */
  public readFrame(scene: Scene): Uint8ClampedArray {
    const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { willReadFrequently: true })!;
    this.draw(scene);
    context.drawImage(this.canvas, 0, 0);
    return context.getImageData(0, 0, WIDTH, HEIGHT).data;
  }

  /** Times the scenes in turn, frame by frame, so that a busy machine slows them all alike. Then disposes them. */
  public async race<Name extends string>(scenes: Record<Name, Scene>): Promise<Record<Name, ITiming>> {
    const lanes = Object.entries<Scene>(scenes).map(([name, scene]) => {
      return { name, scene, counters: new SceneInstrumentation(scene), frames: [] as ITiming[] };
    });
    for (const { scene } of lanes) await this.warmUp(scene);
    const deadline = performance.now() + RACE_BUDGET_MS;
    for (let round = 0; round < FRAMES.least || (round < FRAMES.most && performance.now() < deadline); round++) {
      for (const { scene, counters, frames } of lanes) frames.push(await this.timeFrame(scene, counters));
    }
    const results = lanes.map(({ name, scene, frames }) => {
      scene.dispose();
      const gpuTimes = frames.flatMap(({ gpu }) => (gpu ? [gpu] : []));
      const timing: ITiming = {
        main: median(frames.map(({ main }) => main)),
        frame: median(frames.map(({ frame }) => frame)),
        gpu: gpuTimes.length > frames.length / 2 ? median(gpuTimes) : null,
        drawCalls: median(frames.map(({ drawCalls }) => drawCalls)),
      };
      return [name, timing];
    });
    return Object.fromEntries(results) as Record<Name, ITiming>;
  }

  private async timeFrame(scene: Scene, counters: SceneInstrumentation): Promise<ITiming> {
    const start = performance.now();
    this.draw(scene);
    const main = performance.now() - start;
    const drawCalls = counters.drawCallsCounter.current;
    await this.finish();
    const frame = performance.now() - start;
    await new Promise((resolve) => setTimeout(resolve));
    return { main, frame, drawCalls, gpu: (await this.timer?.readAsync()) ?? null };
  }
}
