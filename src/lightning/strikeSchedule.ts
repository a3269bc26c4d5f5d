import { randomAt } from "../core/random.js";
import { RunningTotal, type SavedTotal } from "../core/runningTotal.js";

/** A step of `time` that is set and no longer than this still counts as time passing, as when it follows a server. */
const LONGEST_SET_STEP = 0.5;

/** A schedule as of its last step. Null stands for none. */
export type SavedSchedule = {
  slots: SavedTotal;
  time: number | null;
  latestTime: number | null;
  timeWasSet: boolean;
};

/**
 * When strikes fall. The running total of their rate is cut into whole slots, and each slot has one strike at a seeded
 * place in it. So the latest strike at any time is known without going through those before it.
 */
export class StrikeSchedule {
  /** The slot of the latest strike, or NaN. */
  public latest = NaN;
  /** When it fell. */
  public latestTime = -Infinity;
  /** How many strikes the last step passed. */
  public passed = 0;
  /** Whether the last step was a jump to another time. */
  public jumped = false;

  private readonly slots = new RunningTotal();
  private time = NaN;
  private wasSet = false;
  private seed = NaN;

  public get started(): boolean {
    return !Number.isNaN(this.time);
  }

  /** Whether the clock, wound back without being set, has yet to return to where it was. */
  public isAheadOf(time: number): boolean {
    return time < this.time && !this.wasSet;
  }

  public save(): SavedSchedule {
    const [time, latestTime] = [this.time, this.latestTime].map((seconds) =>
      Number.isFinite(seconds) ? seconds : null,
    );
    return { slots: this.slots.saved, time, latestTime, timeWasSet: this.wasSet };
  }

  public load({ slots, time, latestTime, timeWasSet }: SavedSchedule, seed: number): void {
    this.slots.saved = slots;
    this.time = time ?? NaN;
    this.latestTime = latestTime ?? -Infinity;
    this.wasSet = timeWasSet;
    this.seed = seed;
    this.latest = slots && time !== null ? lastSlot(this.slots.at(time, slots[0]), seed) : NaN;
  }

  public timeWasSet(): void {
    this.wasSet = true;
    this.slots.reset();
  }

  public step(time: number, perSecond: number, seed: number): void {
    const elapsed = time - this.time;
    this.jumped = !(elapsed >= 0) || (this.wasSet && elapsed > LONGEST_SET_STEP);
    // A new rate applies from the last step on, so that the strikes that it brings are found in this one.
    const before = this.slots.at(this.jumped ? time : this.time, perSecond);
    const now = this.slots.at(time, perSecond);
    const slot = lastSlot(now, seed);
    this.passed = slot - lastSlot(before, seed);
    if (this.passed > 0 || this.jumped || this.wasSet || seed !== this.seed) {
      this.latest = slot;
      this.latestTime = perSecond > 0 ? time - (now - placeOf(slot, seed)) / perSecond : -Infinity;
      // No storm opens with the tail of a flash.
      if (time >= 0 && this.latestTime < 0) this.latestTime = -Infinity;
    }
    this.time = time;
    this.seed = seed;
    this.wasSet = false;
  }
}

function placeOf(slot: number, seed: number): number {
  return slot + 0.05 + 0.9 * randomAt(seed, 2 * slot);
}

function lastSlot(total: number, seed: number): number {
  const slot = Math.floor(total);
  return placeOf(slot, seed) <= total ? slot : slot - 1;
}
