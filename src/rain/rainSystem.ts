import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { matchesFilter, type MeshFilter } from "../core/meshFilter.js";
import type { OptionRules } from "../core/optionStore.js";
import type { Quality } from "../core/quality.js";
import { HISTORY } from "../core/timedBehavior.js";
import { WORLD_LAYERS } from "../engine/cameras.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { watchUploads } from "../engine/meshes/bufferVersions.js";
import { isSettled } from "../render/textures.js";
import { FallMotion, type SavedFall } from "../weather/precipitation/fallMotion.js";
import { Precipitation } from "../weather/precipitation/precipitation.js";
import { exposureAt } from "../weather/shelter/exposure.js";
import { levelGroupOf } from "../weather/shelter/levelGroup.js";
import { weatherOf } from "../weather/weather.js";
import { Drips } from "./drips/drips.js";
import { Runoff } from "./drips/runoff.js";
import { DropLayer } from "./dropLayer.js";
import { addGlowLayer } from "./glowLayer.js";
import { Mist } from "./mist.js";
import { RainMaterial } from "./rainMaterial.js";
import { RAIN_QUALITY, shareOfDrops } from "./rainSettings.js";
import * as rule from "../core/optionRules.js";

/** The options of a `RainSystem`. Each is also a property of it. */
export type IRainSystemOptions = OptionsOf<
  RainSystem,
  | "rate"
  | "wind"
  | "gusts"
  | "maxDrops"
  | "radius"
  | "adaptToView"
  | "color"
  | "opacity"
  | "seed"
  | "streakLength"
  | "streakWidth"
  | "texture"
  | "shelter"
  | "shelterExclude"
  | "splashes"
  | "drips"
  | "mist"
  | "layerMask"
  | "renderingGroupId"
  | "quality"
  | "enabled"
  | "time"
  | "timeScale"
>;

/** The options of `RainSystem.exposureAt`. */
export interface IExposureOptions {
  /** Meshes and dry volumes that give no cover, such as the player. Default null: none. */
  ignore?: MeshFilter | null | undefined;
  /** The radius of a level disc about the point, in metres, from 0 to 1,000. Default 0: the point alone. */
  radius?: number | undefined;
}

type RainHistory = SavedFall & { runoff: number | null };

function rules(options?: IRainSystemOptions): OptionRules {
  return {
    rate: rule.numberOption(10, 0, 500),
    wind: rule.vector3Option(new Vector3(0, 0, 0), -200, 200),
    gusts: rule.numberOption(0.3, 0, 1),
    maxDrops: {
      ...rule.fixed(rule.integerOption(1, 1, 1_000_000)),
      defaultFor: (quality) => RAIN_QUALITY[quality].maxDrops,
    },
    radius: rule.numberOption(15, 0.5, 1000),
    adaptToView: rule.booleanOption(options?.radius === undefined),
    color: rule.colorOption(new Color3(0.8, 0.8, 0.8)),
    opacity: rule.numberOption(1, 0, 1),
    seed: rule.numberOption(1),
    streakLength: rule.numberOption(1, 0, 100),
    streakWidth: rule.numberOption(1, 0, 100),
    texture: rule.textureOption(),
    shelter: rule.booleanOption(true),
    shelterExclude: rule.meshFilterOption(),
    splashes: rule.booleanOption(true),
    drips: { ...rule.booleanOption(true), defaultFor: (quality) => quality !== "low" },
    mist: rule.numberOption(0.5, 0, 1),
    layerMask: rule.integerOption(WORLD_LAYERS, 0, 0xffffffff),
    renderingGroupId: rule.integerOption(0, 0, 3),
    quality: rule.qualityOption(),
  };
}

/**
 * Rain that falls through the world, stops at roofs, splashes, and takes the scene's light. On a scene it falls for every
 * active camera; on a camera, for that one alone.
 * @example
 * new RainSystem({ rate: 25, wind: new Vector3(2, 0, 0) }).attach(scene);
 */
