/** A little under the promised 2 s, for the frame in which it ends. */
const CATCH_UP_SECONDS = 1.9;

export type SavedSync = { lag: number; pace: number };

/** Spreads the difference between two clocks over the coming frames. */
export class ClockSync {
  /** The seconds that the clock has yet to gain. Negative while it is ahead. */
  private lag = 0;
  /** How many of them are made up in a second of the scene's. */
  private pace = 0;

  public get saved(): SavedSync {
    return { lag: this.lag, pace: this.pace };
  }

  public set saved({ lag, pace }: SavedSync) {
    this.lag = lag;
    this.pace = pace;
  }

  public aim(lag: number): void {
    // Slowing down for what is left of a lag would put its end off with every call.
    this.pace = Math.max(Math.abs(lag) / CATCH_UP_SECONDS, lag * this.lag > 0 ? this.pace : 0);
    this.lag = lag;
  }

  /** What the clock gains in a frame of that length. */
  public take(seconds: number): number {
    const gain = Math.sign(this.lag) * Math.min(Math.abs(this.lag), this.pace * seconds);
    this.lag -= gain;
    return gain;
  }

  public stop(): void {
    this.lag = this.pace = 0;
  }
}
