// Renders the docs' pictures. Each module in scripts/pictures exports a default `async (stage) => …` that keeps some.
//   npm run pictures                                   all of them, on WebGL2, into docs/pictures
//   npm run pictures -- <module>… --preview <folder>   those modules, as PNG, on each chosen back end
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { chosenBackEnds, driverFor, launchOptions, type BackEnd } from "../test/harness/chromium.js";
import { runOnStage } from "../test/harness/runOnStage.js";
import { startServer } from "../test/harness/server.js";
import { openWatchedPage } from "../test/harness/watchedPage.js";

const ANIMATION_FRAME_MS = 48;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { preview: { type: "string" } } });
const modules =
  positionals.length > 0 ? positionals : readdirSync("scripts/pictures").map((file) => `scripts/pictures/${file}`);

async function write(name: string, frames: Buffer[], backEnd: BackEnd): Promise<void> {
  const folder = values.preview ?? "docs/pictures";
  mkdirSync(folder, { recursive: true });
  if (values.preview) {
    frames.forEach((png, index) => {
      const file = path.join(folder, `${name}${frames.length > 1 ? `-${index}` : ""}-${backEnd}.png`);
      writeFileSync(file, png);
      console.log(file);
    });
    return;
  }
  const file = path.join(folder, `${name}.webp`);
  if (frames.length === 1) await sharp(frames[0]).webp({ quality: 88, smartSubsample: true }).toFile(file);
  else
    await sharp(frames, { join: { animated: true } })
      .webp({ quality: 70, loop: 0, delay: frames.map(() => ANIMATION_FRAME_MS) })
      .toFile(file);
  console.log(file);
}

async function render(url: string, backEnd: BackEnd): Promise<void> {
  const browser = await chromium.launch(launchOptions(driverFor(backEnd)));
  try {
    const watched = await openWatchedPage(browser, url);
    for (const index of modules.keys()) {
      await runOnStage(watched, backEnd, `pictureScripts[${index}]`).catch((error: Error) => {
        console.error(`${modules[index]} on ${backEnd}: ${error.message}`);
        process.exitCode = 1;
      });
      const kept = await watched.page.evaluate<[string, string][]>(
        "lastStage.kept.map(([n, p]) => [n, p.toPngBase64()])",
      );
      for (const name of new Set(kept.map(([keptName]) => keptName))) {
        const frames = kept.filter(([keptName]) => keptName === name).map(([, png]) => Buffer.from(png, "base64"));
        await write(name, frames, backEnd);
      }
    }
  } finally {
    await browser.close();
  }
}

const imports = modules.map((file, index) => `import script${index} from ${JSON.stringify(path.resolve(file))};`);
const server = await startServer(
  `${imports.join("")} globalThis.pictureScripts = [${modules.map((_, index) => `script${index}`)}];`,
);
try {
  for (const backEnd of values.preview ? chosenBackEnds() : (["webgl2"] as const)) await render(server.url, backEnd);
} finally {
  server.close();
}
