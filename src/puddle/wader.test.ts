import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { setUnitsPerMeter } from "../core/units.js";
import { PuddleDecal, Wader, type ISplashEvent, type IStepEvent } from "../index.js";
import { groundWaterOf } from "../weather/groundWater.js";

function setUp(units = 1) {
  const scene = createNullScene();
  setUnitsPerMeter(scene, units);
  const puddle = new PuddleDecal({ size: 4, position: new Vector3(0, units, 0) });
  puddle.attach(scene);
  const foot = new TransformNode("foot", scene);
  const wader = new Wader();
  foot.addBehavior(wader);
  const events: ISplashEvent[] = [];
  wader.onSplashObservable.add((event) => events.push(event));
  const steps: IStepEvent[] = [];
  wader.onStepObservable.add((event) => steps.push(event));
  /** Takes a frame for each place, given in metres along X and above the water. */
  const step = (...places: [number, number][]) => {
    for (const [x, y] of places) {
      foot.position.set(x * units, (1 + y) * units, 0);
      scene.render();
    }
  };
  return { scene, puddle, wader, events, steps, step };
}

/** Ground as high as the puddle: dry up to x = -5 m, wet from there, and a pool beyond x = 5 m. */
function addGround(scene, units = 1) {
  const splashes: { x: number; strength: number }[] = [];
  const remove = groundWaterOf(scene).add({
    wetnessAt: ({ x }) => (x > -5 * units ? 0.7 : 0),
    depthAt: ({ x }) => (x > 5 * units ? 0.4 : 0),
    heightAt: () => units,
    splash: ({ x }, strength) => splashes.push({ x: x / units, strength }),
  });
  return { splashes, remove };
}

describe("Wader", () => {
  test.each([1, 100])(
    "a step reports the puddle, the point and a strength that grows with speed (%d units a metre)",
    (units) => {
      const { puddle, events, step } = setUp(units);
      step([0.2, 0.17], [0.2, 0.155], [0.2, 0.165], [0.2, 0.155], [0.2, 0.2], [0.2, 0.14]);
      expect(events).toHaveLength(2);
      expect(events[0].puddle).toBe(puddle);
      expect(events[0].point.asArray()).toEqual([expect.closeTo(0.2 * units), expect.closeTo(units), 0]);
      expect(events[1].strength).toBeGreaterThan(2 * events[0].strength);
    },
  );

  test("it is silent above the water, beside it, a storey below, standing, teleported or disabled", () => {
    const { wader, events, step } = setUp();
    step([-3, 0.5], [3, 0.5], [3, 0], [3, -3], [0, -3], [50, 0], [0, 0], [0, 0], [50, 0]);
    wader.enabled = false;
    step([0, 1], [0, 0]);
    expect(events).toEqual([]);
  });

  test("a wheel is heard from the shore on, at the same places at any frame rate", () => {
    const [coarse, fine] = [2, 90].map((frames) => {
      const { puddle, events, step } = setUp();
      for (let frame = 0; frame <= frames; frame++) step([(6 * frame) / frames - 3, 0]);
      expect(puddle.depthAt(events[0].point)).toBeLessThan(0.01);
      return events.map(({ point }) => point.x);
    });
    expect(coarse.length).toBeGreaterThan(2);
    expect(fine).toEqual(coarse.map((x) => expect.closeTo(x, 3)));
  });

  test.each([1, 100])(
    "each footfall on wet ground, in a decal or in a pool is one step (%d units a metre)",
    (units) => {
      const { scene, puddle, events, steps, step } = setUp(units);
      const { splashes } = addGround(scene, units);
      for (const x of [-6, -4, 0, 6]) step([x, 0.4], [x, 0.2], [x, 0.15], [x, 0.165], [x, 0.15], [x, 0.4]);
      expect(steps.map(({ point, wetness, depth }) => [point.x / units, point.y / units, wetness, depth])).toEqual([
        [-4, 1, 0.7, 0],
        [0, expect.closeTo(1), 1, expect.closeTo(puddle.depthAt(Vector3.Zero()))],
        [6, 1, 0.7, 0.4],
      ]);
      expect(events.map(({ point, strength }) => [point, strength])).toEqual([[steps[1].point, steps[1].strength]]);
      expect(splashes[0]).toEqual({ x: 6, strength: steps[2].strength });
      expect(splashes.filter(({ x }) => x !== 6)).toEqual([]);
    },
  );

  test("without any decal, a wheel steps every 0.75 m, splashes at a pool's shore and leaves a wake in it", () => {
    const { scene, puddle, steps, step } = setUp();
    puddle.dispose();
    const { splashes, remove } = addGround(scene);
    for (let x = -7; x <= 7; x += 0.5) step([x, 0.15]);
    const places = steps.map(({ point }) => point.x);
    expect(places[0]).toBeCloseTo(-5, 3);
    expect(Math.max(...places.slice(1).map((x, index) => x - places[index]))).toBeCloseTo(0.78);
    expect(splashes[0]).toEqual({ x: expect.closeTo(5, 3), strength: 2 });
    expect(splashes.length).toBeGreaterThan(30);
    remove();
    step([4, 0.15], [6, 0.15]);
    expect(steps).toHaveLength(places.length);
  });

  test("wet ground around a decal does not change its splashes", () => {
    const [dry, wet] = [false, true].map((isWet) => {
      const { scene, events, step } = setUp();
      if (isWet) addGround(scene);
      for (let x = -3; x <= 3; x += 0.25) step([x, 0]);
      return events.map(({ point, strength }) => [point.x, strength]);
    });
    expect(dry.length).toBeGreaterThan(2);
    expect(wet).toEqual(dry);
  });

  test("several sources give their largest values, and all are splashed", () => {
    const { scene, steps, step } = setUp();
    const { splashes } = addGround(scene);
    const splash = jest.fn();
    groundWaterOf(scene).add({ wetnessAt: () => 0.9, depthAt: () => 0.1, splash });
    step([6, 0.2], [6, 0.15]);
    expect(steps).toMatchObject([{ wetness: 0.9, depth: 0.4 }]);
    expect([splashes.length, splash.mock.calls.length]).toEqual([1, 1]);
  });
});
