import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { perScene } from "../core/perScene.js";

type Borrowed = Record<string, unknown>;

/**
 * Changes to the user's objects that last only while a frame is drawn. Between frames everything holds the user's own
 * values, so their code and animations work as before, and a saved scene has none of ours.
 */
export class FrameLoans {
  // Four entries a loan: the object, the key, the user's value and ours. It never shrinks, so it is not reallocated.
  private readonly ledger: unknown[] = [];
  private used = 0;

  public constructor(private readonly scene: Scene) {}

  /** Has each frame's loans returned until `cleanup` runs. */
  public keepUntil(cleanup: Cleanup): void {
    const { onAfterRenderObservable, onBeforeAnimationsObservable } = this.scene;
    // The second is for a frame that ended in an exception.
    for (const observable of [onAfterRenderObservable, onBeforeAnimationsObservable]) {
      const observer = observable.add(() => this.returnAll(), undefined, true);
      cleanup.add(() => observable.remove(observer));
    }
    cleanup.add(() => this.returnAll());
  }

  public set<T extends object, Key extends keyof T>(object: T, key: Key, value: T[Key]): void {
    const { ledger } = this;
    ledger[this.used++] = object;
    ledger[this.used++] = key;
    ledger[this.used++] = object[key];
    ledger[this.used++] = object[key] = value;
  }

  private returnAll(): void {
    const { ledger } = this;
    while (this.used > 0) {
      const at = (this.used -= 4);
      const object = ledger[at] as Borrowed;
      const key = ledger[at + 1] as string;
      // What the user set in the middle of the frame stands.
      if (object[key] === ledger[at + 3]) object[key] = ledger[at + 2];
      ledger[at] = null;
    }
  }
}

export const loansOf = /* @__PURE__ */ perScene((scene) => new FrameLoans(scene));
