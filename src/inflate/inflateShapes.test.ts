import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateLathe } from "@babylonjs/core/Meshes/Builders/latheBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import { CreatePolyhedron } from "@babylonjs/core/Meshes/Builders/polyhedronBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { CreateTorus } from "@babylonjs/core/Meshes/Builders/torusBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import fc from "fast-check";
import { backFaceShare } from "../../test/harness/backFaces.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { InflateBehavior } from "./inflateBehavior.js";

type Triangle = Vector3[];

function trianglesOf(meshes: Mesh[]): Triangle[] {
  return meshes.flatMap((mesh) => {
    const [positions, indices] = [mesh.getVerticesData("position")!, [...mesh.getIndices()!]];
    const corners = indices.map((index) => Vector3.FromArray(positions, index * 3).addInPlace(mesh.position));
    return corners.filter((_, at) => at % 3 === 0).map((_, at) => corners.slice(at * 3, at * 3 + 3));
  });
}

/** The model's triangles in world space. */
function inflated(node: TransformNode, options: object): Triangle[] {
  const behavior = new InflateBehavior(options);
  behavior.attach(node);
  const triangles = trianglesOf(behavior.bake());
  behavior.detach();
  return triangles;
}

const areaNormalOf = ([a, b, c]: Triangle) => c.subtract(a).cross(b.subtract(a));
const volumeOf = (triangles: Triangle[]) =>
  triangles.reduce((sum, corners) => sum + areaNormalOf(corners).dot(corners[0]) / 6, 0);
const reachOf = (triangles: Triangle[], axis: "x" | "y" | "z") =>
  triangles.flat().reduce((most, point) => Math.max(most, point[axis]), -Infinity);

/** The sides that no other triangle runs back along. */
function countOpenEdges(triangles: Triangle[]): number {
  const balance = new Map<string, number>();
  const nameOf = (point: Vector3) =>
    point
      .asArray()
      .map((value) => Math.round(value * 1e4 + 0.37) + 0)
      .join();
  for (const names of triangles.map((corners) => corners.map(nameOf))) {
    names.forEach((from, corner) => {
      const to = names[(corner + 1) % 3];
      const key = [from, to].sort().join("/");
      balance.set(key, (balance.get(key) ?? 0) + Math.sign(Number(from > to) - Number(from < to)));
    });
  }
  return [...balance.values()].filter(Boolean).length;
}

/** Deals a mesh's triangles out to sibling meshes without normals or shared vertices, as a glTF mesh's primitives may be. */
function splitIntoPrimitives(mesh: Mesh, count: number): TransformNode {
  const root = new TransformNode("root");
  const triangles = trianglesOf([mesh]);
  for (let part = 0; part < count; part++) {
    const positions = triangles
      .filter((_, at) => at % count === part)
      .flatMap((corners) => corners.flatMap((point) => point.asArray()));
    Object.assign(new Mesh("primitive", null, root).setVerticesData("position", positions), { isUnIndexed: true });
  }
  return root;
}

const between = (min: number, max: number) =>
  fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);
const scaling = fc
  .tuple(between(0.5, 2), between(0.5, 2), between(0.5, 2), fc.constantFrom(1, -1))
  .map(([x, y, z, sign]) => new Vector3(x, y, z * sign));
const turn = fc
  .tuple(between(0, 6), between(0, 6), between(0, 6))
  .map((angles) => Quaternion.FromEulerAngles(...angles));

beforeEach(() => void createNullScene());

test("closed stays closed, across primitives, at any scale and roundness", () => {
  const solids = fc.constantFrom(
    ...[0, 1, 2, 5, 9].map((type) => () => CreatePolyhedron("solid", { type })),
    () => CreateCylinder("cone", { diameterTop: 0, tessellation: 7 }),
    () => CreateTorus("ring", { tessellation: 6 }),
  );
  const roundness = fc.constantFrom(0, 0, 0.4, 1);
  const property = fc.property(
    solids,
    fc.integer({ min: 1, max: 3 }),
    scaling,
    between(0.05, 0.5),
    roundness,
    (create, parts, scaling, amount, roundness) => {
      const model = Object.assign(splitIntoPrimitives(create(), parts), { scaling });
      const [before, after] = [inflated(model, {}), inflated(model, { amount, roundness })];
      expect([countOpenEdges(before), countOpenEdges(after)]).toEqual([0, 0]);
      expect(volumeOf(after)).toBeGreaterThan(volumeOf(before));
    },
  );
  fc.assert(property, { seed: 2, numRuns: 8 });
});

