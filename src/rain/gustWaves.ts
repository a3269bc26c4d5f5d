import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Three fronts: waves a metre along x, y and z, and waves a second in still air. Each leans, so it also sinks. */
const FRONTS = [
  [0.11, 0.035, 0.02, 0.3],
  [-0.03, 0.045, 0.085, 0.33],
  [0.17, 0.05, -0.12, 0.52],
];

/** Makes the matrix from a place, in metres from `eye`, to the phases of the gust fronts, which the wind carries. */
export function gustWavesToRef(eye: Vector3, drift: Vector3, time: number, result: Matrix): void {
  const numbers = result.asArray() as number[];
  for (let index = 0; index < FRONTS.length; index++) {
    const front = FRONTS[index];
    for (let axis = 0; axis < 3; axis++) numbers[4 * axis + index] = front[axis];
    numbers[12 + index] =
      (front[0] * (eye.x - drift.x) + front[1] * eye.y + front[2] * (eye.z - drift.z) + front[3] * time) % 1;
  }
  result.markAsUpdated();
}
