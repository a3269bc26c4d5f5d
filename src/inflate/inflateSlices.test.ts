import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateTorusKnot } from "@babylonjs/core/Meshes/Builders/torusKnotBuilder.js";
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

test("a simple model is round at once; a large one swells at once, and is round when it is ready or baked", async () => {
  const scene = createNullScene();
  const meshes = [CreateBox("box", {}, scene), knotIn(scene), knotIn(scene)];
  const top = meshes[1].getBoundingInfo().maximum.y;
  const [, waited, baked] = meshes.map(inflate);
  expect(meshes.map(isRound)).toEqual([true, false, false]);
  expect(meshes[1].getBoundingInfo().maximum.y).toBeGreaterThan(top + 0.09);
  const atOnce = baked.bake()[0].getVerticesData("position");
  await waited.whenReadyAsync();
  expect(meshes.map(isRound)).toEqual([true, true, true]);
  expect(waited.bake()[0].getVerticesData("position")).toEqual(atOnce);
});

test("a large balloon stays round while it is prepared again", async () => {
  const knot = knotIn(createNullScene());
  const behavior = inflate(knot);
  await behavior.whenReadyAsync();
  behavior.weight = () => 0.5;
  expect(isRound(knot)).toBe(true);
});

test("a large model's shards are baked from its round shape", () => {
  const knot = knotIn(createNullScene());
  inflate(knot);
  const shatter = new ShatterBehavior({ shardSize: 4 });
  shatter.attach(knot);
  expect(isRound(knot)).toBe(false);
  shatter.bake();
  expect(isRound(knot)).toBe(true);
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
