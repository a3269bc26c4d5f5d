import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { seededRandom } from "../core/random.js";
import { setUnitsPerMeter } from "../core/units.js";
import { TriangleTree } from "../render/triangleTree.js";
import { RainSystem } from "./rainSystem.js";

function raining() {
  const scene = createNullScene();
  const rain = new RainSystem();
  rain.attach(scene);
  return { scene, rain };
}

/** The share of a unit disc that lies beyond a line at `offset` from its centre. */
const beyond = (offset) => (Math.acos(offset) - offset * Math.sqrt(1 - offset ** 2)) / Math.PI;

test("`ignore` leaves out a player with all that it carries, and nothing else", () => {
  const { scene, rain } = raining();
  const player = new TransformNode("player", scene);
  Object.assign(CreateBox("body", { height: 1.8 }, scene), { parent: player }).position.y = 0.9;
  rain.addDryVolume(Object.assign(CreateBox("coat", {}, scene), { parent: player, isVisible: false }));
  const filters = [undefined, [player], (mesh) => mesh.parent === player];
  const exposures = () => filters.map((ignore) => rain.exposureAt(player.position, { ignore }));
  expect(exposures()).toEqual([0, 1, 1]);
  CreateGround("roof", {}, scene).position.y = 3;
  expect(exposures()).toEqual([0, 0, 0]);
});

test.each([1, 100])("`radius` gives the open share of a disc at a roof's edge, at %i units a metre", (meter) => {
  const { scene, rain } = raining();
  setUnitsPerMeter(scene, meter);
  const roof = CreateGround("roof", { width: 20 * meter, height: 20 * meter }, scene);
  roof.position.set(4990, 0.2, 0).scaleInPlace(meter);
  const at = (x) => rain.exposureAt(new Vector3(5000 + x, 0, 0).scale(meter), { radius: 2 });
  expect([at(-2.5), at(2.5)]).toEqual([0, 1]);
  for (let x = -1.9; x < 2; x += 0.2) expect(Math.abs(at(x) - beyond(-x / 2))).toBeLessThan(0.015);
});

test("a disc follows the wind, and counts dry volumes", () => {
  const { scene, rain } = raining();
  rain.wind.set(0, 0, 5);
  const roof = CreateGround("roof", { width: 20, height: 20 }, scene);
  roof.position.set(0, 3, -10);
  let edge = 0;
  while (rain.exposureAt(new Vector3(0, 0, edge)) === 0) edge += 0.01;
  expect(edge).toBeGreaterThan(1.5);
  expect(rain.exposureAt(new Vector3(0, 0, edge), { radius: 1 })).toBeCloseTo(0.5, 1);
  const volume = Object.assign(CreateBox("volume", { size: 10 }, scene), { isVisible: false });
  volume.position.x = 5;
  rain.addDryVolume(volume);
  expect(rain.exposureAt(new Vector3(0, 0, edge), { radius: 1 })).toBeCloseTo(0.25, 1);
});

test("under leaves a point flickers and a disc is steady", () => {
  const { scene, rain } = raining();
  const random = seededRandom(1);
  const leaves = Array.from({ length: 2500 }, () => {
    const leaf = CreateGround("leaf", { width: 0.1, height: 0.1 }, scene);
    leaf.position.set(6 * random() - 3, 3 + random(), 6 * random() - 3);
    return leaf;
  });
  Mesh.MergeMeshes(leaves);
  const walk = (radius) =>
    Array.from({ length: 200 }, (_, step) => rain.exposureAt(new Vector3(step / 50 - 2, 0, 0), { radius }));
  const largestStep = (values) => Math.max(...values.slice(1).map((value, at) => Math.abs(value - values[at])));
  expect(largestStep(walk(0))).toBe(1);
  expect(largestStep(walk(0.5))).toBeLessThan(0.02);
  for (const share of walk(1)) expect(Math.abs(share - Math.exp(-25 / 36))).toBeLessThan(0.1);
});

test("the hillside that a disc lies on is no cover", () => {
  const { scene, rain } = raining();
  CreateGround("hill", { width: 20, height: 20 }, scene).rotation.x = 0.5;
  expect(rain.exposureAt(Vector3.Zero(), { radius: 0.5 })).toBe(1);
  expect(rain.exposureAt(new Vector3(0, -1, 0), { radius: 0.5 })).toBe(0);
});

test.each([0.1, 0.3])("what lies %d m over the ground is cover, from under it and from beside it", (height) => {
  const { scene, rain } = raining();
  CreateGround("ground", { width: 100, height: 100 }, scene);
  CreateGround("sheet", { width: 20, height: 20 }, scene).position.y = height;
  CreateBox("bench", { width: 10, height: 0.1, depth: 10 }, scene).position.set(30, height, 0);
  expect(rain.exposureAt(Vector3.Zero(), { radius: 3 })).toBe(0);
  expect(rain.exposureAt(new Vector3(24.5, 0, 0), { radius: 1 })).toBeCloseTo(1 - beyond(0.5), 1);
});

test("a list can be mapped through it, index and all", () => {
  const { rain } = raining();
  expect(Array.from([Vector3.Zero(), Vector3.One()], rain.exposureAt, rain)).toEqual([1, 1]);
});

test("reads a few triangles of many, and sees at once that they were moved or taken out", () => {
  const { scene, rain } = raining();
  const roof = CreateGround("roof", { width: 10, height: 10, subdivisions: 100, updatable: true }, scene);
  const at = () => rain.exposureAt(new Vector3(1.01, -1, 1.02));
  const lift = (by) =>
    roof.getVertexBuffer("position").update(roof.getVerticesData("position").map((v, i) => v + (i % 3 === 1) * by));
  expect(at()).toBe(0);
  const reads = jest.spyOn(TriangleTree.prototype, "vertexAt");
  const fits = jest.spyOn(roof, "getVerticesData");
  expect(at()).toBe(0);
  expect(reads.mock.calls.length).toBeLessThan(150);
  expect(fits).not.toHaveBeenCalled();
  lift(-2);
  expect(at()).toBe(1);
  rain.detach();
  lift(2);
  rain.attach(scene);
  expect(at()).toBe(0);
  roof.setIndices(roof.getIndices().slice(0, 300));
  expect(at()).toBe(1);
});

test.each([
  [{ radius: -1 }, RangeError, /the radius of exposureAt must be a finite number from 0 to 1000, not -1/],
  [{ radius: NaN }, RangeError, /radius/],
  [{ radius: "1" }, TypeError, /radius/],
  [{ ignore: "player" }, TypeError, /the ignore of exposureAt must be a list of nodes or a predicate/],
  [{ ignored: [] }, TypeError, /unknown option ignored/],
  [0.5, TypeError, /options must be an object, not 0.5/],
])("refuses %j", (options, type, message) => {
  const call = () => new RainSystem().exposureAt(Vector3.Zero(), options);
  expect(call).toThrow(type);
  expect(call).toThrow(message);
});