export class RainSystem extends TimedEffectBehavior<Scene | Camera> {
  /** mm/h, from 0 to 500: 1 is drizzle and 50 a downpour. Sets the drops' number, sizes and speeds. Default 10. */
  declare public rate: number;
  /** m/s, each part within ±200. Default zero. */
  declare public wind: Vector3;
  /** How strongly waves of denser rain sweep through, and the wind surges, from 0 to 1. Default 0.3. */
  declare public gusts: number;
  /** The budget of streaks, reached at 50 mm/h, from 1 to 1,000,000. Default by quality: 8,000, 30,000 or 100,000. */
  declare public readonly maxDrops: number;
  /** How far single streaks are drawn, in metres, from 0.5 to 1,000. Default 15. */
  declare public radius: number;
  /**
   * Whether streaks, splashes, mist and shelter suit what the camera looks at, from 0.3 m to 300 m away. `radius` is then
   * that for someone on foot. Default true, unless `radius` is given or set.
   */
  declare public adaptToView: boolean;
  /** The colour of the rain under a white light of intensity 1. Default 0.8 grey. */
  declare public color: Color3;
  /** From 0 to 1, where 1 is the tuned, translucent look. Default 1. */
  declare public opacity: number;
  /** Picks the pattern: any finite number. Default 1. */
  declare public seed: number;
  /** Multiplies the streaks' length, from 0 to 100. Default 1. */
  declare public streakLength: number;
  /** Multiplies the streaks' width, from 0 to 100. Default 1. */
  declare public streakWidth: number;
  /** An image of one streak, head down, on black or on transparent. Default null: the built-in soft one. */
  declare public texture: BaseTexture | null;
  /** Whether every visible mesh, glass too, keeps the rain off what is under it. Splashes need it. Default true. */
  declare public shelter: boolean;
  /** Meshes that the rain falls through, besides sky boxes. Default null: none. */
  declare public shelterExclude: MeshFilter | null;
  /** Whether drops splash where they land. Default true. */
  declare public splashes: boolean;
  /** Whether water falls from the edges of whatever shelters. It needs `shelter`. Default true; false on low. */
  declare public drips: boolean;
  /** Haze that grows with distance, with curtains of rain in it, from 0 to 1. Default 0.5. */
  declare public mist: number;
  /** Rain on a scene falls for the cameras that share a bit with this 32-bit mask. Default 0x0FFFFFFF, as a mesh's. */
  declare public layerMask: number;
  /** Sets the default of `maxDrops`, the shelter's detail, the number of lamps, and whether there are drips, bounced spray, curtains and glows. Default "medium". */
  declare public quality: Quality;

  private readonly motion = new FallMotion();
  private readonly runoff = new Runoff();
  private readonly dropMaterial = new RainMaterial();
  private volumes: readonly AbstractMesh[] = [];
  private failedTexture: BaseTexture | null = null;
  private precipitation: Precipitation | null = null;
  private drops: DropLayer | null = null;
  private haze: Mist | null = null;
  private dripping: Drips | null = null;
  private adaptationChosen: boolean;
  private groupChosen: boolean;

  /** Needs no scene. Throws a `RangeError` or `TypeError` for a bad option. */
  public constructor(options?: IRainSystemOptions) {
    super("RainSystem", { Scene, Camera }, rules(options), options);
    this.adaptationChosen = options?.adaptToView !== undefined;
    this.groupChosen = options?.renderingGroupId !== undefined;
  }

  /** The rendering group that the rain is drawn in, from 0 to 3. Default: the level's, which is the one that covers the most ground. */
  public get renderingGroupId(): number {
    return this.options.get("renderingGroupId");
  }

  public set renderingGroupId(group: number) {
    this.options.set("renderingGroupId", group);
    this.groupChosen = group !== undefined;
  }

  /** The streaks now spent on each view, from 0 to `maxDrops`. It is 0 while detached or disabled. */
  public get activeDrops(): number {
    return this.drops && this.enabled ? Math.ceil(this.maxDrops * shareOfDrops(this.rate)) : 0;
  }

  /**
   * The material of the streaks and splashes, or null while detached. Edit and build it, or set an edited clone of it.
   * Setting null brings back the rain's own.
   */
  public get material(): NodeMaterial | null {
    return this.dropMaterial.get();
  }

  public set material(material: NodeMaterial | null) {
    this.dropMaterial.set(material);
  }

  /** @internal */
  public get [HISTORY](): RainHistory {
    this.options.acceptEdits();
    return { ...this.motion.saved, runoff: this.runoff.level };
  }

  /** @internal */
  public set [HISTORY](saved: RainHistory) {
    this.runoff.level = saved.runoff;
    this.motion.saved = saved;
  }

  /** The meshes given to `addDryVolume`. Default none. */
  public get dryVolumes(): readonly AbstractMesh[] {
    return this.volumes;
  }

