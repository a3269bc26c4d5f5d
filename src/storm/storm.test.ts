import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { StormPresets } from "./presets.js";
import { Storm } from "./storm.js";

function setUp(options) {
  const scene = createNullScene();
  const sky = new HemisphericLight("sky", Vector3.Up(), scene);
  const storm = new Storm({ rain: { maxDrops: 100 }, ...options });
  /** Renders a frame, and returns what `read` finds while it is drawn. */
  const during = (read) => {
    let value;
    scene.onBeforeDrawPhaseObservable.addOnce(() => (value = read()));
    scene.render();
    return value;
  };
  return { scene, sky, storm, during };
}

test("a preset sets the parts, and options given for a part come first", () => {
  const storm = new Storm({
    preset: "downpour",
    quality: "low",
    rain: { rate: 7, mist: undefined },
    wetSurfaces: false,
  });
  expect(storm.rain).toMatchObject({ rate: 7, mist: StormPresets.downpour.mist, quality: "low" });
  expect([storm.wetSurfaces, storm.lightning.strikesPerMinute]).toEqual([null, 0]);
  storm.preset = { rate: 3, strikesPerMinute: 20 };
  expect([storm.rain.rate, storm.rain.gusts, storm.lightning.strikesPerMinute]).toEqual([
    3,
    StormPresets.rain.gusts,
    20,
  ]);
  expect(() => (storm.rain = null)).toThrow(/fixed/);
});

test.each([
  [{ preset: "hail" }, /Storm: preset must be one of "clear".*not "hail"/],
  [{ preset: { rate: -1 } }, /Storm: preset.rate must be a finite number from 0 to 500, not -1/],
  [{ preset: { snow: 1 } }, /unknown option snow/],
  [{ rain: false }, /Storm: rain must be an object of options, not false/],
  [{ lightning: { intensity: NaN } }, /Lightning: intensity/],
])("%j is refused", (options, message) => expect(() => new Storm(options)).toThrow(message));

test("a transition is smooth, takes its time, and brings the clouds before the rain", async () => {
  const { scene, sky, storm, during } = setUp({ preset: "clear" });
  storm.attach(scene);
  let arrived = false;
  void storm.transitionToAsync("thunderstorm", 1.6).then(() => (arrived = true));
  const frames = Array.from({ length: 99 }, () => during(() => [storm.rain.rate / 40, sky.intensity]));
  await Promise.resolve();
  expect(arrived).toBe(false);
  frames.slice(1).forEach(([rain, light], index) => {
    expect(rain - frames[index][0]).toBeGreaterThanOrEqual(0);
    expect(Math.max(rain - frames[index][0], Math.abs(light - frames[index][1]))).toBeLessThan(0.04);
  });
  expect(frames[25][0]).toBe(0);
  expect(frames[25][1]).toBeLessThan(0.95);
  scene.render();
  scene.render();
  await Promise.resolve();
  expect([arrived, storm.rain.rate, storm.lightning.strikesPerMinute]).toEqual([true, 40, 10]);
});

test("a transition starts from the weather as it is, and never leaves its promise hanging", async () => {
  const { scene, storm } = setUp();
  await storm.transitionToAsync("drizzle", 100);
  storm.attach(scene);
  storm.rain.rate = 200;
  scene.render();
  const overtaken = storm.transitionToAsync("clear", 100);
  scene.render();
  expect(storm.rain.rate).toBeCloseTo(200, 1);
  const detached = storm.transitionToAsync("rain", 100);
  await overtaken;
  storm.detach();
  await detached;
  expect(storm.rain.rate).toBe(10);
  expect(() => storm.transitionToAsync("clear", NaN)).toThrow(/seconds/);
  expect(storm.preset).toBe("rain");
});

test("dimming follows lights that are added or changed later, spares lamps, and can be switched off", () => {
  const { scene, sky, storm, during } = setUp();
  storm.attach(scene);
  expect(during(() => sky.intensity)).toBeLessThan(0.4);
  const sun = new DirectionalLight("sun", Vector3.Down(), scene);
  const lamp = new PointLight("lamp", Vector3.Zero(), scene);
  scene.onBeforeRenderObservable.add(() => (sun.intensity += 1));
  const read = () => [sky.intensity, sun.intensity, lamp.intensity, scene.environmentIntensity];
  const [skyShare, sunLeft, lampLeft, environment] = during(read);
  expect(sunLeft / 2).toBeLessThan(skyShare / 2);
  expect([lampLeft, environment]).toEqual([1, skyShare]);
  expect(read()).toEqual([1, 2, 1, 1]);
  storm.dimming = 0;
  expect(during(read)).toEqual([1, 3, 1, 1]);
});

test("a night is dimmed far less than a day", () => {
  const { scene, sky, storm, during } = setUp();
  storm.attach(scene);
  sky.intensity = 0.05;
  expect(during(() => sky.intensity)).toBeGreaterThan(0.04);
});

test("a scene saved in a storm is the scene without it", () => {
  const { scene, storm } = setUp();
  scene.fogMode = 1;
  scene.render();
  const save = () => JSON.parse(JSON.stringify(SceneSerializer.Serialize(scene)));
  const saved = save();
  storm.attach(scene);
  storm.lightning.strike();
  scene.render();
  expect(save()).toEqual(saved);
});

test("a frame that throws does not leave the light dimmed for good", () => {
  const { scene, sky, storm } = setUp();
  storm.attach(scene);
  const observer = scene.onBeforeDrawPhaseObservable.add(() => {
    throw new Error("user code");
  });
  expect(() => scene.render()).toThrow("user code");
  observer.remove();
  scene.render();
  expect(sky.intensity).toBe(1);
});

test("manual lightning stays manual, and a part that was off stays off", () => {
  const storm = new Storm({ enabled: false, lightning: { strikesPerMinute: 0 }, wetSurfaces: { enabled: false } });
  expect(storm.rain.enabled).toBe(false);
  storm.enabled = true;
  storm.preset = "thunderstorm";
  expect([storm.rain.enabled, storm.wetSurfaces.enabled, storm.lightning.strikesPerMinute]).toEqual([true, false, 0]);
});

test("clouds take the place of a sky, and never of a baked hall", () => {
  const { scene, storm } = setUp();
  const unlit = Object.assign(new StandardMaterial("baked", scene), { disableLighting: true });
  const [hall, shell] = [40, 1000].map((size) =>
    Object.assign(CreateBox("box", { size }, scene), { material: unlit.clone("baked") }),
  );
  storm.attach(scene);
  scene.render();
  scene.render();
  expect([hall, shell].map((mesh) => scene.getActiveMeshes().contains(mesh))).toEqual([true, false]);
  expect(shell.isVisible).toBe(true);
});

test("the clock and the switch reach every part", async () => {
  const { scene, sky, storm, during } = setUp({ time: 5 });
  storm.attach(scene);
  await storm.whenReadyAsync();
  const parts = [storm.rain, storm.wetSurfaces, storm.lightning];
  storm.timeScale = 10;
  scene.render();
  expect(parts.map((part) => part.time)).toEqual([5.16, 5.16, 5.16]);
  storm.time = 60;
  storm.enabled = false;
  expect(parts.map((part) => [part.time, part.enabled])).toEqual(Array(3).fill([60, false]));
  expect(during(() => sky.intensity)).toBe(1);
  expect(["clouds", "lightning"].map((name) => scene.getMeshByName(name).isVisible)).toEqual([false, false]);
});
