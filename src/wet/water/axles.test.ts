import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { isFront, sideOf } from "./axles.js";

const level = {};
// All drive along Z, so that X is to their right.
const at = (x, z, more = {}) => ({
  root: level,
  middle: new Vector3(x, 0, z),
  ahead: new Vector3(0, 0, 1),
  isNose: false,
  ...more,
});
const wheelsAt = (x) => [at(x - 0.8, 2.6), at(x + 0.8, 2.6), at(x - 0.8, 0), at(x + 0.8, 0)];
const each = (find, all) => all.map((contact) => find(contact, all));

describe("axles", () => {
  test("tell the four wheels of a car apart, also with another abreast under the same root", () => {
    const all = [...wheelsAt(0), ...wheelsAt(3.5)];
    expect(each(isFront, all)).toEqual([true, true, false, false, true, true, false, false]);
    expect(each(sideOf, all)).toEqual([-1, 1, -1, 1, -1, 1, -1, 1]);
  });

  test("give a motorbike a front wheel and no sides", () => {
    const all = [at(0, 1.4), at(0, 0)];
    expect(each(isFront, all)).toEqual([true, false]);
    expect(each(sideOf, all)).toEqual([0, 0]);
  });

  test("do not take the nose of the next car for a rear wheel", () => {
    const all = [0, 7].flatMap((z) => [at(0, z + 3, { isNose: true }), at(0, z)]);
    expect(each(isFront, all)).toEqual([true, false, true, false]);
  });

  test("do not pair a wheel with another model's, or with one that comes towards it", () => {
    for (const other of [{ root: {} }, { ahead: new Vector3(0, 0, -1) }]) {
      const all = [at(0, 2.6), at(0, 0, other), at(1.6, 2.6, other)];
      expect([isFront(all[0], all), sideOf(all[0], all)]).toEqual([false, 0]);
    }
  });
});
