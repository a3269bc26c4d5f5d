import crates from "./cases/crates.js";
import drops from "./cases/drops.js";
import glass from "./cases/glass.js";
import inflate from "./cases/inflate.js";
import levels from "./cases/levels.js";
import puddles from "./cases/puddles.js";
import rain from "./cases/rain.js";
import shatter from "./cases/shatter.js";
import start from "./cases/start.js";
import storm from "./cases/storm.js";
import terrain from "./cases/terrain.js";
import { describeRatio, type IRow } from "./report.js";
import { Rig, type BenchCase } from "./rig.js";

const CASES: Record<string, BenchCase> = {
  start,
  rain,
  drops,
  glass,
  puddles,
  inflate,
  shatter,
  storm,
  levels,
  crates,
  terrain,
};

const form = document.querySelector("form")!;
const status = document.querySelector("output")!;
const results = document.querySelector("tbody")!;
const choice = (name: string): HTMLSelectElement => form.elements.namedItem(name) as HTMLSelectElement;

function show(row: IRow): void {
  const line = results.insertRow();
  // The project's targets are for a software rasteriser, so a GPU is shown the plain ratio.
  const ratio = describeRatio({ ...row, ratio: row.ratio && { value: row.ratio.value } });
  for (const text of [row.what, row.figures, ratio]) line.insertCell().textContent = text;
}

async function run(): Promise<string> {
  // A canvas keeps its first kind of context, so each run gets a new one.
  const canvas = document.createElement("canvas");
  document.querySelector("figure")!.replaceChildren(canvas);
  results.replaceChildren();
  const rig = await Rig.createAsync(canvas, choice("backEnd").value === "webgpu");
  try {
    for (const name of choice("case").value ? [choice("case").value] : Object.keys(CASES)) {
      status.textContent = `Measuring ${name}…`;
      (await CASES[name](rig)).forEach(show);
    }
    return `Done on ${rig.driver}.`;
  } finally {
    rig.engine.dispose();
  }
}

choice("case").append(...Object.keys(CASES).map((name) => new Option(name)));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.inert = true;
  status.textContent = await run().catch((error: unknown) => `It could not run: ${String(error)}`);
  form.inert = false;
});
