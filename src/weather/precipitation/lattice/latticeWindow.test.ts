import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import fc from "fast-check";
import { CellPyramid, LatticeTurn } from "./latticeWindow.js";

const angle = fc.integer({ min: -16, max: 16 }).chain((eighths) => {
  const exact = (eighths * Math.PI) / 8;
  return fc.constantFrom(exact, exact + 0.17);
});

test("the turn's quarter turns and three small rotations add up to the view's", () => {
  const turn = new LatticeTurn();
  fc.assert(
    fc.property(angle, angle, angle, (yaw, pitch, roll) => {
      const pose = Matrix.RotationYawPitchRoll(yaw, pitch, roll);
      const axes = [Vector3.Right(), Vector3.Up(), Vector3.Forward()];
      const [right, up, forward] = axes.map((axis) => Vector3.TransformNormal(axis, pose));
      turn.face(right, up, forward);
      const halfTangents = turn.uniform.value.getRow(3).asArray();
      const [turnZ, turnX, turnY] = halfTangents.map((tangent) => 2 * Math.atan(tangent));
      const whole = Matrix.RotationZ(turnZ).multiply(Matrix.RotationX(turnX)).multiply(Matrix.RotationY(turnY));
      [right, up, forward].forEach((expected, index) => {
        const turned = Vector3.TransformNormal(Vector3.TransformNormal(axes[index], whole), turn.uniform.value);
        expect(Vector3.Distance(turned, expected)).toBeLessThan(1e-5);
      });
      // Steep shears would magnify each other's rounding.
      expect(Math.max(...halfTangents.map(Math.abs))).toBeLessThan(0.7);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("most of a budget is spent inside the view", () => {
  const pyramid = new CellPyramid().fit({ slopeX: 0.75, slopeY: 0.42, halfX: 0, halfY: 0 }, 0.6, Vector3.Zero(), 7000);
  const depth = pyramid.depthOf(7000);
  const inView = (4 * 0.75 * 0.42 * depth ** 3) / 3;
  expect(inView / 7000).toBeGreaterThan(0.7);
  expect(inView).toBeLessThan(7000);
  expect(Math.abs(pyramid.cellsTo(depth) - 7000)).toBeLessThanOrEqual(1);
});
