import { Material } from "@babylonjs/core/Materials/material.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Observable, type Observer } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { booleanOption, choiceOption, fixed, nullable, numberOption, vector3Option } from "../core/optionRules.js";
import type { OptionRules } from "../core/optionStore.js";
import { randomAt } from "../core/random.js";
import { unitsPerMeter } from "../core/units.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { materialKindOf } from "../engine/materials/materialKinds.js";
import { Burst } from "./burst.js";
import type { ICutting } from "./chunks/chunkCutter.js";

const NAME = "ShatterBehavior";
/** `thickness` is a share of this for a sheet of glass, which makes the default a window's 6 mm. */
const THICKEST_SHEET_M = 0.05;
/** Only the middle of a pane leaves at `speed`, so it has to be faster than a whole model. */
const GLASS_SPEED = 2;

export type IShatterBehaviorOptions = OptionsOf<
  ShatterBehavior,
  | "progress"
  | "duration"
  | "speed"
  | "spin"
  | "gravity"
  | "seed"
  | "origin"
  | "floor"
  | "shardSize"
  | "solid"
  | "pattern"
  | "interiorMaterial"
  | "thickness"
  | "fade"
  | "enabled"
  | "time"
  | "timeScale"
>;

let knownRules: OptionRules | undefined;

function rules(): OptionRules {
  return {
    progress: numberOption(0, 0, 1),
    duration: numberOption(2, 0.001, 3600),
    speed: nullable(numberOption(0, 0, 10_000)),
    spin: numberOption(1.5, 0, 1000),
    gravity: vector3Option(new Vector3(0, -9.81, 0), -10_000, 10_000),
    seed: numberOption(1),
    origin: nullable(vector3Option(Vector3.Zero(), -1e12, 1e12)),
    floor: nullable(numberOption(0, -1e12, 1e12)),
    shardSize: fixed(numberOption(0, 0, 1e6)),
    solid: fixed(booleanOption(false)),
    pattern: fixed(choiceOption("cells", ["cells", "glass"])),
    interiorMaterial: nullable({
      allowed: "a material other than a MultiMaterial",
      defaultFor: () => null,
      parse: (value) => (value instanceof Material && materialKindOf(value) !== "multi" ? value : TypeError),
    }),
    thickness: numberOption(0.12, 0, 1),
    fade: numberOption(0, 0, 1),
  };
}

/**
 * Breaks a mesh or a whole model into rigid shards, which fly on the GPU with the model's own materials.
 * @example
 * const shatter = new ShatterBehavior({ shardSize: 0.3, floor: 0 });
 * ship.addBehavior(shatter);
 * shatter.play();
 */
export class ShatterBehavior extends TimedEffectBehavior<TransformNode> {
  /**
   * From 0 (whole) to 1, free to scrub both ways. Default 0. The model breaks from the place and pose that it has in
   * the first frame in which this is above 0.
   */
  declare public progress: number;
  /** The seconds that a `progress` of 1 stands for, from 0.001 to 3,600. Default 2. */
  declare public duration: number;
  /** The shards' mean speed as they leave, in m/s, from 0 to 10,000. Default null: suited to the model's size. */
  declare public speed: number | null;
  /** How fast shards turn on average, in turns a second, from 0 to 1,000. Default 1.5. */
  declare public spin: number;
  /** In world space and m/s², within ±10,000 along each axis. Default (0, -9.81, 0). */
  declare public gravity: Vector3;
  /** Any finite number. It picks each shard's direction, speed and spin. Default 1. */
  declare public seed: number;
  /** A world point of impact, within ±10¹²: shards leave it, nearest first. Default null: they leave along their normals. */
  declare public origin: Vector3 | null;
  /** A world height, within ±10¹², at which shards bounce and come to rest. Default null: they fall for ever. */
  declare public floor: number | null;
  /**
   * About how wide a shard is, in metres, from 0 to 1,000,000. Fixed. Default 0: each triangle is a shard, and solid
   * chunks and glass suit the model's size.
   */
  declare public readonly shardSize: number;
  /** Whether a closed model breaks into chunks that fill it, and not into pieces of its skin. Fixed. Default false. */
  declare public readonly solid: boolean;
  /** `"glass"` cracks a pane along spokes and rings about `origin`. Fixed. Default `"cells"`. */
  declare public readonly pattern: "cells" | "glass";
  /** For the broken faces of solid chunks and of glass. Default null: the model's mean colour, or a bright edge. */
  declare public interiorMaterial: Material | null;
  /**
   * How thick a piece of skin is, as a share of `shardSize`, and glass without a thickness of its own, as a share of
   * 5 cm. From 0 to 1. Default 0.12.
   */
  declare public thickness: number;
  /** The share of the flight, at its end, over which shards shrink away, from 0 to 1. Default 0. */
  declare public fade: number;

  /** Fires when `play` has brought `progress` to 1. */
  public readonly onFinishedObservable = new Observable<ShatterBehavior>();

  private burst: Burst | null = null;
  private playing = false;
  private units = 0;
  private interiorDisposal: Observer<Material> | null = null;
  private readonly distances = new Vector2();

  public constructor(options?: IShatterBehaviorOptions) {
    super(NAME, { TransformNode }, (knownRules ??= rules()), options);
  }

  /** Whether `play` is moving `progress`. Read-only. */
  public get isPlaying(): boolean {
    return this.playing;
  }

