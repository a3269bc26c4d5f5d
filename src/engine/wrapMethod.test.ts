import fc from "fast-check";
import { wrapMethod } from "./wrapMethod.js";

class Greeter {
  public word = "hi";

  public greet(name) {
    return `${this.word} ${name}`;
  }
}

const tag = (host, letter) => wrapMethod(host, "greet", (greet) => (name) => `${letter}(${greet(name)})`);

test("wraps nest, come off in any order, and leave the object as it was", () => {
  const letters = ["a", "b", "c", "d"];
  fc.assert(
    fc.property(fc.shuffledSubarray(letters, { minLength: 4 }), (order) => {
      const host = new Greeter();
      const unwraps = new Map(letters.map((letter) => [letter, tag(host, letter)]));
      for (const letter of order) {
        unwraps.get(letter)();
        unwraps.delete(letter);
        expect(host.greet("you")).toBe([...unwraps.keys()].reduce((inner, left) => `${left}(${inner})`, "hi you"));
      }
      expect(Object.keys(host)).toEqual(["word"]);
    }),
  );
});

test("the user's own replacements stay, below a wrap and above it", () => {
  const host = new Greeter();
  const below = (host.greet = (name) => `yo ${name}`);
  tag(host, "a")();
  expect(host.greet).toBe(below);

  const unwrap = tag(host, "a");
  const wrapped = host.greet;
  host.greet = (name) => `${wrapped.call(host, name)}!`;
  expect(host.greet("you")).toBe("a(yo you)!");
  unwrap();
  unwrap();
  expect(host.greet("you")).toBe("yo you!");
});

test("wraps that take turns do not pile up", () => {
  const host = new Greeter();
  let unwrap = tag(host, "a");
  for (let round = 0; round < 50_000; round++) {
    const next = tag(host, "a");
    unwrap();
    unwrap = next;
  }
  expect(host.greet("you")).toBe("a(hi you)");
});
