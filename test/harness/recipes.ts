import path from "node:path";
import { build, type Plugin } from "esbuild";
import { samplesOf } from "../package/docSamples.ts";
import { bundleOnGlobalBabylon } from "./bundle.ts";

/** The modules in the page of recipes, by their files' names without the extension. */
export function recipeSources(): Record<string, string> {
  const files = samplesOf("docs/recipes.md").filter(({ file }) => file);
  return Object.fromEntries(files.map(({ file, code }) => [path.parse(file!).name, code]));
}

/** Resolves "recipe:name", and the recipes' imports of one another and of the package, which `library` stands for. */
function recipesPlugin(library: string): Plugin {
  const sources: Record<string, string> = { ...recipeSources(), library };
  return {
    name: "recipes",
    setup: ({ onResolve, onLoad }) => {
      const namespace = "recipe";
      onResolve({ filter: /^recipe:/ }, (request) => ({ namespace, path: request.path.split(":")[1] }));
      onResolve({ filter: /^babylon-cloudburst$/ }, () => ({ namespace, path: "library" }));
      onResolve({ filter: /^\.\/\w+\.js$/, namespace }, (request) => ({
        namespace,
        path: path.parse(request.path).name,
      }));
      onLoad({ filter: /./, namespace }, (request) => ({
        contents: `/** @jsxRuntime automatic */\n${sources[request.path]}`,
        loader: "tsx",
        resolveDir: process.cwd(),
      }));
    },
  };
}

/** A module for the stage, which sets the global `recipes` to all that they export, and to React. */
export function bundleRecipesAsync(): Promise<string> {
  const names = Object.keys(recipeSources()).filter((name) => name !== "worker");
  const modules = ["react", "react-dom/client", ...names.map((name) => `recipe:${name}`)];
  const entry = `${modules.map((name, index) => `import * as module${index} from "${name}";`).join("\n")}
    globalThis.recipes = Object.assign({}, ${modules.map((_, index) => `module${index}`).join()});`;
  return bundleOnGlobalBabylon(entry, [recipesPlugin("module.exports = CLOUDBURST;")]);
}

/** The worker, with Babylon's own modules, as an app's bundler makes it. */
export async function bundleWorkerAsync(): Promise<string> {
  const plugins = [recipesPlugin(`export * from "./src/index.ts";`)];
  const { outputFiles } = await build({
    entryPoints: ["recipe:worker"],
    bundle: true,
    write: false,
    format: "esm",
    plugins,
  });
  return outputFiles[0].text;
}
