import { readFileSync } from "node:fs";
import * as CLOUDBURST from "../../src/index.js";
import { declaredMembers } from "../harness/declaredMembers.js";
import { describeApi } from "../harness/describeApi.js";

// Written by these same two functions from that commit's source. Never regenerate it: add a file for a later release.
const RELEASED = JSON.parse(readFileSync("test/fixtures/api-2b101e9.json", "utf8"));

describe("what commit 2b101e9 released", () => {
  test("every export is still there, types included, with all its members", () => {
    expect(Object.keys(CLOUDBURST)).toEqual(expect.arrayContaining(RELEASED.values));
    const members = declaredMembers("src/index.ts");
    for (const [name, released] of Object.entries(RELEASED.members)) {
      expect({ name, members: members[name] }).toEqual({ name, members: expect.arrayContaining(released) });
    }
  });

  test.each(Object.keys(RELEASED.behaviors))("%s has the same options, ranges and defaults at each quality", (name) => {
    const options = describeApi(CLOUDBURST).behaviors[name];
    for (const [option, { allowed, defaults, live }] of Object.entries(RELEASED.behaviors[name])) {
      // A fixed option may become a live one.
      expect({ option, ...options[option] }).toMatchObject({ option, allowed, defaults, ...(live && { live }) });
    }
  });

  test("the presets are the same", () => {
    expect(describeApi(CLOUDBURST).presets).toMatchObject(RELEASED.presets);
  });

  test("the package has the same entry points", () => {
    expect(JSON.parse(readFileSync("package.json", "utf8"))).toMatchObject(RELEASED.package);
  });
});
