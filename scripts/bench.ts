// npm run bench                           every case, on every software driver
// npm run bench -- rain --on llvmpipe     some cases, on some of llvmpipe, swiftshader, webgpu, gpu and gpu-webgpu
import { readdirSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { describeRatio, type IRow } from "../playground/bench/report.js";
import { driverNamedBy, launchOptions, type Driver } from "../test/harness/chromium.js";
import { startServer } from "../test/harness/server.js";
import { openWatchedPage } from "../test/harness/watchedPage.js";
import { measureAllocation } from "./bench/allocation.js";
import { measureChunks } from "./bench/chunks.js";
import { measureSizes } from "./bench/size.js";

const TARGETS: Record<string, { driver: Driver; webGpu: boolean }> = {
  llvmpipe: { driver: "llvmpipe", webGpu: false },
  swiftshader: { driver: "swiftshader", webGpu: false },
  webgpu: { driver: "swiftshader", webGpu: true },
  gpu: { driver: "gpu", webGpu: false },
  "gpu-webgpu": { driver: "gpu", webGpu: true },
};
const TARGET_NAMES = Object.keys(TARGETS);
const PAGE_CASES = readdirSync("playground/bench/cases").map((file) => path.parse(file).name);
const CASES = [...PAGE_CASES, "allocation", "chunks", "size"];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { on: { type: "string" } } });
const cases = positionals.length > 0 ? positionals : CASES;
const targets = values.on?.split(",") ?? TARGET_NAMES.filter((name) => TARGETS[name].driver !== "gpu");
if (cases.some((name) => !CASES.includes(name))) throw new Error(`The cases are ${CASES.join(", ")}.`);
if (targets.some((name) => !TARGET_NAMES.includes(name))) throw new Error(`--on takes ${TARGET_NAMES.join(", ")}.`);
const pageCases = cases.filter((name) => PAGE_CASES.includes(name));

function print(rows: readonly IRow[]): void {
  for (const row of rows) console.log(`| ${row.what} | ${row.figures} | ${describeRatio(row)} |`);
}

async function runOn(target: string, url: string): Promise<void> {
  const { driver, webGpu } = TARGETS[target];
  const launch = launchOptions(driver);
  launch.args!.push("--js-flags=--expose-gc", "--enable-precise-memory-info");
  // Without the driver's cache of shaders, every run starts as cold as a user's first visit.
  if (cases.includes("start"))
    Object.assign(launch.env!, { MESA_SHADER_CACHE_DISABLE: "true", __GL_SHADER_DISK_CACHE: "0" });
  const browser = await chromium.launch(launch);
  try {
    const { page, expectNoProblems } = await openWatchedPage(browser, url);
    const renderer = await page.evaluate<string>(`Rig.createAsync(document.createElement("canvas"), ${webGpu})
      .then((rig) => (globalThis.rig = rig).driver)`);
    if (driverNamedBy(renderer) !== driver) {
      console.log(`\nSkipped ${target}: the browser gave ${renderer}.`);
      return;
    }
    console.log(`\n${renderer} (${driver === "gpu" ? "" : "software-rendered, "}960×540)\n`);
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
