import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { numberOption, parseOption } from "../core/optionRules.js";
import type { Quality } from "../core/quality.js";
import { Drift } from "../core/runningTotal.js";
import { HISTORY, REWOUND, SLEW } from "../core/timedBehavior.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { LensDrops, type ILensDropsOptions } from "../glass/lensDrops.js";
import { Lightning, type ILightningOptions } from "../lightning/lightning.js";
import { RainSystem, type IRainSystemOptions } from "../rain/rainSystem.js";
import { WeatherSound, type IWeatherSoundOptions } from "../sound/weatherSound.js";
import { weatherOf } from "../weather/weather.js";
import { WetSurfaces, type IWetSurfacesOptions } from "../wet/wetSurfaces.js";
import { expandPreset, presetOption, turnedWind, type IStormPreset, type StormPresetName } from "./presets.js";
import { ClockSync } from "./state/clockSync.js";
import { restoreState, writeState, type IStormState, type StormHistory } from "./state/stormState.js";
import { WeatherCourse } from "./state/weatherCourse.js";
import { stormRules } from "./stormRules.js";
import { StormSky } from "./stormSky.js";

/** The options of `Storm`. Options given for a part come before the first preset's values. */
export type IStormOptions = OptionsOf<
  Storm,
  | "preset"
  | "windDirection"
  | "clouds"
  | "cloudColor"
  | "dimming"
  | "quality"
  | "seed"
  | "layerMask"
  | "enabled"
  | "time"
  | "timeScale"
> & {
  /** Options for the rain. */
  rain?: IRainSystemOptions | undefined;
  /** Options for the wet surfaces, or false for none. */
  wetSurfaces?: IWetSurfacesOptions | false | undefined;
  /** Options for the lightning, or false for none. With `strikesPerMinute` 0, no preset makes it strike by itself. */
  lightning?: ILightningOptions | false | undefined;
  /** True, or options for `LensDrops`, to have the rain wet the main camera's lens. Default false. */
  lens?: ILensDropsOptions | boolean | undefined;
  /** True, or options for a `WeatherSound`, to make the storm heard. Default false. */
  sound?: IWeatherSoundOptions | boolean | undefined;
};

type StormPart = RainSystem | WetSurfaces | Lightning | LensDrops | WeatherSound;

/**
 * Whole weather in one line: rain, wet surfaces, lightning, a deck of clouds and dimmer daylight. Its `enabled`, `seed`,
 * `quality`, `layerMask`, `time` and `timeScale` pass on to its parts.
 * @example
 * const storm = new Storm({ preset: "drizzle" });
 * storm.attach(scene);
 * await storm.transitionToAsync("thunderstorm", 20);
 */
export class Storm extends TimedEffectBehavior<Scene> {
  /**
   * Every preset's wind is turned to blow this way, at its own speed. The length and y do not count. Default null: the
   * preset's own direction.
   */
  declare public windDirection: Vector3 | null;
  /** Whether a deck of clouds covers the sky. Default true. */
  declare public clouds: boolean;
  /** Multiplies the colour of the clouds, which otherwise follows the daylight. Each part at least 0. Default white. */
  declare public cloudColor: Color3;
  /** How much of the preset's gloom dims the daylight and greys the fog, from 0 (none) to 1. Default 1. */
  declare public dimming: number;
  /** `"low"`, `"medium"` (default) or `"high"`, for the clouds and each part that has not been given its own. */
  declare public quality: Quality;
  /** Picks the pattern of the clouds, the rain and the lightning. Any finite number. Default 1. */
  declare public seed: number;
  /** Which cameras see the clouds, the rain and the bolts, as for a mesh. 32 bits. Default 0x0fffffff. */
  declare public layerMask: number;
  /** The storm's rain. */
  declare public readonly rain: RainSystem;
  /** The storm's wet surfaces, or null if it was made without. */
  declare public readonly wetSurfaces: WetSurfaces | null;
  /** The storm's lightning, or null if it was made without. */
  declare public readonly lightning: Lightning | null;
  /** The drops on the main camera's lens, or null if it was made without. */
  declare public readonly lens: LensDrops | null;
  /** The storm's sound, or null if it was made without. */
  declare public readonly sound: WeatherSound | null;

