import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { frameSeconds } from "../core/frameLoop.js";
import { showSliders } from "../core/inspector.js";
import { numberOption } from "../core/optionRules.js";
import { unitsPerMeter } from "../core/units.js";
import { EffectBehavior } from "../engine/effectBehavior.js";
import { groundWaterOf } from "../weather/groundWater.js";
import { noisesOf } from "../weather/noises.js";
import { sprayOf } from "../weather/water/spray.js";
import { claimWake, Wake } from "../weather/water/wake.js";
import type { Puddle } from "./puddle.js";
import type { PuddleDecal } from "./puddleDecal.js";
import { puddleSetOf } from "./puddleSet.js";

/** The options of a `Wader`. Each is described at the property of the same name. */
export type IWaderOptions = OptionsOf<Wader, "radius" | "strength" | "spray" | "enabled">;

/** What `Wader.onSplashObservable` reports. */
export interface ISplashEvent {
  readonly puddle: PuddleDecal;
  /** The world point on the water's surface. */
  readonly point: Vector3;
  /** As for `PuddleDecal.splash`: 1 is a firm step. */
  readonly strength: number;
}

/** What `Wader.onStepObservable` reports. */
export interface IStepEvent {
  /** The world point on the ground, or on the water's surface. */
  readonly point: Vector3;
  /** 1 is a firm step. */
  readonly strength: number;
  /** How wet the ground is, from 0 to 1. */
  readonly wetness: number;
  /** Its standing water, from 0 (none) to 1. */
  readonly depth: number;
}

/** What a wader touches. Coming to a wetter one is a step. */
const NOTHING = 0;
const WET_GROUND = 1;
const POOL = 2;
const DECAL = 3;

// Lengths in metres. The path is sampled by distance, not by frame, so that the frame rate changes nothing.
const WAKE_SPACING = 0.06;
const WAKE_LIFE_SECONDS = 2.2;
/** The share of a splash's strength that makes a wave as low as a wake's. */
const WAKE_SHARE = 0.08;
/** A wader that stays in the water is heard again after this far. */
const STRIDE = 0.75;
/** Further than this in one frame is a teleport. */
const LONGEST_MOVE = 8;
/** A wader leaves the water this much higher than it enters, so that a trembling foot does not splash. */
const SLACK = 0.01;
/** Further under a puddle than its radius and this, a wader is on another storey. */
const DEEPEST = 0.5;

/**
 * Makes waves in whichever puddle or pool of the scene its node enters or moves through, and reports its steps on wet
 * ground. Put it on a foot, a bone's node, a wheel or a ball.
 * @example
 * foot.addBehavior(new Wader({ radius: 0.1 }));
 */
export class Wader extends EffectBehavior<TransformNode> {
  /** How far below the node's origin it touches water, in metres from 0 to 100. Default 0.15. */
  declare public radius: number;
  /** Multiplies the strength that its speed gives its waves, from 0 to 10. Default 1. */
  declare public strength: number;
  /** Multiplies the spray and the track that it leaves on wet ground above 3 m/s, from 0 (none) to 10. Default 1. */
  declare public spray: number;

  /** Fires when the wader enters a `PuddleDecal`, and for every 0.75 m that it then moves through it. */
  public readonly onSplashObservable = new Observable<ISplashEvent>();
  /** Fires when the wader comes onto wet ground or into a pool or a decal, and for every 0.75 m that it then moves. */
  public readonly onStepObservable = new Observable<IStepEvent>();

  private readonly from = new Vector3();
  private readonly to = new Vector3();
  private readonly point = new Vector3();
  private wake: Wake | null = null;
  private tracking = false;
  private touching = NOTHING;
  /** What `probe` last found at `point`. */
  private puddle: Puddle | null = null;
  private wetness = 0;
  private depth = 0;
  private speed = 0;
  /** Metres to the next sample, and metres in contact since the last event. */
  private untilSample = 0;
  private waded = 0;

  public constructor(options?: IWaderOptions) {
    super(
      "Wader",
      { TransformNode },
      { radius: numberOption(0.15, 0, 100), strength: numberOption(1, 0, 10), spray: numberOption(1, 0, 10) },
      options,
    );
  }

  protected override onAttach(node: TransformNode, scene: Scene, cleanup: Cleanup): void {
    this.tracking = false;
    this.wake = new Wake(scene);
    cleanup.add(claimWake(node));
    cleanup.add(sprayOf(scene).hold((message) => this.setFailure(message)));
    cleanup.add(showSliders<Wader>(node, this, { radius: [0, 1], strength: [0, 3] }));
  }

  protected override isReady(): boolean {
    return sprayOf(this.getScene()!).isReady();
  }

  protected override onOptionChanged(name: string): void {
    if (name === "enabled") this.tracking = false;
  }

