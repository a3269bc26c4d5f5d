import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { breakUp } from "../../../test/harness/chunks.js";
import { createNullScene, takeMessages } from "../../../test/harness/nullScene.js";
import { enclosedVolume, volumeOf, worldTriangles } from "../../../test/harness/solids.js";
import { seededRandom } from "../../core/random.js";
import { setUnitsPerMeter } from "../../core/units.js";

const { CreateBox, CreateCylinder, CreateIcoSphere, CreatePlane, CreateSphere, CreateTorus } = MeshBuilder;
const at = (mesh, x, y, z) => Object.assign(mesh, { position: new Vector3(x, y, z) });

function group(...meshes) {
  const root = new TransformNode("root");
  for (const mesh of meshes) mesh.parent = root;
  return root;
}

let scene;
beforeEach(() => (scene = createNullScene()));

test("seeded lumpy and concave solids, mirrored and stretched, break into closed chunks that fill them", () => {
  for (let seed = 0; seed < 16; seed++) {
    const random = seededRandom(seed);
    const mesh =
      seed % 2
        ? CreateTorus("torus", { thickness: 0.1 + 0.5 * random(), tessellation: 5 + seed })
        : CreateIcoSphere("lump", { subdivisions: 1 + (seed % 5) });
    const waves = [0, 1, 2].map(() => 2 + 5 * random());
    const positions = mesh.getVerticesData("position");
    for (let index = 0; seed % 2 === 0 && index < positions.length; index += 3) {
      const point = Vector3.FromArray(positions, index);
      const swell = Math.sin(point.x * waves[0]) * Math.cos(point.y * waves[1] + point.z * waves[2]);
      point.scale(0.7 + 0.5 * swell).toArray(positions, index);
    }
    mesh.setVerticesData("position", positions);
    mesh.scaling.set(seed % 3 ? 1 : -1, 0.5 + random(), 0.5 + random());
    mesh.rotation.set(random(), random(), random());
    const { chunks, volumes, volume, open } = breakUp(mesh, { shardSize: 0.25 + 0.4 * random() });
    expect({ seed, open, share: volume / volumeOf(worldTriangles(mesh)) }).toEqual({
      seed,
      open: 0,
      share: expect.closeTo(1, 4),
    });
    expect(chunks.length).toBeGreaterThan(4);
    expect(Math.min(...volumes)).toBeGreaterThan(0);
  }
});

test("chunks neither overlap nor turn a face inside out, and their origin is their centre of mass", () => {
  const torus = CreateTorus("torus", { diameter: 1, thickness: 0.3, tessellation: 24 });
  for (const shardSize of [0.3, 1.5]) {
    const { chunks, volume } = breakUp(torus, { shardSize });
    expect(enclosedVolume(chunks.flatMap(worldTriangles)) / volume).toBeCloseTo(1, 2);
    for (const chunk of chunks) {
      const triangles = worldTriangles(chunk).map((corners) => corners.map((point) => point.subtract(chunk.position)));
      const moment = triangles.reduce(
        (total, [a, b, c]) =>
          total.add(
            a
              .add(b)
              .add(c)
              .scale(a.dot(b.cross(c)) / 24),
          ),
        Vector3.Zero(),
      );
      expect(moment.length() / volumeOf(triangles)).toBeLessThan(1e-3);
      const normals = chunk.getVerticesData("normal");
      const against = triangles.filter(([a, b, c], index) => {
        const normal = Vector3.FromArray(normals, chunk.getIndices()[index * 3] * 3);
        return b.subtract(a).cross(c.subtract(a)).dot(normal) < -1e-7;
      });
      expect(against).toEqual([]);
    }
  }
});

