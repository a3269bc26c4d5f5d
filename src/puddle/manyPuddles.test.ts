import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { PuddleDecal, RainSystem, scatterPuddles } from "../index.js";
import { TriangleTree } from "../render/triangleTree.js";

const groundIn = (scene, options = {}) => CreateGround("ground", { width: 60, height: 60, ...options }, scene);
const decalsIn = (scene) => scene.meshes.filter(({ name }) => name === "puddle").length;

test("many scattered puddles are made in slices, but answer at once", async () => {
  const scene = createNullScene();
  const puddles = scatterPuddles(groundIn(scene), 24);
  expect(decalsIn(scene)).toBe(0);
  expect(puddles[23].depthAt(puddles[23].position)).toBeGreaterThan(0.8);
  expect(puddles[22].material.getClassName()).toBe("NodeMaterial");
  puddles[21].dispose();
  await scene.whenReadyAsync();
  expect(decalsIn(scene)).toBe(23);
  expect(scene.materials.filter(({ name }) => name === "puddle")).toHaveLength(2);
  puddles[1].quality = "high";
  expect(new Set(puddles.slice(0, 3).map(({ material }) => material)).size).toBe(3);
  scatterPuddles(groundIn(scene), 3);
  expect(decalsIn(scene)).toBe(26);
  for (const ground of scene.getMeshesById("ground")) ground.dispose();
  expect(scene.materials.filter(({ name }) => name === "puddle")).toEqual([]);
});

test("puddles take turns to look for a roof when rain starts, and none gains or loses water by it", () => {
  const scene = createNullScene();
  const puddles = scatterPuddles(groundIn(scene), 40, { level: 0, followRain: true, fillTime: 1 });
  groundIn(scene, { width: 40 }).position.set(20, 3, 0);
  scene.render();
  new RainSystem({ rate: 10, quality: "low" }).attach(scene);
  const looks = jest.spyOn(PuddleDecal.prototype, "pointOverWater");
  scene.render();
  scene.render();
  expect(looks.mock.calls.length).toBe(24);
  expect(puddles.map(({ level }) => level)).toEqual(
    puddles.map(({ position }) => (position.x > 0 ? 0 : expect.closeTo(0.032, 6))),
  );
});

test("a decal reads only the triangles near it, as they are now", () => {
  const scene = createNullScene();
  const ground = groundIn(scene, { subdivisions: 100, updatable: true });
  const puddle = new PuddleDecal();
  puddle.attach(ground);
  const reads = jest.spyOn(TriangleTree.prototype, "vertexAt");
  ground.updateMeshPositions((all) => all.forEach((_, at) => at % 3 === 0 && (all[at] += 100)), false);
  ground.refreshBoundingInfo();
  puddle.position = new Vector3(100, 0, 0);
  expect(puddle.depthAt(puddle.position)).toBeGreaterThan(0.8);
  expect(reads.mock.calls.length).toBeLessThan(1000);
});

test("puddles are scattered over turned and scaled instances, and stay off their steep sides", () => {
  const scene = createNullScene();
  const level = new TransformNode("level", scene);
  const tile = CreateGround("tile", { subdivisions: 8 }, scene);
  for (const [x, tilt] of [
    [50, 0],
    [70, 0],
    [90, 1],
  ]) {
    const copy = Object.assign(tile.createInstance("copy"), { parent: level });
    copy.position.set(x, 2, 0);
    copy.scaling.setAll(10);
    copy.rotation.set(tilt, 0.7, 0);
  }
  const places = scatterPuddles(level, 10).map(({ position }) => `${Math.round(position.x / 20 - 0.5)} ${position.y}`);
  expect([...new Set(places)].sort()).toEqual(["2 2", "3 2"]);
});

test("they lie as they were scattered, however the ground is turned before they are made", async () => {
  const depths = [];
  for (const turn of [Vector3.Zero(), new Vector3(0, 1.5, 0), new Vector3(1.5, 0, 0)]) {
    const scene = createNullScene();
    const ground = groundIn(scene);
    const puddles = scatterPuddles(ground, 17);
    ground.rotation = turn;
    await scene.whenReadyAsync();
    ground.rotation = Vector3.Zero();
    scene.render();
    depths.push(puddles.map((puddle) => puddle.depthAt(puddle.position.add(new Vector3(0.4, 0, 0.1)))));
  }
  expect(Math.max(...depths[0])).toBeGreaterThan(0.5);
  for (const turned of depths) expect(turned).toEqual(depths[0].map((depth) => expect.closeTo(depth, 3)));
});

test("each gets its turn to see that the roof has gone, even if others are due again by then", async () => {
  const scene = createNullScene();
  new RainSystem({ rate: 40, maxDrops: 30 }).attach(scene);
  const roof = Object.assign(groundIn(scene, { width: 200, height: 200 }), { position: new Vector3(0, 5, 0) });
  const puddles = scatterPuddles(groundIn(scene), 30, { followRain: true, level: 0, timeScale: 20, quality: "low" });
  const dryAfter = (frames) => {
    while (frames-- > 0) scene.render();
    return puddles.filter(({ level }) => level === 0).length;
  };
  expect(dryAfter(5)).toBe(30);
  roof.dispose();
  expect(dryAfter(40)).toBe(0);
});
