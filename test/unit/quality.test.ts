import "@babylonjs/core/Materials/colorCurves.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import * as CLOUDBURST from "../../src/index.js";
import { createNullScene } from "../harness/nullScene.js";
import { createWeatheredRun } from "../harness/stormRun.js";
import { addProps, EFFECTS } from "../page/effects.js";

const { RainSystem, Storm, WetSurfaces } = CLOUDBURST;
const holdings = (scene) => [scene.meshes, scene.materials, scene.textures, scene.lights].map(({ length }) => length);

test.each(Object.keys(EFFECTS).filter((name) => "quality" in new CLOUDBURST[name]()))(
  "%s, taken through every quality, holds what a new one holds",
  async (name) => {
    const [changed, fresh] = ["low", "high"].map((quality) => {
      const props = addProps(createNullScene());
      const behavior = new CLOUDBURST[name]({ ...EFFECTS[name].options, quality });
      behavior.attach(props[EFFECTS[name].targets[0]]);
      return behavior;
    });
    for (const quality of ["medium", "low", "high"]) {
      changed.quality = quality;
      for (const behavior of [changed, fresh]) {
        await behavior.whenReadyAsync();
        behavior.getScene().render();
      }
    }
    expect(holdings(changed.getScene())).toEqual(holdings(fresh.getScene()));
    const scene = changed.getScene();
    const bare = addProps(createNullScene()).scene;
    changed.dispose();
    expect(holdings(scene)).toEqual(holdings(bare));
  },
);

test("options left at their default follow the quality, and those given or set stay", () => {
  const [left, given] = [new RainSystem(), new RainSystem({ maxDrops: 30_000 })];
  const wet = new WetSurfaces();
  wet.reflection = "scene";
  left.quality = given.quality = wet.quality = "low";
  expect([left.maxDrops, given.maxDrops, wet.reflection]).toEqual([8000, 30_000, "scene"]);
  wet.reflection = undefined;
  expect(wet.reflection).toBe("environment");
  wet.quality = "high";
  expect(wet.reflection).toBe("scene");
});

test("a storm passes its quality on, but not to a part that has its own", () => {
  const storm = new Storm({ rain: { quality: "medium" } });
  storm.quality = "low";
  expect([storm.rain.quality, storm.wetSurfaces.quality]).toEqual(["medium", "low"]);
  storm.wetSurfaces.quality = "high";
  storm.quality = "medium";
  expect(storm.wetSurfaces.quality).toBe("high");
});

test("a storm whose quality changes goes on as one whose does not", () => {
  const [changed, steady] = [createWeatheredRun(), createWeatheredRun()];
  changed.run(200, (frame) => frame % 40 === 0 && (changed.storm.quality = frame % 80 ? "high" : "medium"));
  steady.run(200);
  expect(changed.storm.serialize()).toEqual(steady.storm.serialize());
  expect([changed.strikes, changed.thunders]).toEqual([steady.strikes, steady.thunders]);
});

test("a rain keeps its place, its dry volumes, and a material that was edited or replaced", async () => {
  const { scene, box } = addProps(createNullScene());
  const [rain, second, wet] = [new RainSystem({ rate: 0 }), new RainSystem({ rate: 99 }), new WetSurfaces()];
  for (const behavior of [rain, second, wet]) behavior.attach(scene);
  rain.addDryVolume(box);
  await rain.whenReadyAsync();
  const edited = rain.material;
  const red = (edited.getBlockByName("color").value = Color3.Red());
  rain.quality = "low";
  await rain.whenReadyAsync();
  scene.render();
  expect([wet.wetness, rain.dryVolumes]).toEqual([0, [box]]);
  rain.rate = 10;
  scene.render();
  expect(rain.material).toBe(edited);
  expect(edited.getBlockByName("color").value).toBe(red);
  const clone = (rain.material = edited.clone("mine"));
  rain.quality = "high";
  expect(rain.material).toBe(clone);
  rain.detach();
  expect([edited, clone].map((material) => scene.materials.includes(material))).toEqual([false, true]);
});
