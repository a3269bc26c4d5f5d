import type { SavedTotal } from "../../core/runningTotal.js";
import { HISTORY } from "../../core/timedBehavior.js";
import type { SavedSync } from "./clockSync.js";
import { groupField, numberField } from "./fields.js";
import { STATE_VERSION, stormFormat } from "./stormFormat.js";
import type { SavedCourse } from "./weatherCourse.js";

/** A storm's weather as plain JSON: what `Storm.serialize` returns and `Storm.restore` takes. */
export interface IStormState {
  /** The version of the format. Later releases go on reading it. */
  readonly version: number;
  /** The storm's `time` when it was saved. */
  readonly time: number;
}

export type StormHistory = SavedCourse & { cloudDrift: SavedTotal[]; sync: SavedSync & { rewound: number } };

type Restorable = { [HISTORY]: unknown };
type Checked = { history: unknown };
type WithParts<Part> = Part & Readonly<Record<"rain" | "wetSurfaces" | "lightning", Part | null>>;

export function writeState(storm: WithParts<Restorable>): IStormState {
  return { version: STATE_VERSION, ...(stormFormat().write(storm as never) as { time: number }) };
}

/** All of the state is checked before any of it is used. */
export function restoreState(storm: WithParts<Restorable>, state: unknown): void {
  const path = "Storm: state";
  const { version } = groupField({ version: numberField(1) }).read(state, path) as IStormState;
  if (version !== STATE_VERSION) {
    throw new RangeError(`${path}.version is ${version}, and this release reads ${STATE_VERSION}. Update Cloudburst.`);
  }
  const { rain, wetSurfaces, lightning, ...own } = stormFormat().read(state, path) as WithParts<Checked>;
  const course = own.history as StormHistory;
  // A storm without lightning has no say in how this one's strikes.
  if (!lightning) course.strikesByItself = (storm[HISTORY] as StormHistory).strikesByItself;
  load(storm, own);
  load(storm.rain, rain);
  load(storm.wetSurfaces, wetSurfaces);
  load(storm.lightning, lightning);
  if (storm.lightning && !lightning && course.strikesByItself)
    Object.assign(storm.lightning, { strikesPerMinute: course.strikesPerMinute });
}

function load(behavior: Restorable | null, checked: Checked | null): void {
  if (!behavior || !checked) return;
  const { history, ...options } = checked;
  // Setting options forgets the past, so that comes last.
  Object.assign(behavior, options)[HISTORY] = history;
}
