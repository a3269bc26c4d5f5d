import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { clamp, ramp } from "../core/math.js";
import type { MeshFilter } from "../core/meshFilter.js";
import {
  booleanOption,
  byQuality,
  meshFilterOption,
  nullable,
  numberOption,
  qualityOption,
} from "../core/optionRules.js";
import type { Quality } from "../core/quality.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { amountInRain } from "../weather/water/drops/dropInputs.js";
import { weatherOf } from "../weather/weather.js";
import { GlassPanes } from "./glassPanes.js";

/** The options of `WetGlass`, each documented by its property of the same name. */
export type IWetGlassOptions = OptionsOf<
  WetGlass,
  "amount" | "dropSize" | "refraction" | "airflow" | "wipers" | "quality" | "seed" | "enabled" | "time" | "timeScale"
>;

/** From dry to an amount of 1: in the heaviest rain, and back. */
const WETTING_SECONDS = 2;
const DRYING_SECONDS = 40;
const DRAINING_SECONDS = 6;
/** The amounts over which runners come, and a film. */
const RUNNING = [0.25, 1.1];
const FILM = [0.6, 1.1];

/**
 * Rain on the window or windscreen that the player looks through: drops that show the scene upside down, run, and give
 * way to the airflow and to wipers. The pane keeps its own material.
 * @example
 * windscreen.addBehavior(new WetGlass({ wipers: [leftBlade, rightBlade] }));
 */
export class WetGlass extends TimedEffectBehavior<TransformNode> {
  /** How much water is on the glass, from 0 to 1, under cover too. Default null: it follows the rain that reaches it. */
  declare public amount: number | null;

  /** Multiplies the size of the drops, from 0.1 to 20. Default 1, at which they are 1 to 6 mm. */
  declare public dropSize: number;

  /** Whether each drop shows the scene behind it, upside down. Default true, but not on low. */
  declare public refraction: boolean;

  /** Whether the pane's own motion drives the drops up and sideways. Default true. */
  declare public airflow: boolean;

  /** Blades, which you animate. Glass that one passes within 5 cm of is swept. Default null: none. */
  declare public wipers: MeshFilter | null;

  /** Sets the size of the shelter map, and the default of `refraction`. Default "medium". */
  declare public quality: Quality;

  /** Picks the pattern of the drops. Any finite number. Default 1. */
  declare public seed: number;

  private panes: GlassPanes | null = null;
  /** The water on the glass now. Null takes what steady weather would have left. */
  private level: number | null = null;
  private flowing = 0;
  private jumpsSeen = 0;

  public constructor(options?: IWetGlassOptions) {
    const rules = {
      amount: nullable(numberOption(0, 0, 1)),
      dropSize: numberOption(1, 0.1, 20),
      refraction: byQuality(booleanOption(true), { low: false, medium: true, high: true }),
      airflow: booleanOption(true),
      wipers: meshFilterOption(),
      quality: qualityOption(),
      seed: numberOption(1),
    };
    super("WetGlass", { TransformNode }, rules, options);
  }

  protected override onJoin(node: TransformNode, _scene: Scene, cleanup: Cleanup): void {
    cleanup.add(() => (this.level = null));
    cleanup.add(showSliders<WetGlass>(node, this, { dropSize: [0.1, 4] }));
  }

  protected override onAttach(node: TransformNode, _scene: Scene, cleanup: Cleanup): void {
    this.panes = new GlassPanes(node, this, cleanup, (message) => this.warn(message));
    cleanup.add(() => (this.panes = null));
    this.panes.scan();
  }

  protected override onOptionChanged(name: string): void {
    if (name === "wipers") this.panes?.findWipersAgain();
    if (name === "enabled") this.panes?.scan();
  }

  protected override onTimeSet(): void {
    this.level = null;
    this.panes?.reset();
  }

  protected override isReady(): boolean {
    return this.panes!.isReady();
  }

  protected override onTick(seconds: number): void {
    super.onTick(seconds * weatherOf(this.getScene()!).pace);
  }

  protected override onUpdate(): void {
    const { time, timeStep: seconds, dropSize, seed } = this;
    const { rate, jumps } = weatherOf(this.getScene()!);
    if (jumps !== this.jumpsSeen) this.level = null;
    this.jumpsSeen = jumps;
    const steady = this.amount ?? amountInRain(rate);
    const before = this.amount ?? this.level ?? steady;
    const wetting = (seconds * steady) / WETTING_SECONDS;
    const amount = (this.level = clamp(steady, before - seconds / DRYING_SECONDS, before + wetting));
    // Runners and the film drain much sooner than drops dry.
    const flowing = (this.flowing = clamp(steady, this.flowing - seconds / DRAINING_SECONDS, amount));
    const water = { time, amount, running: ramp(RUNNING, flowing), film: ramp(FILM, flowing), dropSize, seed };
    this.panes!.update({ ...water, isFed: steady > 0, everywhere: this.amount !== null }, seconds, wetting);
  }
}
