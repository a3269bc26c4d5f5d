import type { IThunderNoise } from "../../weather/noises.js";
import type { Listener } from "../hearing/listener.js";
import type { ISoundBank } from "../soundBank.js";
import type { Random } from "../synthesis/clip.js";
import { planThunder, POINTS_A_SECOND } from "../synthesis/thunder.js";
import { createFilter, createGain, createPanner, Fader, Glide, QUICK } from "./nodes.js";
import { pick, Voice, Voices } from "./voice.js";

/** The RMS at the height of a strike beside the listener. */
const ROLL_GAIN = 0.2;
const CRACK_GAIN = 0.3;
const WIDEST_PAN = 0.7;
const MOST_VOICES = 10;
/** So damped a low-pass falls gently, from a fifth of its frequency on. */
const ROLL_Q = 0.2;
/** The rumble's low-pass sinks to this share of where it began, with this time constant. */
const LATE_CUTOFF = 0.15;
const DULLING_SECONDS = 2.5;
/** The low-pass of a recording, in Hz, is halved at this many metres. */
const RECORDING_HERTZ = 16_000;
const RECORDING_HALF_METERS = 300;

/** Each strike, from where it fell, however the listener turns while it rolls. */
export class ThunderVoice {
  private readonly fader: Fader;
  private readonly voices = new Voices(MOST_VOICES);
  private rolling: { voice: Voice; strike: IThunderNoise; pan: Glide }[] = [];

  public constructor(
    private readonly bank: ISoundBank,
    private readonly recordings: readonly AudioBuffer[] | undefined,
    output: AudioNode,
    private readonly listener: Listener,
    private readonly random: Random,
  ) {
    this.fader = new Fader(output, QUICK);
  }

  public hear(strike: IThunderNoise): void {
    const side = WIDEST_PAN * this.listener.sideOf(strike.position);
    const panner = createPanner(this.fader.input, side);
    const voice = this.recordings ? this.replay(this.recordings, strike, panner) : this.synthesize(strike, panner);
    const pan = new Glide(panner.context, panner.pan, side, 3 * QUICK);
    this.voices.add(voice);
    this.rolling = [...this.rolling.filter(({ voice }) => !voice.isOver), { voice, strike, pan }];
  }

  public play(volume: number): void {
    this.fader.to(volume);
    for (const { voice, strike, pan } of this.rolling) {
      if (!voice.isOver) pan.to(WIDEST_PAN * this.listener.sideOf(strike.position));
    }
  }

  public stop(): void {
    this.voices.stop();
  }

  private replay(recordings: readonly AudioBuffer[], strike: IThunderNoise, panner: AudioNode): Voice {
    const air = createFilter(panner, "lowpass", RECORDING_HERTZ / (1 + strike.distance / RECORDING_HALF_METERS), 0.5);
    return new Voice(pick(recordings, this.random), air, { gain: strike.loudness, chain: [air, panner] });
  }

  private synthesize({ distance, loudness }: IThunderNoise, panner: AudioNode): Voice {
    const { bank, random } = this;
    const { roll, crack, cutoff, pitch } = planThunder(distance, random);
    const level = loudness ** 0.7;
    const air = createFilter(panner, "lowpass", cutoff, ROLL_Q);
    air.frequency.setTargetAtTime(LATE_CUTOFF * cutoff, air.context.currentTime, DULLING_SECONDS);
    if (crack) {
      const nearAir = createFilter(panner, "lowpass", 0.8 * cutoff, 0.5);
      this.voices.add(this.shape(bank.crackle, crack, CRACK_GAIN * level, pitch, [nearAir]));
    }
    return this.shape(bank.rumble, roll, ROLL_GAIN * level, pitch, [air, panner]);
  }

  /** Plays a loop through a curve of gains into the first node of `chain`. */
  private shape(loop: AudioBuffer, gains: Float32Array, gain: number, pitch: number, chain: AudioNode[]): Voice {
    const seconds = gains.length / POINTS_A_SECOND;
    const envelope = createGain(chain[0], 0);
    envelope.gain.setValueCurveAtTime(gains, envelope.context.currentTime, seconds);
    const loopFrom = loop.duration * this.random();
    return new Voice(loop, envelope, { gain, pitch, loopFrom, seconds, chain: [envelope, ...chain] });
  }
}
