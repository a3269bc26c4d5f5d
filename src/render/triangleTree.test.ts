import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { seededRandom } from "../core/random.js";
import { TriangleTree } from "./triangleTree.js";

test.each([0, 1, 9, 300])("a ray meets the first of %i triangles where Babylon's test of each says", (count) => {
  const random = seededRandom(count);
  const point = (size) => new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).scale(size);
  const triangles = Array.from({ length: count }, () => point(4)).map((middle) =>
    [0, 1, 2].map(() => middle.add(point(2))),
  );
  const tree = new TriangleTree(
    triangles.flat().flatMap((corner) => corner.asArray()),
    null,
  );
  let hits = 0;
  for (let round = 0; round < 300; round++) {
    const origin = point(6);
    const ray = new Ray(
      origin,
      round % 3 ? (triangles[0]?.[0] ?? origin).add(point(1)).subtract(origin).normalize() : Vector3.Down(),
    );
    ray.epsilon = 0;
    const distances = triangles
      .map(([a, b, c]) => ray.intersectsTriangle(a, b, c)?.distance)
      .filter((distance) => distance > 0);
    expect(tree.cast(origin.asArray(), ray.direction.asArray(), 99)).toBeCloseTo(Math.min(99, ...distances), 1);
    hits += distances.length;
  }
  expect(hits > 0).toBe(count > 0);
});

test("a small box holds few triangles, in whatever order they come", () => {
  const random = seededRandom(1);
  const positions = Array.from({ length: 20_000 }, () => [100 * random(), 100 * random()]).flatMap(([x, z]) =>
    [0, 0, 0, 1, 0, 0, 0, 0, 1].map((offset, at) => offset + [x, 0, z][at % 3]),
  );
  const found = new Set<number>();
  new TriangleTree(positions, null).search(
    (boxes, at) => boxes[at] < 32 && boxes[at + 3] > 30 && boxes[at + 2] < 72 && boxes[at + 5] > 70,
    (corner) => found.add(corner),
  );
  const inside = Array.from({ length: 20_000 }, (_, triangle) => 3 * triangle).filter(
    (corner) => Math.abs(positions[3 * corner] - 30.5) < 1.5 && Math.abs(positions[3 * corner + 2] - 70.5) < 1.5,
  );
  expect(inside.length).toBeGreaterThan(5);
  expect(inside.filter((corner) => !found.has(corner))).toEqual([]);
  expect(found.size).toBeLessThan(150);
});
