import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { transformSync } from "@swc/core";
import { createCar } from "../../playground/shared/car.js";
import * as CLOUDBURST from "../../src/index.js";
import { createNullScene, takeMessages } from "../harness/nullScene.js";
import { recipeSources } from "../harness/recipes.js";
import { createStormRun } from "../harness/stormRun.js";
import { addProps } from "../page/effects.js";

/** What a module in the page of recipes exports. Those for React and the worker are run in the browser. */
function recipe(name) {
  const jsc = { parser: { syntax: "typescript" }, target: "es2022" };
  const { code } = transformSync(recipeSources()[name], { jsc, module: { type: "commonjs" } });
  const exports = {};
  new Function("exports", "require", code)(exports, (id) =>
    id === "babylon-cloudburst" ? CLOUDBURST : jest.requireActual(id),
  );
  return exports;
}

function render(scene, frames, each?) {
  for (let frame = 0; frame < frames; frame++) {
    each?.(frame);
    scene.render();
  }
}

function boxAt(scene, size, position) {
  const box = CreateBox("box", { width: size[0], height: size[1], depth: size[2] }, scene);
  box.position.set(...position);
  box.computeWorldMatrix(true);
  return box;
}

test("the character's steps are reported, and it is in the rain until it is under a roof", async () => {
  const { scene, box, ground } = addProps(createNullScene());
  const hero = new TransformNode("hero", scene);
  const foot = new TransformNode("foot", scene);
  box.parent = foot.parent = hero;
  boxAt(scene, [5, 0.2, 5], [7, 3, 0]);
  ground.addBehavior(new CLOUDBURST.PuddleDecal({ position: new Vector3(2, 0, 0), size: 2 }));
  const steps = [];
  const { storm, isInRain } = recipe("character").walkInRain(hero, [foot], (inWater) => steps.push(inWater));
  expect(takeMessages()).toEqual([expect.stringContaining("no Web Audio")]);
  storm.wetSurfaces.pooling = 0;
  await storm.whenReadyAsync();
  expect(isInRain()).toBe(true);
  render(scene, 140, (frame) => {
    hero.position.x = frame / 20;
    foot.position.y = frame % 10 < 5 ? 0.3 : 0;
  });
  expect([steps[0], steps.includes(true), isInRain()]).toEqual([false, true, false]);
});

test("a car has a dry cabin, sweeps its windscreen while it rains, and grips less on a wet road", async () => {
  const { scene } = addProps(createNullScene());
  const car = createCar(scene);
  car.body.position.x = 5;
  // Turned, its box in the world is as wide and flat as a deck.
  car.body.rotation.y = 0.7;
  const storm = new CLOUDBURST.Storm({ preset: "clear", quality: "low", wetSurfaces: { pooling: 0, soakTime: 0.1 } });
  storm.attach(scene);
  const gripOf = recipe("car").driveInRain(storm, car);
  storm.rain.shelterExclude = [car.body];
  await scene.whenReadyAsync();
  const state = () => (
    render(scene, 20, () => (car.body.position.z += 0.001)),
    [gripOf(car.wheels[0]).toFixed(2), car.wipers[0].rotation.z > 0]
  );
  expect(state()).toEqual(["1.00", false]);
  storm.preset = "downpour";
  const contacts = [];
  car.wheels[0].getBehaviorByName("Wader").onStepObservable.add(({ point }) => contacts.push(point.y));
  expect(state()).toEqual(["0.70", true]);
  expect(contacts).toEqual([expect.closeTo(0)]);
  expect([1.1, 2].map((y) => storm.rain.exposureAt(new Vector3(5, y, 0)))).toEqual([0, 1]);
  expect(car.windscreen.getBehaviorByName("WetGlass").wipers).toBe(car.wipers);
});

