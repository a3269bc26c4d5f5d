import { RunningTotal } from "./runningTotal.js";

test("a running total is continuous across a change of rate, until it is reset", () => {
  const total = new RunningTotal();
  expect(total.at(3600, 2)).toBe(7200);
  expect(total.at(3601, 5)).toBe(7202);
  expect(total.at(3603, 5)).toBe(7212);
  total.reset();
  expect(total.at(3603, 5)).toBe(18015);
});
