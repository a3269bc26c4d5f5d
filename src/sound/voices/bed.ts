import { between, type Random } from "../synthesis/clip.js";
import { Fader, QUICK } from "./nodes.js";
import { pick, Voice } from "./voice.js";

const SHORTEST_STAY = 1.2;
const LONGEST_STAY = 2.6;
/** With these time constants the power of a cross-fade stays within 0.5 dB. */
const FADE_OUT = 0.15;
const FADE_IN = 0.045;
/** A stay and its fade. */
const LONGEST_PLAY = 4;
/** An RMS below this is not worth playing. */
const SILENT = 1e-5;

/** A sound that goes on. It keeps moving to another place in its buffers, at another pitch, so that it never repeats. */
export class Bed {
  private readonly fader: Fader;
  private voice: Voice | null = null;
  private nextMove = 0;

  /** `spread` is the most that the playback rate is multiplied or divided by. */
  public constructor(
    private readonly buffers: readonly AudioBuffer[],
    output: AudioNode,
    private readonly spread: number,
    private readonly random: Random,
    glideSeconds = 0.08,
  ) {
    this.fader = new Fader(output, glideSeconds);
  }

  public get output(): AudioNode {
    return this.fader.input;
  }

  /** Once a frame. If frames stop, the buffer loops. */
  public play(gain: number): void {
    const { fader, random, spread } = this;
    if (!(gain > SILENT)) return this.stop(FADE_OUT);
    fader.to(gain);
    const now = fader.input.context.currentTime;
    if (this.voice && now < this.nextMove) return;
    this.nextMove = now + between(SHORTEST_STAY, LONGEST_STAY, random);
    this.voice?.stop(FADE_OUT);
    const buffer = pick(this.buffers, random);
    // A recording may not join up at its ends.
    const room = spread === 1 && buffer.duration > LONGEST_PLAY ? buffer.duration - LONGEST_PLAY : buffer.duration;
    const pitch = between(1 / spread, spread, random);
    this.voice = new Voice(buffer, fader.input, { pitch, loopFrom: room * random(), fadeIn: FADE_IN });
  }

  public stop(seconds = QUICK): void {
    if (!this.voice) return;
    this.fader.to(0, seconds);
    this.voice.stop(seconds);
    this.voice = null;
  }
}
