import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { isReplaced } from "../engine/meshes/proxies.js";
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
