import { lerp, ramp, smoothstep } from "../../core/math.js";
import type { IStepNoise } from "../../weather/noises.js";
import type { Listener } from "../hearing/listener.js";
import type { ISoundBank } from "../soundBank.js";
import { between, type Random } from "../synthesis/clip.js";
import { Bed } from "./bed.js";
import { createFilter, createPanner, Fader, Glide, playable, QUICK } from "./nodes.js";
import { pick, Voice, Voices } from "./voice.js";

/** A step nearer than this is no louder. Beyond it, it falls by one over the distance. */
const NEAR_METERS = 3;
const WIDEST_PAN = 0.9;
const MOST_VOICES = 16;
/** Steps in one frame beyond this many could not be told apart. */
const MOST_A_FRAME = 4;
const QUIETEST = 0.01;
/** The depth from which a step is all splash. */
const DEEP = 0.4;
/** Between these speeds, in m/s, the steps of what rolls run together into a hiss. */
const HISS_FROM = 3.5;
const HISS_FULL = 7;
const HISS_GAIN = 0.1;
/** A wader reports by distance, so its hiss grows with its speed. It has that gain at this many reports a second. */
const REPORTS_A_SECOND = 20;
/** How long a report is remembered. */
const HISS_SECONDS = 0.2;
/** The middle of the hiss on a wet road, and in deep water. */
const ROAD_HERTZ = 4000;
const WATER_HERTZ = 1500;

/** Slaps and splashes, and the one hiss of all that rolls. */
export class StepVoice {
  private readonly fader: Fader;
  private readonly voices = new Voices(MOST_VOICES);
  private readonly hiss: Bed;
  private readonly hissPan: Glide;
  private readonly hissPitch: Glide;
  /** The hiss's power, and the means of its side and its depth. */
  private power = 0;
  private side = 0;
  private depth = 0;
  private started = 0;

  public constructor(
    private readonly bank: ISoundBank,
    private readonly recordings: readonly AudioBuffer[] | undefined,
    output: AudioNode,
    private readonly listener: Listener,
    private readonly random: Random,
  ) {
    this.fader = new Fader(output, QUICK);
    const panner = createPanner(this.fader.input, 0);
    const band = createFilter(panner, "bandpass", ROAD_HERTZ, 0.6);
    this.hiss = new Bed([bank.air], band, 1.1, random);
    this.hissPan = new Glide(output.context, panner.pan, 0, 3 * QUICK);
    this.hissPitch = new Glide(output.context, band.frequency, band.frequency.value, 3 * QUICK);
  }

  public hear({ point, strength, wetness, depth, rollingSpeed }: IStepNoise): void {
    const { bank, recordings } = this;
    const deep = depth > 0 ? lerp(0.3, 1, smoothstep(depth / DEEP)) : 0;
    const nearness = NEAR_METERS / Math.max(NEAR_METERS, this.listener.metersTo(point));
    const gain = Math.sqrt(strength) * lerp(wetness, 1.4, deep) * nearness;
    if (!(gain > QUIETEST)) return;
    const side = WIDEST_PAN * this.listener.sideOf(point);
    const rolling = ramp([HISS_FROM, HISS_FULL], rollingSpeed);
    if (rolling > 0) this.feedHiss(gain * rolling, side, deep);
    if (rolling === 1 || this.started++ >= MOST_A_FRAME) return;
    const stepGain = gain * (1 - rolling);
    if (recordings) return this.start(recordings, stepGain, side, 1);
    this.start(bank.slaps, stepGain * Math.sqrt(1 - deep), side, 1);
    this.start(bank.splashes, stepGain * Math.sqrt(deep), side, lerp(1.25, 0.9, deep));
  }

  public play(volume: number, seconds: number): void {
    this.started = 0;
    this.fader.to(volume);
    this.hiss.play(HISS_GAIN * Math.sqrt(this.power));
    this.hissPan.to(this.side);
    this.hissPitch.to(playable(this.fader.input.context, lerp(ROAD_HERTZ, WATER_HERTZ, this.depth)));
    this.power *= Math.exp(-seconds / HISS_SECONDS);
  }

  public stop(): void {
    this.power = 0;
    this.hiss.stop();
    this.voices.stop();
  }

  private feedHiss(gain: number, side: number, deep: number): void {
    const power = gain ** 2 / (REPORTS_A_SECOND * HISS_SECONDS);
    this.power += power;
    this.side = lerp(this.side, side, power / this.power);
    this.depth = lerp(this.depth, deep, power / this.power);
  }

  private start(buffers: readonly AudioBuffer[], gain: number, side: number, pitch: number): void {
    if (gain < QUIETEST) return;
    const { random } = this;
    const panner = createPanner(this.fader.input, side);
    const options = { gain, pitch: pitch * between(0.92, 1.08, random), chain: [panner] };
    this.voices.add(new Voice(pick(buffers, random), panner, options));
  }
}
