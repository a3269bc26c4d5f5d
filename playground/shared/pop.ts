import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import type { InflateBehavior, ShatterBehavior } from "../../src/index.js";

// The acts, in seconds. The flight between the first two lasts as long as the shatter's `duration`.
const [SWELL, REST, GATHER, SHRINK] = [1.7, 0.4, 1, 0.6];

const share = (time: number, length: number): number => Math.min(Math.max(time / length, 0), 1);
const ease = (t: number): number => t * t * (3 - 2 * t);

/** A model swells until it bursts, and then its shards fly back together. */
export class Pop {
  /** The inflation at which it bursts. */
  public limit = 0.26;
  private time: number | null = null;
  private readonly restingHeight: number;

  public constructor(
    private readonly model: TransformNode,
    private readonly inflate: InflateBehavior,
    private readonly shatter: ShatterBehavior,
  ) {
    const scene = model.getScene();
    this.restingHeight = model.position.y;
    const observer = scene.onBeforeRenderObservable.add(() => {
      if (this.time === null) return;
      this.pose((this.time += frameSeconds(scene)));
      if (this.time >= this.duration) this.stop();
    });
    model.onDisposeObservable.add(() => observer.remove());
  }

  /** The seconds from the first breath until the model is as it was. */
  public get duration(): number {
    return SWELL + this.shatter.duration + REST + GATHER + SHRINK;
  }

  public start(): void {
    this.time ??= 0;
  }

  /** Leaves the model as it is now. */
  public stop(): void {
    this.time = null;
  }

  public pose(time: number): void {
    const gatherStart = SWELL + this.shatter.duration + REST;
    const breath = share(time, SWELL);
    // Three puffs, as from a pump.
    const puffed = breath - (0.8 * Math.sin(6 * Math.PI * breath)) / (6 * Math.PI);
    const fullness = puffed * (1 - ease(share(time - gatherStart - GATHER, SHRINK)));
    this.inflate.amount = this.limit * fullness;
    this.model.position.y = this.restingHeight + 1.4 * this.limit * fullness;
    this.shatter.progress = share(time - SWELL, this.shatter.duration) * (1 - ease(share(time - gatherStart, GATHER)));
  }
}
