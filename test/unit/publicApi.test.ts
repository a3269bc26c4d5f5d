import { readFileSync } from "node:fs";
import { GetClass } from "@babylonjs/core/Misc/typeStore.js";
import ts from "typescript";
import * as CLOUDBURST from "../../src/index.js";
import { SOURCES } from "../harness/sources.js";

test("the exports are these, each kept for good", () => {
  expect(Object.keys(CLOUDBURST).sort()).toEqual([
    "InflateBehavior",
    "InflateBlock",
    "InflateMaterialPlugin",
    "LensDrops",
    "Lightning",
    "PuddleDecal",
    "RainSystem",
    "ShatterBehavior",
    "Storm",
    "StormPresets",
    "Wader",
    "WeatherSound",
    "WetGlass",
    "WetSurfaceBlock",
    "WetSurfaces",
    "registerCloudburst",
    "scatterPuddles",
    "setMaxPuddleMirrors",
    "setSky",
    "setUnitsPerMeter",
  ]);
});

test("importing registers nothing, and registerCloudburst registers every block and plugin", () => {
  const names = SOURCES.flatMap((file) => [
    ...readFileSync(file, "utf8").matchAll(/(?:className: "|export class )(\w+(?:Block|Plugin))\b/g),
  ])
    .map(([, name]) => name)
    // One is only a base, one is saved under its spec's name, and the last is never saved.
    .filter((name) => !["FunctionBlock", "ProcessedColorBlock", "WetMaterialPlugin"].includes(name));
  expect(names.length).toBeGreaterThan(10);
  expect(names.filter((name) => GetClass(`BABYLON.${name}`))).toEqual([]);
  CLOUDBURST.registerCloudburst();
  expect(names.filter((name) => !GetClass(`BABYLON.${name}`))).toEqual([]);
});

test("every export and public member has a doc comment, and every option's gives its default", () => {
  const lacking = [];
  const exported = new Set([...Object.keys(CLOUDBURST), "CloudburstBehavior", "TimedBehavior"]);
  for (const file of SOURCES) {
    const source = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
    for (const declaration of source.statements.filter((statement) => exported.has(statement.name?.text))) {
      const members = [declaration, ...(declaration.members ?? [])];
      for (const member of members.filter(({ name }) => name)) {
        const flags = ts.getCombinedModifierFlags(member);
        // An override inherits Babylon's comment.
        if (flags & (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Override)) continue;
        const doc = members.find(({ name }) => name?.getText() === member.name.getText()).jsDoc?.[0].getText() ?? "";
        const isOption = flags & ts.ModifierFlags.Ambient && !(flags & ts.ModifierFlags.Readonly);
        if (!doc || (isOption && !/default/i.test(doc))) lacking.push(`${declaration.name.text}.${member.name.text}`);
      }
    }
  }
  expect(lacking).toEqual([]);
});
