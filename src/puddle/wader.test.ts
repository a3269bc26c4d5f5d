import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { setUnitsPerMeter } from "../core/units.js";
import { PuddleDecal, Wader, type ISplashEvent } from "../index.js";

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
  /** Takes a frame for each place, given in metres along X and above the water. */
  const step = (...places: [number, number][]) => {
    for (const [x, y] of places) {
      foot.position.set(x * units, (1 + y) * units, 0);
      scene.render();
    }
  };
  return { puddle, wader, events, step };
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
});
