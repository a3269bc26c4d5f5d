// npm run bench                           every case, on every driver
// npm run bench -- rain --on llvmpipe     some cases, on some of llvmpipe, swiftshader and webgpu
import { readdirSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { describeRatio, type IRow } from "../playground/bench/report.js";
import { launchOptions } from "../test/harness/chromium.js";
import { startServer } from "../test/harness/server.js";
import { openWatchedPage } from "../test/harness/watchedPage.js";
import { measureAllocation } from "./bench/allocation.js";
import { measureChunks } from "./bench/chunks.js";
import { measureSizes } from "./bench/size.js";

const TARGETS = ["llvmpipe", "swiftshader", "webgpu"];
const PAGE_CASES = readdirSync("playground/bench/cases").map((file) => path.parse(file).name);
const CASES = [...PAGE_CASES, "allocation", "chunks", "size"];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { on: { type: "string" } } });
const cases = positionals.length > 0 ? positionals : CASES;
const targets = values.on?.split(",") ?? TARGETS;
if (cases.some((name) => !CASES.includes(name))) throw new Error(`The cases are ${CASES.join(", ")}.`);
if (targets.some((name) => !TARGETS.includes(name))) throw new Error(`--on takes ${TARGETS.join(", ")}.`);
const pageCases = cases.filter((name) => PAGE_CASES.includes(name));

function print(rows: readonly IRow[]): void {
  for (const row of rows) console.log(`| ${row.what} | ${row.figures} | ${describeRatio(row)} |`);
}

async function runOn(target: string, url: string): Promise<void> {
  const launch = launchOptions(target === "llvmpipe" ? "llvmpipe" : "swiftshader");
  launch.args!.push("--js-flags=--expose-gc", "--enable-precise-memory-info");
  // Without the driver's cache of shaders, every run starts as cold as a user's first visit.
  if (cases.includes("start")) launch.env!.MESA_SHADER_CACHE_DISABLE = "true";
  const browser = await chromium.launch(launch);
  try {
    const { page, expectNoProblems } = await openWatchedPage(browser, url);
    const driver =
      await page.evaluate<string>(`Rig.createAsync(document.createElement("canvas"), ${target === "webgpu"})
      .then((rig) => (globalThis.rig = rig).driver)`);
    if (!new RegExp(target === "llvmpipe" ? "llvmpipe" : "swiftshader", "i").test(driver)) {
      console.log(`\nSkipped ${target}: the browser gave ${driver}.`);
      return;
    }
    console.log(`\n${driver} (software-rendered, 960×540)\n`);
    for (const name of pageCases) print(await page.evaluate<IRow[]>(`benchCases.${name}(rig)`));
    expectNoProblems();
  } finally {
    await browser.close();
  }
}

if (pageCases.length > 0) {
  const server = await startServer(`import { Rig } from "./playground/bench/rig.ts";
    ${pageCases.map((name) => `import ${name}Case from "./playground/bench/cases/${name}.ts";`).join("")}
    Object.assign(globalThis, { Rig, benchCases: { ${pageCases.map((name) => `${name}: ${name}Case`)} } });`);
  try {
    for (const target of targets) await runOn(target, server.url);
  } finally {
    server.close();
  }
}
if (cases.includes("allocation")) print(await measureAllocation());
if (cases.includes("chunks")) print(await measureChunks());
if (cases.includes("size")) print(await measureSizes());
