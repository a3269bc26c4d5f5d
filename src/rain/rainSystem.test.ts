import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { PerformanceConfigurator } from "@babylonjs/core/Engines/performanceConfigurator.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { weatherOf } from "../weather/weather.js";
import { DROPS_PER_SPOUT } from "./drips/dripBlocks.js";
import { RainSystem } from "./rainSystem.js";

function attached(options = {}) {
  const scene = createNullScene();
  const rain = new RainSystem(options);
  rain.attach(scene);
  return { scene, rain };
}

/** The names of the shader inputs that hold anything but finite numbers. */
function badInputs(scene) {
  const blocks = scene.materials.flatMap((material) => material.attachedBlocks ?? []);
  const isFinite = (value) => [...(value.asArray?.() ?? [value])].every(Number.isFinite);
  return blocks.filter((block) => block instanceof InputBlock && !isFinite(block.value ?? 0)).map(({ name }) => name);
}

test("the budget goes by quality, and the rate spends it", () => {
  const budgets = ["low", undefined, "high"].map((quality) => new RainSystem({ quality }).maxDrops);
  expect(budgets).toEqual([8000, 30_000, 100_000]);
  const { rain } = attached({ maxDrops: 1000 });
  const drops = [0, 0.01, 1, 10, 49, 50, 500].map((rate) => ((rain.rate = rate), rain.activeDrops));
  expect([drops[0], ...drops.slice(5)]).toEqual([0, 1000, 1000]);
  for (let step = 1; step <= 5; step++) expect(drops[step]).toBeGreaterThan(drops[step - 1]);
  rain.enabled = false;
  expect(rain.activeDrops).toBe(0);
});

test("it sets the scene's weather while attached, and leaves nothing behind", async () => {
  const { scene, rain } = attached({ rate: 30 });
  await rain.whenReadyAsync();
  scene.render();
  expect(weatherOf(scene).rate).toBe(30);
  expect(rain.material.getClassName()).toBe("NodeMaterial");
  rain.detach();
  expect([weatherOf(scene).rate, rain.material, scene.meshes.length, scene.materials.length]).toEqual([0, null, 0, 0]);
});

test("exposureAt knows roofs, wind, exclusions and dry volumes before any frame", () => {
  const { scene, rain } = attached({ rate: 50 });
  const roof = CreateBox("roof", { width: 2, height: 0.1, depth: 2 }, scene);
  roof.position.set(900, 4, 0);
  const [under, beside] = [new Vector3(900, 0, 0), new Vector3(904, 0, 0)];
  const exposures = () => [rain.exposureAt(under), rain.exposureAt(beside)];
  expect(exposures()).toEqual([0, 1]);
  rain.wind.x = 6.6;
  expect(exposures()).toEqual([1, 0]);
  rain.shelterExclude = [roof];
  expect(exposures()).toEqual([1, 1]);
  const cabin = CreateBox("cabin", {}, scene);
  cabin.isVisible = false;
  cabin.position.copyFrom(under);
  rain.addDryVolume(cabin);
  rain.addDryVolume(cabin);
  expect(exposures()).toEqual([0, 1]);
  rain.removeDryVolume(cabin);
  expect(exposures()).toEqual([1, 1]);
});

test("its methods refuse bad arguments by name", () => {
  const { rain } = attached();
  expect(() => rain.exposureAt(undefined)).toThrow(/RainSystem: the point of exposureAt must be a Vector3/);
  expect(() => rain.exposureAt(new Vector3(NaN, 0, 0))).toThrow(RangeError);
  expect(() => rain.addDryVolume("car")).toThrow(/RainSystem: a dry volume must be a mesh, not "car"/);
});

test("a texture that fails to load warns once and holds nothing up", async () => {
  const { scene, rain } = attached();
  const texture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
  rain.texture = Object.defineProperties(texture, { loadingError: { value: true }, isReady: { value: () => false } });
  await rain.whenReadyAsync();
  scene.render();
  expect(takeMessages()).toEqual([expect.stringMatching(/RainSystem: the texture .* did not load/)]);
});

test.each([
  { maxDrops: 1, radius: 0.5, rate: 1e-9, streakLength: 0, streakWidth: 0 },
  { maxDrops: 7, radius: 1000, rate: 500, wind: new Vector3(200, 200, -200), gusts: 1, time: 1e12, seed: -1e300 },
  { maxDrops: 50_000, rate: 50 },
])("it draws within its budget, from finite numbers, at %j", async (options) => {
  const { scene, rain } = attached(options);
  new PointLight("lamp", scene.activeCamera.position.clone(), scene).range = 0;
  await rain.whenReadyAsync();
  const draws = jest.spyOn(scene.getEngine(), "drawArraysType");
  for (const lens of [{ fov: 0.001 }, { fov: 3.1 }, { mode: Camera.ORTHOGRAPHIC_CAMERA }]) {
    Object.assign(scene.activeCamera, lens);
    scene.render();
    expect(badInputs(scene)).toEqual([]);
  }
  // The drips have a budget of their own.
  const streaks = draws.mock.calls.filter(([, , vertices]) => vertices !== 3 * 640 * DROPS_PER_SPOUT);
  expect(streaks).toHaveLength(3);
  for (const [, , vertices] of streaks) expect(vertices).toBeLessThanOrEqual(3 * options.maxDrops);
});

// Last, since the precision stays for every later matrix.
test("its inputs are finite with the 64-bit matrices of a large world, which start out empty", async () => {
  const scene = createNullScene();
  PerformanceConfigurator.SetMatrixPrecision(true);
  const rain = new RainSystem();
  rain.attach(scene);
  await rain.whenReadyAsync();
  scene.render();
  expect(badInputs(scene)).toEqual([]);
});
