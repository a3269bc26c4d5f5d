import { readdirSync } from "node:fs";
import path from "node:path";
// Jest's global setup loads this file without the mapping from .js to .ts.
import { bundleOnGlobalBabylon } from "./bundle.ts";
import { serveFiles, type IServer } from "./fileServer.ts";
import { bundleRecipesAsync, bundleWorkerAsync } from "./recipes.ts";

const BLANK_PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0">`;

const STAGE_PAGE = `${BLANK_PAGE}
<script src="/node_modules/babylonjs/babylon.js"></script>
<script src="/node_modules/babylonjs-loaders/babylonjs.loaders.min.js"></script>
<script src="/node_modules/babylonjs-materials/babylonjs.materials.min.js"></script>
<script src="/node_modules/babylonjs-addons/babylonjs.addons.min.js"></script>
<script src="/stage.js"></script>`;

/** The library as CLOUDBURST, and the exports of each module in test/page as `helpers.<module>`. */
function stageEntry(): string {
  const modules = readdirSync("test/page").map((file) => path.parse(file).name);
  return `import * as CLOUDBURST from "./src/index.ts";
    import { Stage } from "./test/harness/stage.ts";
    ${modules.map((name) => `import * as ${name} from "./test/page/${name}.ts";`).join("\n")}
    Object.assign(globalThis, { CLOUDBURST, Stage, helpers: { ${modules.join(", ")} } });`;
}

function fileOf(route: string): string {
  const models = process.env.CLOUDBURST_MODELS;
  return models && route.startsWith("/models/") ? path.join(models, route.slice(8)) : path.join(".", route);
}

/**
 * Serves on loopback: the stage at /, an empty page at /blank, the docs' recipes at /recipes.js, the folder in CLOUDBURST_MODELS at /models, and the
 * project's own files. `extraEntry` joins the stage's bundle.
 */
export async function startServer(extraEntry = ""): Promise<IServer> {
  const script = await bundleOnGlobalBabylon(stageEntry() + extraEntry);
  return serveFiles(fileOf, {
    "/": STAGE_PAGE,
    "/blank": BLANK_PAGE,
    "/stage.js": script,
    "/recipes.js": bundleRecipesAsync,
    "/worker.js": bundleWorkerAsync,
  });
}
