import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateTorusKnot } from "@babylonjs/core/Meshes/Builders/torusKnotBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { drawnShapesOf } from "../deform/drawnShape.js";
import { ShatterBehavior } from "../shatter/shatterBehavior.js";
import { refine } from "./field/refinement.js";
import { InflateBehavior } from "./inflateBehavior.js";

const knotIn = (scene) => CreateTorusKnot("knot", { radialSegments: 200, tubularSegments: 16 }, scene);
const isRound = (mesh) => drawnShapesOf(mesh.getScene()).get(mesh).values.get("roundness") > 0;

function inflate(mesh) {
  const behavior = new InflateBehavior({ amount: 0.1, roundness: 1 });
  behavior.attach(mesh);
  return behavior;
}

const roundBox = (scene) => {
  const box = CreateBox("box", {}, scene);
  return [box, inflate(box)];
};
const topOf = (mesh) => mesh.getBoundingInfo().maximum.y;

test.each([
  ["a simple", (scene) => CreateBox("box", {}, scene)],
  ["a large", knotIn],
])("%s model swells at once, and is round when it is ready or baked", async (_, create) => {
  const scene = createNullScene();
  const meshes = [create(scene), create(scene)];
  const top = topOf(meshes[0]);
  const [waited, baked] = meshes.map(inflate);
  const ready = waited.whenReadyAsync();
  expect(topOf(meshes[0])).toBeGreaterThan(top + 0.09);
  expect(meshes.map(isRound)).toEqual([false, false]);
  const atOnce = baked.bake()[0].getVerticesData("position");
  await ready;
  expect(meshes.map(isRound)).toEqual([true, true]);
  expect(waited.bake()[0].getVerticesData("position")).toEqual(atOnce);
});

test("bounds that are read straight after the change are the balloon's, and those that a frame reads wait for nothing", async () => {
  const scene = createNullScene();
  const [waited, behavior] = roundBox(scene);
  await behavior.whenReadyAsync();
  const [read] = roundBox(scene);
  const instance = read.createInstance("instance");
  expect([topOf(instance), isRound(read)]).toEqual([0.5, false]);
  expect(topOf(read)).toBe(topOf(waited));
  expect(topOf(read)).toBeGreaterThan(0.65);

  const drawn = CreateBox("drawn", {}, scene);
  scene.onBeforeRenderTargetsRenderObservable.add(() => topOf(drawn), undefined, true);
  scene.onBeforeRenderObservable.addOnce(() => inflate(drawn));
  scene.render();
  expect([topOf(drawn), isRound(drawn)]).toEqual([expect.closeTo(0.6, 2), false]);
  behavior.dispose();
  expect(Object.hasOwn(waited, "getBoundingInfo")).toBe(false);
});

test("a balloon stays round while it is prepared again", async () => {
  const [box, behavior] = roundBox(createNullScene());
  await behavior.whenReadyAsync();
  behavior.weight = () => 0.5;
  expect(isRound(box)).toBe(true);
});

test("a model's shards are baked from its round shape", () => {
  const [box] = roundBox(createNullScene());
  const shatter = new ShatterBehavior({ shardSize: 1 });
  shatter.attach(box);
  expect(isRound(box)).toBe(false);
  const corners = shatter.bake().reduce((sum, shard) => sum + shard.getTotalIndices(), 0);
  expect(corners).toBeGreaterThan(3000);
});

test("one long triangle is cut in many steps", () => {
  const geometry = { indices: Uint32Array.of(0, 1, 2), ranges: [{ materialIndex: 0, start: 0, count: 3 }] };
  const steps = refine(Float32Array.of(0, 0, 0, 100, 0, 0, 0, 100, 0), geometry, Float32Array.of(1, 1, 1));
  expect([...steps].length).toBeGreaterThan(20);
});

test("frames alone finish a balloon, of the vertices that the mesh has by then, and disposing ends the work", () => {
  jest.useFakeTimers({ doNotFake: ["performance"] });
  try {
    const scene = createNullScene();
    const [kept, disposed] = [knotIn(scene), knotIn(scene)];
    const [behavior] = [kept, disposed].map(inflate);
    scene.render();
    disposed.dispose();
    kept.convertToFlatShadedMesh();
    for (let frame = 0; frame < 5000 && !isRound(kept); frame++) scene.render();
    expect(isRound(kept)).toBe(true);
    expect(behavior.bake()[0].getTotalVertices()).toBeGreaterThanOrEqual(kept.getTotalVertices());
    const stop = jest.spyOn(globalThis, "clearInterval");
    inflate(knotIn(scene)).dispose();
    expect(stop).toHaveBeenCalledTimes(1);
  } finally {
    jest.restoreAllMocks();
    jest.useRealTimers();
  }
});

test("a large model that breaks before it is round breaks in its round shape", () => {
  const scene = createNullScene();
  const knot = knotIn(scene);
  inflate(knot);
  knot.addBehavior(new ShatterBehavior({ progress: 0.01, shardSize: 1 }));
  scene.render();
  expect(isRound(knot)).toBe(true);
});
