import { lerp, smoothstep } from "../../core/math.js";
import { between, createClip, createNoise, mix, normalize, type IClip, type Random, type Steps } from "./clip.js";
import { addHit, repeat } from "./impacts.js";

/** How one strike plays the two loops that all thunder is made of. */
export interface IThunderPlan {
  /** The gains of the rumble and of the crackle, `POINTS_A_SECOND` to the second. Each starts and ends at 0. */
  readonly roll: Float32Array;
  readonly crack: Float32Array | null;
  /** Where the rumble's low-pass starts, in Hz. Later sound has come further, and is duller. */
  readonly cutoff: number;
  /** The rumble's playback rate. */
  readonly pitch: number;
}

export const POINTS_A_SECOND = 250;

const RATE = 32_000;
const CRACK_SECONDS = 1.6;
/** Metres from which the air has taken all of the crack. */
const CRACK_REACH = 1300;
/** The roll falls by 20 dB in about 6 s. */
const ROLL_DECAY_SECONDS = 2.8;

/** A stereo loop of deep noise, with the thuds of single shock waves in it, at an RMS of 1. */
export function* synthesizeRumble(random: Random): Steps<IClip> {
  const seconds = 6;
  const thuds = createClip(seconds, RATE, 2);
  yield* repeat(45 * seconds, () => {
    const hertz = between(70, 650, random);
    const thud = { at: seconds * random(), hertz, decay: 0.012, level: random() ** 2, pan: 1.6 * random() - 0.8 };
    return addHit(thuds, thud, 1.1, random);
  });
  const deep = yield* createNoise(seconds, RATE, { highPass: [35, 45], lowPass: [70] }, random);
  return yield* mix(deep, yield* normalize(thuds), 0.5);
}

/** A mono loop of the tearing sound of a near bolt, at an RMS of 1. */
export function* synthesizeCrackle(random: Random): Steps<IClip> {
  const seconds = 2.5;
  const clip = createClip(seconds, 48_000, 1);
  yield* repeat(240 * seconds, () => {
    const snap = { at: seconds * random(), hertz: between(350, 3000, random), decay: 0.002, pan: 0 };
    return addHit(clip, { ...snap, level: between(0.2, 1, random) }, 0.8, random);
  });
  return yield* normalize(clip);
}

/** Plans a strike `distance` metres away. */
export function planThunder(distance: number, random: Random): IThunderPlan {
  const far = smoothstep(distance / 2400);
  const seconds = lerp(10, 14, random());
  const roll = new Float32Array(Math.round(seconds * POINTS_A_SECOND));
  addSwell(roll, 0, lerp(0.25, 0.6, far), 0.7, 1);
  addSwell(roll, 0, lerp(0.3, 0.7, far), ROLL_DECAY_SECONDS, 0.22);
  // Each bend of the bolt, and each hill, is heard in its turn.
  for (let at = between(0.9, 1.6, random); at < seconds - 2; at += between(1, 2.2, random)) {
    const level = between(0.7, 1.3, random) * Math.exp(-at / (1.2 * ROLL_DECAY_SECONDS));
    addSwell(roll, at, between(0.12, 0.35, random) * (1 + far), between(0.3, 0.6, random), level);
  }
  return {
    roll: fadeOut(roll),
    crack: distance < CRACK_REACH ? planCrack(1 - smoothstep(distance / CRACK_REACH), random) : null,
    cutoff: 10_000 / (1 + distance / 1100),
    pitch: lerp(1.15, 0.85, far) * between(0.9, 1.1, random),
  };
}

function planCrack(level: number, random: Random): Float32Array {
  const crack = new Float32Array(CRACK_SECONDS * POINTS_A_SECOND);
  addSwell(crack, 0, 0.008, 0.09, level);
  addSwell(crack, 0, 0.02, 0.4, 0.2 * level);
  for (let at = between(0.1, 0.25, random); at < 0.8; at += between(0.08, 0.4, random)) {
    addSwell(crack, at, 0.008, 0.06, level * (1 - at) * between(0.3, 0.8, random));
  }
  return fadeOut(crack);
}

/** Rises from `at` for `attack` seconds, and then dies away. */
function addSwell(gains: Float32Array, at: number, attack: number, decay: number, level: number): void {
  const end = Math.min(gains.length, (at + attack + 8 * decay) * POINTS_A_SECOND);
  for (let point = Math.ceil(at * POINTS_A_SECOND); point < end; point++) {
    const age = point / POINTS_A_SECOND - at;
    gains[point] += level * (age < attack ? smoothstep(age / attack) : Math.exp((attack - age) / decay));
  }
}

function fadeOut(gains: Float32Array): Float32Array {
  return gains.map((gain, point) => gain * smoothstep((4 * (gains.length - 1 - point)) / gains.length));
}
