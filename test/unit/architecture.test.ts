import { readFileSync } from "node:fs";
import path from "node:path";
import { SOURCES } from "../harness/sources.js";

const RENDERING = ["core", "engine", "render"];
const WEATHER = [...RENDERING, "weather"];
const DEFORMING = [...RENDERING, "deform"];
const MAY_IMPORT = {
  core: [],
  engine: ["core"],
  render: ["core", "engine"],
  weather: RENDERING,
  rain: WEATHER,
  puddle: WEATHER,
  wet: WEATHER,
  lightning: WEATHER,
  glass: WEATHER,
  sound: WEATHER,
  storm: [...WEATHER, "rain", "wet", "lightning", "glass", "sound"],
  deform: RENDERING,
  inflate: DEFORMING,
  shatter: DEFORMING,
  // Blocks that only saved graphs hold. No folder may import them.
  retired: [...WEATHER, "rain"],
};

const folderOf = (file) => file.split("/")[1];
const matching = (pattern, files = SOURCES) => files.filter((file) => pattern.test(readFileSync(file, "utf8")));
const outsideEngine = SOURCES.filter((file) => folderOf(file) !== "engine");

/** Imports of types count too. */
function importsOf(file) {
  return [...readFileSync(file, "utf8").matchAll(/(?:from|import) "(\.[^"]+)\.js"/g)].map(([, target]) =>
    path.posix.join(path.posix.dirname(file), `${target}.ts`),
  );
}

test("imports between folders point one way", () => {
  const wrong = SOURCES.filter((file) => !folderOf(file).endsWith(".ts")).flatMap((file) =>
    importsOf(file)
      .filter((target) => ![folderOf(file), ...MAY_IMPORT[folderOf(file)]].includes(folderOf(target)))
      .map((target) => `${file} imports ${target}`),
  );
  expect(wrong).toEqual([]);
});

test("no file imports itself in a circle", () => {
  const circles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (trail.includes(file) || done.has(file)) return;
    for (const target of importsOf(file)) visit(target, [...trail, file]);
    done.add(file);
  };
  visit("src/index.ts", []);
  expect(circles).toEqual([]);
  expect(SOURCES.filter((file) => !done.has(file))).toEqual([]);
});

test("Babylon's private members are touched in engine/ only", () => {
  const privateMember = /(?<!this|super)\._[a-z]|"_[a-z]/i;
  expect(matching(privateMember, outsideEngine)).toEqual([]);
  expect(matching(privateMember).length).toBeGreaterThan(3);
});

test("no method is replaced but by wrapMethod", () => {
  // Those left out are callbacks that Babylon asks for.
  expect(
    matching(
      /^\s*(?!this\.)\w+\.(?!onError|getCustomRenderList|customIsReadyFunction)\w+ = (\(.*\)(: [^=]+)? =>|function)/m,
    ),
  ).toEqual([]);
});

test("no folder holds more than sixteen files", () => {
  const counts = {};
  for (const file of SOURCES) counts[path.dirname(file)] = (counts[path.dirname(file)] ?? 0) + 1;
  expect(Object.entries(counts).filter(([, count]) => count > 16)).toEqual([]);
});
