import { readFileSync } from "node:fs";

const paste = readFileSync("playground/paste.js", "latin1");
const lines = paste.split("\n");

test("it is ASCII, at most 700 KB, in lines under 10,000 characters", () => {
  expect(paste.match(/[^\n\t -~]/g)).toBeNull();
  expect(paste.length).toBeLessThanOrEqual(700_000);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(10_000);
});

test("it imports nothing and starts none of the Playground's extra runtimes", () => {
  expect(paste.match(/\bimport\s*[("'{*]|^\s*import\s|\brequire\(|\bfetch\(|@babylonjs\/\w+["']/gm)).toBeNull();
  expect(paste.match(/HavokPlugin|AmmoJSPlugin|RecastJSPlugin|BABYLON\.Sound/g)).toBeNull();
});

test("it opens with a short, readable createScene", () => {
  const top = lines.slice(0, lines.indexOf("};"));
  expect(top[1]).toMatch(/^export const createScene = /);
  expect(top.length).toBeLessThan(30);
  expect(Math.max(...top.map((line) => line.length))).toBeLessThanOrEqual(120);
});
