import type { Cleanup } from "../core/cleanup.js";

const GESTURES = ["pointerup", "touchend", "keydown", "click"];
/** Long enough for the last fade. */
const CLOSE_DELAY_MS = 250;

export function hasWebAudio(): boolean {
  return typeof AudioContext === "function";
}

export function isOffline(context: BaseAudioContext): boolean {
  return "startRendering" in context;
}

/** An offline context is suspended while it is told what to play. Any other would save it all up. */
export function isPlaying(context: BaseAudioContext): boolean {
  return isOffline(context) ? context.state !== "closed" : context.state === "running";
}

/** A context of the behavior's own. It is made only once the page may play, since a browser warns of an earlier one. */
export class OwnContext {
  private context: AudioContext | null = null;
  private wanted = false;

  public constructor(cleanup: Cleanup) {
    const wake = (): void => this.wake(navigator.userActivation?.hasBeenActive ?? true);
    for (const gesture of GESTURES) {
      addEventListener(gesture, wake, true);
      cleanup.add(() => removeEventListener(gesture, wake, true));
    }
    cleanup.add(() => {
      const { context } = this;
      if (context) setTimeout(() => void context.close(), CLOSE_DELAY_MS);
    });
  }

  /** Null until the first gesture. */
  public get destination(): AudioNode | null {
    this.wanted = true;
    if (!this.context) this.wake(navigator.userActivation?.hasBeenActive ?? false);
    return this.context?.destination ?? null;
  }

  /** A phone also suspends a context for a call, and lets it go on at the next gesture. */
  private wake(allowed: boolean): void {
    if (!allowed || !this.wanted) return;
    this.context ??= new AudioContext();
    if (this.context.state !== "running") this.context.resume().catch(() => {});
  }
}