test("every face of a turned box or prism moves out by the amount and stays flat, under any scale", () => {
  const solids = fc.constantFrom(
    () => CreateBox("box"),
    () => CreateCylinder("prism", { tessellation: 9 }),
  );
  const mildScaling = scaling.map((vector) =>
    vector.multiplyByFloats(1 / Math.abs(vector.x) ** 0.6, 1 / vector.y ** 0.6, 1 / Math.abs(vector.z) ** 0.6),
  );
  const property = fc.property(
    solids,
    turn,
    mildScaling,
    fc.constantFrom(0.01, 1, 100),
    between(-0.1, 1),
    (create, turn, scaling, size, share) => {
      const mesh = create().bakeTransformIntoVertices(Matrix.FromQuaternionToRef(turn, new Matrix()));
      mesh.scaling = scaling.scale(size);
      const [before, after] = [inflated(mesh, {}), inflated(mesh, { amount: share * size })];
      before.forEach((corners, triangle) => {
        const normal = areaNormalOf(corners).normalize();
        for (const point of after[triangle])
          expect(point.subtract(corners[0]).dot(normal) / size).toBeCloseTo(share, 2);
      });
    },
  );
  fc.assert(property, { seed: 3, numRuns: 20 });
});

test("a box and a sphere keep an even thickness when they are stretched after attaching", () => {
  for (const mesh of [CreateBox("box"), CreateSphere("sphere")]) {
    const behavior = new InflateBehavior({ amount: 0.5 });
    behavior.attach(mesh);
    mesh.scaling.set(1, 6, 0.4);
    const after = trianglesOf(behavior.bake());
    expect([reachOf(after, "x"), reachOf(after, "y"), reachOf(after, "z")]).toEqual(
      [1, 3.5, 0.7].map((reach) => expect.closeTo(reach, 2)),
    );
  }
});

test("the tip of a needle moves a little over twice the amount, not without limit", () => {
  const needle = CreateCylinder("needle", { height: 20, diameterTop: 0, diameterBottom: 0.2 });
  const moved = reachOf(inflated(needle, { amount: 1 }), "y") - 10;
  expect(moved).toBeGreaterThan(0);
  expect(moved).toBeLessThan(2.31);
});

test.each([0, 1])("an open sheet moves along its normal, and a two-sided one stays put (roundness %s)", (roundness) => {
  const sheet = inflated(CreateGround("sheet", { subdivisions: 2 }), { amount: 0.3, roundness });
  expect(sheet.flat().filter(({ x, y }) => Math.abs(y - 0.3) > 1e-4 || Math.abs(x) > 0.5001).length).toBe(0);
  const twoSided = inflated(CreatePlane("card", { sideOrientation: Mesh.DOUBLESIDE }), { amount: 0.3, roundness });
  expect(twoSided.flat().filter(({ x, z }) => Math.abs(z) > 1e-4 || Math.abs(x) > 0.5001).length).toBe(0);
});

test("a closed shape that is built double-sided swells", () => {
  expect(reachOf(inflated(CreateBox("box", { sideOrientation: Mesh.DOUBLESIDE }), { amount: 0.5 }), "x")).toBeCloseTo(
    1,
  );
});

test("a half that is to be mirrored keeps its border on the mirror's plane", () => {
  const dome = CreateSphere("dome", { slice: 0.5, segments: 6 });
  const heights = inflated(dome, { amount: 1 }).flatMap((corners) => corners.map(({ y }) => y));
  expect(Math.min(...heights)).toBeCloseTo(0, 4);
});

