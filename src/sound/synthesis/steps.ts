import { between, createClip, normalize, type IClip, type Random, type Steps } from "./clip.js";
import { addBubble, addHit, repeat } from "./impacts.js";

const RATE = 48_000;

/** A sole on wet ground: heel, toe, and the film of water that they squeeze out. Mono. */
export function* synthesizeSlap(random: Random): Steps<IClip> {
  const clip = createClip(0.25, RATE, 1);
  const hit = (at: number, hertz: number, decay: number, level: number): number =>
    addHit(clip, { at, hertz: hertz * between(0.8, 1.25, random), decay, level, pan: 0 }, 1.2, random);
  hit(0.002, 170, 0.008, 0.7);
  hit(0.002, 1700, 0.009, 1);
  yield void hit(between(0.025, 0.05, random), 2800, 0.014, 0.5);
  yield* repeat(10, () => hit(between(0.02, 0.13, random), 5000, 0.001, 0.4 * random()));
  return yield* normalize(clip, 0.026);
}

/** A foot in water: the plunge, the bubbles that it drags down, and the spray that falls back. Mono. */
export function* synthesizeSplash(random: Random): Steps<IClip> {
  const clip = createClip(0.7, RATE, 1);
  const hit = (at: number, hertz: number, decay: number, level: number): number =>
    addHit(clip, { at, hertz, decay, level, pan: 0 }, 1, random);
  yield void hit(0.002, between(350, 550, random), 0.025, 0.8);
  yield void hit(0.012, between(1800, 2800, random), 0.06, 0.6);
  yield* repeat(22, () => {
    const at = between(0.02, 0.4, random);
    const hertz = between(400, 2200, random);
    return addBubble(clip, { at, hertz, decay: 10 / hertz, level: (0.5 - at) * between(0.5, 2, random), pan: 0 });
  });
  yield* repeat(45, () => {
    const at = between(0.1, 0.6, random);
    return hit(at, between(2000, 8000, random), 0.0015, (0.7 - at) * random());
  });
  return yield* normalize(clip, 0.04);
}
