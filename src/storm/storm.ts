import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import {
  booleanOption,
  colorOption,
  integerOption,
  numberOption,
  parseOption,
  qualityOption,
  type IOptionRule,
} from "../core/optionRules.js";
import type { OptionRules } from "../core/optionStore.js";
import type { Quality } from "../core/quality.js";
import { WORLD_LAYERS } from "../engine/cameras.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { Lightning, type ILightningOptions } from "../lightning/lightning.js";
import { RainSystem, type IRainSystemOptions } from "../rain/rainSystem.js";
import { WeatherSound, type IWeatherSoundOptions } from "../sound/weatherSound.js";
import { WetSurfaces, type IWetSurfacesOptions } from "../wet/wetSurfaces.js";
import {
  blendPresets,
  expandPreset,
  presetOption,
  type FullPreset,
  type IStormPreset,
  type StormPresetName,
} from "./presets.js";
import { StormSky } from "./stormSky.js";

/** The options of `Storm`. Options given for a part come before the first preset's values. */
export type IStormOptions = OptionsOf<
  Storm,
  "preset" | "clouds" | "cloudColor" | "dimming" | "quality" | "seed" | "layerMask" | "enabled" | "time" | "timeScale"
> & {
  /** Options for the rain. */
  rain?: IRainSystemOptions | undefined;
  /** Options for the wet surfaces, or false for none. */
  wetSurfaces?: IWetSurfacesOptions | false | undefined;
  /** Options for the lightning, or false for none. With `strikesPerMinute` 0, no preset makes it strike by itself. */
  lightning?: ILightningOptions | false | undefined;
  /** True, or options for a `WeatherSound`, to make the storm heard. Default false. */
  sound?: IWeatherSoundOptions | boolean | undefined;
};

type StormPart = RainSystem | WetSurfaces | Lightning | WeatherSound;

interface ITransition {
  readonly from: FullPreset;
  readonly seconds: number;
  elapsed: number;
  resolve(): void;
}

function partOption(optional: boolean): IOptionRule<unknown> {
  const isOptions = (value: unknown): boolean =>
    typeof value === "object" && value !== null && (value.constructor?.name ?? "Object") === "Object";
  return {
    allowed: `an object of options${optional ? ", or false" : ""}`,
    fixed: true,
    defaultFor: () => ({}),
    parse: (value) => (isOptions(value) || (optional && value === false) ? value : TypeError),
  };
}

/** A part that a storm has only if it is asked for. */
function extraPartOption(): IOptionRule<unknown> {
  const rule = partOption(true);
  return {
    ...rule,
    allowed: "true, false or an object of options",
    defaultFor: () => false,
    parse: (value, clamp) => rule.parse(value === true ? {} : value, clamp),
  };
}

function rules(): OptionRules {
  return {
    preset: presetOption(),
    clouds: booleanOption(true),
    cloudColor: colorOption(Color3.White()),
    dimming: numberOption(1, 0, 1),
    quality: qualityOption(),
    seed: numberOption(1),
    layerMask: integerOption(WORLD_LAYERS, 0, 0xffffffff),
    rain: partOption(false),
    wetSurfaces: partOption(true),
    lightning: partOption(true),
    sound: extraPartOption(),
  };
}

/**
 * Whole weather in one line: rain, wet surfaces, lightning, a deck of clouds and dimmer daylight. Its `enabled`, `seed`,
 * `layerMask`, `time` and `timeScale` pass on to its parts.
 * @example
 * const storm = new Storm({ preset: "drizzle" });
 * storm.attach(scene);
 * await storm.transitionToAsync("thunderstorm", 20);
 */
export class Storm extends TimedEffectBehavior<Scene> {
  /** Whether a deck of clouds covers the sky. Default true. */
  declare public clouds: boolean;
  /** Multiplies the colour of the clouds, which otherwise follows the daylight. Each part at least 0. Default white. */
  declare public cloudColor: Color3;
  /** How much of the preset's gloom dims the daylight and greys the fog, from 0 (none) to 1. Default 1. */
  declare public dimming: number;
  /** `"low"`, `"medium"` (default) or `"high"`, for the clouds and each part. Fixed. */
  declare public readonly quality: Quality;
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
  /** The storm's sound, or null if it was made without. */
  declare public readonly sound: WeatherSound | null;

  private readonly parts: StormPart[];
  /** The parts that were on when the storm was switched off. */
  private readonly switchedOff: StormPart[] = [];
  private readonly strikesByItself: boolean;
  private readonly weather: FullPreset;
  private transition: ITransition | null = null;
  private sky: StormSky | null = null;

