import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { exposureAt } from "../weather/shelter/exposure.js";

/** How often a puddle looks for a roof, in seconds of its clock. */
const INTERVAL = 2;
/** Puddles take turns: in a frame, this many that have never looked, or of those that have, the one that has waited longest. */
const FIRST_LOOKS = 12;

const turnsOf = /* @__PURE__ */ perScene(() => ({ frame: -1, looks: 0, longestWait: 0, longestBefore: 0 }));

/** Whether rain reaches one puddle. */
export class RoofWatch {
  private exposure = 1;
  private sinceLook = Infinity;
  private framesWaited = 0;
  /** What has to wait for the first look. */
  private readonly waiting: ((exposure: number) => void)[] = [];

  public constructor(
    private readonly scene: Scene,
    private readonly pointOf: () => Vector3,
  ) {}

  /** For when the puddle has been put elsewhere. */
  public forget(): void {
    this.sinceLook = Infinity;
  }

  /** Calls `step` with the exposure, once it is known if it `matters`. Steps keep their order. */
  public advance(seconds: number, matters: boolean, step: (exposure: number) => void): void {
    const turns = turnsOf(this.scene);
    if (turns.frame !== this.scene.getFrameId())
      Object.assign(turns, {
        frame: this.scene.getFrameId(),
        looks: 0,
        longestWait: 0,
        longestBefore: turns.longestWait,
      });
    const isFirst = (this.sinceLook += seconds) === Infinity;
    const isDue = (matters && this.sinceLook >= INTERVAL) || this.waiting.length > 0;
    const hasTurn = isFirst ? turns.looks < FIRST_LOOKS : turns.looks === 0 && this.framesWaited >= turns.longestBefore;
    if (isDue && hasTurn) {
      turns.looks++;
      this.look();
    } else if (isDue && !isFirst) turns.longestWait = Math.max(turns.longestWait, ++this.framesWaited);
    if (isDue && this.sinceLook === Infinity) this.waiting.push(step);
    else step(this.exposure);
  }

  /** Takes the steps that wait, now. */
  public catchUp(): void {
    if (this.waiting.length > 0) this.look();
  }

  private look(): void {
    const waiting = this.waiting.splice(0);
    this.sinceLook = this.framesWaited = 0;
    this.exposure = exposureAt(this.scene, this.pointOf(), null);
    for (const step of waiting) step(this.exposure);
  }
}
