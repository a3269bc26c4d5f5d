import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders, type IInspectorHost } from "../core/inspector.js";
import type { MeshFilter } from "../core/meshFilter.js";
import {
  booleanOption,
  byQuality,
  checkPoint,
  choiceOption,
  meshFilterOption,
  nullable,
  numberOption,
  parseOption,
  qualityOption,
} from "../core/optionRules.js";
import type { Quality } from "../core/quality.js";
import { HISTORY } from "../core/timedBehavior.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { groundWaterOf } from "../weather/groundWater.js";
import { weatherOf } from "../weather/weather.js";
import { Beads } from "./beads/beads.js";
import { weatheringRates, wetnessAfter } from "./soak.js";
import { Vehicles } from "./water/vehicles.js";
import { WaterQuery } from "./water/waterQuery.js";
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
  | "reflection"
  | "beads"
  | "spray"
  | "exclude"
  | "quality"
  | "enabled"
  | "time"
  | "timeScale"
>;

/** The wetness that the user gave last, and its time. While `pending`, the next frame works the wetness out from these. */
export type WetnessStart = { wetness: number; time: number; pending: boolean };

/**
 * Darkens and glosses the Standard, PBR and OpenPBR materials of a scene or of one model, wherever rain reaches them.
 * The ground mirrors the scene and gathers water in its hollows, and walls and hulls get trickles.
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

  /** From 0 to 1: the share of soaked, flat ground that is under water. Hollows fill with it, at 1 to the brim. Default 0.2. */
  declare public pooling: number;

  /** Whether wet ground mirrors the `"scene"`, or only the sky and lights (`"environment"`). Default "scene", but not on low. */
  declare public reflection: "scene" | "environment";

  /** From 0 to 1: drops that stand and run on smooth things, such as paint and glass. Default 1, but 0 on low. */
  declare public beads: number;

  /** From 0 to 10: the spray and tracks of vehicles that have no `Wader`, above 5 m/s. Default 1, but 0 on low. */
  declare public spray: number;

  /** Meshes that stay dry. Default null: none. */
  declare public exclude: MeshFilter | null;

  /** Sets the size of the shelter map. "low" has no rings or trickles, and "high" more rings. Default "medium". */
  declare public quality: Quality;

  private inputs: WetInputs | null = null;
  private beading: Beads | null = null;
  private query: WaterQuery | null = null;
  private vehicles: Vehicles | null = null;
  private start: WetnessStart;
  /** Whether what each spot remembers is of another past. */
  private forgets = false;

  public constructor(options?: IWetSurfacesOptions) {
    const rules = {
      wetness: numberOption(0, 0, 1),
      followRain: booleanOption(options?.wetness === undefined),
      soakTime: numberOption(6, 0.01, 1e6),
      dryTime: numberOption(90, 0.01, 1e6),
      porosity: nullable(numberOption(0, 0, 1)),
      pooling: numberOption(0.2, 0, 1),
      reflection: {
        ...choiceOption("scene", ["scene", "environment"]),
        defaultFor: (quality: Quality) => (quality === "low" ? "environment" : "scene"),
      },
      beads: byQuality(numberOption(1, 0, 1), { low: 0, medium: 1, high: 1 }),
      spray: byQuality(numberOption(1, 0, 10), { low: 0, medium: 1, high: 1 }),
      exclude: meshFilterOption(),
      quality: qualityOption(),
    };
    super("WetSurfaces", { Scene, TransformNode }, rules, options);
    const time = options?.wetness === undefined ? 0 : this.time;
    this.start = { wetness: this.wetness, time, pending: time !== this.time };
  }

  /** From 0 (dry) to 1 (soaked). Default 0. With `followRain` it moves on from whatever it is set to. */
  public get wetness(): number {
    return this.options.get("wetness");
  }

  public set wetness(wetness: number) {
    this.options.set("wetness", wetness);
    this.start = { wetness: this.wetness, time: 0, pending: false };
  }

  /** @internal */
  public get [HISTORY](): WetnessStart {
    return { ...this.start };
  }

  /** @internal */
  public set [HISTORY](start: WetnessStart) {
    this.start = { ...start };
    this.forgets = true;
  }

  /** How wet the ground under a world point is, from 0 to 1, as it is drawn. It is 0 while detached. */
  public wetnessAt(point: Vector3): number {
    const spot = checkPoint("WetSurfaces", point);
    return this.query?.wetnessAt(spot) ?? 0;
  }

  /** The standing water on the ground under a world point: from 0 (none) to 1 (the bottom of a full pool). */
  public depthAt(point: Vector3): number {
    const spot = checkPoint("WetSurfaces", point);
    return this.query?.depthAt(spot) ?? 0;
  }

  /** Starts a wave in the standing water under a world point, if there is any. `strength` is from 0 to 10: 1 is a firm step. */
  public splash(point: Vector3, strength = 1): void {
    const force = parseOption("WetSurfaces", "strength", numberOption(1, 0, 10), strength, true);
    const spot = checkPoint("WetSurfaces", point);
    this.query?.splash(spot, force);
  }

  protected override onAttach(target: Scene | TransformNode, scene: Scene, cleanup: Cleanup): void {
    const root = target instanceof TransformNode ? target : null;
    const covers = (mesh: AbstractMesh): boolean => wetMeshesOf(scene).choose(mesh)?.settings === this;
    const inputs = (this.inputs = new WetInputs(scene, this, covers, cleanup));
    const scope = { settings: this, root, inputs, warn: (message: string) => this.warn(message) };
    this.query = new WaterQuery(scene, this, inputs, covers);
    this.beading = new Beads(scene, this, covers, inputs.shelter, cleanup);
    this.vehicles = cleanup.own(
      new Vehicles(scene, this, inputs.grounds, covers, (message) => this.setFailure(message)),
    );
    cleanup.add(() => (this.inputs = this.query = this.beading = this.vehicles = null));
    cleanup.add(wetMeshesOf(scene).add(scope));
    cleanup.add(groundWaterOf(scene).add(this.query));
    // A scene has no page for custom sliders, but a texture has.
    const page = (root ?? wetMeshesOf(scene).noise) as IInspectorHost;
    cleanup.add(showSliders<WetSurfaces>(page, this, { wetness: [0, 1], pooling: [0, 1], beads: [0, 1] }));
    this.onOptionChanged("enabled");
  }

  protected override onOptionChanged(name: string): void {
    if (!this.inputs || name !== "enabled") return;
    this.inputs.shelter.active = this.enabled;
    this.inputs.grounds.lee.update();
    if (!this.enabled) this.inputs.grounds.follow([]);
    wetMeshesOf(this.getScene()!).scan();
  }

  protected override onTimeSet(): void {
    this.start.pending = true;
    this.beading?.reset();
  }

  protected override isReady(): boolean {
    const { shelter, grounds } = this.inputs!;
    this.beading!.compile();
    grounds.lee.update();
    return [
      wetMeshesOf(this.getScene()!).isReady(),
      shelter.isReady(),
      this.vehicles!.isReady(),
      !this.enabled || grounds.isReady(),
    ].every(Boolean);
  }

  protected override onUpdate(): void {
    const scene = this.getScene()!;
    const { rate } = weatherOf(scene);
    const { start } = this;
    if (this.followRain) {
      const before = start.pending ? start.wetness : this.wetness;
      const seconds = start.pending ? Math.max(this.time - start.time, 0) : this.timeStep;
      this.options.store("wetness", wetnessAfter(before, seconds, rate, this.soakTime, this.dryTime));
    }
    const inputs = this.inputs!;
    const { wetness, timeStep: seconds } = this;
    // Until the clock has run, and whenever it is set, all is as steady weather would have made it.
    inputs.remembers = this.followRain && !start.pending && !this.forgets && (inputs.remembers || seconds > 0);
    start.pending = this.forgets = false;
    inputs.shelter.idle = wetness === 0;
    inputs.grounds.update({
      wetness,
      seconds,
      remembers: inputs.remembers,
      ...weatheringRates(rate, this.soakTime, this.dryTime),
    });
    this.beading!.update(seconds);
    this.vehicles!.update();
    wetMeshesOf(scene).scanOnceAFrame();
  }
}
