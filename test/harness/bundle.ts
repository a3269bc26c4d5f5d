import { build, type Plugin } from "esbuild";

const BABYLON_IMPORT = /^import (?:(\{[^}]*\}) from )?"@babylonjs\/[^"]+";$/gm;

/** Bundles a module's text into a script that takes Babylon from the BABYLON global, as the Playground gives it. */
export async function bundleOnGlobalBabylon(entry: string, plugins: Plugin[] = []): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents: entry, resolveDir: process.cwd(), loader: "ts" },
    bundle: true,
    write: false,
    format: "esm",
    target: "es2022",
    external: ["@babylonjs/*"],
    plugins,
    loader: { ".glb": "dataurl" },
  });
  const code = outputFiles[0].text.replace(BABYLON_IMPORT, (_line, names?: string) =>
    names ? `var ${names.replaceAll(" as ", ": ")} = babylonGlobal;` : "",
  );
  return `(() => { "use strict";
    const babylonGlobal = new Proxy(BABYLON, {
      get: (target, name) => { if (name in target) return target[name]; throw new Error(name + " is missing from the BABYLON global"); },
    });\n${code}})();`;
}
