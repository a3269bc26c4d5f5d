import fc from "fast-check";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import { Scene } from "@babylonjs/core/scene.js";
import * as CLOUDBURST from "../../src/index.js";
import { createNullScene, takeMessages } from "../harness/nullScene.js";
import { addProps, attachTo, EFFECTS } from "../page/effects.js";
import { countResources } from "../page/resources.js";

const ALL = Object.entries(EFFECTS).flatMap(([name, { targets }]) => targets.map((target) => [name, target]));
const ON_NODES = ALL.filter(([, target]) => target !== "scene");

const create = (name) => new CLOUDBURST[name](EFFECTS[name].options);

/** Every order of every choice of the items. */
function arrangements(items) {
  const starting = (item) => arrangements(items.filter((other) => other !== item)).map((rest) => [item, ...rest]);
  return [[], ...items.flatMap(starting)];
}

// The scene or the engine takes all that is left with it, so the order of what comes after them cannot matter.
const PARTS = ["behavior", "node", "material"];
const DISPOSAL_ORDERS = arrangements(PARTS).map((first, index) => [
  ...first,
  ...(index % 2 ? ["scene", "engine"] : ["engine", "scene"]),
  ...PARTS.filter((part) => !first.includes(part)),
]);

async function settle(scene, behavior) {
  await behavior.whenReadyAsync();
  scene.render();
  return countResources(scene);
}

describe.each(ON_NODES)("%s on the %s", (name, target) => {
  const whileLoading = {
    "finish loading": () => {},
    "remove it": (node, behavior) => node.removeBehavior(behavior),
    "remove and add it": (node, behavior) => node.removeBehavior(behavior).addBehavior(behavior),
    "dispose the node": (node) => node.dispose(),
  };

  test.each(Object.keys(whileLoading))("added while the scene loads, then: %s", async (action) => {
    const outcomes = [];
    // The same steps in a scene that is not loading give the truth.
    for (const loading of [true, false]) {
      const props = addProps(createNullScene());
      const behavior = create(name);
      if (loading) props.scene.addPendingData("file");
      props[target].addBehavior(behavior);
      Object.assign(behavior, EFFECTS[name].change);
      whileLoading[action](props[target], behavior);
      if (loading) props.scene.removePendingData("file");
      await behavior.whenReadyAsync();
      expect(behavior).toMatchObject(EFFECTS[name].change);
      expect(behavior.attachedNode !== null).toBe(["finish loading", "remove and add it"].includes(action));
      new FreeCamera("spare", Vector3.Zero(), props.scene);
      outcomes.push(await settle(props.scene, behavior));
    }
    expect(outcomes[0]).toEqual(outcomes[1]);
  });
});

describe.each(ALL)("%s on the %s", (name, target) => {
  test("survives every order of disposal, and a behavior beside it detaches once", () => {
    for (const order of DISPOSAL_ORDERS) {
      const props = addProps(createNullScene());
      const node = target === "scene" ? props.box : props[target];
      const behavior = create(name);
      const spy = { name: "spy", init() {}, attach() {}, detach: jest.fn() };
      attachTo(props[target], behavior);
      node.addBehavior(spy);
      const { scene } = props;
      const parts = {
        behavior,
        node,
        material: behavior.material ?? props.box.material,
        scene,
        engine: scene.getEngine(),
      };
      for (const part of order) {
        if (!scene.isDisposed && scene.activeCamera) scene.render();
        parts[part].dispose();
      }
      behavior.detach();
      behavior.dispose();
      expect([order, spy.detach.mock.calls.length]).toEqual([order, 1]);
    }
  });

  test("leaves nothing behind after several attachments", async () => {
    const props = addProps(createNullScene());
    const behavior = create(name);
    const before = await settle(props.scene, behavior);
    for (let round = 0; round < 3; round++) {
      behavior.attach(props[target]);
      if (round === 0) await behavior.whenReadyAsync();
      props.scene.render();
      behavior.detach();
    }
    expect(await settle(props.scene, behavior)).toEqual(before);
  });

  test("can be made, attached, changed and disposed in one tick", async () => {
    const props = addProps(createNullScene());
    const before = await countResources(props.scene);
    const behavior = create(name);
    attachTo(props[target], behavior);
    const ready = behavior.whenReadyAsync();
    Object.assign(behavior, EFFECTS[name].change).dispose();
    await ready;
    await new Promise((resolve) => setTimeout(resolve, 30));
    expect(await settle(props.scene, behavior)).toEqual(before);
    expect(props[target].behaviors ?? []).toEqual([]);
  });

  test("refuses a disposed target", () => {
    const props = addProps(createNullScene());
    props[target].dispose();
    expect(() => create(name).attach(props[target])).toThrow(new RegExp(`^${name}: .*disposed`));
  });
});