  private readonly parts: StormPart[];
  /** The parts that were on when the storm was switched off. */
  private readonly switchedOff: StormPart[] = [];
  /** The parts that were given a quality of their own. */
  private readonly ownQuality = new Set<object>();
  private passedQuality: Quality;
  private readonly course: WeatherCourse;
  private readonly sync = new ClockSync();
  private readonly cloudDrift = new Drift();
  private sky: StormSky | null = null;

  public constructor(options?: IStormOptions) {
    super("Storm", { Scene }, stormRules(), options);
    const preset = expandPreset(this.preset);
    const { rate, gusts, mist, strikesPerMinute } = preset;
    const wind = turnedWind(preset.wind, this.windDirection);
    const { quality, seed, layerMask, time, timeScale } = this;
    const clock = { time, timeScale };
    const shared = { ...clock, seed, layerMask };
    this.passedQuality = quality;
    this.parts = [
      this.createPart("rain", RainSystem, { ...shared, quality, rate, wind, gusts, mist }),
      this.createPart("wetSurfaces", WetSurfaces, { ...clock, quality }),
      this.createPart("lightning", Lightning, { ...shared, strikesPerMinute }),
      this.createPart("lens", LensDrops, { ...clock, seed }),
      this.createPart("sound", WeatherSound, { ...clock, seed }),
    ].filter((part) => part !== null);
    this.course = new WeatherCourse(this, (options?.lightning || undefined)?.strikesPerMinute !== 0);
    this.switchParts();
  }

  /**
   * The weather: `"clear"`, `"drizzle"`, `"rain"`, `"downpour"`, `"thunderstorm"` (default), or one's own. Setting it
   * changes the weather at once. During a transition it is where that leads.
   */
  public get preset(): StormPresetName | IStormPreset {
    return this.options.get("preset");
  }

  public set preset(preset: StormPresetName | IStormPreset) {
    this.options.set("preset", preset);
    this.course.arrive();
  }

  /** The weather as it is now, in mid-transition too, and with what has been set on the parts. A new copy each time. */
  public get current(): Required<IStormPreset> {
    this.options.acceptEdits();
    return this.course.current;
  }

  /** @internal */
  public get [HISTORY](): StormHistory {
    this.options.acceptEdits();
    const sync = { ...this.sync.saved, rewound: this[REWOUND] };
    return { ...this.course.saved, cloudDrift: this.cloudDrift.saved, sync };
  }

  /** @internal */
  public set [HISTORY](history: StormHistory) {
    this.course.saved = history;
    this.cloudDrift.saved = history.cloudDrift;
    this.sync.saved = history.sync;
    this[REWOUND] = history.sync.rewound;
  }

  /**
   * Changes the weather smoothly from what it is now, over `seconds` of `time` (at least 0, default 10). Resolves on
   * arrival, or when a later change takes over. Detaching or setting `time` completes it at once.
   */
  public transitionToAsync(preset: StormPresetName | IStormPreset, seconds?: number): Promise<void> {
    const duration = parseOption("Storm", "seconds", numberOption(10, 0), seconds, false);
    this.options.store("preset", parseOption("Storm", "preset", presetOption(), preset, false));
    return this.course.beginAsync(this.sky ? duration : 0);
  }

  /**
   * The weather as plain JSON, for a saved game or a player who joins late. It holds no player's settings, such as
   * `quality` or `reducedFlashes`.
   */
  public serialize(): IStormState {
    return writeState(this);
  }

  /**
   * Goes on from what `serialize` returned, attached or not. A state that is damaged, or of a later version, throws an
   * error that names the cause and changes nothing.
   */
  public restore(state: IStormState): void {
    restoreState(this, state);
    for (const part of this.parts) part[REWOUND] = this[REWOUND];
  }

