import "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as CLOUDBURST from "../../src/index.js";
import { createNullScene } from "../harness/nullScene.js";
import { addProps, EFFECTS } from "../page/effects.js";

/** What `observe` sees of a scene before and after every behavior is attached, at rest. */
async function beforeAndAfter(observe) {
  const props = addProps(createNullScene());
  props.scene.render();
  const before = observe(props);
  for (const [name, { targets }] of Object.entries(EFFECTS)) new CLOUDBURST[name]().attach(props[targets.at(-1)]);
  await props.scene.whenReadyAsync();
  props.scene.render();
  return [before, observe(props)];
}

test("a pick with a predicate, which ignores isPickable, hits only the user's meshes", async () => {
  const [before, after] = await beforeAndAfter(({ scene, camera }) =>
    [new Vector3(0, 1, 0), new Vector3(0.7, 0, 0.1), new Vector3(0, 9, 0)].map((target) =>
      scene
        .multiPickWithRay(new Ray(camera.position, target.subtract(camera.position)), () => true)
        .map((hit) => hit.pickedMesh.name),
    ),
  );
  expect(before.flat()).toContain("box");
  expect(after).toEqual(before);
});

test("the world's extents stay the user's", async () => {
  const [before, after] = await beforeAndAfter(({ scene }) => scene.getWorldExtends());
  expect(after.max.subtract(before.max).length() + after.min.subtract(before.min).length()).toBeLessThan(1e-6);
});

test("a selection octree leaves the weather in", async () => {
  const [, [plain, withOctree]] = await beforeAndAfter(({ scene, camera }) =>
    [false, true].map((octree) => {
      if (octree && scene.meshes.length > 2) scene.createOrUpdateSelectionOctree();
      camera.position.z = -40;
      scene.render();
      const active = scene.getActiveMeshes();
      return active.data
        .slice(0, active.length)
        .map(({ name }) => name)
        .sort();
    }),
  );
  expect(plain.length).toBeGreaterThan(4);
  expect(withOctree).toEqual(plain);
});