describe.each([
  ["several meshes", group],
  ["one mesh", (...meshes) => Mesh.MergeMeshes(meshes, true, true)],
])("overlapping parts in %s count once", (_, join) => {
  test.each([
    ["two cubes, corner in corner", () => [CreateBox("a"), at(CreateBox("b"), 0.5, 0.5, 0.5)], 1.875],
    ["with four faces in one plane", () => [CreateBox("a"), at(CreateBox("b"), 0.5, 0, 0)], 1.5],
    [
      "stacked",
      () => [CreateBox("a"), at(CreateBox("b"), 0, 1, 0), at(CreateBox("c", { size: 0.5 }), 0, 1.75, 0)],
      2.125,
    ],
    [
      "an L that shares an edge",
      () => [at(CreateBox("a", { width: 2 }), 0.5, 0, 0), at(CreateBox("b", { depth: 2 }), 0, 0, 0.5)],
      3,
    ],
    ["one within another", () => [CreateBox("a"), CreateBox("b", { size: 0.5 })], 1],
    ["a cross of three", () => ["width", "height", "depth"].map((side) => CreateBox(side, { [side]: 3 })), 7],
    ["a cavity", () => [CreateBox("a"), CreateBox("b", { size: 0.5 }).flipFaces(true)], 0.875],
  ])("%s", (_name, parts, truth) => {
    for (const shardSize of [0.45, 5]) {
      const { volume, open } = breakUp(join(...parts()), { shardSize });
      expect([volume / truth, open]).toEqual([expect.closeTo(1, 3), 0]);
    }
  });

  test("seeded heaps of balls, rings and rods", () => {
    for (let seed = 0; seed < 5; seed++) {
      const random = seededRandom(seed);
      const parts = Array.from({ length: 6 }, (_, index) => {
        const part = [CreateSphere, CreateTorus, CreateCylinder][index % 3]("part", { segments: 4, tessellation: 9 });
        part.rotation.set(6 * random(), 6 * random(), 0);
        return at(part, random(), random(), random());
      });
      const truth = enclosedVolume(parts.flatMap(worldTriangles));
      const { volume, chunks } = breakUp(join(...parts), { shardSize: 0.6 });
      expect(volume / truth).toBeCloseTo(1, 2);
      for (const triangles of chunks.map(worldTriangles)) {
        const leak = triangles.reduce(
          (total, [a, b, c]) => total.add(b.subtract(a).cross(c.subtract(a))),
          new Vector3(),
        );
        expect(leak.length()).toBeLessThan(1e-4);
      }
    }
  });
});

test.each([
  ["a missing face", (indices) => indices.slice(6)],
  ["triangles wound the wrong way", (indices) => [...indices.slice(0, 9).reverse(), ...indices.slice(9)]],
  ["all wound the wrong way", (indices) => indices.reverse()],
  ["both sides", (indices) => [...indices, ...[...indices].reverse()]],
  ["triangles without an area", (indices) => [0, 0, 1, ...indices, 2, 2, 2]],
])("a box with %s is mended", (_, spoil) => {
  const box = CreateBox("box");
  box.setIndices(spoil([...box.getIndices()]));
  expect(breakUp(box, { shardSize: 0.4 })).toMatchObject({ volume: expect.closeTo(1, 4), open: 0 });
});

test("a solid that is split among meshes by material is filled, and a hidden collider is left out", () => {
  const halves = [0, 18].map((start) => {
    const half = Object.assign(CreateBox("half"), { material: new StandardMaterial("paint") });
    return half.setIndices(half.getIndices().slice(start, start + 18));
  });
  const collider = Object.assign(CreateBox("collider", { size: 2 }), { isVisible: false });
  const { chunks, volume, open } = breakUp(group(...halves, collider), { shardSize: 0.5 });
  expect([volume, open]).toEqual([expect.closeTo(1, 4), 0]);
  const shared = chunks.filter(({ material }) =>
    halves.every((half) => material.subMaterials?.includes(half.material)),
  );
  expect(shared.length).toBeGreaterThan(2);
});

test("what cannot be filled breaks as a shell, with one warning that says why", async () => {
  const bowl = CreateSphere("bowl", { slice: 0.5, segments: 6 });
  const { behavior, chunks } = breakUp(bowl, { shardSize: 0.3 });
  behavior.progress = 0.2;
  await behavior.whenReadyAsync();
  scene.render();
  expect(chunks.length).toBeGreaterThan(10);
  expect(takeMessages()).toEqual([
    expect.stringMatching(/"bowl" cannot be filled and breaks as a shell.*open surface/),
  ]);
  const flagged = breakUp(group(CreateBox("tower"), at(CreatePlane("flag"), 0.7, 0.7, 0)), { shardSize: 0.4 });
  expect(flagged).toMatchObject({ volume: expect.closeTo(1, 2) });
  expect(takeMessages()).toEqual([expect.stringMatching(/a part of "root" cannot be filled/)]);
});

