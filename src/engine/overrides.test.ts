import { createNullScene } from "../../test/harness/nullScene.js";
import { overridesOf } from "./overrides.js";

function dimEachFrame() {
  const scene = createNullScene();
  const overrides = overridesOf(scene);
  const release = overrides.hold();
  scene.onBeforeRenderObservable.add(() => overrides.set(scene, "environmentIntensity", 0.25));
  return { scene, overrides, release };
}

test("an override lasts while the frame is drawn, and is gone before the user's code after it", () => {
  const { scene } = dimEachFrame();
  const seen = [];
  scene.onBeforeDrawPhaseObservable.add(() => seen.push(scene.environmentIntensity));
  scene.onAfterRenderObservable.add(() => seen.push(scene.environmentIntensity));
  scene.render();
  expect(seen).toEqual([0.25, 1]);
});

test("it is gone as soon as a frame has thrown", () => {
  const { scene } = dimEachFrame();
  scene.onBeforeDrawPhaseObservable.add(() => {
    throw new Error("the user's");
  });
  expect(() => scene.render()).toThrow("the user's");
  expect(scene.environmentIntensity).toBe(1);
});

test("a value that the user sets in the middle of the frame stands", () => {
  const { scene } = dimEachFrame();
  scene.onBeforeDrawPhaseObservable.add(() => (scene.environmentIntensity = 3));
  scene.render();
  expect(scene.environmentIntensity).toBe(3);
});

test("a scope undoes only its own overrides, and the last release leaves the scene unwrapped", () => {
  const { scene, overrides, release } = dimEachFrame();
  overrides.set(scene, "fogDensity", 2);
  overrides.during(() => overrides.set(scene, "fogDensity", 3));
  expect(scene.fogDensity).toBe(2);
  release();
  expect(scene.fogDensity).toBe(0.1);
  expect(Object.hasOwn(scene, "render")).toBe(false);
});
