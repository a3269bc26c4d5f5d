import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Three fronts: waves a metre along x, y and z, and waves a second in still air. Each leans, so it also sinks. */
const FRONTS = [
  [0.11, 0.02, 0.02, 0.1],
  [-0.03, 0.025, 0.085, 0.12],
  [0.17, 0.03, -0.12, 0.2],
];

/** A gust is air that moves faster than the rest. */
const OUTRUN = 1.4;

/** Makes the matrix from a place, in metres from `eye`, to the phases of the gust fronts, which the wind carries. */
export function gustWavesToRef(eye: Vector3, drift: Vector3, time: number, result: Matrix): void {
  const numbers = result.asArray() as number[];
  for (let index = 0; index < FRONTS.length; index++) {
    const front = FRONTS[index];
    for (let axis = 0; axis < 3; axis++) numbers[4 * axis + index] = front[axis];
    numbers[12 + index] =
      (front[0] * (eye.x - OUTRUN * drift.x) +
        front[1] * eye.y +
        front[2] * (eye.z - OUTRUN * drift.z) +
        front[3] * time) %
      1;
  }
  result.markAsUpdated();
}
