/** The rate in mm/h at which a puddle fills in `fillTime`. */
const USUAL_RATE = 10;

export interface ILevelTimes {
  readonly fillTime: number;
  readonly dryTime: number;
  readonly dampTime: number;
}

/** The level after `seconds` in rain of `rate` mm/h. Drizzle too fills a puddle in the end. */
export function nextLevel(level: number, rate: number, seconds: number, times: ILevelTimes): number {
  const change = rate > 0 ? Math.sqrt(rate / USUAL_RATE) / times.fillTime : -1 / times.dryTime;
  return Math.max(0, Math.min(1, level + change * seconds));
}

/** The level up to which the ground is still damp. From a full puddle, it is gone `dampTime` after the water. */
export function nextDampLevel(damp: number, level: number, seconds: number, times: ILevelTimes): number {
  return Math.max(level, damp - seconds / (times.dryTime + times.dampTime));
}
