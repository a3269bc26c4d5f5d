import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { mostFlashesInASecond } from "../../test/page/flashes.js";
import { seededRandom } from "../core/random.js";
import { setUnitsPerMeter } from "../core/units.js";
import { weatherOf } from "../weather/weather.js";
import { MAX_SEGMENTS, traceBolt } from "./boltPath.js";
import { Lightning } from "./lightning.js";

let wallMs = 0;
beforeEach(() => jest.spyOn(performance, "now").mockImplementation(() => wallMs));

function setUp(options) {
  const scene = createNullScene();
  const lightning = new Lightning(options);
  lightning.attach(scene);
  const strikes = [];
  lightning.onStrikeObservable.add((strike) => strikes.push({ ...strike, time: lightning.time }));
  scene.useConstantAnimationDeltaTime = false;
  const frame = (sceneStep = 16, wallStep = sceneStep) => {
    scene.getEngine().getDeltaTime = () => sceneStep;
    wallMs += wallStep;
    scene.render();
    return weatherOf(scene).flash.color.b;
  };
  const frames = (count, step = 16) => Array.from({ length: count }, () => frame(step));
  return { scene, lightning, strikes, frame, frames };
}

test("strikes come at the rate asked for, at the same places at any frame rate, with and without bolts", () => {
  const [slow, fast, other] = [
    [1, 1000],
    [1, 250],
    [2, 1000],
  ].map(([seed, step]) => {
    const { strikes, frames } = setUp({ seed, timeScale: 10 });
    frames(60_000 / step, step);
    return strikes.map(({ position, hasBolt }) => ({ position: position.asArray(), hasBolt }));
  });
  expect(slow).toHaveLength(40);
  expect(fast).toEqual(slow);
  expect(other).not.toEqual(slow);
  expect(new Set(slow.map(({ hasBolt }) => hasBolt)).size).toBe(2);
});

test("setting time shows the flash that running to it shows, and announces nothing", () => {
  const running = setUp({ strikesPerMinute: 60 });
  while (running.strikes.length < 3) running.frame();
  const expected = running.frames(2)[1];
  const set = setUp({ strikesPerMinute: 5, timeScale: 0 });
  set.frame();
  set.lightning.strikesPerMinute = 60;
  set.lightning.time = running.lightning.time;
  expect(expected).toBeGreaterThan(0.05);
  expect(set.frame()).toBeCloseTo(expected, 6);
  expect(weatherOf(set.scene).flash.direction).toEqual(weatherOf(running.scene).flash.direction);
  expect(set.strikes).toEqual([]);
});

test("a time that is set every frame, as from a server, still brings strikes", () => {
  const { lightning, strikes, frame } = setUp({ strikesPerMinute: 60, timeScale: 0 });
  for (let step = 0; step <= 50; step++) {
    lightning.time = step / 10;
    frame();
  }
  expect(strikes).toHaveLength(5);
});

test("changing the rate after an hour brings no burst, and 0 stops it", () => {
  const { lightning, strikes, frames } = setUp({ time: 3600 });
  frames(1);
  lightning.strikesPerMinute = 60;
  frames(10, 1000);
  expect(Math.abs(strikes.splice(0).length - 10)).toBeLessThanOrEqual(1);
  lightning.strikesPerMinute = 0;
  frames(60, 1000);
  expect(strikes).toEqual([]);
});

test("thunder arrives after distance ÷ 343 m/s, the nearer first and louder, in a scene of centimetres too", () => {
  const { scene, lightning, strikes, frames } = setUp({ strikesPerMinute: 0 });
  setUnitsPerMeter(scene, 100);
  const heard = [];
  lightning.onThunderObservable.add((thunder) => heard.push({ ...thunder, after: lightning.time - strikes[0].time }));
  const mast = new TransformNode("mast", scene);
  mast.position = scene.activeCamera.position.add(new Vector3(34_300, 0, 0));
  lightning.strike(scene.activeCamera.position.add(new Vector3(0, 0, 68_600)));
  lightning.strike(mast);
  frames(150);
  expect(heard.map(({ distance }) => distance)).toEqual([expect.closeTo(343), expect.closeTo(686)]);
  expect(heard.map(({ after }) => after)).toEqual([expect.closeTo(1, 1), expect.closeTo(2, 1)]);
  expect(heard[0].position.asArray()).toEqual(mast.position.asArray());
  expect(heard[0].loudness).toBeGreaterThan(heard[1].loudness);
});

