import "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateLines } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { ScenePerformancePriority } from "@babylonjs/core/scene.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { isReplaced } from "../engine/meshes/proxies.js";
import { ShatterBehavior } from "./shatterBehavior.js";

async function setUp(options = {}) {
  const scene = createNullScene();
  const box = CreateBox("box", {}, scene);
  const shatter = new ShatterBehavior(options);
  box.addBehavior(shatter);
  await shatter.whenReadyAsync();
  const render = (frames = 1) => Array.from({ length: frames }, () => scene.render());
  return { scene, box, shatter, render };
}

const countsOf = (scene) => [
  scene.meshes.length,
  scene.geometries.length,
  scene.textures.length,
  scene.skeletons.length,
];

test("play runs by the scene's clock, finishes once, and rewind mends", async () => {
  const { box, shatter, render } = await setUp({ duration: 0.16 });
  const finished = jest.fn();
  shatter.onFinishedObservable.add(finished);
  render(3);
  expect([shatter.progress, isReplaced(box)]).toEqual([0, false]);
  shatter.play();
  render(5);
  expect([shatter.progress, shatter.time]).toEqual([expect.closeTo(0.5), expect.closeTo(0.08)]);
  expect([isReplaced(box), shatter.isPlaying, finished.mock.calls.length]).toEqual([true, true, 0]);
  shatter.timeScale = 0;
  shatter.time = 0.04;
  render(5);
  expect(shatter.progress).toBeCloseTo(0.25);
  shatter.timeScale = 1.5;
  render(5);
  expect([shatter.progress, shatter.isPlaying, finished.mock.calls.length]).toEqual([1, false, 1]);
  render(5);
  expect(finished).toHaveBeenCalledTimes(1);
  shatter.rewind();
  expect([shatter.progress, isReplaced(box)]).toEqual([0, false]);
});

test("a listener of onFinishedObservable may dispose the model", async () => {
  const { scene, box, shatter, render } = await setUp({ duration: 0.03 });
  shatter.onFinishedObservable.add(() => box.dispose());
  shatter.play();
  render(4);
  expect(countsOf(scene)).toEqual([0, 0, 0, 0]);
});

test("a broken mesh is not picked, and detach gives back its bounds, its methods and the scene's resources", async () => {
  const { scene, box, shatter, render } = await setUp({ progress: 0.5, shardSize: 0.4 });
  const ray = new Ray(new Vector3(0, 0, -5), Vector3.Forward());
  render();
  expect(box.getBoundingInfo().boundingBox.minimumWorld.y).toBeLessThan(-4.9);
  expect(scene.pickWithRay(ray).hit).toBe(false);
  shatter.detach();
  expect(box.getBoundingInfo().boundingBox.minimumWorld.y).toBe(-0.5);
  expect(scene.pickWithRay(ray).pickedMesh).toBe(box);
  expect(Object.keys(box).filter((key) => typeof box[key] === "function" && key in Object.getPrototypeOf(box))).toEqual(
    [],
  );
  expect(countsOf(scene)).toEqual([1, 1, 0, 0]);
});

test("hidden shards are never picked, and an instance made during the burst has the mesh's own bounds", async () => {
  const { scene, box, shatter, render } = await setUp();
  box.position.x = 10;
  render();
  expect(scene.pickWithRay(new Ray(new Vector3(0, 0, -5), Vector3.Forward()), () => true).hit).toBe(false);
  shatter.progress = 0.5;
  render();
  expect(box.createInstance("next").getBoundingInfo().maximum.asArray()).toEqual([0.5, 0.5, 0.5]);
});

test("a selection octree does not lose shards that have left their mesh's place", async () => {
  const { scene, box, shatter, render } = await setUp({ gravity: new Vector3(200, 0, 0) });
  const octree = scene.createOrUpdateSelectionOctree();
  scene.activeCamera.position.x = 100;
  shatter.progress = 0.5;
  render();
  expect(scene.getActiveMeshes().contains(box)).toBe(true);
  shatter.rewind();
  expect(octree.dynamicContent).toEqual([]);
});

test("an aggressively optimised scene with a side pass draws the right meshes through a burst and back", async () => {
  const { scene, shatter, render } = await setUp();
  const other = CreateBox("other", {}, scene);
  const side = Object.assign(new RenderTargetTexture("side", 4, scene), { renderList: [other] });
  scene.performancePriority = ScenePerformancePriority.Aggressive;
  await scene.whenReadyAsync();
  render();
  scene.customRenderTargets.push(side);
  const drawn = new Set();
  for (const mesh of scene.meshes) {
    const draw = mesh.render;
    mesh.render = (...args) => {
      if (scene.getEngine().currentRenderPassId !== side.renderPassId) drawn.add(mesh.id);
      return draw.apply(mesh, args);
    };
  }
  const drawnAt = (progress) => {
    shatter.progress = progress;
    render(2);
    drawn.clear();
    render();
    return [...drawn].sort();
  };
  expect([0.1, 0].map(drawnAt)).toEqual([
    ["box shards", "other"],
    ["box", "other"],
  ]);
  expect(scene.renderingManager.maintainStateBetweenFrames).toBe(true);
});