  /**
   * Runs `progress` on to 1: from where it is, or from the start if it is there already. While it plays, `time` is the
   * seconds since the burst, and setting it moves the shards.
   */
  public play(): void {
    this.wakeUp();
    if (this.progress === 1) this.progress = 0;
    this.playing = true;
    this.options.store("time", this.progress * this.duration);
  }

  /** Stops playing and makes the model whole at once. */
  public rewind(): void {
    this.playing = false;
    this.progress = 0;
  }

  /**
   * One plain mesh for each shard, where it is now and with its origin at its centre of mass, for a physics engine. At
   * `progress` 0 they make up the whole model. They are the caller's to dispose, and the model stays as it is.
   */
  public bake(): Mesh[] {
    const { burst } = this;
    if (!burst) throw new Error(`${NAME}: bake() needs the behavior to be attached.`);
    this.options.acceptEdits();
    if (!burst.broken) {
      this.distances.x = NaN;
      burst.prepareForGood(this.cutting());
      burst.broken = this.progress > 0;
    }
    this.units = unitsPerMeter(this.getScene()!);
    burst.stale = true;
    this.describeFlight(burst);
    return burst.bake();
  }

  public override dispose(): void {
    super.dispose();
    this.playing = false;
    this.onFinishedObservable.clear();
  }

  protected override onAttach(target: TransformNode, _scene: Scene, cleanup: Cleanup): void {
    const burst = cleanup.own(new Burst(NAME, target, (message) => this.warn(message)));
    burst.getReady(this.cutting());
    this.burst = burst;
    cleanup.add(() => (this.burst = null));
    cleanup.add(() => this.interiorDisposal?.remove());
    this.onOptionChanged("interiorMaterial");
    cleanup.add(
      showSliders(target, this as ShatterBehavior, {
        progress: [0, 1],
        duration: [0.1, 10],
        spin: [0, 5],
        fade: [0, 1],
      }),
    );
  }

  protected override onOptionChanged(name: string): void {
    if (this.playing && (name === "progress" || name === "duration"))
      this.options.store("time", this.progress * this.duration);
    if (!this.burst) return;
    if (name === "interiorMaterial") {
      const material = (this.burst.interiorMaterial = this.interiorMaterial);
      this.interiorDisposal?.remove();
      // As a mesh lets go of a material that is disposed.
      this.interiorDisposal = material?.onDisposeObservable.add(() => (this.interiorMaterial = null)) ?? null;
    }
    this.burst.stale = true;
    if (name === "origin") this.distances.x = NaN;
    if (this.progress === 0) this.burst.broken = false;
    if (this.progress === 0 || !this.enabled) this.burst.hide();
  }

  protected override onTimeSet(): void {
    if (this.playing) this.progress = this.time / this.duration;
  }

  protected override onTick(seconds: number): void {
    if (!this.playing) return super.onTick(seconds);
    if (!this.enabled) return;
    this.progress += (seconds * this.timeScale) / this.duration;
    if (this.progress < 1 - 1e-9) return;
    this.progress = 1;
    this.playing = false;
    this.onFinishedObservable.notifyObservers(this);
  }

  protected override isReady(): boolean {
    return this.burst?.isReady() ?? true;
  }

  protected override onAdvance(): void {
    if (this.progress > 0) this.burst?.pass.drawAfter(() => this.fly());
    else if (!this.playing) this.sleep();
  }

  private fly(): void {
    const { burst } = this;
    if (!burst || this.progress === 0 || !this.enabled) return;
    const units = unitsPerMeter(this.getScene()!);
    if (!burst.broken) {
      this.distances.x = NaN;
      try {
        burst.shatter(this.cutting());
        this.setFailure(null);
      } catch (error) {
        // The model has grown past the limit since it was attached, which must not stop the render loop.
        this.setFailure(error as Error);
      }
    }
    if (units !== this.units) burst.stale = true;
    this.units = units;
    if (burst.stale) this.describeFlight(burst);
    burst.update();
  }

  private cutting(): ICutting {
    const units = unitsPerMeter(this.getScene()!);
    return {
      kind: this.pattern === "glass" ? "glass" : this.solid ? "solid" : "skin",
      size: this.shardSize * units,
      units,
      origin: this.options.get("origin"),
      paneThickness: this.thickness * THICKEST_SHEET_M * units,
    };
  }

  private describeFlight(burst: Burst): void {
    const { units, distances } = this;
    const origin = this.options.get<Vector3 | null>("origin");
    const { flight, radius } = burst;
    const glass = this.pattern === "glass";
    flight.seconds = this.progress * this.duration;
    flight.progress = this.progress;
    flight.fade = this.fade;
    flight.seed = Math.floor(randomAt(this.seed, 0) * 2 ** 23);
    // Between a speed in proportion to size, which looks the same without gravity, and its root, which does with it.
    flight.speed = (this.speed ?? 1.7 * (glass ? GLASS_SPEED : 1) * (radius / units) ** (2 / 3)) * units;
    flight.spin = this.spin * 2 * Math.PI;
    flight.thickness = this.thickness * this.shardSize * units;
    this.options.get<Vector3>("gravity").scaleToRef(units, flight.gravity);
    flight.floor = this.floor;
    flight.origin = origin;
    flight.waveSeconds = origin || glass ? Math.min(0.15 * this.duration, 0.5) : 0;
    if (!origin) return;
    if (Number.isNaN(distances.x)) burst.measureDistances(origin, distances);
    flight.nearest = distances.x;
    flight.waveLength = Math.max(distances.y - distances.x, radius);
  }
}
