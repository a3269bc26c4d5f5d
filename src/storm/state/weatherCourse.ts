import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Lightning } from "../../lightning/lightning.js";
import type { RainSystem } from "../../rain/rainSystem.js";
import {
  blendPresets,
  expandPreset,
  turnedWind,
  type FullPreset,
  type IStormPreset,
  type StormPresetName,
} from "../presets.js";

/** What a course reads of its storm, and the parts that it writes to. */
interface ISteered {
  readonly preset: StormPresetName | IStormPreset;
  readonly windDirection: Vector3 | null;
  readonly rain: RainSystem;
  readonly lightning: Lightning | null;
}

type Transition = { from: FullPreset; seconds: number; elapsed: number };

export type SavedCourse = {
  cloudCover: number;
  gloom: number;
  strikesPerMinute: number;
  strikesByItself: boolean;
  transition: Transition | null;
};

/** Takes a storm's weather to its preset, at once or over time. */
export class WeatherCourse {
  public cloudCover: number;
  public gloom: number;

  /** The preset's, whether or not there is lightning that follows it. */
  private strikesPerMinute: number;
  private transition: Transition | null = null;
  private onArrival: (() => void) | null = null;

  public constructor(
    private readonly storm: ISteered,
    private strikesByItself: boolean,
  ) {
    ({ cloudCover: this.cloudCover, gloom: this.gloom, strikesPerMinute: this.strikesPerMinute } = this.goal);
  }

  public get current(): FullPreset {
    const { cloudCover, gloom, storm } = this;
    const { rate, wind, gusts, mist } = storm.rain;
    const { strikesPerMinute } = storm.lightning ?? this.saved;
    return { rate, wind: wind.clone(), gusts, mist, strikesPerMinute, cloudCover, gloom };
  }

  public get saved(): SavedCourse {
    const { cloudCover, gloom, strikesPerMinute, strikesByItself, transition } = this;
    return { cloudCover, gloom, strikesPerMinute, strikesByItself, transition };
  }

  public set saved({ cloudCover, gloom, strikesPerMinute, strikesByItself, transition }: SavedCourse) {
    Object.assign(this, { cloudCover, gloom, strikesPerMinute, strikesByItself, transition });
  }

  private get goal(): FullPreset {
    const preset = expandPreset(this.storm.preset);
    return { ...preset, wind: turnedWind(preset.wind, this.storm.windDirection) };
  }

  /** Resolves on arrival, or when a later change takes over. */
  public beginAsync(seconds: number): Promise<void> {
    this.onArrival?.();
    this.transition = { from: this.current, seconds, elapsed: 0 };
    return new Promise((resolve) => {
      this.onArrival = resolve;
      if (seconds === 0) this.arrive();
    });
  }

  public step(seconds: number): void {
    const { transition } = this;
    if (!transition) return;
    transition.elapsed += seconds;
    if (transition.elapsed >= transition.seconds) return this.arrive();
    const weather = this.current;
    blendPresets(transition.from, this.goal, transition.elapsed / transition.seconds, weather);
    this.drive(weather);
  }

  /** Completes a transition, if there is one. */
  public finish(): void {
    if (this.transition) this.arrive();
  }

  public arrive(): void {
    this.drive(this.goal);
    this.onArrival?.();
    this.transition = this.onArrival = null;
  }

  /** For when `windDirection` has changed. */
  public turnWind(): void {
    const { rain, windDirection, preset } = this.storm;
    const direction = windDirection ?? expandPreset(preset).wind;
    rain.wind = turnedWind(rain.wind, direction);
    if (this.transition) this.transition.from.wind = turnedWind(this.transition.from.wind, direction);
  }

  private drive({ rate, wind, gusts, mist, strikesPerMinute, cloudCover, gloom }: FullPreset): void {
    const { rain, lightning } = this.storm;
    Object.assign(this, { cloudCover, gloom, strikesPerMinute });
    Object.assign(rain, { rate, wind, gusts, mist });
    if (lightning && this.strikesByItself) lightning.strikesPerMinute = strikesPerMinute;
  }
}