test("the outside keeps its UVs and normals, and broken faces are flat, with a metre to a UV unit", () => {
  setUnitsPerMeter(scene, 100);
  const ball = CreateSphere("ball", { segments: 8 });
  ball.scaling.setAll(200);
  const positions = ball.getVerticesData("position");
  ball.setVerticesData(
    "uv",
    positions.filter((_, index) => index % 3 < 2),
  );
  ball.material = new StandardMaterial("outside");
  const interiorMaterial = new StandardMaterial("inside");
  const seen = new Set();
  for (const chunk of breakUp(ball, { shardSize: 0.8, interiorMaterial }).chunks) {
    const [points, normals, uvs] = ["position", "normal", "uv"].map((kind) => chunk.getVerticesData(kind));
    for (const subMesh of chunk.subMeshes) {
      seen.add(subMesh.getMaterial().name);
      const indices = chunk.getIndices().slice(subMesh.indexStart, subMesh.indexStart + subMesh.indexCount);
      let worst = 0;
      indices.forEach((vertex, index) => {
        const [point, normal] = [points, normals].map((data) => Vector3.FromArray(data, vertex * 3));
        const next = indices[index % 3 === 2 ? index - 2 : index + 1];
        const edge = Vector3.FromArray(points, next * 3)
          .subtract(point)
          .scale(0.01);
        const local = point.add(chunk.position).scale(1 / 200);
        const errors =
          subMesh.getMaterial() === interiorMaterial
            ? [
                edge.dot(normal),
                edge.length() - Math.hypot(uvs[next * 2] - uvs[vertex * 2], uvs[next * 2 + 1] - uvs[vertex * 2 + 1]),
              ]
            : [uvs[vertex * 2] - local.x, uvs[vertex * 2 + 1] - local.y, 1 - normal.dot(local.normalize())];
        worst = Math.max(worst, ...errors.map(Math.abs));
      });
      expect(worst).toBeLessThan(1e-4);
    }
  }
  expect([...seen].sort()).toEqual(["inside", "outside"]);
});

test.each([
  ["a box", () => CreateBox("box", { height: 2 }), {}],
  ["a torus", () => CreateTorus("torus", { tessellation: 32 }), {}],
  ["a pane", () => CreateBox("pane", { width: 2, height: 2, depth: 0.01 }), { pattern: "glass" }],
])("the chunks of %s come to rest on the floor, with their centre above what they stand on", (_, create, options) => {
  const mesh = at(create(), 3, 2.5, 1);
  mesh.scaling.set(-1.1, 0.9, 1.3);
  const { behavior } = breakUp(mesh, { floor: 1, duration: 5, progress: 1, ...options });
  const chunks = behavior.bake();
  const unsteady = chunks.filter((chunk) => {
    const points = worldTriangles(chunk).flat();
    expect(Math.min(...points.map(({ y }) => y))).toBeCloseTo(1, 4);
    const bearings = points
      .filter(({ y }) => y < 1.0001)
      .map(({ x, z }) => Math.atan2(z - chunk.position.z, x - chunk.position.x))
      .sort((a, b) => a - b);
    return bearings.some(
      (bearing, index) => (bearings[index + 1] ?? bearings[0] + 2 * Math.PI) - bearing > Math.PI + 0.2,
    );
  });
  expect([chunks.length > 30, unsteady.length]).toEqual([true, 0]);
  behavior.progress = 0.15;
  expect(
    Math.min(
      ...behavior
        .bake()
        .flatMap(worldTriangles)
        .flat()
        .map(({ y }) => y),
    ),
  ).toBeGreaterThan(0.99);
});

test("broken faces take the model's mean colour, in a material that outlives the behavior for baked chunks", () => {
  const box = Object.assign(CreateBox("box"), { material: new PBRMaterial("paint") });
  box.material.albedoColor.set(1, 0.5, 0.5);
  box.setVerticesData("color", Array.from({ length: 24 }, (_, vertex) => [1, 1, vertex < 12 ? 1 : 0, 1]).flat());
  const before = [...scene.materials, ...scene.multiMaterials].map(({ name }) => name);
  const { behavior, chunks } = breakUp(box, {});
  behavior.dispose();
  const interior = chunks[0].subMeshes[0].getMaterial();
  expect(interior.albedoColor.asArray()).toEqual([1, 0.5, 0.25].map((value) => expect.closeTo(value, 2)));
  expect(scene.materials).toContain(interior);
  for (const chunk of chunks) chunk.dispose();
  expect([...scene.materials, ...scene.multiMaterials].map(({ name }) => name)).toEqual(before);
});

test("a model far from its own origin, and one with a NaN in it, fill as any other", () => {
  const far = at(CreateBox("far"), 4000, 0, -9000).bakeCurrentTransformIntoVertices();
  expect(breakUp(far, { shardSize: 0.25 }).volume).toBeCloseTo(1, 2);
  const spoiled = CreateSphere("spoiled", { segments: 8 });
  const truth = volumeOf(worldTriangles(spoiled));
  spoiled.setVerticesData("position", spoiled.getVerticesData("position").fill(NaN, 300, 303));
  expect(breakUp(spoiled, {})).toMatchObject({ volume: expect.closeTo(truth, 2), open: 0 });
});