  /**
   * Runs the clock faster or slower until it agrees with a server's `time`, which takes at most 2 s. Nothing jumps or
   * is reset, and no strike is lost or doubled. Call it as often as the server's time is known.
   */
  public syncTime(time: number): void {
    this.sync.aim(parseOption("Storm", "time", numberOption(0, -1e12, 1e12), time ?? null, false) - this.time);
  }

  /** Resolves when the clouds and every part can draw. Rejects with the cause when one cannot. */
  public override async whenReadyAsync(): Promise<void> {
    await Promise.all([super.whenReadyAsync(), ...this.parts.map((part) => part.whenReadyAsync())]);
  }

  protected override onJoin(scene: Scene, _scene: Scene, cleanup: Cleanup): void {
    cleanup.add(() => {
      this.course.finish();
      this.cloudDrift.reset();
    });
    for (const part of this.parts) {
      part.attach(scene);
      cleanup.add(() => part.detach());
    }
  }

  protected override onAttach(scene: Scene, _scene: Scene, cleanup: Cleanup): void {
    this.sky = new StormSky(scene, this, this.cloudDrift, cleanup, (message) => this.setFailure(message));
    cleanup.add(() => (this.sky = null));
    cleanup.add(showSliders(this.sky.deck.sky.material, this as Storm, { dimming: [0, 1], timeScale: [0, 4] }));
    if (!this.enabled) this.sky.rest();
  }

  protected override isReady(): boolean {
    return this.sky!.isReady();
  }

  protected override onOptionChanged(name: string): void {
    if (name === "enabled" && !this.enabled) this.sky?.rest();
    if (name === "enabled") this.switchParts();
    if (name === "windDirection") this.course.turnWind();
    if (name === "quality") this.passOnQuality();
    if (name === "seed" || name === "layerMask" || name === "timeScale") this.passOn(name);
  }

  protected override onTimeSet(): void {
    this.course.finish();
    this.cloudDrift.reset();
    this.sync.stop();
    if (this.sky) weatherOf(this.getScene()!).jumps++;
    this.passOn("time");
  }

  protected override onTick(seconds: number): void {
    const slew = this.sync.take(seconds);
    // A part that is paused by itself stays so.
    for (const clock of [this, ...this.parts]) clock[SLEW] = clock.timeScale === 0 && this.timeScale > 0 ? 0 : slew;
    super.onTick(seconds);
    this.course.step(this.timeStep);
  }

  protected override onAdvance(): void {
    this.sky!.advance(this.course.cloudCover, this.course.gloom, this.rain.wind);
  }

  protected override onUpdate(): void {
    this.sky!.update();
  }

  /** Makes the part of that name, which from then on is the value of the option. */
  private createPart<Part, Options>(
    name: string,
    type: new (options?: Options) => Part,
    defaults: Options,
  ): Part | null {
    const given = this.options.get<object | false>(name);
    const defined = Object.entries(given).filter(([, value]) => value !== undefined);
    const part = given ? new type({ ...defaults, ...Object.fromEntries(defined) }) : null;
    if (part && defined.some(([option]) => option === "quality")) this.ownQuality.add(part);
    this.options.store(name, part);
    return part;
  }

  private switchParts(): void {
    if (!this.enabled) this.switchedOff.push(...this.parts.filter((part) => part.enabled));
    for (const part of this.switchedOff) part.enabled = this.enabled;
    if (this.enabled) this.switchedOff.length = 0;
  }

  private passOn(name: "seed" | "layerMask" | "time" | "timeScale"): void {
    for (const part of this.parts) if (name in part) Reflect.set(part, name, this[name]);
  }

  private passOnQuality(): void {
    for (const part of this.parts) {
      if (!("quality" in part)) continue;
      if (part.quality !== this.passedQuality) this.ownQuality.add(part);
      if (!this.ownQuality.has(part)) part.quality = this.quality;
    }
    this.passedQuality = this.quality;
  }
}
