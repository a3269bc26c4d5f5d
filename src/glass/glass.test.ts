import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { addProps } from "../../test/page/effects.js";
import { LensDrops, Storm, WetGlass, WetSurfaces } from "../index.js";

const definesOf = (mesh) => mesh.subMeshes[0].materialDefines;

test("on a model, WetGlass takes the see-through parts from the beads, and gives them back", async () => {
  const { scene, box: body } = addProps(createNullScene());
  const [pane, blade] = ["pane", "blade"].map((name) => Object.assign(CreateBox(name, {}, scene), { parent: body }));
  pane.material = blade.material = Object.assign(new StandardMaterial("glass", scene), { alpha: 0.2 });
  new WetSurfaces().attach(scene);
  const glass = new WetGlass({ wipers: [blade] });
  const kinds = async () => {
    await scene.whenReadyAsync();
    scene.render();
    return [body, pane, blade]
      .map(definesOf)
      .map((each) => (!each.CLOUDBURST_DROPS ? "dry" : each.CB_NO_BACKDROP ? "beads" : "glass"));
  };
  body.addBehavior(glass);
  expect(await kinds()).toEqual(["dry", "glass", "beads"]);
  glass.enabled = false;
  expect(await kinds()).toEqual(["dry", "beads", "beads"]);
});

test("low quality has no beads and no refraction, unless they are asked for", () => {
  const quality = "low";
  expect([new WetSurfaces().beads, new WetSurfaces({ quality }).beads, new WetGlass({ quality }).refraction]).toEqual([
    1,
    0,
    false,
  ]);
  expect(new WetGlass({ quality, refraction: true }).refraction).toBe(true);
});

test("a storm has a lens only if asked, on its own clock, and needs no camera yet", () => {
  const scene = createNullScene();
  scene.activeCamera.dispose();
  const storm = new Storm({ lens: { intensity: 2 }, time: 5 });
  storm.attach(scene);
  new FreeCamera("late", Vector3.Zero(), scene);
  scene.render();
  expect([storm.lens.intensity, storm.lens.time]).toEqual([2, storm.time]);
  expect([new Storm().lens, new Storm({ lens: true }).lens]).toEqual([null, expect.any(LensDrops)]);
  storm.dispose();
  expect(storm.lens.getScene()).toBeNull();
});

test("a splash refuses a strength that is no number, and a lens anything but a camera or a scene", () => {
  const lens = new LensDrops();
  expect(() => lens.splash(NaN)).toThrow(/^LensDrops: strength must be/);
  expect(() => lens.attach(addProps(createNullScene()).box)).toThrow(
    /^LensDrops: the target must be a Camera or Scene/,
  );
});

test("a pane pauses with the storm, and is dry at once when a dry day is restored", () => {
  const { scene, box } = addProps(createNullScene());
  const storm = new Storm({ quality: "low", timeScale: 0 });
  const glass = new WetGlass();
  storm.attach(scene);
  box.addBehavior(glass);
  scene.render();
  expect([glass.time, glass.level]).toEqual([0, expect.closeTo(1, 1)]);
  storm.restore(new Storm({ preset: "clear" }).serialize());
  scene.render();
  expect([glass.time, glass.level]).toEqual([0.016, 0]);
});

test("the body that carries a camera is no roof for its lens, but a car is", () => {
  const levels = [0.6, 2].map((width) => {
    const scene = createNullScene();
    const storm = new Storm({ quality: "low", lens: true, time: 5 });
    const camera = Object.assign(scene.activeCamera, { position: Vector3.Zero() });
    camera.parent = CreateBox("body", { width, height: 1.9, depth: width }, scene);
    camera.rotation.x = -1.2;
    storm.attach(scene);
    scene.render();
    return storm.lens.level;
  });
  expect(levels).toEqual([expect.closeTo(1, 1), 0]);
});
