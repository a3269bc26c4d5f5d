// Writes playground/paste.js, the one file for the Babylon.js Playground. With --check, fails instead if it is stale.
import { fileURLToPath } from "node:url";
import { transform } from "esbuild";
import { bundleOnGlobalBabylon } from "../test/harness/bundle.js";
import { writeOrCheck } from "./generatedFile.js";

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

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// A minifier leaves the comments and the spaces of shaders in.
const bundle = (await bundleOnGlobalBabylon(ENTRY)).replace(/\b[gw][lg]sl: [^`,]*`[^`]*`/g, (shader) =>
  shader
    .replace(/ *\/\/.*/g, "")
    .replace(/\n\s+/g, "\n")
    .replace(/(?<!>) ([*+/=]|[*+-]=) |(,) /g, "$1$2"),
);
// Without template literals, each shader takes a part of one line instead of a hundred.
const supported = { "template-literal": false };
const { code } = await transform(bundle, {
  supported,
  minify: true,
  charset: "ascii",
  lineLimit: 4000,
  target: "es2022",
});
const paste = `${TOP}const bundled = {};\n${code}const { CLOUDBURST, createShowcaseAsync } = bundled;\n`;
writeOrCheck("playground/paste.js", Buffer.from(paste), "npm run build:paste");
