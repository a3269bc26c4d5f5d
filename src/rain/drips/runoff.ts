import { FULL_RATE } from "../rainSettings.js";

/** How long a roof takes to fill, and to drain. */
const FILL_SECONDS = 2;
const DRAIN_SECONDS = 14;
/** With less than this, nothing falls. */
const LAST_DRIP = 0.01;

/** The water that leaves roofs, from 0 to 1 in a downpour. It follows the rain, and outlasts it. */
export class Runoff {
  /** NaN until the clock has run: it is then what steady rain would have made it. */
  private level = NaN;

  public flowAt(rate: number): number {
    return Number.isNaN(this.level) ? Math.min(1, (rate / FULL_RATE) ** 0.45) : this.level;
  }

  public reset(): void {
    this.level = NaN;
  }

  public advance(rate: number, seconds: number): void {
    if (seconds <= 0) return;
    const before = this.flowAt(rate);
    this.reset();
    const steady = this.flowAt(rate);
    const level = steady + (before - steady) * Math.exp(-seconds / (steady > before ? FILL_SECONDS : DRAIN_SECONDS));
    this.level = steady === 0 && level < LAST_DRIP ? 0 : level;
  }
}