  /**
   * How open a world point is to this rain: 0 if it is covered and 1 under open sky, or with a `radius` the open share of
   * that disc. It casts rays on the CPU, so it is right anywhere and from the first call. It is 1 while detached.
   * @example
   * const inTheRain = rain.exposureAt(player.position, { ignore: [player], radius: 0.5 });
   */
  public exposureAt(point: Vector3, options?: IExposureOptions): number {
    const parse = <T>(name: string, optionRule: rule.IOptionRule<T>, value: unknown): T =>
      rule.parseOption("RainSystem", `the ${name} of exposureAt`, optionRule, value, false);
    parse("point", rule.vector3Option(Vector3.ZeroReadOnly), point ?? null);
    // `points.map(rain.exposureAt, rain)` passes an index.
    if (!Number.isInteger(options)) rule.checkOptionNames("RainSystem.exposureAt", options, ["ignore", "radius"]);
    const ignore = parse("ignore", rule.meshFilterOption(), options?.ignore);
    const radius = parse("radius", rule.numberOption(0, 0, 1000), options?.radius);
    const scene = this.getScene();
    return scene ? exposureAt(scene, point, this, { ignores: (mesh) => matchesFilter(ignore, mesh), radius }) : 1;
  }

  /** Keeps the rain out of the mesh's oriented bounding box, as for a car's cabin. The mesh may move, and be invisible. */
  public addDryVolume(mesh: AbstractMesh): void {
    if (!(mesh instanceof AbstractMesh)) {
      throw new TypeError(`RainSystem: a dry volume must be a mesh, not ${rule.describeValue(mesh)}.`);
    }
    this.volumes = [...this.volumes.filter((other) => other !== mesh && !other.isDisposed()), mesh];
  }

  /** Lets the rain into a dry volume again. Safe for a mesh that is not one. */
  public removeDryVolume(mesh: AbstractMesh): void {
    this.volumes = this.volumes.filter((other) => other !== mesh);
  }

  protected override onJoin(_target: Scene | Camera, scene: Scene, cleanup: Cleanup): void {
    cleanup.add(weatherOf(scene).addRain(this));
    cleanup.add(() => this.onTimeSet());
    cleanup.own(this.dropMaterial);
    cleanup.add(watchUploads(scene.getEngine()));
  }

  protected onAttach(target: Scene | Camera, _scene: Scene, cleanup: Cleanup): void {
    const { lamps, glow } = RAIN_QUALITY[this.quality];
    const onError = (message: string): void => this.setFailure(message);
    const precipitation = new Precipitation(this, this.motion, target, lamps, cleanup, onError);
    this.haze = new Mist(precipitation, this, cleanup, onError);
    this.haze.followSettings();
    if (glow) addGlowLayer(precipitation, this);
    const drops = (this.drops = new DropLayer(precipitation, this, cleanup));
    this.dropMaterial.follow(drops.layer, cleanup);
    this.dripping = new Drips(precipitation, this, this.runoff, cleanup);
    this.precipitation = precipitation;
    cleanup.add(() => (this.precipitation = this.drops = this.haze = this.dripping = null));
    const sliders = { rate: [0, 200], gusts: [0, 1], mist: [0, 1], opacity: [0, 1], radius: [1, 50] } as const;
    cleanup.add(
      showSliders<RainSystem>(drops.layer.material, this, { ...sliders, streakLength: [0, 4], streakWidth: [0, 4] }),
    );
  }

  protected override onOptionChanged(name: string): void {
    this.adaptationChosen ||= name === "adaptToView";
    if (name === "radius" && !this.adaptationChosen) this.options.store("adaptToView", false);
    this.precipitation?.followSettings();
    this.haze?.followSettings();
  }

  protected override onTimeSet(): void {
    this.motion.reset();
    this.runoff.level = null;
    this.precipitation?.forgetPast();
  }

  protected override isReady(): boolean {
    this.reportFailedTexture();
    const parts = [this.precipitation!, this.haze!, this.drops!, this.dripping!].map((part) => part.isReady());
    return parts.every(Boolean) && isSettled(this.texture);
  }

  protected override onUpdate(): void {
    this.reportFailedTexture();
    if (!this.groupChosen) this.options.set("renderingGroupId", levelGroupOf(this.getScene()!, this.layerMask));
    this.drops!.update(this.timeStep > 0);
    this.haze!.update();
    this.dripping!.update(this.timeStep);
  }

  private reportFailedTexture(): void {
    const { texture } = this;
    if (!texture?.loadingError || texture === this.failedTexture) return;
    this.failedTexture = texture;
    this.warn(`the texture "${texture.name}" did not load, so the built-in streak is drawn.`);
  }
}
