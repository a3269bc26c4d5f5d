import { FULL_RATE } from "../rainSettings.js";

/** How long a roof takes to fill, and to drain. */
const FILL_SECONDS = 2;
const DRAIN_SECONDS = 14;
/** With less than this, nothing falls. */
const LAST_DRIP = 0.01;

function steadyFlow(rate: number): number {
  return Math.min(1, (rate / FULL_RATE) ** 0.45);
}

/** The water that leaves roofs, from 0 to 1 in a downpour. It follows the rain, and outlasts it. */
export class Runoff {
  /** Null until the clock has run: it is then what steady rain would have made it. */
  public level: number | null = null;

  public flowAt(rate: number): number {
    return this.level ?? steadyFlow(rate);
  }

  public advance(rate: number, seconds: number): void {
    if (seconds <= 0) return;
    const before = this.flowAt(rate);
    const steady = steadyFlow(rate);
    const level = steady + (before - steady) * Math.exp(-seconds / (steady > before ? FILL_SECONDS : DRAIN_SECONDS));
    this.level = steady === 0 && level < LAST_DRIP ? 0 : level;
  }
}
