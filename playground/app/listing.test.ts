import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { literal, withImports } from "./listing.js";

test("a literal evaluates to the value that it was written from", () => {
  const options = {
    preset: "rain",
    on: false,
    rain: { wind: new Vector3(1.5, 0, -2), color: new Color3(0.8, 0.7, 0.25), rate: 25 },
  };
  expect(new Function("Vector3", "Color3", `return ${literal(options)}`)(Vector3, Color3)).toEqual(options);
  expect(literal({ amount: 0.1 + 0.2 })).toBe("{ amount: 0.3 }");
});

test("a listing imports what it constructs and nothing else", () => {
  expect(withImports(["new RainSystem({ wind: new Vector3(1, 0, 0) });"]).split("\n").slice(0, 3)).toEqual([
    'import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";',
    'import { RainSystem } from "babylon-cloudburst";',
    "",
  ]);
});
