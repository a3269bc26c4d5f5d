/** A running total is `offset + rate * time`. Null before its first use. */
export type SavedTotal = [rate: number, offset: number] | null;

/**
 * The integral over time of a rate that may change, such as the distance that the wind has carried the rain. It never
 * jumps and does not depend on the frame rate; while the rate has been constant it is exactly `rate * time`.
 */
export class RunningTotal {
  private rate = NaN;
  private offset = 0;

  public get saved(): SavedTotal {
    return Number.isNaN(this.rate) ? null : [this.rate, this.offset];
  }

  public set saved(saved: SavedTotal) {
    [this.rate, this.offset] = saved ?? [NaN, 0];
  }

  /** The total at `time`, from which on it grows by `rate` a second. */
  public at(time: number, rate: number): number {
    if (!Number.isNaN(this.rate)) this.offset += (this.rate - rate) * time;
    this.rate = rate;
    return this.offset + rate * time;
  }

  /** Forgets earlier changes of the rate. */
  public reset(): void {
    this.saved = null;
  }
}

/** How far something has travelled over level ground, at a velocity that may change. */
export class Drift {
  public x = 0;
  public z = 0;

  private readonly alongX = new RunningTotal();
  private readonly alongZ = new RunningTotal();

  public get saved(): SavedTotal[] {
    return [this.alongX.saved, this.alongZ.saved];
  }

  public set saved(saved: SavedTotal[]) {
    [this.alongX.saved, this.alongZ.saved] = saved;
  }

  public update(time: number, speedX: number, speedZ: number): this {
    this.x = this.alongX.at(time, speedX);
    this.z = this.alongZ.at(time, speedZ);
    return this;
  }

  /** Forgets earlier changes of the velocity. */
  public reset(): void {
    this.alongX.reset();
    this.alongZ.reset();
  }
}
