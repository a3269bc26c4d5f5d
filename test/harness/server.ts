import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
// Jest's global setup loads this file without the mapping from .js to .ts.
import { bundleOnGlobalBabylon } from "./bundle.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const STAGE_PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0">
<script src="/node_modules/babylonjs/babylon.js"></script>
<script src="/node_modules/babylonjs-loaders/babylonjs.loaders.min.js"></script>
<script src="/node_modules/babylonjs-materials/babylonjs.materials.min.js"></script>
<script src="/stage.js"></script>`;

export interface IServer {
  readonly url: string;
  close(): void;
}

/** The library as CLOUDBURST, and the exports of each module in test/page as `helpers.<module>`. */
function stageEntry(): string {
  const modules = readdirSync("test/page").map((file) => path.parse(file).name);
  return `import * as CLOUDBURST from "./src/index.ts";
    import { Stage } from "./test/harness/stage.ts";
    ${modules.map((name) => `import * as ${name} from "./test/page/${name}.ts";`).join("\n")}
    Object.assign(globalThis, { CLOUDBURST, Stage, helpers: { ${modules.join(", ")} } });`;
}

/**
 * Serves on loopback: the stage at /, an empty page at /blank, the folder in CLOUDBURST_MODELS at /models, and the
 * project's own files. `extraEntry` joins the stage's bundle.
 */
export async function startServer(extraEntry = ""): Promise<IServer> {
  const generated: Record<string, [type: string, body: string]> = {
    "/": ["text/html", STAGE_PAGE],
    "/blank": [
      "text/html",
      `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0">`,
    ],
    "/stage.js": ["text/javascript", await bundleOnGlobalBabylon(stageEntry() + extraEntry)],
  };
  const read = async (route: string): Promise<[string, string | Buffer]> => {
    const models = process.env.CLOUDBURST_MODELS;
    const file = models && route.startsWith("/models/") ? path.join(models, route.slice(8)) : path.join(".", route);
    return generated[route] ?? [TYPES[path.extname(file)] ?? "application/octet-stream", await readFile(file)];
  };
  const server = createServer((request, response) => {
    read(new URL(request.url!, "http://127.0.0.1").pathname).then(
      // Timers are fine-grained only on a cross-origin-isolated page.
      ([type, body]) =>
        response
          .writeHead(200, {
            "Content-Type": type,
            "Cache-Control": "max-age=3600",
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Embedder-Policy": "require-corp",
          })
          .end(body),
      () => response.writeHead(404).end(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
