import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { lerp, smoothstep } from "../core/math.js";
import {
  checkOptionNames,
  choiceOption,
  numberOption,
  parseOption,
  vector3Option,
  type IOptionRule,
} from "../core/optionRules.js";

/** A kind of weather. What is left out is as in `"rain"`. */
export interface IStormPreset {
  /** The rain's rate in mm/h, from 0 to 500. */
  readonly rate?: number;
  /** In m/s, each part within ±100. It moves the rain and the clouds. */
  readonly wind?: Vector3;
  /** The rain's gusts, from 0 to 1. */
  readonly gusts?: number;
  /** The rain's mist, from 0 to 1. */
  readonly mist?: number;
  /** From 0 to 600. */
  readonly strikesPerMinute?: number;
  /** The share of the sky that clouds hide, from 0 to 1. */
  readonly cloudCover?: number;
  /** How dark the clouds and the daylight are, from 0 to 1. */
  readonly gloom?: number;
}

export type StormPresetName = "clear" | "drizzle" | "rain" | "downpour" | "thunderstorm";

export type FullPreset = { -readonly [Name in keyof IStormPreset]-?: IStormPreset[Name] };

function row(...[rate, wind, gusts, mist, strikesPerMinute, cloudCover, gloom]: number[]): Readonly<FullPreset> {
  const blowing = Object.freeze(new Vector3(0.9 * wind, 0, 0.4 * wind)) as Vector3;
  return Object.freeze({ rate, wind: blowing, gusts, mist, strikesPerMinute, cloudCover, gloom });
}

/**
 * The built-in presets, to read or to start one's own from.
 * @example
 * storm.preset = { ...StormPresets.thunderstorm, rate: 0 }; // dry lightning
 */
export const StormPresets: Readonly<Record<StormPresetName, Required<IStormPreset>>> = /* @__PURE__ */ (() =>
  Object.freeze({
    // rate, wind speed, gusts, mist, strikes a minute, cloud cover, gloom
    clear: row(0, 0, 0, 0, 0, 0, 0),
    drizzle: row(1.5, 0.6, 0.2, 0.45, 0, 1, 0.35),
    rain: row(10, 1.2, 0.3, 0.5, 0, 1, 0.6),
    downpour: row(60, 2, 0.45, 0.75, 0, 1, 0.8),
    thunderstorm: row(40, 3.5, 0.65, 0.45, 10, 1, 1),
  }))();

function fieldRules(): Record<string, IOptionRule<unknown>> {
  const { rate, wind, gusts, mist, cloudCover, gloom } = StormPresets.rain;
  return {
    rate: numberOption(rate, 0, 500),
    wind: vector3Option(wind, -100, 100),
    gusts: numberOption(gusts, 0, 1),
    mist: numberOption(mist, 0, 1),
    strikesPerMinute: numberOption(0, 0, 600),
    cloudCover: numberOption(cloudCover, 0, 1),
    gloom: numberOption(gloom, 0, 1),
  };
}

/** Keeps a name as it is, and of a user's preset a checked, complete copy. */
export function presetOption(): IOptionRule<StormPresetName | IStormPreset> {
  const names = choiceOption("thunderstorm", Object.keys(StormPresets) as StormPresetName[]);
  return {
    allowed: `${names.allowed}, or an IStormPreset`,
    defaultFor: names.defaultFor,
    parse: (value, clamp) => {
      if (typeof value !== "object" || value === null || Array.isArray(value)) return names.parse(value, clamp);
      const rules = fieldRules();
      checkOptionNames("Storm: preset", value, Object.keys(rules));
      const copy: Record<string, unknown> = { ...value };
      for (const name in rules) copy[name] = parseOption("Storm", `preset.${name}`, rules[name], copy[name], clamp);
      return Object.freeze(copy);
    },
  };
}

export function expandPreset(preset: StormPresetName | IStormPreset): Readonly<FullPreset> {
  return typeof preset === "string" ? StormPresets[preset] : (preset as FullPreset);
}

/** A wind of the same strength that blows towards `direction`. One that points nowhere on the level turns nothing. */
export function turnedWind(wind: Vector3, direction: Vector3 | null): Vector3 {
  const length = direction ? Math.hypot(direction.x, direction.z) : 0;
  if (!direction || length === 0) return wind.clone();
  const speed = Math.hypot(wind.x, wind.z);
  return new Vector3(speed * (direction.x / length), wind.y, speed * (direction.z / length));
}

/** The weather `share` of the way from one preset to another. Clouds gather before the rain, and outlast it. */
export function blendPresets(from: FullPreset, to: FullPreset, share: number, result: FullPreset): void {
  const even = smoothstep(share);
  const early = smoothstep(share / 0.6);
  const late = smoothstep((share - 0.3) / 0.7);
  const clouds = to.cloudCover > from.cloudCover ? early : late;
  const rain = to.cloudCover > from.cloudCover ? late : to.cloudCover < from.cloudCover ? early : even;
  result.cloudCover = lerp(from.cloudCover, to.cloudCover, clouds);
  result.gloom = lerp(from.gloom, to.gloom, even);
  // The eye judges a rate by something nearer to its square root.
  result.rate = lerp(Math.sqrt(from.rate), Math.sqrt(to.rate), rain) ** 2;
  result.strikesPerMinute = lerp(from.strikesPerMinute, to.strikesPerMinute, rain);
  result.mist = lerp(from.mist, to.mist, even);
  result.gusts = lerp(from.gusts, to.gusts, even);
  Vector3.LerpToRef(from.wind, to.wind, even, result.wind);
}
