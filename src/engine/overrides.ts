import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { perScene } from "../core/perScene.js";
import { wrapMethod } from "./wrapMethod.js";

/**
 * Changes to the user's objects and to the engine that last for a frame at most. Between frames everything holds the
 * user's own value, even after an exception, so their code and animations work as before and a saved scene has none of
 * ours.
 */
export class Overrides {
  private readonly undoSteps: (() => void)[] = [];
  private readonly hooks = new Cleanup();
  private holders = 0;
  private inFrame = false;

  public constructor(private readonly scene: Scene) {}

  /** Where the overrides stand now, for `restore`. */
  public get mark(): number {
    return this.undoSteps.length;
  }

  /** Has the end of each frame restore everything, until the returned function is called. */
  public hold(): () => void {
    const { scene, hooks } = this;
    if (this.holders++ === 0) {
      hooks.add(
        wrapMethod(
          scene,
          "render",
          (render) => (updateCameras, ignoreAnimations) => this.during(() => render(updateCameras, ignoreAnimations)),
        ),
      );
      // Ahead of the user's observers. A frame that begins has something to restore only if the last one threw, in a
      // loop that holds on to an earlier `scene.render`.
      for (const observable of [scene.onBeforeAnimationsObservable, scene.onAfterRenderObservable]) {
        const observer = observable.add(() => this.restore(), undefined, true);
        hooks.add(() => observable.remove(observer));
      }
      hooks.observe(scene.onBeforeAnimationsObservable, () => {
        this.inFrame = true;
        this.onRestore(() => (this.inFrame = false));
      });
    }
    return () => {
      if (--this.holders > 0) return;
      hooks.run();
      this.restore();
    };
  }

  public set<T extends object, Key extends keyof T>(object: T, key: Key, value: T[Key]): void {
    const before = object[key];
    object[key] = value;
    this.onRestore(() => {
      // What the user set in the middle of the frame stands.
      if (object[key] === value) object[key] = before;
    });
  }

  /** For a change that is more than a property. */
  public onRestore(undo: () => void): void {
    this.undoSteps.push(undo);
  }

  /** Lets `change` override things for the frame being prepared, or else for the next, even if no effect is left then. */
  public inNextFrame(change: (overrides: Overrides) => void): void {
    const { scene } = this;
    const release = this.hold();
    if (this.inFrame) change(this);
    else scene.onBeforeRenderObservable.addOnce(() => change(this));
    scene.onAfterRenderObservable.addOnce(release);
  }

  /** Undoes what was overridden since `mark`, last to first. */
  public restore(mark = 0): void {
    while (this.undoSteps.length > mark) this.undoSteps.pop()!();
  }

  /** Runs `work`, and undoes what it has overridden, however it ends. */
  public during<T>(work: () => T): T {
    const { mark } = this;
    try {
      return work();
    } finally {
      this.restore(mark);
    }
  }
}

export const overridesOf = /* @__PURE__ */ perScene((scene) => new Overrides(scene));
