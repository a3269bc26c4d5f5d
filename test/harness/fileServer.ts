import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export interface IServer {
  readonly url: string;
  close(): void;
}

/** Serves on loopback the `generated` texts by their routes (a function makes its text on request), and otherwise the file that `fileOf` names. */
export async function serveFiles(
  fileOf: (route: string) => string,
  generated: Record<string, string | (() => Promise<string>)> = {},
): Promise<IServer> {
  const server = createServer(async (request, response) => {
    const route = new URL(request.url!, "http://127.0.0.1").pathname;
    const text = generated[route];
    const body =
      (typeof text === "function" ? await text() : text) ?? (await readFile(fileOf(route)).catch(() => null));
    if (body === null) return response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": TYPES[path.extname(route) || ".html"] ?? "application/octet-stream",
      "Cache-Control": "max-age=3600",
      // Timers are fine-grained only on a cross-origin-isolated page.
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    });
    response.end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
