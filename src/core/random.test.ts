import { randomAt, seededRandom } from "./random.js";

test("seeded numbers repeat, differ between near seeds, and are uniform", () => {
  const next = seededRandom(1);
  const numbers = Array.from({ length: 10_000 }, next);
  expect(numbers[42]).toBe(randomAt(1, 42));
  expect(new Set([-1, 0, 1, 1.5, 2].map((seed) => randomAt(seed, 0))).size).toBe(5);
  for (let tenth = 0; tenth < 10; tenth++) {
    const count = numbers.filter((number) => Math.floor(number * 10) === tenth).length;
    // Four standard deviations of the binomial distribution.
    expect(Math.abs(count - 1000)).toBeLessThan(120);
  }
});
