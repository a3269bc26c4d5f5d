import { fixed, nullable, numberOption, testedOption, type IOptionRule } from "../core/optionRules.js";
import type { OptionRules } from "../core/optionStore.js";

/** Recordings that stand in for the synthesised sound. One of each list is picked at a time. */
export interface IWeatherSamples {
  /** Steady rain in the open. It has its own level at 25 mm/h. */
  readonly rain?: readonly AudioBuffer[] | undefined;
  /** One near strike each. */
  readonly thunder?: readonly AudioBuffer[] | undefined;
  /** One firm step each. */
  readonly step?: readonly AudioBuffer[] | undefined;
}

const SAMPLE_NAMES = ["rain", "thunder", "step"];

/** Web Audio's classes may be missing, or be another frame's, so its objects are known by a method. */
function hasMethod(value: unknown, name: string): boolean {
  return typeof value === "object" && value !== null && typeof Reflect.get(value, name) === "function";
}

function samplesOption(): IOptionRule<IWeatherSamples> {
  return {
    allowed: `an object with lists of AudioBuffers named ${SAMPLE_NAMES.join(", ")}`,
    defaultFor: () => ({}),
    parse: (value) => {
      if (typeof value !== "object" || value === null || Array.isArray(value)) return TypeError;
      const samples: Record<string, AudioBuffer[]> = {};
      for (const [name, list = []] of Object.entries(value)) {
        const isList = Array.isArray(list) && list.every((item) => hasMethod(item, "getChannelData"));
        if (!isList || !SAMPLE_NAMES.includes(name)) return TypeError;
        if (list.length > 0) samples[name] = [...list];
      }
      return hasMethod(value, "getChannelData") ? TypeError : samples;
    },
  };
}

export function soundRules(): OptionRules {
  const volume = numberOption(1, 0, 4);
  const isNode = (value: unknown): boolean => hasMethod(value, "connect") && (value as AudioNode).numberOfInputs > 0;
  return {
    audioContext: fixed(nullable(testedOption("a BaseAudioContext", null, (value) => hasMethod(value, "createGain")))),
    output: fixed(nullable(testedOption("an AudioNode with an input", null, isNode))),
    volume,
    rainVolume: volume,
    thunderVolume: volume,
    windVolume: volume,
    stepVolume: volume,
    samples: fixed(samplesOption()),
    seed: numberOption(1),
  };
}
