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
