import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createStormRun } from "../../../test/harness/stormRun.js";
import { StormPresets } from "../presets.js";
import { Storm } from "../storm.js";

const rounded = (vector) => vector.asArray().map((part) => Number(part.toFixed(6)) + 0);

test("every preset's wind blows along windDirection at its own speed, all through a transition", () => {
  const preset = { wind: new Vector3(3, -1, 4) };
  const { storm, scene, run } = createStormRun({ preset, windDirection: new Vector3(-7, 2, 0) });
  expect(rounded(storm.rain.wind)).toEqual([-5, -1, 0]);
  storm.attach(scene);
  void storm.transitionToAsync({ wind: new Vector3(0, 0, -10) }, 1);
  run(30, () => expect([storm.rain.wind.x < -5, storm.rain.wind.z]).toEqual([true, 0]));
  storm.windDirection.set(0, 0, 1);
  run(40, () => expect([Math.abs(storm.rain.wind.x), storm.rain.wind.z > 5]).toEqual([0, true]));
  expect(rounded(storm.rain.wind)).toEqual([0, 0, 10]);
  storm.windDirection = null;
  expect(rounded(storm.rain.wind)).toEqual([0, 0, -10]);
  storm.windDirection = Vector3.Zero();
  expect(rounded(storm.rain.wind)).toEqual([0, 0, -10]);
  expect(() => new Storm({ windDirection: Vector3.Up() })).toThrow(/windDirection must be .* some x or z/);
});

test("current is the weather now, and holds it when it is made the preset", () => {
  const { storm, scene, run } = createStormRun({ preset: "clear" });
  expect(storm.current).toEqual(StormPresets.clear);
  storm.attach(scene);
  void storm.transitionToAsync("thunderstorm", 1.6);
  run(50);
  const { current } = storm;
  expect(current.gloom).toBeCloseTo(0.5, 6);
  expect(current.rate).toBe(storm.rain.rate);
  storm.current.wind.x = 99;
  storm.preset = current;
  run(10);
  expect(storm.current).toEqual(current);
  expect(() => (storm.current = current)).toThrow(TypeError);
});
