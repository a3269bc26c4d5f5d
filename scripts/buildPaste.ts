// Writes playground/paste.js, the one file for the Babylon.js Playground. With --check, fails instead if it is stale.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { transform, type Plugin } from "esbuild";
import { gzipSync } from "fflate";
import { bundleOnGlobalBabylon } from "../test/harness/bundle.js";
import { writeOrCheck } from "./generatedFile.js";
import { packShaders } from "./paste/packShaders.js";

const TOP = `// Cloudburst: a thunderstorm for Babylon.js. Click to inflate the ship until it pops.
export const createScene = async (engine, canvas) => {
  const scene = new BABYLON.Scene(engine);

  // The set, the ship and its puddles, under a CLOUDBURST.Storm. There is a "high" quality too.
  const quality = canvas.clientWidth < 500 ? "low" : "medium";
  const { camera, ground, storm } = await createShowcaseAsync(scene, { quality });
  camera.attachControl(canvas);

  // Every option is a live property.
  storm.rain.wind = new BABYLON.Vector3(2, 0, -0.6); // m/s
  storm.lightning.strikesPerMinute = 8;
  // storm.transitionToAsync("drizzle", 10);

  // The whole library is here as CLOUDBURST, for a scene of your own too.
  ground.addBehavior(new CLOUDBURST.PuddleDecal({ position: new BABYLON.Vector3(8, 0, -1), size: 3 }));

  return scene;
};

// Generated from here on, by "npm run build:paste": babylon-cloudburst (MIT licence), the showcase and the ship.
`;

const ENTRY = `import * as CLOUDBURST from "./src/index.ts";
  import { createShowcaseAsync } from "./playground/showcase/showcase.ts";
  Object.assign(bundled, { CLOUDBURST, createShowcaseAsync });`;

// Node's own zlib gives other bytes on another processor.
const gzippedModels: Plugin = {
  name: "gzipped models",
  setup: (build) =>
    build.onLoad({ filter: /\.glb$/ }, ({ path }) => {
      const base64 = Buffer.from(gzipSync(readFileSync(path), { level: 9, mtime: 0 })).toString("base64");
      return { contents: `data:application/gzip;base64,${base64}`, loader: "text" };
    }),
};

async function minifyAsync(script: string, lineLimit = 0): Promise<string> {
  // Without template literals, each shader takes a part of one line instead of a hundred.
  const supported = { "template-literal": false };
  return (await transform(script, { supported, minify: true, charset: "ascii", lineLimit, target: "es2022" })).code;
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// A minifier leaves the comments and the spaces of shaders in.
const bundle = (await bundleOnGlobalBabylon(ENTRY, [gzippedModels])).replace(/\b[gw][lg]sl: [^`,]*`[^`]*`/g, (shader) =>
  shader
    .replace(/ *\/\/.*/g, "")
    .replace(/\n\s+/g, "\n")
    .replace(/(?<!>) ([*+/=?:]|[*+-]=) |(,) /g, "$1$2"),
);
const code = await minifyAsync(packShaders(await minifyAsync(bundle)), 4000);
const paste = `${TOP}const bundled = {};\n${code}const { CLOUDBURST, createShowcaseAsync } = bundled;\n`;
writeOrCheck("playground/paste.js", Buffer.from(paste), "npm run build:paste");
