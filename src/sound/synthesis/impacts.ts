import type { IClip, Random, Steps } from "./clip.js";

/** One short sound: a drop, a bubble, a clap. */
export interface IImpact {
  /** Seconds into the clip. */
  readonly at: number;
  readonly hertz: number;
  /** Seconds in which it falls to 1/e. */
  readonly decay: number;
  readonly level: number;
  /** From -1 (left) to 1. */
  readonly pan: number;
}

/** After this many decay times nothing is left to hear. */
const TAIL = 7;
const SAMPLES_A_STEP = 2000;

/** Adds a burst of noise that rings at a pitch, more clearly the higher its `resonance` (Q). Returns its length. */
export function addHit(clip: IClip, impact: IImpact, resonance: number, random: Random): number {
  const { rate } = clip;
  const slope = Math.tan((Math.PI * impact.hertz) / rate);
  const scale = 1 / (1 + slope * (slope + 1 / resonance));
  const fading = Math.exp(-1 / (impact.decay * rate));
  const length = Math.ceil(TAIL * rate * (impact.decay + resonance / (Math.PI * impact.hertz)));
  const samples = scratchOf(length);
  // A higher band is a wider one, and would take more of the noise.
  let burst = Math.sqrt(rate / (impact.hertz * resonance));
  for (let at = 0, bandState = 0, lowState = 0; at < length; at++, burst *= fading) {
    const band = scale * (bandState + slope * (burst * (2 * random() - 1) - lowState));
    bandState = 2 * band - bandState;
    lowState += 2 * slope * band;
    samples[at] = band;
  }
  return place(clip, impact, length);
}

/** Adds the "plink" of a bubble, whose pitch rises as it nears the surface. Returns its length. */
export function addBubble(clip: IClip, impact: IImpact): number {
  const length = Math.ceil(TAIL * clip.rate * impact.decay);
  const samples = scratchOf(length);
  for (let at = 0; at < length; at++) {
    const seconds = at / clip.rate;
    const age = seconds / impact.decay;
    samples[at] = Math.exp(-age) * Math.sin(2 * Math.PI * impact.hertz * seconds * (1 + 0.04 * age));
  }
  return place(clip, impact, length);
}

/** Calls `add`, which returns how many samples it made, that many times. */
export function* repeat(count: number, add: () => number): Steps {
  for (let done = 0, samples = 0; done < count; done++) {
    samples += add();
    if (samples < SAMPLES_A_STEP) continue;
    samples = 0;
    yield;
  }
}

let scratch = /* @__PURE__ */ new Float32Array(0);

function scratchOf(length: number): Float32Array {
  return scratch.length >= length ? scratch : (scratch = new Float32Array(2 * length));
}

function place({ rate, channels }: IClip, { at, level, pan }: IImpact, length: number): number {
  for (const [index, samples] of channels.entries()) {
    const gain = level * Math.sqrt((1 + (index === 0 ? -pan : pan)) / 2);
    for (let from = 0, to = Math.floor(at * rate); from < length; from++, to++) {
      if (to >= samples.length) to -= samples.length;
      samples[to] += gain * scratch[from];
    }
  }
  return length;
}