test.each(Object.keys(EFFECTS))("%s gets ready in a scene with no camera and no light", async (name) => {
  const props = addProps(createNullScene());
  props.camera.dispose();
  props.scene.lights[0].dispose();
  const behavior = create(name);
  behavior.attach(props[EFFECTS[name].targets.at(-1)]);
  await behavior.whenReadyAsync();
  expect([props.scene.cameras.length, props.scene.activeCamera]).toEqual([0, null]);
});

test("two scenes on one engine, and two engines, each have their own weather", () => {
  const rainy = createNullScene();
  const scenes = [rainy, new Scene(rainy.getEngine()), createNullScene()];
  new CLOUDBURST.RainSystem({ rate: 100 }).attach(rainy);
  const soaked = scenes.map((scene) => {
    scene.activeCamera ??= new FreeCamera("camera", Vector3.Zero(), scene);
    scene.useConstantAnimationDeltaTime = true;
    const puddle = new CLOUDBURST.PuddleDecal({ followRain: true, level: 0, position: new Vector3(3, 0, 0) });
    const wet = new CLOUDBURST.WetSurfaces();
    addProps(scene).ground.addBehavior(puddle);
    wet.attach(scene);
    for (let frame = 0; frame < 30; frame++) scene.render();
    return [puddle.level > 0, wet.wetness > 0];
  });
  expect(soaked).toEqual([
    [true, true],
    [false, false],
    [false, false],
  ]);
});

test("random sequences of attach, set, render, detach and dispose neither throw nor leak", async () => {
  const step = fc.record({
    effect: fc.nat(ALL.length - 1),
    action: fc.constantFrom("attach", "attach", "set", "toggle", "render", "wait", "detach", "dispose"),
    value: fc.integer({ min: -20, max: 20 }).map((tenths) => tenths / 10),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
    const props = addProps(createNullScene());
    props.scene.render();
    const before = await countResources(props.scene);
    const behaviors = ALL.map(([name]) => create(name));
    for (const { effect, action, value } of steps) {
      const [[name, target], behavior] = [ALL[effect], behaviors[effect]];
      const [[option, usual]] = Object.entries(EFFECTS[name].change);
      if (action === "attach" && !behavior.attachedNode) behavior.attach(props[target]);
      if (action === "set") behavior[option] = usual * value;
      if (action === "toggle") behavior.enabled = !behavior.enabled;
      if (action === "render") props.scene.render();
      if (action === "wait") await new Promise((resolve) => setTimeout(resolve));
      if (action === "detach" || action === "dispose") behavior[action]();
    }
    for (const behavior of behaviors) behavior.dispose();
    props.scene.render();
    expect(await countResources(props.scene)).toEqual(before);
    expect(props.scene.lights[0].intensity).toBe(1);
    expect(takeMessages()).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 12, endOnFailure: true });
});

test("in XR multiview the weather is left out with one warning, and deformed meshes are drawn", async () => {
  const { scene, camera, box } = addProps(createNullScene());
  // NullEngine has no multiview, so a target that claims two views stands in.
  camera.outputRenderTarget = Object.assign(new RenderTargetTexture("eyes", 8, scene), { getViewCount: () => 2 });
  const rain = create("RainSystem");
  rain.attach(scene);
  box.addBehavior(create("InflateBehavior"));
  await scene.whenReadyAsync();
  const drawn = new Set();
  for (const mesh of scene.meshes) mesh.onAfterRenderObservable.add(() => drawn.add(mesh.name));
  scene.render();
  scene.render();
  expect([...drawn].sort()).toEqual(["box", "ground"]);
  expect(takeMessages()).toEqual([expect.stringContaining("multiview")]);
});

test.each(["low", "medium", "high"])("a storm on %s draws soaked ground and a puddle with no GPU", async (quality) => {
  const { scene, ground } = addProps(createNullScene());
  const storm = new CLOUDBURST.Storm({ quality, time: 60 });
  storm.attach(scene);
  ground.addBehavior(new CLOUDBURST.PuddleDecal({ quality, size: 4 }));
  await storm.whenReadyAsync();
  for (let frame = 0; frame < 10; frame++) scene.render();
  expect(storm.wetSurfaces.wetness).toBeGreaterThan(0.9);
  expect(takeMessages()).toEqual([]);
});

test("a puddle's mirror is drawn in a scene that was made before more rendering groups were allowed", async () => {
  const { scene, ground } = addProps(createNullScene());
  jest.replaceProperty(RenderingManager, "MAX_RENDERINGGROUPS", 8);
  const puddle = create("PuddleDecal");
  ground.addBehavior(puddle);
  await settle(scene, puddle);
  scene.render();
  expect(scene.activeCamera.customRenderTargets.map(({ name }) => name)).toContain("puddleMirror");
});
