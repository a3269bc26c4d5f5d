import { seededRandom } from "../../core/random.js";
import { createNoise } from "./clip.js";
import { GROUND_LAYERS, groundLayerGain, rainLevel, ROOF_LAYERS, roofLayerGain, synthesizeRain } from "./rain.js";
import { synthesizeSlap, synthesizeSplash } from "./steps.js";
import { planThunder, POINTS_A_SECOND } from "./thunder.js";

function finish(steps) {
  for (let count = 0; ; count++) {
    const { done, value } = steps.next();
    if (done) return { ...value, count };
  }
}

const rms = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);

test("deep noise loops without a seam", () => {
  for (let seed = 0; seed < 10; seed++) {
    const [samples] = finish(
      createNoise(0.5, 32_000, { highPass: [35], lowPass: [70, 70] }, seededRandom(seed)),
    ).channels;
    const changes = samples.subarray(1).map((sample, at) => sample - samples[at]);
    expect(Math.abs(samples[0] - samples.at(-1))).toBeLessThan(4 * rms(changes));
  }
});

test("a layer of rain has an RMS of 1, and is made in many short steps", () => {
  const { channels, count } = finish(synthesizeRain(GROUND_LAYERS[1], seededRandom(1)));
  expect(channels.map(rms)).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  expect(count).toBeGreaterThan(50);
});

test("at every rate the layers share one power, and the level rises from silence", () => {
  let last = -1;
  for (const rate of [0, 0.01, 0.1, 1, 2.7, 10, 50, 300, 1000]) {
    expect(Math.hypot(...GROUND_LAYERS.map((_, layer) => groundLayerGain(layer, rate)))).toBeCloseTo(1);
    expect(Math.hypot(...ROOF_LAYERS.map((_, layer) => roofLayerGain(layer, rate)))).toBeCloseTo(1);
    expect(rainLevel(rate)).toBeGreaterThan(last);
    last = rainLevel(rate);
  }
  expect([rainLevel(0), last < 0.2]).toEqual([0, true]);
});

test("steps start and end in silence", () => {
  for (const synthesize of [synthesizeSlap, synthesizeSplash]) {
    for (let seed = 0; seed < 5; seed++) {
      const [samples] = finish(synthesize(seededRandom(seed))).channels;
      expect(Math.abs(samples[0]) + Math.abs(samples.at(-1))).toBeLessThan(0.001);
    }
  }
});

test("every strike lasts 5 to 15 s from silence to silence, and falls by 20 dB in about 5 to 7 s, as real ones do", () => {
  const falls = Array.from({ length: 99 }, (_, seed) => {
    const distance = 30 * seed;
    const { roll, crack } = planThunder(distance, seededRandom(seed));
    expect(Math.abs(roll.length / POINTS_A_SECOND - 10)).toBeLessThanOrEqual(5);
    for (const gains of [roll, crack ?? roll]) expect([gains[0], gains.at(-1)]).toEqual([0, 0]);
    expect(crack !== null).toBe(distance < 1300);
    const peak = Math.max(...roll);
    return (roll.findLastIndex((gain) => gain > peak / 10) - roll.indexOf(peak)) / POINTS_A_SECOND;
  }).sort((first, second) => first - second);
  expect(falls[49]).toBeGreaterThan(5);
  expect(falls[49]).toBeLessThan(7);
});
