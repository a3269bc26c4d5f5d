import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { HISTORY } from "../../core/timedBehavior.js";
import { StormPresets } from "../presets.js";
import {
  booleanField,
  groupField,
  listField,
  numberField,
  orNull,
  refuse,
  tripleField,
  type IField,
} from "./fields.js";

// Saved games hold this format. A change to it takes a new version, and the old ones must go on being read.

export const STATE_VERSION = 1;

/** A behavior's options, and beside them its `history`. */
function behaviorField(options: Readonly<Record<string, IField>>, history: Readonly<Record<string, IField>>): IField {
  const past = groupField(history);
  const clock = { time: numberField(-1e12, 1e12), timeScale: numberField(0, 1000) };
  const present = groupField({ ...clock, ...options });
  return {
    write: (behavior: { [HISTORY]: never }) => {
      // First, since reading it settles the edits that were made in place.
      const written = past.write(behavior[HISTORY]);
      return { ...(present.write(behavior as never) as object), history: written };
    },
    read: (json, path) => ({
      ...(present.read(json, path) as object),
      history: past.read((json as { history: unknown }).history, `${path}.history`),
    }),
  };
}

function weatherFields(topWind: number): Record<string, IField> {
  const share = numberField(0, 1);
  return { rate: numberField(0, 500), wind: tripleField(Vector3, -topWind, topWind), gusts: share, mist: share };
}

function presetField(custom: IField): IField {
  const names = Object.keys(StormPresets);
  return {
    write: (preset) => (typeof preset === "string" ? preset : custom.write(preset)),
    read: (json, path) => {
      if (typeof json !== "string") return custom.read(json, path);
      return names.includes(json) ? json : refuse(path, `one of ${names.join(", ")}`, json, RangeError);
    },
  };
}

/** Writes a storm, and reads its options and those of its parts, each with a `history`. */
export function stormFormat(): IField {
  const [number, share, flag] = [numberField(), numberField(0, 1), booleanField()];
  const [positive, soakSeconds, stretch] = [numberField(0), numberField(0.01, 1e6), numberField(0, 100)];
  const color = tripleField(Color3, 0);
  const total = orNull(listField(2, numberField(-1e18, 1e18)));
  const drift = listField(2, total);
  const strikesPerMinute = numberField(0, 600);
  const sky = { strikesPerMinute, cloudCover: share, gloom: share };
  const transition = groupField({
    from: groupField({ ...weatherFields(200), ...sky }),
    seconds: positive,
    elapsed: positive,
  });
  return behaviorField(
    {
      seed: number,
      preset: presetField(groupField({ ...weatherFields(100), ...sky })),
      windDirection: orNull(tripleField(Vector3)),
      clouds: flag,
      cloudColor: color,
      dimming: share,
      rain: behaviorField(
        { seed: number, ...weatherFields(200), color, opacity: share, streakLength: stretch, streakWidth: stretch },
        { fall: listField(4, total), wind: drift, gusts: drift, runoff: orNull(share) },
      ),
      wetSurfaces: orNull(
        behaviorField(
          {
            wetness: share,
            followRain: flag,
            soakTime: soakSeconds,
            dryTime: soakSeconds,
            porosity: orNull(share),
            pooling: share,
          },
          { wetness: share, time: number, pending: flag },
        ),
      ),
      lightning: orNull(
        behaviorField(
          { seed: number, strikesPerMinute, intensity: numberField(0, 1e6) },
          { slots: total, time: orNull(number), latestTime: orNull(number), timeWasSet: flag, orders: positive },
        ),
      ),
    },
    {
      ...sky,
      strikesByItself: flag,
      transition: orNull(transition),
      cloudDrift: drift,
      sync: groupField({ lag: numberField(-2e12, 2e12), pace: positive, rewound: positive }),
    },
  );
}
