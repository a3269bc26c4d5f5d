const MAX_FLASHES = 3;
/** A second, and a margin for the delay between deciding on a frame and showing it. */
const WINDOW_SECONDS = 1.1;
/** How fast a flash dies away when the one that would follow it has to wait, for each second. */
const FADE_RATE = 8;
/** The fastest change of a gentle flash, for each second. */
const GENTLE_SLOPE = 0.5;

/**
 * Lets at most three flashes through in any second of either of two clocks. It judges the light that is shown and not
 * its cause, so nothing that drives it can get round it. A flash is a run of frames in which one source grows brighter.
 */
export class FlashLimiter {
  /** The level to show. */
  public level = 0;
  /** What to show at that level. */
  public source: object | null = null;
  /** Whether this frame is part of a flash's rise. */
  public rising = false;

  // When each of the last flashes last grew, the newest first.
  private readonly sceneTimes = new Float64Array(MAX_FLASHES).fill(-Infinity);
  private readonly wallTimes = new Float64Array(MAX_FLASHES).fill(-Infinity);
  private sceneTime = 0;
  private wallTime = 0;

  /** Takes a frame that asks for `wanted` from `source`. Both times are in seconds. */
  public step(source: object | null, wanted: number, gentle: boolean, sceneTime: number, wallTime: number): void {
    const sceneSeconds = sceneTime - this.sceneTime;
    this.sceneTime = sceneTime;
    this.wallTime = wallTime;
    // The last frame may have reached the screen only now.
    if (this.rising) this.wallTimes[0] = wallTime;
    // Light from another side is a new flash on some surfaces even if it is weaker.
    let changed = wanted > 0 && source !== this.source;
    if (gentle) {
      if (changed && this.level > 0) {
        wanted = 0;
        changed = false;
      }
      const most = GENTLE_SLOPE * sceneSeconds;
      wanted = Math.min(this.level + most, Math.max(this.level - most, wanted));
    }
    const grows = changed || wanted > this.level;
    if (grows && (changed || !this.rising) && !this.beginFlash()) {
      const faded = this.level * Math.exp(-FADE_RATE * sceneSeconds);
      this.level = faded > 0.002 ? faded : 0;
      this.rising = false;
      return;
    }
    this.rising = grows;
    this.level = wanted;
    if (!grows) return;
    this.source = source;
    this.sceneTimes[0] = sceneTime;
    this.wallTimes[0] = wallTime;
  }

  private beginFlash(): boolean {
    const { sceneTimes, wallTimes } = this;
    const since = Math.min(this.sceneTime - sceneTimes[MAX_FLASHES - 1], this.wallTime - wallTimes[MAX_FLASHES - 1]);
    if (since < WINDOW_SECONDS) return false;
    sceneTimes.copyWithin(1, 0);
    wallTimes.copyWithin(1, 0);
    return true;
  }
}
