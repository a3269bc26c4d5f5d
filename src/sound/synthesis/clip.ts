/** Sound as plain numbers. Whatever is added past its end comes round to its start, so that it loops without a seam. */
export interface IClip {
  /** Samples a second. */
  readonly rate: number;
  readonly channels: readonly Float32Array<ArrayBuffer>[];
}

/** Work that pauses very often, to be spread over frames. */
export type Steps<Result = void> = Generator<void, Result>;

export type Random = () => number;

/** The corners, in Hz, of first-order filters in a row. */
export interface IBand {
  readonly highPass: readonly number[];
  readonly lowPass: readonly number[];
}

const SAMPLES_A_STEP = 8192;
/** Enough for a filter at 20 Hz to settle. */
const RUN_UP = 4096;
/** The share of its power that noise has in both ears, and so their correlation. */
const COMMON_SHARE = 0.5;

export function createClip(seconds: number, rate: number, channels: 1 | 2): IClip {
  return { rate, channels: Array.from({ length: channels }, () => new Float32Array(Math.round(seconds * rate))) };
}

/** A number between the two, as likely in one octave as in another. */
export function between(low: number, high: number, random: Random): number {
  return low * (high / low) ** random();
}

/** Stereo noise in that band, at an RMS of 1. */
export function* createNoise(seconds: number, rate: number, band: IBand, random: Random): Steps<IClip> {
  const clip = createClip(seconds, rate, 2);
  const [left, right] = clip.channels;
  for (let start = 0; start < left.length; start += SAMPLES_A_STEP) {
    yield fillWithNoise(left, right, start, Math.min(left.length, start + SAMPLES_A_STEP), random);
  }
  yield* filter(clip, band);
  return yield* normalize(clip);
}

export function* filter(clip: IClip, band: IBand): Steps {
  for (const samples of clip.channels) {
    for (const hertz of band.highPass) yield* filterOnce(samples, hertz / clip.rate, true);
    for (const hertz of band.lowPass) yield* filterOnce(samples, hertz / clip.rate, false);
  }
}

/** Scales the clip to that RMS. */
export function* normalize(clip: IClip, rms = 1): Steps<IClip> {
  let power = 0;
  for (const samples of clip.channels) yield void (power += powerOf(samples) / clip.channels.length);
  for (const samples of clip.channels) yield blend(samples, rms / Math.sqrt(power), samples, 0);
  return clip;
}

/** Gives `share` of the clip's power to `other`, which is as long and as loud. */
export function* mix(clip: IClip, other: IClip, share: number): Steps<IClip> {
  for (const [index, samples] of clip.channels.entries()) {
    yield blend(samples, Math.sqrt(1 - share), other.channels[index], Math.sqrt(share));
  }
  return clip;
}

function fillWithNoise(left: Float32Array, right: Float32Array, start: number, end: number, random: Random): void {
  const sideLevel = Math.sqrt((1 - COMMON_SHARE) / (1 + COMMON_SHARE));
  for (let at = start; at < end; at++) {
    // One number has bits enough for two samples.
    const bits = random() * 65536;
    const middle = bits / 65536 - 0.5;
    const side = sideLevel * (bits - Math.floor(bits) - 0.5);
    left[at] = middle + side;
    right[at] = middle - side;
  }
}

/** `corner` is in cycles a sample. The filter runs up over the end, which comes before the start in a loop. */
function* filterOnce(samples: Float32Array, corner: number, highPass: boolean): Steps {
  const slope = Math.tan(Math.PI * corner);
  const share = slope / (1 + slope);
  let state = filterStretch(samples.slice(-RUN_UP), share, highPass, 0);
  for (let start = 0; start < samples.length; start += SAMPLES_A_STEP) {
    state = filterStretch(samples.subarray(start, start + SAMPLES_A_STEP), share, highPass, state);
    yield;
  }
}

/** Returns the filter's new state. */
function filterStretch(samples: Float32Array, share: number, highPass: boolean, state: number): number {
  for (let at = 0; at < samples.length; at++) {
    const input = samples[at];
    const change = share * (input - state);
    const low = state + change;
    state = low + change;
    samples[at] = highPass ? input - low : low;
  }
  return state;
}

function powerOf(samples: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < samples.length; at++) sum += samples[at] * samples[at];
  return sum / samples.length;
}

function blend(samples: Float32Array, gain: number, others: Float32Array, othersGain: number): void {
  for (let at = 0; at < samples.length; at++) samples[at] = gain * samples[at] + othersGain * others[at];
}
