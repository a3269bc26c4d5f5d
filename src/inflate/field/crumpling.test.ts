import { CreateIcoSphereVertexData } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import { finish } from "../../core/slices/steps.js";
import { findCrumpled } from "./crumpling.js";
import { edgesOf, groupConnected } from "./surfaceBlur.js";

test("of two balls, the one that a shape turns inside out counts as crumpled", () => {
  const { positions, indices } = CreateIcoSphereVertexData({ radius: 1, subdivisions: 3 });
  const keys = Array.from({ length: positions.length / 3 }, (_, id) =>
    [0, 1, 2].map((axis) => Math.round(1e4 * positions[3 * id + axis]) + 0).join(),
  );
  const welded = [...new Set(keys)];
  const ball = welded.flatMap((key) => key.split(",").map((part) => Number(part) / 1e4));
  const corners = Array.from(indices, (id) => welded.indexOf(keys[id])).reverse();
  const points = Float32Array.from([...ball, ...ball.map((value, at) => (at % 3 === 1 ? value + 3 : value))]);
  const triangles = Uint32Array.from([...corners, ...corners.map((id) => id + welded.length)]);
  const pieces = finish(groupConnected(2 * welded.length, finish(edgesOf(triangles))));
  const crumpledBy = (move) => finish(findCrumpled({ points, triangles, ids: [] }, pieces, [points.map(move)]));
  expect(crumpledBy((value) => 1.2 * value)).toEqual([false, false]);
  expect(crumpledBy((value, at) => (at >= ball.length && at % 3 === 0 ? -value : value))).toEqual([false, true]);
});
