import { readFileSync } from "node:fs";
import { SOURCES } from "../../test/harness/sources.js";
import { packShaders } from "./packShaders.js";

test("every shader comes back letter for letter, from a smaller script", () => {
  const shaders = SOURCES.flatMap((file) => readFileSync(file, "utf8").match(/(?<=sl \*\/ `)[^`]*/g) ?? []);
  const script = `out.push(${shaders.map((shader) => JSON.stringify(shader)).join()});`;
  const [packed, out] = [packShaders(script), []];
  new Function("out", packed)(out);
  expect(out).toEqual(shaders);
  expect(packed.length).toBeLessThan(0.6 * script.length);
});