  protected override onAdvance(): void {
    const { from, to } = this;
    const node = this.attachedNode!;
    const scene = node.getScene();
    const continues = this.tracking;
    this.tracking = node.isEnabled() && (puddleSetOf(scene).puddles.length > 0 || !groundWaterOf(scene).isEmpty);
    if (!this.tracking) return;
    from.copyFrom(to);
    node.computeWorldMatrix(true).getTranslationToRef(to);
    const length = Vector3.Distance(from, to) / unitsPerMeter(scene);
    if (!continues || !(length <= LONGEST_MOVE)) {
      from.copyFrom(to);
      this.touching = this.probe(1);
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
    if (this.touching !== NOTHING && this.getScene())
      this.wake!.add(this.point, to.subtract(from), this.spray * (this.wetness + this.depth));
  }

  /** Moves on between two shares of this frame's path. */
  private visit(start: number, end: number, leavesWake: boolean): void {
    let touching = this.probe(end);
    if (touching > this.touching) {
      this.enter(touching, start, end);
      touching = this.probe(end);
    }
    this.touching = touching;
    if (touching === NOTHING || !leavesWake) return;
    const { puddle, point } = this;
    const strength = this.strength * Math.min(1, 0.2 + 0.25 * this.speed);
    if (strength > 0) {
      puddle?.addWave(point, (1 - end) * puddle.owner.timeStep(), 0.2 * Math.sqrt(strength), WAKE_LIFE_SECONDS);
      if (touching === POOL) groundWaterOf(this.getScene()!).splash(point, WAKE_SHARE * strength);
    }
    this.waded += WAKE_SPACING;
    if (this.waded >= STRIDE) this.report(strength, this.speed);
  }

  /** Splashes where the wader first came to touch that, between two shares of the path. */
  private enter(touched: number, start: number, end: number): void {
    let wetAt = end;
    for (let dryAt = start, round = 0; round < 10; round++) {
      const middle = (dryAt + wetAt) / 2;
      if (this.probe(middle) >= touched) wetAt = middle;
      else dryAt = middle;
    }
    const entered = this.probe(wetAt);
    const { puddle, point } = this;
    const strength = Math.min(10, this.strength * Math.min(2, 0.25 + 0.4 * this.speed));
    if (strength > 0) {
      puddle?.splash(point, (1 - wetAt) * puddle.owner.timeStep(), strength);
      if (entered === POOL) groundWaterOf(this.getScene()!).splash(point, strength);
    }
    this.report(strength, 0);
  }

  private report(strength: number, rollingSpeed: number): void {
    const { puddle, point, wetness, depth, onSplashObservable, onStepObservable } = this;
    const { onStep } = noisesOf(this.getScene()!);
    this.waded = 0;
    if (onStep.hasObservers()) onStep.notifyObservers({ point, strength, wetness, depth, rollingSpeed });
    if (puddle && onSplashObservable.hasObservers()) {
      onSplashObservable.notifyObservers({ puddle: puddle.options as PuddleDecal, point: point.clone(), strength });
    }
    if (onStepObservable.hasObservers()) {
      onStepObservable.notifyObservers({ point: point.clone(), strength, wetness, depth });
    }
  }

  /** What the wader touches at that share of the path. Leaves the spot on its surface in `point`. */
  private probe(share: number): number {
    // An observer may have detached the wader.
    const scene = this.getScene();
    if (!scene) return NOTHING;
    Vector3.LerpToRef(this.from, this.to, share, this.point);
    this.puddle = null;
    return this.probeDecals(scene) || this.probeGround(scene);
  }

  private probeDecals(scene: Scene): number {
    for (const puddle of puddleSetOf(scene).puddles) {
      const depth = puddle.shown ? puddle.decal.mapDepthAt(this.point) - puddle.waterline : 0;
      if (depth <= 0 || !this.reaches(scene, puddle.decal.surfaceHeight, this.touching === DECAL)) continue;
      this.point.y = puddle.decal.surfaceHeight;
      this.puddle = puddle;
      this.wetness = 1;
      this.depth = depth;
      return DECAL;
    }
    return NOTHING;
  }

  private probeGround(scene: Scene): number {
    const { point } = this;
    const water = groundWaterOf(scene);
    this.wetness = water.wetnessAt(point);
    this.depth = water.depthAt(point);
    if (this.wetness <= 0 && this.depth <= 0) return NOTHING;
    const height = water.heightAt(point) ?? point.y - this.radius * unitsPerMeter(scene);
    if (!this.reaches(scene, height, this.touching !== NOTHING)) return NOTHING;
    point.y = height;
    return this.depth > 0 ? POOL : WET_GROUND;
  }

  /** Whether the wader, at `point`, touches a surface of that height, or goes on touching it. */
  private reaches(scene: Scene, height: number, touched: boolean): boolean {
    const above = (this.point.y - height) / unitsPerMeter(scene);
    return above <= this.radius + (touched ? 2 : 1) * SLACK && above >= -this.radius - DEEPEST;
  }
}
