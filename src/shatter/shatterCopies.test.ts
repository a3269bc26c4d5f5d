import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { isReplaced } from "../engine/meshes/proxies.js";
import { BoneSheet } from "./flight/boneSheet.js";
import { ShatterBehavior } from "./shatterBehavior.js";

async function crates(count, options = {}) {
  const scene = createNullScene();
  const source = CreateBox("crate", {}, scene);
  const meshes = Array.from({ length: count }, () => source.createInstance("copy"));
  const behaviors = meshes.map((mesh) => {
    const behavior = new ShatterBehavior(options);
    mesh.addBehavior(behavior);
    return behavior;
  });
  await scene.whenReadyAsync();
  const render = (frames = 1) => Array.from({ length: frames }, () => scene.render());
  return { scene, meshes, behaviors, render };
}

test.each([{}, { solid: true }])("with %j, instances share one mesh, which outlives the first", async (options) => {
  const { scene, meshes, behaviors, render } = await crates(20, options);
  expect([scene.meshes.length, scene.geometries.length]).toEqual([22, 2]);
  for (const behavior of behaviors) behavior.play();
  render();
  meshes.shift().dispose();
  render();
  expect(meshes.every(isReplaced)).toBe(true);
  for (const behavior of behaviors) behavior.dispose();
  expect([scene.meshes.length, scene.geometries.length]).toEqual([20, 1]);
});

test("a whole model takes no part in a frame, while its clock runs on and its vectors are still watched", async () => {
  const { behaviors, render } = await crates(3);
  const ticks = jest.spyOn(ShatterBehavior.prototype, "onTick");
  render(10);
  expect(ticks).toHaveBeenCalledTimes(3);
  behaviors[1].timeScale = 2;
  const { gravity } = behaviors[2];
  render(10);
  expect(behaviors.map(({ time }) => time)).toEqual([0.32, 0.48, 0.32].map((time) => expect.closeTo(time, 9)));
  render(2);
  gravity.y = -1e9;
  render();
  expect(gravity.y).toBe(-10_000);
  behaviors[0].play();
  render();
  expect(behaviors[0].time).toBeCloseTo(0.016, 9);
});

test("the shared shards give up the name of a copy that is whole again", async () => {
  const { scene, meshes, behaviors, render } = await crates(3);
  meshes.forEach((mesh, index) => (mesh.name = `crate ${index}`));
  for (const behavior of behaviors) behavior.play();
  render();
  behaviors[0].rewind();
  scene.removeMesh(meshes[0]);
  render();
  expect(meshes.map(({ name }) => scene.getMeshByName(name)?.uniqueId)).toEqual([
    undefined,
    meshes[1].uniqueId,
    meshes[2].uniqueId,
  ]);
});

test("the textures of bones grow once for all copies, and before the frame in which they break", async () => {
  const made = jest.spyOn(NullEngine.prototype, "createRenderTargetTexture");
  const { behaviors, render } = await crates(20);
  render();
  expect(made).toHaveBeenCalledTimes(2);
  for (const behavior of behaviors) behavior.play();
  render();
  expect(made).toHaveBeenCalledTimes(2);
});

test("attaching compiles nothing, and the first frame starts the shader of the bones", () => {
  const scene = createNullScene();
  const box = Object.assign(CreateBox("crate", {}, scene), { isVisible: false });
  const compiled = jest.spyOn(scene.getEngine(), "createEffect");
  box.addBehavior(new ShatterBehavior());
  expect(compiled).not.toHaveBeenCalled();
  scene.render();
  expect(compiled).toHaveBeenCalledTimes(1);
});

test("a copy breaks from where it is by then, into shards of its own size", async () => {
  const { scene, meshes, behaviors, render } = await crates(3, { shardSize: 0.5, speed: 0 });
  meshes[1].position.x = 10;
  meshes[2].scaling.setAll(3);
  for (const behavior of behaviors) behavior.progress = 0.001;
  render();
  expect(meshes.map((mesh) => Math.round(mesh.getBoundingInfo().boundingBox.centerWorld.x) + 0)).toEqual([0, 10, 0]);
  expect(scene.geometries).toHaveLength(3);
});

test("a slot that a copy has left is the next to be taken", async () => {
  const taken = jest.spyOn(BoneSheet.prototype, "takeSlot");
  const { behaviors, render } = await crates(5);
  for (const behavior of behaviors.slice(0, 3)) behavior.play();
  render();
  behaviors[1].rewind();
  for (const behavior of behaviors.slice(3)) behavior.play();
  render();
  expect(taken.mock.results.map(({ value }) => value)).toEqual([0, 1, 2, 1, 3]);
});
