import { createGain, FADE_LENGTH, QUICK } from "./nodes.js";

export interface IVoiceOptions {
  readonly gain?: number;
  /** The playback rate. */
  readonly pitch?: number;
  /** Seconds into the buffer at which a loop starts. Without it the buffer is played once. */
  readonly loopFrom?: number;
  /** The time constant with which it comes in. */
  readonly fadeIn?: number;
  /** How long a loop lasts. Without it, until it is stopped. */
  readonly seconds?: number;
  /** The nodes that it alone plays through. */
  readonly chain?: readonly AudioNode[];
}

/** One playing of a buffer. When it ends it takes its nodes out of the graph. */
export class Voice {
  private readonly source: AudioBufferSourceNode;
  private readonly fade: GainNode;
  private end: number;

  public constructor(buffer: AudioBuffer, output: AudioNode, options: IVoiceOptions) {
    const { gain = 1, pitch = 1, loopFrom, fadeIn, seconds, chain = [] } = options;
    const now = output.context.currentTime;
    const fade = (this.fade = createGain(output, fadeIn ? 0 : gain));
    if (fadeIn) fade.gain.setTargetAtTime(gain, now, fadeIn);
    const source = (this.source = output.context.createBufferSource());
    source.buffer = buffer;
    source.loop = loopFrom !== undefined;
    source.playbackRate.value = pitch;
    source.addEventListener("ended", () => [source, fade, ...chain].forEach((node) => node.disconnect()), {
      once: true,
    });
    source.connect(fade);
    source.start(now, loopFrom);
    if (seconds) source.stop(now + seconds);
    this.end = now + (seconds ?? (source.loop ? Infinity : buffer.duration / pitch));
  }

  public get isOver(): boolean {
    return this.source.context.currentTime >= this.end;
  }

  /** Fades out with that time constant. */
  public stop(seconds = QUICK): void {
    const now = this.source.context.currentTime;
    if (now + FADE_LENGTH * seconds >= this.end) return;
    this.end = now + FADE_LENGTH * seconds;
    this.fade.gain.setTargetAtTime(0, now, seconds);
    this.source.stop(this.end);
  }
}

/** A limited number of voices. The oldest makes way for a new one. */
export class Voices {
  private playing: Voice[] = [];

  public constructor(private readonly limit: number) {}

  public add(voice: Voice): void {
    this.playing = [...this.playing.filter(({ isOver }) => !isOver), voice];
    if (this.playing.length > this.limit) this.playing.shift()!.stop();
  }

  public stop(): void {
    for (const voice of this.playing.splice(0)) voice.stop();
  }
}

export function pick<T>(items: readonly T[], random: () => number): T {
  return items[Math.floor(random() * items.length)];
}
