import fc from "fast-check";
import { weldPositions } from "./weld.js";

test("vertices weld exactly when they are copies of one point, give or take a rounding", () => {
  const coordinate = fc.integer({ min: -3, max: 3 });
  const vertex = fc.tuple(coordinate, coordinate, coordinate, fc.integer({ min: -2, max: 2 }));
  const scale = fc.constantFrom(1e-6, 0.37, 1, 1e5);
  const property = fc.property(
    fc.array(vertex, { minLength: 1, maxLength: 200, size: "max" }),
    scale,
    (vertices, scale) => {
      const positions = vertices.flatMap(([x, y, z, error]) =>
        [x, y, z].map((value) => value * scale * (1 + error * 1e-7)),
      );
      const { ids, count } = weldPositions(Float32Array.from(positions));
      const names = vertices.map((vertex) => vertex.slice(0, 3).join());
      const distinct = [...new Set(names)];
      expect([count, [...ids]]).toEqual([distinct.length, names.map((name) => distinct.indexOf(name))]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a vertex that is not finite joins none, and does not coarsen the rest", () => {
  const positions = [0, 0, 0, NaN, 0, 0, NaN, 0, 0, Infinity, 0, 0, 0.001, 0, 0, -0, 0, 0, 1, 1, 1];
  expect([...weldPositions(Float32Array.from(positions)).ids]).toEqual([0, 1, 2, 3, 4, 0, 5]);
});