test("clones and instances share one set of shards, which the last of them frees", async () => {
  const { scene, box, shatter } = await setUp({ shardSize: 0.4 });
  const others = [box.clone("clone"), box.createInstance("instance")].map((mesh) => {
    mesh.rotation.set(1, 2, 3);
    const behavior = new ShatterBehavior({ shardSize: 0.4, progress: 0.1 });
    mesh.addBehavior(behavior);
    return behavior;
  });
  shatter.dispose();
  await scene.whenReadyAsync();
  scene.render();
  expect(scene.geometries).toHaveLength(2);
  for (const behavior of others) behavior.dispose();
  expect(scene.geometries).toHaveLength(1);
});

test("too many triangles are refused by attach, whether thin instances or a small shardSize make them", () => {
  const scene = createNullScene();
  const box = CreateBox("box", {}, scene);
  expect(() => new ShatterBehavior({ shardSize: 0.001 }).attach(box)).toThrow(/ShatterBehavior.*shardSize.*2,000,000/);
  box.thinInstanceSetBuffer("matrix", new Float32Array(16 * 170_000));
  expect(() => new ShatterBehavior().attach(box)).toThrow(/2,040,000 triangles.*2,000,000/);
  expect(countsOf(scene)).toEqual([1, 1, 0, 0]);
});

test("a model that outgrows the limit stays whole and says so, and breaks once it fits again", async () => {
  const { box, shatter, render } = await setUp({ shardSize: 0.5 });
  box.scaling.setAll(1000);
  shatter.progress = 0.5;
  render(2);
  expect(takeMessages()).toEqual([expect.stringMatching(/2,000,000/)]);
  await expect(shatter.whenReadyAsync()).rejects.toThrow(RangeError);
  expect(isReplaced(box)).toBe(false);
  shatter.rewind();
  box.scaling.setAll(1);
  shatter.progress = 0.5;
  render();
  await shatter.whenReadyAsync();
  render();
  expect(isReplaced(box)).toBe(true);
});

test("the model is what hangs under the node when it breaks, and its meshes may be disposed in flight", async () => {
  const scene = createNullScene();
  const root = new TransformNode("root", scene);
  const [first, second, flat] = ["first", "second", "flat"].map((name) => CreateBox(name, {}, scene));
  flat.scaling.setAll(0);
  first.parent = flat.parent = CreateLines("wire", { points: [Vector3.Zero(), Vector3.One()] }, scene).parent = root;
  const shatter = new ShatterBehavior({ origin: Vector3.Zero() });
  root.addBehavior(shatter);
  await shatter.whenReadyAsync();
  second.parent = root;
  shatter.progress = 0.3;
  scene.render();
  expect([first, second].map(isReplaced)).toEqual([true, true]);
  expect(takeMessages()).toEqual([expect.stringMatching(/"wire" has no triangles/)]);
  expect(scene.getMeshById("first shards")).not.toBeNull();
  first.dispose();
  scene.render();
  expect(scene.getMeshById("first shards")).toBeNull();
  root.dispose();
  expect(countsOf(scene)).toEqual([0, 0, 0, 0]);
});

test("a node material that is built only after attaching gets its bones then", async () => {
  const scene = createNullScene();
  const material = new NodeMaterial("graph", scene);
  const box = Object.assign(CreateBox("box", {}, scene), { material });
  box.addBehavior(new ShatterBehavior({ progress: 0.5 }));
  scene.render();
  material.setToDefault();
  material.build();
  await scene.whenReadyAsync();
  scene.render();
  expect(isReplaced(box)).toBe(true);
});

test("a node material has bones for as long as any behavior needs them", async () => {
  const scene = createNullScene();
  const material = NodeMaterial.CreateDefault("graph", scene);
  const describeGraph = () =>
    material.attachedBlocks
      .map((block) => [block.name, ...block.inputs.map((input) => input.sourceBlock?.name)])
      .sort();
  const before = describeGraph();
  const behaviors = [0, 1].map(() => {
    const behavior = new ShatterBehavior();
    Object.assign(CreateBox("box", {}, scene), { material }).addBehavior(behavior);
    return behavior;
  });
  await scene.whenReadyAsync();
  behaviors[0].dispose();
  expect(material.attachedBlocks.filter((block) => block.getClassName() === "BonesBlock")).toHaveLength(1);
  behaviors[1].dispose();
  await scene.whenReadyAsync();
  expect(describeGraph()).toEqual(before);
});
