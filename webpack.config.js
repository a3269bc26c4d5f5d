import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = path.dirname(fileURLToPath(import.meta.url));

const typescript = {
  context: root,
  resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
  module: {
    rules: [
      { test: /\.ts$/, loader: "swc-loader", options: { jsc: { target: "es2022", parser: { syntax: "typescript" } } } },
      { test: /\.glb$/, type: "asset/inline", generator: { dataUrl: { mimetype: "model/gltf-binary" } } },
      { resourceQuery: /raw/, type: "asset/source" },
    ],
  },
  performance: false,
  stats: "minimal",
};

/** Takes every Babylon module from the BABYLON global. */
const babylonGlobal = ({ request }, done) => (request.startsWith("@babylonjs/") ? done(null, "var BABYLON") : done());

const umd = {
  ...typescript,
  name: "umd",
  mode: "production",
  entry: "./src/index.ts",
  devtool: "source-map",
  externals: babylonGlobal,
  output: {
    path: path.join(root, "dist"),
    filename: "cloudburst.umd.js",
    library: { name: "CLOUDBURST", type: "umd" },
    globalObject: "globalThis",
    asyncChunks: false,
  },
};

/** With `--env globalBabylon` it builds in a moment, for a page that has loaded Babylon's own scripts. */
const demo = (env) => ({
  ...typescript,
  name: "demo",
  mode: "development",
  entry: {
    demo: "./playground/main.ts",
    ...(existsSync(path.join(root, "playground/bench/page.ts")) && { bench: "./playground/bench/page.ts" }),
  },
  devtool: false,
  cache: !env.globalBabylon && { type: "filesystem", cacheDirectory: path.join(root, ".cache/webpack") },
  externals: env.globalBabylon ? babylonGlobal : [],
  output: { path: path.join(root, ".cache/demo"), filename: "[name].js" },
  devServer: {
    host: "127.0.0.1",
    static: path.join(root, "playground"),
    hot: false,
    client: { overlay: { runtimeErrors: false } },
    // The benchmark's timers are fine-grained only on a cross-origin-isolated page.
    headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" },
  },
});

export default (env = {}) => [umd, demo(env)];
