import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { driverFor, launchOptions } from "../harness/chromium.js";
import { serveFiles } from "../harness/fileServer.js";
import { openWatchedPage } from "../harness/watchedPage.js";
import { allPages, samplesOf } from "./docSamples.js";

const MINUTES = 60_000;
const FOLLOWED_PAGES = ["docs/installing.md", "docs/testing.md"];

const root = mkdtempSync(path.join(tmpdir(), "cloudburst-"));
const app = path.join(root, "app");
const printed = new Map<string, string>();
let tarball: string;

function shell(command: string, cwd: string): string {
  // A user's shell knows nothing of the npm script that runs this test.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache))|JEST|NODE_ENV)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    NO_COLOR: "1",
  };
  const { status, stdout, stderr } = spawnSync(command, { cwd, env, shell: true, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command}\n${stdout}\n${stderr}`);
  return stdout + stderr;
}

function write(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Does what a page says, block by block. */
function follow(page: string): void {
  for (const { file, language, code } of samplesOf(page)) {
    if (file) write(path.join(app, file), code);
    if (language !== "sh") continue;
    for (const command of code.trim().split("\n")) printed.set(command, shell(command.replace("path/to", root), app));
  }
}

/** The pixels that change within a moment in the upper third of the page's canvas, where only rain moves. */
async function fallingPixels(folder: string, page: string): Promise<number> {
  const server = await serveFiles((route) => path.join(folder, route));
  const browser = await chromium.launch(launchOptions(driverFor("webgl2")));
  try {
    const watched = await openWatchedPage(browser, `${server.url}/${page}`);
    const clip = { x: 8, y: 8, width: 320, height: 60 };
    const shoot = async () =>
      sharp(await watched.page.screenshot({ clip }))
        .greyscale()
        .raw()
        .toBuffer();
    // The first picture differs from the blank page all over, so the rain must show in several in a row.
    const changes = [0, 0, 0];
    const deadline = Date.now() + 30_000;
    for (let last = await shoot(); Math.min(...changes.slice(-3)) < 50 && Date.now() < deadline;) {
      const next = await shoot();
      changes.push(next.filter((value, index) => Math.abs(value - last[index]) > 3).length);
      last = next;
    }
    watched.expectNoProblems();
    return Math.min(...changes.slice(-3));
  } finally {
    await browser.close();
    server.close();
  }
}

beforeAll(() => {
  shell(`npm pack --pack-destination "${root}"`, ".");
  tarball = path.join(root, readdirSync(root)[0]);
  write(path.join(app, "package.json"), "{}");
  FOLLOWED_PAGES.forEach(follow);
}, 10 * MINUTES);

afterAll(() => rmSync(root, { recursive: true, force: true }));

test.each([
  ["a Vite app", "dist/index.html"],
  ["a webpack app", "public/index.html"],
  ["a script tag", "plain.html"],
])("%s shows rain", async (_way, page) => {
  expect(await fallingPixels(app, page)).toBeGreaterThanOrEqual(50);
});

test("the jest recipe passes in CommonJS and in ES-module mode", () => {
  const runs = [...printed].filter(([command]) => command.includes("--config jest."));
  expect(runs.map(([, output]) => /Tests: +(.*)/.exec(output)[1])).toEqual(["2 passed, 2 total", "2 passed, 2 total"]);
});

test("a bundler or a copy step can resolve the UMD file by the package's name", () => {
  const file = shell(`node -p "require.resolve('babylon-cloudburst/dist/cloudburst.umd.js')"`, app).trim();
  expect(readFileSync(file, "utf8")).toContain("CLOUDBURST");
});

test("publint and are-the-types-wrong are clean", () => {
  expect(shell(`npx publint --strict "${tarball}"`, ".")).toContain("All good");
  shell(`npx attw "${tarball}" --profile esm-only --exclude-entrypoints assets/ship.glb dist/cloudburst.umd.js`, ".");
  expect(existsSync(path.join(app, "node_modules/babylon-cloudburst/assets/ship.glb"))).toBe(true);
});

test.each([
  ["RainSystem", "rain weather"],
  ["PuddleDecal", "puddle weather"],
  ["WetSurfaces", "wet weather"],
  ["WetGlass", "glass weather"],
  ["LensDrops", "glass weather"],
  ["WeatherSound", "sound weather"],
  ["Lightning", "lightning weather"],
  ["Storm", "storm rain wet lightning glass sound weather"],
  ["InflateBehavior", "inflate deform"],
  ["ShatterBehavior", "shatter deform"],
])("importing %s brings only the shared code and that of: %s", (name, needed) => {
  const { metafile } = buildSync({
    stdin: { contents: `export { ${name} } from "babylon-cloudburst";`, resolveDir: app },
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    external: ["@babylonjs/*"],
  });
  const kept = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([, input]) => input.bytesInOutput > 0);
  const folders = new Set(kept.map(([file]) => /dist\/esm\/(\w+)\//.exec(file)?.[1]));
  expect([...folders].sort()).toEqual(["core", "engine", "render", ...needed.split(" ")].sort());
});

test("every other sample in the docs compiles against the package", () => {
  const others = allPages()
    .filter((page) => !FOLLOWED_PAGES.includes(page))
    .flatMap(samplesOf);
  // The Playground's sample is run by the test of the paste file.
  const code = others.filter(
    ({ language, page }) => !["sh", "text"].includes(language) && page !== "docs/playground.md",
  );
  expect(code.filter(({ language }) => !/^tsx?$/.test(language))).toEqual([]);
  expect(code.length).toBeGreaterThan(8);
  code.forEach(({ page, code, file }, index) =>
    write(`${app}/samples/${path.parse(page).name}/${file ?? `${index}.ts`}`, `${code}export {};`),
  );
  write(`${app}/samples/package.json`, JSON.stringify({ type: "module" }));
  write(
    `${app}/samples/given.d.ts`,
    `declare const scene: import("@babylonjs/core/scene.js").Scene;
    declare const engine: import("@babylonjs/core/Engines/engine.js").Engine;
    declare const camera: import("@babylonjs/core/Cameras/freeCamera.js").FreeCamera;
    declare const ground: import("@babylonjs/core/Meshes/mesh.js").Mesh, ship: typeof ground, mesh: typeof ground;`,
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    target: "es2022",
    types: [],
    jsx: "react-jsx",
    paths: {
      react: [path.resolve("node_modules/@types/react/index.d.ts")],
      "react/jsx-runtime": [path.resolve("node_modules/@types/react/jsx-runtime.d.ts")],
    },
  };
  write(`${app}/samples/tsconfig.json`, JSON.stringify({ compilerOptions }));
  shell(`npx tsc -p "${app}/samples"`, ".");
});

test(
  "an install from a git URL runs the three-line example",
  async () => {
    const gitApp = path.join(root, "from-git");
    write(path.join(gitApp, "package.json"), "{}");
    shell(`npm install @babylonjs/core@9 "git+file://${process.cwd()}"`, gitApp);
    const main = readFileSync(path.join(app, "src/main.js"), "utf8");
    buildSync({ stdin: { contents: main, resolveDir: gitApp }, bundle: true, outfile: path.join(gitApp, "main.js") });
    write(path.join(gitApp, "index.html"), readFileSync(path.join(app, "public/index.html"), "utf8"));
    expect(await fallingPixels(gitApp, "index.html")).toBeGreaterThanOrEqual(50);
  },
  10 * MINUTES,
);
