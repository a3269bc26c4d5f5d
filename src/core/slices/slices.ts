import type { Scene } from "@babylonjs/core/scene.js";
import { joinFrameLoop } from "../frameLoop.js";
import { perScene } from "../perScene.js";
import type { Steps } from "./steps.js";

const SLICE_MS = 6;

/** A scene's long work, done a few milliseconds at a time: in each frame, and between frames, since none need come. */
class Slices {
  private readonly jobs = new Set<Steps>();
  private stop: (() => void) | null = null;

  public constructor(private readonly scene: Scene) {}

  /** Takes steps until there are no more, or the returned function is called. */
  public add(steps: Steps): () => void {
    this.jobs.add(steps);
    if (!this.stop) {
      const timer = setInterval(() => this.work());
      const leave = joinFrameLoop(this.scene, { tick: () => this.work() });
      this.stop = () => {
        clearInterval(timer);
        leave();
        this.stop = null;
      };
    }
    return () => this.remove(steps);
  }

  private remove(steps: Steps): void {
    if (this.jobs.delete(steps) && this.jobs.size === 0) this.stop!();
  }

  private work(): void {
    const end = performance.now() + SLICE_MS;
    for (const steps of this.jobs) {
      while (this.jobs.has(steps)) {
        if (steps.next().done) this.remove(steps);
        if (performance.now() > end) return;
      }
    }
  }
}

export const slicesOf = /* @__PURE__ */ perScene((scene) => new Slices(scene));