test.each([1, 2, 3, 4])("random abuse %i never shows more than three flashes a second by either clock", (seed) => {
  const random = seededRandom(seed);
  const { scene, lightning, frame } = setUp({ strikesPerMinute: 200 });
  const second = new Lightning({ seed: 9, strikesPerMinute: 100 });
  const abuses = [
    (one) => one.getScene() && one.strike(),
    (one) => (one.time += (random() - 0.5) * 0.4),
    (one) => (one.timeScale = [0, 1, 7, 1000][Math.floor(random() * 4)]),
    (one) => (one.intensity = random() * 4),
    (one) => (one.enabled = random() < 0.8),
    (one) => (one.reducedFlashes = random() < 0.1),
    () => (second.getScene() ? second.detach() : second.attach(scene)),
  ];
  const [levels, sceneTimes, wallTimes] = [[0], [0], [wallMs / 1000]];
  for (let step = 0; step < 600; step++) {
    abuses[Math.floor(random() * abuses.length)](random() < 0.5 ? lightning : second);
    const sceneStep = 1 + random() * (seed % 2 ? 30 : 120);
    levels.push(frame(sceneStep, 1 + random() * (seed % 2 ? 120 : 30)));
    sceneTimes.push(sceneTimes.at(-1) + sceneStep / 1000);
    wallTimes.push(wallMs / 1000);
  }
  const most = [sceneTimes, wallTimes].map((times) => mostFlashesInASecond(levels, times, 0.001));
  expect(Math.max(...most)).toBe(3);
});

test("reduced flashes are one slow, dim swell, however often it strikes", () => {
  const peak = (() => {
    const { lightning, frame } = setUp({ strikesPerMinute: 0 });
    lightning.strike();
    return frame();
  })();
  const { lightning, frame } = setUp({ strikesPerMinute: 0, reducedFlashes: true });
  const levels = Array.from({ length: 100 }, () => (lightning.strike(), frame()));
  const top = levels.indexOf(Math.max(...levels));
  expect(top * 0.016).toBeGreaterThan(0.5);
  expect(levels[top]).toBeGreaterThan(0.1 * peak);
  expect(levels[top]).toBeLessThan(0.2 * peak);
  expect(levels.slice(1).every((level, index) => level > levels[index] === index < top)).toBe(true);
});

test("reduced flashes are the default where the browser asks for reduced motion", () => {
  expect(new Lightning().reducedFlashes).toBe(false);
  globalThis.matchMedia = (query) => ({ matches: query === "(prefers-reduced-motion: reduce)" });
  expect([new Lightning().reducedFlashes, new Lightning({ reducedFlashes: false }).reducedFlashes]).toEqual([
    true,
    false,
  ]);
  delete globalThis.matchMedia;
});

test("a sky light carries a flash's ambient part only while the frame is drawn, and ours leaves when one comes", () => {
  const { scene, lightning, frame } = setUp({ strikesPerMinute: 0 });
  frame();
  expect(scene.lights).toHaveLength(1);
  const sky = new HemisphericLight("sky", Vector3.Up(), scene);
  sky.intensity = 0.2;
  const saved = sky.serialize();
  let drawn = 0;
  scene.onBeforeDrawPhaseObservable.add(() => (drawn = sky.intensity * sky.diffuse.b));
  lightning.strike();
  frame();
  expect(scene.lights).toEqual([sky]);
  expect(drawn).toBeGreaterThan(0.26);
  expect(drawn).toBeLessThan(0.4);
  expect(sky.serialize()).toEqual(saved);
});

test("an observer may strike again or detach", () => {
  const { scene, lightning, strikes, frames } = setUp({ strikesPerMinute: 0 });
  lightning.onStrikeObservable.add(() => (strikes.length < 3 ? lightning.strike() : lightning.detach()));
  lightning.strike();
  expect(frames(5).at(-1)).toBe(0);
  expect([strikes.length, scene.meshes.length, scene.lights.length]).toEqual([3, 0, 0]);
});

test("strike refuses a bad target, and says when it is not attached", () => {
  const { lightning } = setUp();
  expect(() => lightning.strike("here")).toThrow(/Lightning: target must be a finite Vector3.*"here"/);
  expect(() => lightning.strike(new Vector3(NaN, 0, 0))).toThrow(RangeError);
  expect(() => new Lightning().strike()).toThrow(/attach/);
});

test("a bolt is one unbroken channel from cloud to ground, with branches that stay in the air", () => {
  const top = new Vector3(30, 400, -20);
  for (let seed = 0; seed < 30; seed++) {
    const segments = traceBolt(seed, top);
    const channel = segments.filter(({ kind }) => kind === "channel");
    const branches = segments.filter(({ kind }) => kind === "branch");
    expect(channel.every(({ from }, index) => from.equals(channel[index - 1]?.to ?? top))).toBe(true);
    expect(channel.at(-1).to.length()).toBe(0);
    expect(branches.length).toBeGreaterThan(100);
    expect(Math.min(...branches.map(({ to }) => to.y))).toBeGreaterThan(0);
    expect(segments.length).toBeLessThanOrEqual(MAX_SEGMENTS);
  }
});
