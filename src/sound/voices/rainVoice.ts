import type { ISoundBank } from "../soundBank.js";
import type { Random } from "../synthesis/clip.js";
import { groundLayerGain, rainLevel, roofLayerGain } from "../synthesis/rain.js";
import { Bed } from "./bed.js";
import { SHELTER_GLIDE, type Mixer } from "./mixer.js";

const PITCH_SPREAD = 1.12;
/** A roof just overhead, against the rain in the open. */
const ROOF_GAIN = 0.5;
/** The rate in mm/h at which a recording is played at its own level. */
const RECORDED_RATE = 25;

/** Rain on the ground, and on the roof. */
export class RainVoice {
  private readonly ground: Bed[];
  private readonly roof: Bed[];

  public constructor(
    bank: ISoundBank,
    private readonly recordings: readonly AudioBuffer[] | undefined,
    mixer: Mixer,
    random: Random,
  ) {
    this.ground = recordings
      ? [new Bed(recordings, mixer.outside, 1, random)]
      : bank.ground.map((loop) => new Bed([loop], mixer.outside, PITCH_SPREAD, random));
    this.roof = bank.roof.map((loop) => new Bed([loop], mixer.inside, PITCH_SPREAD, random, SHELTER_GLIDE));
  }

  /** `roof` is how loudly that drums, from 0 to 1. */
  public play(rate: number, roof: number, volume: number): void {
    const level = volume * rainLevel(rate);
    for (let layer = 0; layer < this.ground.length; layer++) {
      this.ground[layer].play(level * (this.recordings ? 1 / rainLevel(RECORDED_RATE) : groundLayerGain(layer, rate)));
    }
    for (let layer = 0; layer < this.roof.length; layer++) {
      this.roof[layer].play(level * ROOF_GAIN * roof * roofLayerGain(layer, rate));
    }
  }

  public stop(): void {
    for (const bed of [...this.ground, ...this.roof]) bed.stop();
  }
}
