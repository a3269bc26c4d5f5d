import { smoothstep } from "../../core/math.js";
import { SIZE_CLASSES } from "../../weather/dropPhysics.js";
import { FallMotion } from "../../weather/precipitation/fallMotion.js";
import type { IRainSource } from "../../weather/weather.js";
import type { Random } from "../synthesis/clip.js";
import { Bed } from "./bed.js";
import { createFilter, Fader, Glide } from "./nodes.js";

const GLIDE = 0.08;
/** The gain of a gale, half of which a wind of this many m/s has. */
const GALE_GAIN = 0.4;
const STRONG_WIND = 12;
const HIGHEST_SPEED = 40;
/** Eddies are shed at a frequency that grows with the speed: Hz in still air, and Hz for each m/s. */
const RUSH_HERTZ = [150, 32];
const WHISTLE_HERTZ = [350, 55];
const NO_FALL = /* @__PURE__ */ Array.from({ length: SIZE_CLASSES }, () => 0);

/** A rush that grows with the wind and its gusts, and a whistle in a strong one. */
export class WindVoice {
  private readonly motion = new FallMotion();
  private readonly bed: Bed;
  private readonly whistle: Fader;
  private readonly pitches: Glide[];

  public constructor(air: AudioBuffer, output: AudioNode, random: Random) {
    this.whistle = new Fader(output, GLIDE);
    const rush = createFilter(output, "lowpass", RUSH_HERTZ[0], 1.1);
    const whistle = createFilter(this.whistle.input, "bandpass", WHISTLE_HERTZ[0], 14);
    this.bed = new Bed([air], rush, 1.1, random);
    this.bed.output.connect(whistle);
    this.pitches = [rush, whistle].map(({ frequency }) => new Glide(output.context, frequency, frequency.value, GLIDE));
  }

  public play(rain: IRainSource | null, volume: number): void {
    if (!rain) return this.bed.play(0);
    this.motion.update(rain.time, NO_FALL, rain.wind, rain.gusts ?? 0);
    const speed = Math.min(HIGHEST_SPEED, this.motion.breeze.length());
    this.bed.play((volume * GALE_GAIN * speed ** 1.7) / (speed ** 1.7 + STRONG_WIND ** 1.7));
    this.whistle.to(1.5 * smoothstep(speed / STRONG_WIND - 0.3));
    this.pitches[0].to(RUSH_HERTZ[0] + RUSH_HERTZ[1] * speed);
    this.pitches[1].to(WHISTLE_HERTZ[0] + WHISTLE_HERTZ[1] * speed);
  }

  public stop(): void {
    this.bed.stop();
  }
}
