import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { joinFrameLoop } from "../core/frameLoop.js";
import { integerOption, nullable, parseOption } from "../core/optionRules.js";
import { perScene } from "../core/perScene.js";
import { Droplets } from "./droplets.js";
import { MirrorView } from "./mirrorView.js";
import { shareOverlaps } from "./overlaps.js";
import type { Puddle } from "./puddle.js";
import { PUDDLE_QUALITY } from "./puddleQuality.js";
import { createNoiseTexture } from "./textures.js";
import { createWaveShader } from "./waveShader.js";

/** A camera keeps its mirrors for this many frames after it was last drawn. */
const IDLE_FRAMES = 120;

/** What exists once while a scene has puddles. */
export interface IShared {
  readonly noise: BaseTexture;
  readonly waveShader: EffectWrapper;
  readonly droplets: Droplets;
}

/** The puddles of one scene. It updates them together, since they share mirrors and may overlap. */
export class PuddleSet {
  public readonly puddles: Puddle[] = [];
  public mirrorLimit: number | null = null;
  /** The frame in which a puddle last looked for a roof. They take turns, since it can cost a walk over a terrain. */
  public roofFrame = -1;

  private shared: IShared | null = null;
  private readonly cleanup = new Cleanup();
  private readonly views: MirrorView[] = [];

  public constructor(private readonly scene: Scene) {}

  /** Makes what puddles share, if this is the first. Each call must be followed by an `add`. */
  public share(onError: (message: string) => void): IShared {
    if (this.shared) return this.shared;
    const { scene, cleanup } = this;
    cleanup.add(joinFrameLoop(scene, { update: () => this.update() }));
    cleanup.add(() => {
      for (const view of this.views.splice(0)) view.dispose();
      this.shared = null;
    });
    return (this.shared = {
      noise: cleanup.own(createNoiseTexture(scene)),
      waveShader: createWaveShader(scene, cleanup),
      droplets: new Droplets(scene, cleanup, onError),
    });
  }

  /** Counts `puddle` in, until the returned function is called. */
  public add(puddle: Puddle): () => void {
    this.puddles.push(puddle);
    return () => {
      this.puddles.splice(this.puddles.indexOf(puddle), 1);
      for (const view of this.views) view.forget(puddle);
      if (this.puddles.length === 0) this.cleanup.run();
    };
  }

  public viewOf(camera: Camera | null): MirrorView | null {
    for (let index = 0; index < this.views.length; index++) {
      if (this.views[index].camera === camera) return this.views[index];
    }
    return null;
  }

  public areMirrorsReady(): boolean {
    this.findViews();
    const { views, puddles, scene } = this;
    return (
      this.mirrorLimit === 0 || views.every((view) => view.lastFrame < scene.getFrameId() || view.isReady(puddles))
    );
  }

  private update(): void {
    const { puddles, views } = this;
    let limit = 0;
    let scale = 0;
    for (let index = 0; index < puddles.length; index++) {
      const puddle = puddles[index];
      puddle.place();
      puddle.seen = false;
      if (!puddle.wantsMirror) continue;
      limit = Math.max(limit, PUDDLE_QUALITY[puddle.options.quality].mirrors);
      scale = Math.max(scale, PUDDLE_QUALITY[puddle.options.quality].mirrorScale);
    }
    this.findViews();
    for (let index = views.length - 1; index >= 0; index--) {
      const view = views[index];
      const idle = this.scene.getFrameId() - view.lastFrame;
      if (view.camera.isDisposed() || idle > IDLE_FRAMES) views.splice(index, 1)[0].dispose();
      else view.update(puddles, this.mirrorLimit ?? limit, scale);
    }
    for (let index = 0; index < puddles.length; index++) {
      if (puddles[index].shown) shareOverlaps(puddles[index], puddles);
      puddles[index].update();
    }
    this.shared!.droplets.update();
  }

  private findViews(): void {
    const { frameGraph, activeCameras, activeCamera } = this.scene;
    if (frameGraph) {
      for (let index = 0; index < frameGraph.tasks.length; index++) {
        const task = frameGraph.tasks[index];
        if (!task.disabled && "objectRenderer" in task && "camera" in task) this.use(task.camera as Camera);
      }
    } else if (activeCameras?.length) {
      for (let index = 0; index < activeCameras.length; index++) this.use(activeCameras[index]);
    } else this.use(activeCamera);
  }

  private use(camera: Camera | null): void {
    if (!camera) return;
    for (let index = 0; index < camera.rigCameras.length; index++) this.use(camera.rigCameras[index]);
    if (camera.rigCameras.length > 0) return;
    if (!this.viewOf(camera)) this.views.push(new MirrorView(camera));
    this.viewOf(camera)!.lastFrame = this.scene.getFrameId();
  }
}

export const puddleSetOf = /* @__PURE__ */ perScene((scene) => new PuddleSet(scene));

/**
 * Caps the mirror passes that puddles add for each camera: a whole number from 0 to 32. Puddles at one height share a
 * pass, and those left over reflect the environment. Null, the default, goes by their best `quality`: 1, 2 or 4.
 * @example
 * setMaxPuddleMirrors(scene, 1);
 */
export function setMaxPuddleMirrors(scene: Scene, passes: number | null): void {
  const owner = "setMaxPuddleMirrors";
  if (scene?.getClassName?.() !== "Scene") throw new TypeError(`${owner}: the first argument must be a Scene.`);
  puddleSetOf(scene).mirrorLimit = parseOption(owner, "passes", nullable(integerOption(2, 0, 32)), passes, false);
}
