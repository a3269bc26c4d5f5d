import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { endsOf, strokeSteps, sweptFrameOf } from "./wiperGeometry.js";

test.each([0.1, 1.1, -2.5])("a blade that turns by %d in one frame follows its arc", (turn) => {
  const pivot = new Vector3(0.3, -0.2, 1);
  const bladeAt = (angle) =>
    [0.2, 0.7].map((reach) => new Vector3(Math.cos(angle), Math.sin(angle), 0).scale(reach).add(pivot));
  const steps = strokeSteps(bladeAt(0), bladeAt(turn));
  steps.forEach(([, to], step) => {
    const truth = bladeAt((turn * (step + 1)) / steps.length);
    expect(Math.max(...to.map((end, index) => Vector3.Distance(end, truth[index])))).toBeLessThan(1e-6);
  });
  expect(Math.abs(turn) / steps.length).toBeLessThan(0.31);
});

test("a blade's ends and a pane's plane are found however they lie in their meshes", () => {
  const scene = createNullScene();
  const [blade, pane] = [
    { width: 0.01, height: 0.5, depth: 0.01 },
    { width: 1.2, height: 0.8, depth: 0.004 },
  ].map((size) => {
    const mesh = CreateBox("box", size, scene);
    mesh.rotation.set(0.6, 0.9, 0);
    return mesh.bakeCurrentTransformIntoVertices();
  });
  const ends = endsOf(blade);
  expect(Vector3.Distance(ends[0], ends[1])).toBeCloseTo(0.5, 2);
  const [, size] = sweptFrameOf(pane, Vector3.One(), ends);
  expect(size.asArray()).toEqual([1.3, 0.9, 0].map((side) => expect.closeTo(side, 1)));
});
