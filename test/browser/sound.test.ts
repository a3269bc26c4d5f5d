import { describeInBrowser } from "../harness/backEnds.js";

/** Public recordings: each octave's share of the power from 125 Hz to 8 kHz, in dB. */
const RECORDED = {
  heavyRain: [-18, -13, -9, -6, -6, -8, -9],
  lightRain: [-30, -26, -19, -12, -8, -5, -4],
  car: [-15, -8, -3, -6, -13, -16, -20],
  window: [-12, -9, -5, -5, -9, -12, -17],
  sharpThunder: [-5, -6, -7, -11, -15, -21, -34],
  dullThunder: [-7, -7, -9, -14, -24, -34, -45],
};

function expectLike(name, octaves) {
  const misses = octaves.map((share, index) => Math.round(share - RECORDED[name][index]));
  expect({
    name,
    misses,
    isNear: misses.every((_, index) => Math.abs(octaves[index] - RECORDED[name][index]) <= 6),
  }).toEqual({ name, misses, isNear: true });
}

function expectBetween(value, low, high) {
  expect(value).toBeGreaterThan(low);
  expect(value).toBeLessThan(high);
}

describeInBrowser("what the weather sounds like", ({ run }) => {
  test("rain grows from ticks to a roar, with the spectra, the drops and the width of real rain", async () => {
    const [none, ...rains] = await run(async () => {
      const results = [];
      for (const rate of [0, 0.3, 2.5, 10, 60]) {
        const { level, octaves, kurtosis, correlation, peak } = await helpers.sound.recordRain(rate, rate ? 4 : 0.5);
        results.push({ level, octaves, kurtosis, correlation, peak });
      }
      return results;
    });
    const [drizzle, light, , heavy] = rains;
    expect(none.peak).toBe(0);
    rains.slice(1).forEach(({ level }, index) => expectBetween(level - rains[index].level, 4, 10));
    expectLike("lightRain", light.octaves);
    expectLike("heavyRain", heavy.octaves);
    // The recordings have 13.3 and 4.1, and plain noise 3.
    expect(drizzle.kurtosis).toBeGreaterThan(30);
    expectBetween(light.kurtosis, 8, 20);
    expectBetween(heavy.kurtosis, 3.4, 5.5);
    for (const { correlation } of rains) expectBetween(correlation, 0.35, 0.7);
  });

  test("rain is steady, and never repeats as a loop does", async () => {
    const { repetition, looped, levels } = await run(async () => {
      const rain = await helpers.sound.recordRain(4, 20);
      const loop = rain.left.map((_, at) => rain.left[at % 192_000]);
      const looped = new helpers.acoustics.Recording(loop, loop).repetition;
      return { repetition: rain.repetition, looped, levels: rain.levels(0.5) };
    });
    expect(looped).toBeGreaterThan(0.9);
    expect(repetition).toBeLessThan(0.15);
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(3);
  });

  test("a roof muffles, a near one drums, and a dry volume is a car", async () => {
    const { open, carport, hall, hut, car } = await run(async () => {
      const places = {
        open: () => {},
        carport: (studio) => studio.addBox([8, 0.2, 8], [0, 4, 0]),
        hall: (studio) => studio.addRoom(14, false),
        hut: (studio) => studio.addRoom(2.3, false),
        car: (studio, rain) => rain.addDryVolume(studio.addBox([2, 1.4, 4], [0, 1.4, 0])),
      };
      const results = {};
      for (const [name, build] of Object.entries(places)) {
        const rain = await helpers.sound.recordRain(25, 3, build);
        const { level, octaves, kurtosis } = rain;
        results[name] = { level, octaves, kurtosis, treble: rain.above(4000).level };
      }
      return results;
    });
    expect(carport.treble).toBeLessThan(open.treble - 6);
    expect(hall.level).toBeLessThan(open.level - 10);
    expect(hall.treble - hall.level).toBeLessThan(open.treble - open.level - 6);
    expect(hut.level).toBeGreaterThan(hall.level + 5);
    expectLike("window", carport.octaves);
    expectLike("car", car.octaves);
    // The recording has 7.7.
    expectBetween(car.kurtosis, 5, 13);
  });

  test("walking in through a door is smooth, and the rain is then heard towards it", async () => {
    const { treble, balances } = await run(async () => {
      const studio = new helpers.sound.Studio(10);
      studio.addRain({ rate: 60 });
      studio.addRoom(3, true);
      studio.addSound();
      studio.at(8, () => (studio.camera.rotation.y = Math.PI));
      const walk = await studio.record((seconds) => (studio.camera.position.x = Math.max(0.5, 6 - 1.4 * seconds)));
      const high = walk.above(4000);
      const balances = [high.between(0.5, 1.5), high.between(6, 8), high.between(8.5, 10)];
      return { treble: high.between(0.5, 8).levels(0.2), balances: balances.map(({ balance }) => balance) };
    });
    expect(treble[0] - treble.at(-1)).toBeGreaterThan(7);
    treble.slice(1).forEach((level, index) => expect(Math.abs(level - treble[index])).toBeLessThan(2.5));
    expect(Math.abs(balances[0])).toBeLessThan(1);
    expect(balances[1]).toBeGreaterThan(4);
    expect(balances[2]).toBeLessThan(-4);
  });

  test("thunder comes late and from its side, cracks when near, and swells as it dies away", async () => {
    const [near, other, far] = await run(async () => {
      const results = [];
      for (const [x, seed] of [
        [600, 1],
        [600, 2],
        [-2000, 1],
      ]) {
        const { whole, announced, thunder } = await helpers.sound.recordThunder([x, 0, 0], seed, 15);
        const { octaves, balance } = thunder;
        const crack = thunder.between(0, 0.15).above(2000).level;
        results.push({ announced, onset: whole.onset, octaves, balance, crack, levels: thunder.levels(0.25) });
      }
      return results;
    });
    expect(near.announced).toBeCloseTo(600 / 343, 1);
    expectBetween(near.onset - near.announced, 0, 0.02);
    expectBetween(far.onset - 2000 / 343, -0.02, 0.1);
    expect([near.balance > 6, far.balance < -6]).toEqual([true, true]);
    expect(near.crack).toBeGreaterThan(far.crack + 25);
    expectLike("sharpThunder", near.octaves);
    expectLike("dullThunder", far.octaves);
    for (const { levels } of [near, other, far]) {
      const peak = Math.max(...levels);
      // Real thunder falls by 20 dB in 5 to 7 s.
      expectBetween(levels.findLastIndex((level) => level > peak - 20) / 4, 4, 9);
      expect(levels.at(-1)).toBeLessThan(-150);
      const swells = levels.filter(
        (level, at) =>
          at > 2 &&
          level > levels[at - 1] &&
          level > levels[at + 1] &&
          level > Math.min(...levels.slice(at - 3, at)) + 3,
      );
      expect(swells.length).toBeGreaterThanOrEqual(3);
    }
    const differences = near.levels.slice(0, 32).map((level, at) => Math.abs(level - other.levels[at]));
    expect(Math.max(...differences)).toBeGreaterThan(5);
  });

  test("the wind grows with its speed, and rises with the gusts that bend the rain", async () => {
    const [breeze, steady, gusty] = await run(async () => {
      const results = [];
      for (const [speed, gusts] of [
        [2, 0],
        [6, 0],
        [6, 1],
      ]) {
        const studio = new helpers.sound.Studio(speed + 2);
        studio.addRain({ rate: 0, wind: new BABYLON.Vector3(0, 0, speed), gusts });
        studio.addSound();
        const wind = (await studio.record()).between(1);
        results.push({ level: wind.level, levels: wind.levels(0.25) });
      }
      return results;
    });
    expect(steady.level).toBeGreaterThan(breeze.level + 10);
    const range = ({ levels }) => Math.max(...levels) - Math.min(...levels);
    expect(range(gusty)).toBeGreaterThan(range(steady) + 4);
    // The rain's gusts are weakest at 3.7 s, and strongest at 7.6 s.
    expectBetween(1 + gusty.levels.indexOf(Math.min(...gusty.levels)) / 4, 3.1, 4.3);
    expect(1 + gusty.levels.indexOf(Math.max(...gusty.levels)) / 4).toBeGreaterThan(6.7);
  });

  test("a step slaps on wet ground and splashes in water, by its strength and from its place", async () => {
    const { dry, slap, soft, splash, away } = await run(async () => {
      const cases = {
        dry: [0, 0, 1, -1],
        slap: [1, 0, 1, -1],
        soft: [1, 0, 0.1, -1],
        splash: [1, 0.6, 1, -1],
        away: [1, 0, 1, 12],
      };
      const results = {};
      for (const [name, [wetness, depth, strength, x]] of Object.entries(cases)) {
        const studio = new helpers.sound.Studio(1.5);
        const foot = studio.addFoot(wetness, depth, { strength });
        foot.position.x = x;
        studio.addSound();
        studio.at(0.5, () => (foot.position.y = 0.15));
        const step = await studio.record();
        const { level, onset, balance, peak } = step;
        results[name] = { level, onset, balance, peak, tail: step.between(0.75).level };
      }
      return results;
    });
    expect(dry.peak).toBe(0);
    expectBetween(slap.onset, 0.5, 0.54);
    expect(slap.level - soft.level).toBeCloseTo(10, 0);
    expect(splash.level).toBeGreaterThan(slap.level + 5);
    expect(splash.tail).toBeGreaterThan(slap.tail + 30);
    expect(away.level).toBeLessThan(slap.level - 9);
    expect([slap.balance < -4, away.balance > 10]).toEqual([true, true]);
  });

  test("at speed a wader hisses without a beat, as it passes and until it stops", async () => {
    const { levels, octaves, balances, after } = await run(async () => {
      const studio = new helpers.sound.Studio(6);
      const wheel = studio.addFoot(1, 0);
      studio.addSound();
      const pass = await studio.record((seconds) => wheel.position.set(15 * (Math.min(seconds, 3) - 1.5), 0.1, 8));
      const near = pass.between(1.4, 2);
      const balances = [pass.between(0.5, 1).balance, pass.between(2.5, 3).balance];
      return { levels: near.levels(0.02), octaves: near.octaves, balances, after: pass.between(5.5).level };
    });
    expect(Math.min(...levels)).toBeGreaterThan(-45);
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(4);
    expect(octaves.indexOf(Math.max(...octaves))).toBeGreaterThanOrEqual(4);
    expect([balances[0] < -6, balances[1] > 6]).toEqual([true, true]);
    expect(after).toBeLessThan(-80);
  });

  test("recordings stand in for rain, thunder and steps", async () => {
    const [rain, thunder, step] = await run(async () => {
      const studio = new helpers.sound.Studio(5);
      const [rain, lightning, foot] = [studio.addRain({ rate: 25 }), studio.addLightning(), studio.addFoot(1, 0)];
      const [low, middle, high] = [250, 1000, 4000].map((hertz) => [studio.tone(hertz, 0.5, 0.1)]);
      studio.addSound({ samples: { rain: low, thunder: middle, step: high } });
      studio.at(1, () => (rain.rate = 0));
      studio.at(3, () => lightning.strike(new BABYLON.Vector3(0, 0, 20)));
      studio.at(4, () => (foot.position.y = 0.15));
      const all = await studio.record();
      return [0.6, 3.1, 4.1]
        .map((from) => all.between(from, from + 0.3))
        .map(({ level, octaves }) => ({ level, octaves }));
    });
    expect([rain.octaves[1], thunder.octaves[3], step.octaves[5]]).toEqual(Array(3).fill(expect.closeTo(0, 1)));
    expect(rain.level).toBeCloseTo(10 * Math.log10(0.1 ** 2 / 2), 0);
  });
});