test.each([0, 1])("degenerate triangles and NaN positions do not spread (roundness %s)", (roundness) => {
  const [clean, dirty] = [CreateBox("clean"), CreateBox("dirty")];
  const junk = [NaN, 0, 0, Infinity, 0, 0, 0.5, 0.5, 0];
  const [positions, normals] = ["position", "normal"].map((kind) => [...dirty.getVerticesData(kind)!, ...junk]);
  dirty.removeVerticesData("uv");
  dirty.setVerticesData("position", positions).setVerticesData("normal", normals);
  dirty.setIndices([...dirty.getIndices()!, 0, 1, 24, 2, 25, 3, 4, 4, 5, 6, 6, 6]);
  const [expected, actual] = [clean, dirty].map((mesh) => inflated(mesh, { amount: 0.3, roundness }));
  const errors = expected.flatMap((corners, at) =>
    corners.map((point, corner) => Vector3.Distance(point, actual[at][corner])),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-4);
});

test("roundness fills out creases and leaves a model at rest alone", () => {
  const bumpy = CreateSphere("bumpy", { segments: 24 });
  const positions = bumpy.getVerticesData("position")!;
  const ribbed = positions.map((value, at) => value * (1 + 0.08 * Math.cos(40 * positions[at - (at % 3) + 1])));
  bumpy.setVerticesData("position", ribbed).createNormals(false);
  const unevenness = (options: object) => {
    const radii = inflated(bumpy, options).map((corners) => corners[0].length());
    return radii.reduce((a, b) => Math.max(a, b)) - radii.reduce((a, b) => Math.min(a, b));
  };
  expect(unevenness({ amount: 0, roundness: 1 })).toBeCloseTo(0.08, 2);
  expect(unevenness({ amount: 0.2 })).toBeGreaterThan(0.07);
  expect(unevenness({ amount: 0.2, roundness: 1 })).toBeLessThan(0.035);
});

test("a tube with thin fins never shows its inside, while a plain piece of the same mesh still rounds", () => {
  const fins = Array.from({ length: 14 }, (_, fin) =>
    [
      [0.4, 0.4],
      [0.7, 0.4],
      [0.7, 0.6],
      [0.4, 0.6],
    ].map(([x, along]) => [x, (fin + along) / 7 - 1]),
  );
  const outline = [[0.36, -1], [0.4, -1], ...fins.flat(), [0.4, 1], [0.36, 1], [0.36, -1]];
  const shape = outline.map(([x, y]) => new Vector3(x, y, 0));
  const cube = CreateBox("cube", { size: 2 });
  cube.position.y = 3;
  const model = Mesh.MergeMeshes([CreateLathe("tube", { shape, tessellation: 24 }), cube], true, true);
  for (const amount of [0.03, 0.1]) {
    const tube = inflated(model, { amount, roundness: 1 }).filter(([corner]) => corner.y < 1.3);
    expect(backFaceShare(tube, new Vector3(-0.35, -0.45, -1))).toBeLessThan(0.01);
  }
  const corners = inflated(model, { amount: 0.6, roundness: 1 })
    .flat()
    .filter(({ y }) => y > 3);
  const radii = corners.map((corner) => Vector3.Distance(corner, new Vector3(0, 3, 0)));
  expect(radii.reduce((a, b) => Math.max(a, b)) / radii.reduce((a, b) => Math.min(a, b))).toBeLessThan(1.2);
});

test("weight is asked once for each vertex and scales its move, and a bad answer stops only that vertex", () => {
  const box = CreateBox("box");
  const weight = jest.fn(({ y }, mesh) => (mesh === box && y > 0 ? 2 : NaN));
  const points = inflated(box, { amount: 0.25, weight }).flat();
  expect(weight).toHaveBeenCalledTimes(24);
  expect(new Set(points.map(({ x, y }) => `${Math.abs(x).toFixed(3)} ${y.toFixed(3)}`))).toEqual(
    new Set(["1.000 1.000", "0.500 -0.500"]),
  );
  expect(takeMessages()).toEqual([expect.stringMatching(/weight must return a finite number, not NaN.*"box"/)]);
});
