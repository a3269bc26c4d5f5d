import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Three fronts: waves a metre along x, y and z, and waves a second in still air. Each leans, so it also sinks. */
const FRONTS = [
  [0.11, 0.02, 0.02, 0.1],
  [-0.03, 0.025, 0.085, 0.12],
  [0.17, 0.03, -0.12, 0.2],
];

/** A gust is air that moves faster than the rest. */
const OUTRUN = 1.4;

/** Makes the matrix for `cbWaves`, for places measured from `origin`. A front is waves a metre along x, y and z, and a second. */
export function wavesToRef(
  fronts: readonly (readonly number[])[],
  origin: Vector3,
  time: number,
  result: Matrix,
): void {
  const numbers = result.asArray() as number[];
  for (let index = 0; index < fronts.length; index++) {
    const front = fronts[index];
    for (let axis = 0; axis < 3; axis++) numbers[4 * axis + index] = front[axis];
    numbers[12 + index] = (front[0] * origin.x + front[1] * origin.y + front[2] * origin.z + front[3] * time) % 1;
  }
  result.markAsUpdated();
}

/** The gusts, which the wind carries, for places in metres from `eye`. */
export function gustWavesToRef(eye: Vector3, drift: Vector3, time: number, result: Matrix): void {
  wavesToRef(FRONTS, eye.subtract(drift.scale(OUTRUN)), time, result);
}
