import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { drawnDiameter, fallDirectionToRef, fallSpeed, medianDiameter } from "./dropPhysics.js";

test.each([
  [0.5, 2.06],
  [0.8, 3.27],
  [1, 4.03],
  [1.4, 5.17],
  [2, 6.49],
  [2.6, 7.57],
  [3, 8.06],
  [4, 8.83],
  [5, 9.09],
  [5.8, 9.17],
])("a drop of %f mm falls within 2.5%% of Gunn and Kinzer's %f m/s", (diameter, speed) => {
  expect(Math.abs(fallSpeed(diameter) / speed - 1)).toBeLessThan(0.025);
});

test.each([
  [1, 0.9],
  [7.6, 1.37],
  [25, 1.76],
  [100, 2.35],
])("at %f mm/h half the water is in drops under %f mm", (rate, diameter) => {
  expect(medianDiameter(rate)).toBeCloseTo(diameter, 1);
});

test("the drawn sizes divide the water of a Marshall-Palmer rain as stated", () => {
  const slope = 4.1 * 25 ** -0.21;
  const waterUpTo = (limit) => {
    let water = 0;
    for (let size = 0.0005; size < limit; size += 0.001) water += size ** 3 * Math.exp(-slope * size);
    return water;
  };
  [0.25, 0.42, 0.58, 0.75].forEach((share, size) => {
    expect(waterUpTo(drawnDiameter(25, size)) / waterUpTo(15)).toBeCloseTo(share, 2);
  });
});

test("rain falls, at any rate and in any updraft", () => {
  for (const rate of [0, 0.001, 500]) {
    expect(fallSpeed(drawnDiameter(rate, 0))).toBeGreaterThan(2);
    expect(fallDirectionToRef({ rate: rate, wind: new Vector3(0, 200, 0) }, new Vector3()).y).toBeCloseTo(-1);
  }
});
