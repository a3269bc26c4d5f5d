import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders, type IInspectorHost } from "../core/inspector.js";
import type { MeshFilter } from "../core/meshFilter.js";
import { booleanOption, meshFilterOption, nullable, numberOption, qualityOption } from "../core/optionRules.js";
import type { Quality } from "../core/quality.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { weatherOf } from "../weather/weather.js";
import { wetnessAfter } from "./soak.js";
import { WetInputs } from "./wetInputs.js";
import { wetMeshesOf } from "./wetMeshes.js";

/** The options of `WetSurfaces`, each documented by its property of the same name. */
export type IWetSurfacesOptions = OptionsOf<
  WetSurfaces,
  | "wetness"
  | "followRain"
  | "soakTime"
  | "dryTime"
  | "porosity"
  | "pooling"
  | "exclude"
  | "quality"
  | "enabled"
  | "time"
  | "timeScale"
>;

/**
 * Darkens and glosses the Standard, PBR and OpenPBR materials of a scene or of one model, wherever rain reaches them.
 * Level ground gathers standing water, and walls and hulls get trickles.
 * @example
 * new RainSystem().attach(scene);
 * new WetSurfaces().attach(scene);
 */
export class WetSurfaces extends TimedEffectBehavior<Scene | TransformNode> {
  /** Whether `wetness` rises in the scene's rain and sinks after it. Default true, unless `wetness` is given. */
  declare public followRain: boolean;

  /** The seconds that things take to soak in 10 mm/h of rain, from 0.01 to 10⁶. Heavier rain is faster. Default 6. */
  declare public soakTime: number;

  /** The seconds that things take to dry, from 0.01 to 10⁶. Default 90. */
  declare public dryTime: number;

  /** How much water darkens things, from 0 (plastic) to 1 (brick). Default null: the rougher, the more porous. */
  declare public porosity: number | null;

  /** The share of soaked, level ground that is under standing water, from 0 to 1. Default 0.2. */
  declare public pooling: number;

  /** Meshes that stay dry. Default null: none. */
  declare public exclude: MeshFilter | null;

  /** Sets the size of the shelter map. "low" has no rings or trickles, and "high" more rings. Fixed. Default "medium". */
  declare public readonly quality: Quality;

  private inputs: WetInputs | null = null;
  /** The wetness that the user gave last, from which a jump in time starts. */
  private givenWetness: number;
  private jumped: boolean;

  public constructor(options?: IWetSurfacesOptions) {
    const rules = {
      wetness: numberOption(0, 0, 1),
      followRain: booleanOption(options?.wetness === undefined),
      soakTime: numberOption(6, 0.01, 1e6),
      dryTime: numberOption(90, 0.01, 1e6),
      porosity: nullable(numberOption(0, 0, 1)),
      pooling: numberOption(0.2, 0, 1),
      exclude: meshFilterOption(),
      quality: qualityOption(),
    };
    super("WetSurfaces", { Scene, TransformNode }, rules, options);
    this.givenWetness = this.wetness;
    this.jumped = this.time !== 0;
  }

  /** From 0 (dry) to 1 (soaked). Default 0. With `followRain` it moves on from whatever it is set to. */
  public get wetness(): number {
    return this.options.get("wetness");
  }

  public set wetness(wetness: number) {
    this.options.set("wetness", wetness);
    this.givenWetness = this.wetness;
    this.jumped = false;
  }

  protected override onAttach(target: Scene | TransformNode, scene: Scene, cleanup: Cleanup): void {
    const root = target instanceof TransformNode ? target : null;
    const inputs = (this.inputs = cleanup.own(new WetInputs(scene, this)));
    cleanup.add(() => (this.inputs = null));
    cleanup.add(wetMeshesOf(scene).add({ settings: this, root, inputs, warn: (message) => this.warn(message) }));
    // A scene has no page for custom sliders, but a texture has.
    const page = (root ?? wetMeshesOf(scene).noise) as IInspectorHost;
    cleanup.add(showSliders<WetSurfaces>(page, this, { wetness: [0, 1], pooling: [0, 1] }));
    this.onOptionChanged("enabled");
  }

  protected override onOptionChanged(name: string): void {
    if (!this.inputs || name !== "enabled") return;
    this.inputs.shelter.active = this.enabled;
    wetMeshesOf(this.getScene()!).scan();
  }

  protected override onTimeSet(): void {
    this.jumped = true;
  }

  protected override isReady(): boolean {
    const { shelter } = this.inputs!;
    const materialsReady = wetMeshesOf(this.getScene()!).isReady();
    return shelter.isReady() && materialsReady;
  }

  protected override onUpdate(): void {
    const scene = this.getScene()!;
    const { rate } = weatherOf(scene);
    if (this.followRain) {
      const start = this.jumped ? this.givenWetness : this.wetness;
      const seconds = this.jumped ? Math.max(this.time, 0) : this.timeStep;
      this.options.store("wetness", wetnessAfter(start, seconds, rate, this.soakTime, this.dryTime));
    }
    this.jumped = false;
    this.inputs!.shelter.idle = this.wetness === 0;
    wetMeshesOf(scene).scanOnceAFrame();
  }
}
