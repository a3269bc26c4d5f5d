import { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "./cleanup.js";
import { perScene } from "./perScene.js";

/** The steps of a frame. Every member of a scene finishes one step before any starts the next. */
export interface IFrameMember {
  /** The clock moves, before the scene's animations and the user's code, which may still set `time`. */
  tick?(seconds: number): void;
  /** Publishes what others read. The user's `onBeforeRenderObservable` code has run; nothing is drawn yet. */
  advance?(): void;
  /** Reads what others published and prepares to draw. */
  update?(): void;
}

/** Physics with a fixed step may leave something where it is for this long. */
export const LONGEST_STEP_SECONDS = 0.04;

/** The length of the scene's current frame in seconds, as its animations see it. */
export function frameSeconds(scene: Scene): number {
  if (scene.useConstantAnimationDeltaTime) return 0.016;
  return Math.max(Scene.MinDeltaTime, Math.min(scene.getEngine().getDeltaTime(), Scene.MaxDeltaTime)) / 1000;
}

class FrameLoop {
  // Replaced rather than edited, so that members can join and leave in the middle of a frame.
  private listed: readonly IFrameMember[] | null = null;
  private readonly current = new Set<IFrameMember>();
  private readonly hooks = new Cleanup();
  private preparedFrame = -1;
  public seconds = 0;

  public constructor(private readonly scene: Scene) {}

  public join(member: IFrameMember): () => void {
    if (this.current.size === 0) {
      this.hooks.observe(this.scene.onBeforeAnimationsObservable, () => this.tick());
      this.hooks.observe(this.scene.onBeforeRenderTargetsRenderObservable, () => this.prepare());
    }
    this.current.add(member);
    this.listed = null;
    return () => {
      this.current.delete(member);
      this.listed = null;
      if (this.current.size === 0) this.hooks.run();
    };
  }

  private get members(): readonly IFrameMember[] {
    return (this.listed ??= [...this.current]);
  }

  private tick(): void {
    const seconds = frameSeconds(this.scene);
    this.seconds += seconds;
    this.members.forEach((member) => member.tick?.(seconds));
  }

  private prepare(): void {
    // The observable fires once for the frame and again for each camera.
    if (this.preparedFrame === this.scene.getFrameId()) return;
    this.preparedFrame = this.scene.getFrameId();
    this.members.forEach((member) => this.current.has(member) && member.advance?.());
    this.members.forEach((member) => this.current.has(member) && member.update?.());
  }
}

const frameLoopOf = /* @__PURE__ */ perScene((scene) => new FrameLoop(scene));

/** Calls `member` every frame of `scene`, until the returned function is called. */
export function joinFrameLoop(scene: Scene, member: IFrameMember): () => void {
  return frameLoopOf(scene).join(member);
}

/** The sum of the seconds that the scene's members have been given. */
export function secondsTicked(scene: Scene): number {
  return frameLoopOf(scene).seconds;
}