test("the product soaks and dries at its switch, under a studio's ceiling", () => {
  const { scene, box } = addProps(createNullScene());
  const setRaining = recipe("product").addRainTest(box, [boxAt(scene, [9, 0.1, 9], [0, 4, 0])]);
  const wet = box.getBehaviorByName("WetSurfaces");
  const after = (raining, frames) => (setRaining(raining), render(scene, frames), wet.wetness.toFixed(1));
  expect([after(false, 10), after(true, 180), after(false, 360)]).toEqual(["0.0", "1.0", "0.0"]);
});

test("a top-down house opens for the player and stays dry", () => {
  const { scene, box: player } = addProps(createNullScene());
  const house = { roof: boxAt(scene, [4, 0.2, 4], [6, 3, 0]), room: boxAt(scene, [4, 3, 4], [6, 1.5, 0]) };
  house.room.isVisible = false;
  const storm = recipe("topDown").rainOnMap(scene, [house], player);
  const stateAt = (x) => {
    player.position.x = x;
    render(scene, 2);
    return [house.roof.isVisible, storm.rain.exposureAt(player.position, { ignore: [player] })];
  };
  expect([stateAt(0), stateAt(6)]).toEqual([
    [true, 1],
    [false, 0],
  ]);
});

test("a player who joins late, over a slow line, has the host's weather and strikes", () => {
  const { saveWeather, hostWeather, receiveWeather } = recipe("multiplayer");
  const [host, player] = [createStormRun({ seed: 5 }), createStormRun({ preset: "clear" })];
  for (const { storm, scene } of [host, player]) storm.attach(scene);
  let line = [];
  const change = hostWeather(host.storm, (json) => line.push({ json, frames: 6 }));
  host.run(300);
  line = [{ json: saveWeather(host.storm), frames: 6 }];
  host.strikes.length = 0;
  host.run(1500, (frame) => {
    player.run(1);
    if (frame === 1100) void change("drizzle", 20);
    for (const message of line) if (message.frames-- === 0) receiveWeather(player.storm, message.json, 0.096);
  });
  expect(player.storm.time).toBeCloseTo(host.storm.time, 2);
  expect(player.storm.current.gloom).toBeCloseTo(host.storm.current.gloom, 1);
  expect(player.storm.current.gloom).toBeLessThan(0.9);
  expect(player.strikes.length).toBeGreaterThan(2);
  expect(player.strikes.map(({ x }) => x)).toEqual(host.strikes.map(({ x }) => x));
});

test("a day goes through its forecast, with the level's wind", () => {
  const { scene } = addProps(createNullScene());
  const sun = new DirectionalLight("sun", Vector3.Down(), scene);
  const storm = recipe("day").runDays(sun, scene.lights[0], 4.8);
  const hours = Array.from({ length: 6 }, (_, spell) => {
    render(scene, spell ? 50 : 25);
    return [storm.current.rate, sun.intensity > 0, Math.sign(storm.rain.wind.x) + 0];
  });
  expect(hours.map(([rate]) => rate)).toEqual([0, 1.5, 40, 10, 10, 0]);
  expect(hours[2].concat(hours[3])).toEqual([40, true, -1, 10, false, -1]);
});

test("the optimizer steps the quality down until the frame rate is met, and only then the resolution", async () => {
  const { scene, storm } = createStormRun({ quality: "high" });
  storm.attach(scene);
  await scene.whenReadyAsync();
  const scale = jest.spyOn(scene.getEngine(), "setHardwareScalingLevel");
  jest.spyOn(scene.getEngine(), "getFps").mockImplementation(() => (scale.mock.calls.length > 0 ? 60 : 20));
  const optimizer = recipe("optimizer").keepFrameRate(scene, [storm]);
  optimizer.trackerDuration = 1;
  const steps = [];
  optimizer.onNewOptimizationAppliedObservable.add(() => steps.push([storm.rain.quality, scale.mock.calls.length]));
  await new Promise((resolve) => optimizer.onSuccessObservable.add(resolve));
  expect(steps.join(" ")).toBe("medium,0 low,0 low,1");
});