  public constructor(options?: IStormOptions) {
    super("Storm", { Scene }, rules(), options);
    const preset = expandPreset(this.preset);
    const { rate, wind, gusts, mist, strikesPerMinute } = preset;
    const { quality, seed, layerMask, time, timeScale } = this;
    const clock = { time, timeScale };
    const shared = { ...clock, seed, layerMask };
    this.weather = { ...preset, wind: wind.clone() };
    this.parts = [
      this.createPart("rain", RainSystem, { ...shared, quality, rate, wind, gusts, mist }),
      this.createPart("wetSurfaces", WetSurfaces, { ...clock, quality }),
      this.createPart("lightning", Lightning, { ...shared, strikesPerMinute }),
      this.createPart("sound", WeatherSound, { ...clock, seed }),
    ].filter((part) => part !== null);
    this.strikesByItself = (options?.lightning || undefined)?.strikesPerMinute !== 0;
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
    this.arrive();
  }

  /**
   * Changes the weather smoothly from what it is now, over `seconds` of `time` (at least 0, default 10). Resolves on
   * arrival, or when a later change takes over. Detaching or setting `time` completes it at once.
   */
  public transitionToAsync(preset: StormPresetName | IStormPreset, seconds?: number): Promise<void> {
    const duration = parseOption("Storm", "seconds", numberOption(10, 0), seconds, false);
    this.options.store("preset", parseOption("Storm", "preset", presetOption(), preset, false));
    this.transition?.resolve();
    const { rate, wind, gusts, mist } = this.rain;
    const strikesPerMinute = this.lightning?.strikesPerMinute ?? 0;
    const from = { ...this.weather, rate, wind: wind.clone(), gusts, mist, strikesPerMinute };
    return new Promise((resolve) => {
      this.transition = { from, seconds: duration, elapsed: 0, resolve };
      if (duration === 0 || !this.sky) this.arrive();
    });
  }

  /** Resolves when the clouds and every part can draw. Rejects with the cause when one cannot. */
  public override async whenReadyAsync(): Promise<void> {
    await Promise.all([super.whenReadyAsync(), ...this.parts.map((part) => part.whenReadyAsync())]);
  }

  protected override onAttach(scene: Scene, _scene: Scene, cleanup: Cleanup): void {
    this.sky = new StormSky(scene, this, cleanup, (message) => this.setFailure(message));
    cleanup.add(() => {
      this.sky = null;
      if (this.transition) this.arrive();
    });
    cleanup.add(showSliders(this.sky.deck.sky.material, this as Storm, { dimming: [0, 1], timeScale: [0, 4] }));
    for (const part of this.parts) {
      part.attach(scene);
      cleanup.add(() => part.detach());
    }
    if (!this.enabled) this.sky.rest();
  }

  protected override isReady(): boolean {
    return this.sky!.isReady();
  }

  protected override onOptionChanged(name: string): void {
    if (name === "enabled" && !this.enabled) this.sky?.rest();
    if (name === "enabled") this.switchParts();
    if (name === "seed" || name === "layerMask" || name === "timeScale") this.passOn(name);
  }

  protected override onTimeSet(): void {
    if (this.transition) this.arrive();
    this.sky?.forgetWind();
    this.passOn("time");
  }

  protected override onTick(seconds: number): void {
    super.onTick(seconds);
    const { transition } = this;
    if (!transition) return;
    transition.elapsed += this.timeStep;
    if (transition.elapsed >= transition.seconds) return this.arrive();
    blendPresets(transition.from, expandPreset(this.preset), transition.elapsed / transition.seconds, this.weather);
    this.driveParts();
  }

  protected override onAdvance(): void {
    this.sky!.advance(this.weather.cloudCover, this.weather.gloom, this.rain.wind);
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

  private arrive(): void {
    const preset = expandPreset(this.preset);
    Object.assign(this.weather, preset, { wind: preset.wind.clone() });
    this.driveParts();
    this.transition?.resolve();
    this.transition = null;
  }

  private driveParts(): void {
    const { rain, lightning, weather } = this;
    rain.rate = weather.rate;
    rain.wind = weather.wind;
    rain.gusts = weather.gusts;
    rain.mist = weather.mist;
    if (lightning && this.strikesByItself) lightning.strikesPerMinute = weather.strikesPerMinute;
  }
}
