import { refineGeometry } from "./refinement.js";

test("a new vertex takes the four bones that weigh most on its parents", () => {
  const attributes = new Map([
    ["matricesIndices", { data: Float32Array.of(7, 2, 3, 4, 5, 6, 1, 3), size: 4 }],
    ["matricesWeights", { data: Float32Array.of(0.5, 0.25, 0.125, 0.125, 0.25, 0.125, 0.125, 0.5), size: 4 }],
  ]);
  const geometry = { positions: new Float32Array(6), normals: null, attributes };
  const refined = refineGeometry(geometry, { parents: Uint32Array.of(0, 1) }).attributes;
  expect([...refined.get("matricesIndices").data.subarray(8)]).toEqual([3, 7, 2, 5]);
  expect(refined.get("matricesWeights").data.subarray(8)).toEqual(Float32Array.of(5 / 13, 4 / 13, 2 / 13, 2 / 13));
});
