import { smoothstep } from "../../core/math.js";
import {
  between,
  createClip,
  createNoise,
  filter,
  mix,
  normalize,
  type IBand,
  type IClip,
  type Random,
  type Steps,
} from "./clip.js";
import { addBubble, addHit, repeat } from "./impacts.js";

/** A loop of rain: drops near enough to be told apart, over the hiss of all the others. */
export interface IRainLayer {
  readonly seconds: number;
  /** Samples a second. */
  readonly rate: number;
  readonly dropsPerSecond: number;
  /** The range of their pitches in Hz, and of their decays in seconds. */
  readonly hertz: readonly [number, number];
  readonly decay: readonly [number, number];
  readonly resonance: number;
  /** How many times louder the nearest drop is than the furthest. */
  readonly contrast: number;
  /** The share of drops that fall in water and leave a bubble. */
  readonly bubbles: number;
  readonly hiss: IBand;
  /** The hiss's share of the power. */
  readonly hissShare: number;
}

/** The RMS of rain of 10 mm/h in the open. It leaves thunder room to be far louder. */
const LEVEL_AT_10 = 0.034;

const TICKS: IRainLayer = {
  seconds: 5,
  rate: 48_000,
  dropsPerSecond: 30,
  hertz: [1800, 9000],
  decay: [0.0006, 0.002],
  resonance: 2,
  contrast: 4,
  bubbles: 0.1,
  hiss: { highPass: [900], lowPass: [9000] },
  hissShare: 0.3,
};

const PATTER: IRainLayer = {
  ...TICKS,
  seconds: 4,
  dropsPerSecond: 240,
  hertz: [1600, 12_000],
  resonance: 1.6,
  contrast: 5,
  bubbles: 0.03,
  hiss: { highPass: [300], lowPass: [7000, 18_000] },
  hissShare: 0.35,
};

const ROAR: IRainLayer = {
  ...PATTER,
  seconds: 3,
  dropsPerSecond: 400,
  hertz: [700, 7000],
  resonance: 1.4,
  contrast: 4.5,
  hiss: { highPass: [50, 110], lowPass: [1400, 17_000] },
  hissShare: 0.7,
};

const TAPS: IRainLayer = {
  seconds: 4,
  rate: 32_000,
  dropsPerSecond: 16,
  hertz: [260, 1100],
  decay: [0.0008, 0.003],
  resonance: 2.6,
  contrast: 4,
  bubbles: 0,
  hiss: { highPass: [120, 250], lowPass: [600] },
  hissShare: 0.05,
};

const DRUMMING: IRainLayer = { ...TAPS, seconds: 3, dropsPerSecond: 280, contrast: 3, hissShare: 0.22 };

/** From drizzle to downpour: rain on the ground, and rain on a roof heard from under it. */
export const GROUND_LAYERS = [TICKS, PATTER, ROAR] as const;
export const ROOF_LAYERS = [TAPS, DRUMMING] as const;

/** The layer as a stereo loop, at an RMS of 1. */
export function* synthesizeRain(layer: IRainLayer, random: Random): Steps<IClip> {
  const { seconds, rate } = layer;
  const drops = createClip(seconds, rate, 2);
  yield* repeat(seconds * layer.dropsPerSecond, () => {
    const drop = {
      at: seconds * random(),
      hertz: between(...layer.hertz, random),
      decay: between(...layer.decay, random),
      // Drops land evenly over the ground, and each is heard by one over its distance.
      level: 1 / Math.sqrt(1 + (layer.contrast ** 2 - 1) * random()),
      pan: Math.sin(2 * Math.PI * random()) * 0.97,
    };
    if (random() >= layer.bubbles) return addHit(drops, drop, layer.resonance, random);
    return addBubble(drops, { ...drop, hertz: between(1400, 4500, random), decay: 0.005, level: 0.6 * drop.level });
  });
  yield* filter(drops, { highPass: [], lowPass: [0.38 * rate] });
  return yield* mix(yield* normalize(drops), yield* createNoise(seconds, rate, layer.hiss, random), layer.hissShare);
}

/** The RMS of rain at `rate` mm/h: 9 dB more for each tenfold, and less than that at both ends. */
export function rainLevel(rate: number): number {
  return LEVEL_AT_10 * (rate / (10 + rate / 50)) ** 0.45 * smoothstep(rate / 0.1);
}

/** The gain of one of `GROUND_LAYERS` at that rate. Their powers add up to 1. */
export function groundLayerGain(layer: number, rate: number): number {
  const pastTicks = octaveShare(rate, 0.3, 3);
  const roar = octaveShare(rate, 2.5, 50);
  return Math.sqrt(layer === 0 ? 1 - pastTicks : pastTicks * (layer === 1 ? 1 - roar : roar));
}

/** The same for `ROOF_LAYERS`. */
export function roofLayerGain(layer: number, rate: number): number {
  const drumming = octaveShare(rate, 0.5, 12);
  return Math.sqrt(layer === 0 ? 1 - drumming : drumming);
}

function octaveShare(rate: number, from: number, to: number): number {
  return smoothstep(Math.log(rate / from) / Math.log(to / from));
}
