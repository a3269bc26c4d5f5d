import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { OpenPBRMaterial } from "@babylonjs/core/Materials/PBR/openpbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { weatherOf } from "../weather/weather.js";
import { wetnessAfter } from "./soak.js";
import { WetSurfaces } from "./wetSurfaces.js";

function rainyScene(rate: number) {
  const scene = createNullScene();
  const rain = { enabled: true, rate, wind: new Vector3(), time: 0, seed: 1, quality: "low", shelter: true };
  weatherOf(scene).addRain({
    shelterExclude: null,
    ...rain,
    get rate() {
      return rain.rate;
    },
  });
  const run = (seconds: number) => {
    for (let frame = 0; frame < seconds / 0.016; frame++) scene.render();
  };
  return { scene, rain, run };
}

test("things soak in seconds and dry slowly", () => {
  const { scene, rain, run } = rainyScene(10);
  const wet = new WetSurfaces({ quality: "low" });
  wet.attach(scene);
  expect(wet.wetness).toBe(0);
  run(6);
  expect(wet.wetness).toBeCloseTo(0.95, 2);
  rain.rate = 0;
  run(6);
  expect(wet.wetness).toBeGreaterThan(0.75);
  wet.timeScale = 100;
  run(2);
  expect(wet.wetness).toBe(0);
});

test("soaking is faster in heavier rain, and the same at any frame rate", () => {
  const after = (rate: number, hertz: number) =>
    Array.from({ length: hertz }).reduce((wetness) => wetnessAfter(wetness, 1 / hertz, rate, 6, 90), 0);
  expect(after(50, 60)).toBeGreaterThan(after(2, 60) + 0.3);
  expect(after(10, 30)).toBeCloseTo(after(10, 144), 9);
});

test("a given wetness stays, unless followRain is asked for", () => {
  const { scene, run } = rainyScene(50);
  const both = [new WetSurfaces({ wetness: 0.4 }), new WetSurfaces({ wetness: 0.4, followRain: true })];
  for (const wet of both) wet.attach(scene);
  run(1);
  expect(both.map((wet) => wet.wetness)).toEqual([0.4, expect.closeTo(1 - 0.6 * Math.exp(-0.5 * Math.sqrt(5)), 1)]);
});

test("setting the time forgets what the rain did before", () => {
  const { scene, rain, run } = rainyScene(100);
  const [old, fresh] = [new WetSurfaces(), new WetSurfaces({ time: 2, timeScale: 0 })];
  old.attach(scene);
  run(1);
  rain.rate = 10;
  Object.assign(old, { time: 2, timeScale: 0 });
  fresh.attach(scene);
  scene.render();
  expect([old.wetness, fresh.wetness]).toEqual([expect.closeTo(1 - Math.exp(-1), 6), old.wetness]);
});

test("a wetness that is given with a time is the wetness at that time", () => {
  const { scene } = rainyScene(10);
  const wet = new WetSurfaces({ wetness: 0.8, followRain: true, time: 5 });
  wet.attach(scene);
  scene.render();
  expect(wet.wetness).toBeCloseTo(1 - 0.2 * Math.exp(-0.5 * 0.016), 6);
  wet.time = 7;
  scene.render();
  expect(wet.wetness).toBeCloseTo(1 - 0.2 * Math.exp(-0.5 * 2.016), 6);
});

test("leaves skies and materials that cannot host it alone, and is not saved", async () => {
  const scene = createNullScene();
  const [crate, sky, custom] = ["crate", "sky", "custom"].map((name) => CreateBox(name, {}, scene));
  crate.material = new StandardMaterial("crate", scene);
  sky.material = new StandardMaterial("sky", scene);
  sky.infiniteDistance = true;
  custom.material = new NodeMaterial("custom", scene);
  const saved = JSON.stringify(crate.material.serialize());
  const wet = new WetSurfaces();
  wet.attach(scene);
  await wet.whenReadyAsync();
  expect(scene.meshes.map((mesh) => Boolean(mesh.material.pluginManager?.getPlugin("WetMaterialPlugin")))).toEqual([
    true,
    false,
    false,
  ]);
  expect(JSON.stringify(crate.material.serialize())).toBe(saved);
});

test("says once that an instance cannot differ from its source", () => {
  const scene = createNullScene();
  const instance = CreateBox("crate", {}, scene).createInstance("copy");
  new WetSurfaces({ exclude: [instance] }).attach(scene);
  scene.render();
  expect(takeMessages()).toEqual([expect.stringMatching(/"crate".*clone/)]);
});

test("an OpenPBR material, which has no plugins of its own, can still be cloned", () => {
  const scene = createNullScene();
  const material = (CreateBox("crate", {}, scene).material = new OpenPBRMaterial("open", scene));
  new WetSurfaces().attach(scene);
  expect(material.clone("copy").clone("copy of the copy")).toBeInstanceOf(OpenPBRMaterial);
  expect(takeMessages().filter((message) => !message.includes("WebGL 2.0"))).toEqual([]);
});

test("the shelter rests while all is dry, and follows things again when it rains", async () => {
  const { scene, rain, run } = rainyScene(0);
  const roof = CreateBox("roof", { size: 3 }, scene);
  const wet = new WetSurfaces();
  wet.attach(scene);
  await wet.whenReadyAsync();
  const map = scene.textures.find((texture) => texture.name === "cloudburstShelter");
  const draws = jest.spyOn(map, "render");
  roof.position.x = 1;
  run(0.1);
  expect(draws).toHaveBeenCalledTimes(0);
  rain.rate = 10;
  run(0.1);
  expect(draws).toHaveBeenCalledTimes(1);
});

test("tells the water on stairs and on open ground, and none on a warehouse's roof or past its own model", async () => {
  const scene = createNullScene();
  const box = (width, height, depth, x) =>
    Object.assign(CreateBox("box", { width, height, depth }, scene), { position: new Vector3(x, height / 2 - 1, 0) });
  const [, step] = [box(200, 1, 200, 0), box(1, 1.6, 1, 0), box(30, 11, 20, 20)];
  const wet = new WetSurfaces({ wetness: 1, pooling: 1 });
  wet.attach(scene);
  await wet.whenReadyAsync();
  const at = (x, y) => [wet.wetnessAt(new Vector3(x, y, 0)), wet.depthAt(new Vector3(x, y, 0)) > 0];
  expect([at(-5, 0.5), at(0, 0.7), at(20, 10.1), at(20, 1)]).toEqual([
    [1, true],
    [1, false],
    [1, false],
    [0, false],
  ]);
  expect(() => wet.depthAt(null)).toThrow(/point/);
  wet.detach();
  step.addBehavior(wet);
  scene.render();
  expect([at(-5, 0.5), at(0, 0.7)]).toEqual([
    [0, false],
    [1, false],
  ]);
  expect(scene.activeCamera.customRenderTargets).toEqual([]);
});
