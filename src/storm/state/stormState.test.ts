import { readFileSync } from "node:fs";
import { createStormRun, createWeatheredRun } from "../../../test/harness/stormRun.js";
import { Storm } from "../storm.js";

// Saved by version 1. Never regenerate it: add a file for a later version.
const saved = () => JSON.parse(readFileSync("test/fixtures/storm-state-1.json", "utf8"));
const overTheWire = (storm) => JSON.parse(JSON.stringify(storm.serialize()));

test.each(["before", "after"])("restored %s attach, a storm goes on as the original does", (when) => {
  const original = createWeatheredRun();
  const copy = createStormRun({ preset: "drizzle", lightning: { strikesPerMinute: 0 } });
  if (when === "after") {
    copy.storm.attach(copy.scene);
    void copy.storm.transitionToAsync("clear", 9);
    copy.storm.syncTime(50);
    copy.run(30);
  }
  copy.storm.restore(overTheWire(original.storm));
  if (when === "before") copy.storm.attach(copy.scene);
  expect(copy.storm.current).toEqual(original.storm.current);
  original.strikes.length = 0;
  for (const frames of [1, 100, 200]) {
    for (const { run } of [original, copy]) run(frames);
    expect(copy.storm.serialize()).toEqual(original.storm.serialize());
  }
  expect(copy.strikes).toEqual(original.strikes);
  expect(copy.strikes.length).toBeGreaterThan(15);
  expect([copy.storm.rain.rate, copy.storm.rain.wind.z]).toEqual([80, -5]);
});

test("a storm that has not run yet is restored with the wetness of its time", () => {
  const [original, copy] = [createStormRun({ time: 1.5 }), createStormRun()];
  copy.storm.restore(overTheWire(original.storm));
  for (const { storm, scene, run } of [original, copy]) {
    storm.attach(scene);
    run(1);
  }
  expect(copy.storm.wetSurfaces.wetness).toBeGreaterThan(0.7);
  expect(copy.storm.serialize()).toEqual(original.storm.serialize());
});

test("the state is plain JSON of under 4 KB, and leaves a player's settings alone", () => {
  const state = createWeatheredRun().storm.serialize();
  expect(JSON.parse(JSON.stringify(state))).toStrictEqual(state);
  expect(JSON.stringify(state).length).toBeLessThan(2500);
  const storm = new Storm({ quality: "high", enabled: false, lightning: { reducedFlashes: true } });
  storm.restore(state);
  expect([storm.quality, storm.rain.maxDrops, storm.enabled]).toEqual(["high", 100_000, false]);
  expect(storm.lightning.reducedFlashes).toBe(true);
});

test("a part that only one of two storms has follows the weather", () => {
  const server = new Storm({ time: 60, wetSurfaces: false, lightning: false });
  const [client, manual] = [{ preset: "clear" }, { lightning: { strikesPerMinute: 0 } }].map(createStormRun);
  for (const { storm, scene, run } of [client, manual]) {
    storm.restore(overTheWire(server));
    storm.attach(scene);
    run(1);
  }
  expect([client.storm.wetSurfaces.wetness, client.storm.lightning.strikesPerMinute]).toEqual([1, 10]);
  expect(manual.storm.lightning.strikesPerMinute).toBe(0);
  server.restore(saved());
  expect(server.rain.rate).toBe(saved().rain.rate);
});

test("a state saved by version 1 opens, and brings the strikes that followed it", () => {
  const { storm, scene, run, strikes } = createStormRun();
  storm.restore(saved());
  expect(storm.serialize()).toEqual(saved());
  storm.attach(scene);
  run(50);
  expect(strikes.map(({ at }) => at.toFixed(3))).toEqual(["3.536", "3.824", "4.000"]);
  expect([storm.rain.rate.toFixed(3), storm.wetSurfaces.wetness.toFixed(3)]).toEqual(["39.611", "0.398"]);
});

/** Every place in a JSON value, as a list of keys. */
function placesIn(json, keys = []) {
  const inner = typeof json === "object" && json ? Object.keys(json) : [];
  return inner.flatMap((key) => [[...keys, key], ...placesIn(json[key], [...keys, key])]);
}

test("damage anywhere is refused by its place, and changes nothing", () => {
  const storm = new Storm({ preset: "drizzle" });
  const before = storm.serialize();
  for (const keys of placesIn(saved())) {
    for (const damage of [undefined, "12", NaN, Infinity, [[], [], [], [], []]]) {
      const state = saved();
      keys.slice(0, -1).reduce((json, key) => json[key], state)[keys.at(-1)] = damage;
      const place = keys.map((key) => (/^\d/.test(key) ? `[${key}]` : `.${key}`)).join("");
      expect(() => storm.restore(state)).toThrow(`Storm: state${place} `);
    }
  }
  expect(storm.serialize()).toEqual(before);
});

test.each([
  [{ ...saved(), version: 2 }, /state.version is 2, and this release reads 1/],
  [{ ...saved(), dimming: 3 }, /state.dimming must be a finite number from 0 to 1, not 3/],
  [{ ...saved(), preset: "hail" }, /state.preset must be one of clear.*not "hail"/],
  [{}, /state.version is missing/],
  ["{}", /state must be an object, not "{}"/],
  [null, /state must be an object, not null/],
])("a bad state names its cause (%#)", (state, message) => expect(() => new Storm().restore(state)).toThrow(message));
