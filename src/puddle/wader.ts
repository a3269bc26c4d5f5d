import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CloudburstBehavior, type OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { frameSeconds } from "../core/frameLoop.js";
import { showSliders } from "../core/inspector.js";
import { numberOption } from "../core/optionRules.js";
import { unitsPerMeter } from "../core/units.js";
import type { Puddle } from "./puddle.js";
import type { PuddleDecal } from "./puddleDecal.js";
import { puddleSetOf } from "./puddleSet.js";

/** The options of a `Wader`. Each is described at the property of the same name. */
export type IWaderOptions = OptionsOf<Wader, "radius" | "strength" | "enabled">;

/** What `Wader.onSplashObservable` reports. */
export interface ISplashEvent {
  readonly puddle: PuddleDecal;
  /** The world point on the water's surface. */
  readonly point: Vector3;
  /** As for `PuddleDecal.splash`: 1 is a firm step. */
  readonly strength: number;
}

// Lengths in metres. The path is sampled by distance, not by frame, so that the frame rate changes nothing.
const WAKE_SPACING = 0.06;
const WAKE_LIFE_SECONDS = 2.2;
/** A wader that stays in the water is heard again after this far. */
const STRIDE = 0.75;
/** Further than this in one frame is a teleport. */
const LONGEST_MOVE = 8;
/** A wader leaves the water this much higher than it enters, so that a trembling foot does not splash. */
const SLACK = 0.01;
/** Further under a puddle than its radius and this, a wader is on another storey. */
const DEEPEST = 0.5;

/**
 * Makes waves in whichever puddle of the scene its node enters or moves through. Put it on a foot, a bone's node, a
 * wheel or a ball.
 * @example
 * foot.addBehavior(new Wader({ radius: 0.1 }));
 */
export class Wader extends CloudburstBehavior<TransformNode> {
  /** How far below the node's origin it touches water, in metres from 0 to 100. Default 0.15. */
  declare public radius: number;
  /** Multiplies the strength that its speed gives its waves, from 0 to 10. Default 1. */
  declare public strength: number;

  /** Fires when the wader enters water, and for every 0.75 m that it then moves through it. */
  public readonly onSplashObservable = new Observable<ISplashEvent>();

  private readonly from = new Vector3();
  private readonly to = new Vector3();
  private readonly point = new Vector3();
  private tracking = false;
  private wet = false;
  private speed = 0;
  /** Metres to the next sample, and metres in the water since the last event. */
  private untilSample = 0;
  private waded = 0;

  public constructor(options?: IWaderOptions) {
    super(
      "Wader",
      { TransformNode },
      { radius: numberOption(0.15, 0, 100), strength: numberOption(1, 0, 10) },
      options,
    );
  }

  protected override onAttach(node: TransformNode, _scene: Scene, cleanup: Cleanup): void {
    this.tracking = false;
    cleanup.add(showSliders<Wader>(node, this, { radius: [0, 1], strength: [0, 3] }));
  }

  protected override onOptionChanged(name: string): void {
    if (name === "enabled") this.tracking = false;
  }

  protected override onAdvance(): void {
    const { from, to } = this;
    const node = this.attachedNode!;
    const scene = node.getScene();
    const continues = this.tracking;
    this.tracking = node.isEnabled() && puddleSetOf(scene).puddles.length > 0;
    if (!this.tracking) return;
    from.copyFrom(to);
    node.computeWorldMatrix(true).getTranslationToRef(to);
    const length = Vector3.Distance(from, to) / unitsPerMeter(scene);
    if (!continues || !(length <= LONGEST_MOVE)) {
      from.copyFrom(to);
      this.wet = this.puddleAt(1) !== null;
      this.untilSample = WAKE_SPACING;
      return;
    }
    if (length === 0) return;
    this.speed = length / frameSeconds(scene);
    let last = 0;
    for (; this.untilSample <= length; this.untilSample += WAKE_SPACING) {
      this.visit(last, (last = this.untilSample / length), true);
    }
    this.untilSample -= length;
    this.visit(last, 1, false);
  }

  /** Moves on between two shares of this frame's path. */
  private visit(start: number, end: number, leavesWake: boolean): void {
    let puddle = this.puddleAt(end);
    if (puddle && !this.wet) {
      let wetAt = end;
      for (let dryAt = start, round = 0; round < 10; round++) {
        const middle = (dryAt + wetAt) / 2;
        if (this.puddleAt(middle)) wetAt = middle;
        else dryAt = middle;
      }
      const entered = this.puddleAt(wetAt)!;
      const strength = Math.min(10, this.strength * Math.min(2, 0.25 + 0.4 * this.speed));
      if (strength > 0) entered.splash(this.point, (1 - wetAt) * entered.owner.timeStep(), strength);
      this.report(entered, strength);
      puddle = this.puddleAt(end);
    }
    this.wet = puddle !== null;
    if (!puddle || !leavesWake) return;
    const strength = this.strength * Math.min(1, 0.2 + 0.25 * this.speed);
    const ago = (1 - end) * puddle.owner.timeStep();
    if (strength > 0) puddle.addWave(this.point, ago, 0.2 * Math.sqrt(strength), WAKE_LIFE_SECONDS);
    this.waded += WAKE_SPACING;
    if (this.waded >= STRIDE) this.report(puddle, strength);
  }

  private report(puddle: Puddle, strength: number): void {
    this.waded = 0;
    if (!this.onSplashObservable.hasObservers()) return;
    this.onSplashObservable.notifyObservers({
      puddle: puddle.options as PuddleDecal,
      point: this.point.clone(),
      strength,
    });
  }

  /** The puddle that the wader is in at that share of the path. Leaves the spot on its surface in `point`. */
  private puddleAt(share: number): Puddle | null {
    // An observer may have detached the wader.
    const scene = this.getScene();
    if (!scene) return null;
    const { point } = this;
    const { puddles } = puddleSetOf(scene);
    Vector3.LerpToRef(this.from, this.to, share, point);
    for (const puddle of puddles) {
      if (!puddle.shown || puddle.decal.mapDepthAt(point) <= puddle.waterline) continue;
      const above = (point.y - puddle.decal.surfaceHeight) / unitsPerMeter(scene);
      if (above > this.radius + (this.wet ? 2 : 1) * SLACK || above < -this.radius - DEEPEST) continue;
      point.y = puddle.decal.surfaceHeight;
      return puddle;
    }
    return null;
  }
}
