// Draws every effect once in Firefox, on WebGL2. Playwright cannot drive a stock Firefox, so the page reports by a request.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { bundleOnGlobalBabylon } from "../test/harness/bundle.js";
import { serveFiles } from "../test/harness/fileServer.js";

const TIMEOUT_MS = 180_000;
const LEAST_PIXELS = 60;

interface IReport {
  readonly pixels?: Record<string, number>;
  readonly problems: string[];
}

const script = await bundleOnGlobalBabylon(`
  import { Stage } from "./test/harness/stage.ts";
  import { nearFootprints, pixelsOf, plainFootprints } from "./test/page/yard.ts";
  const stage = new Stage("webgl2");
  const report = (pixels, ...problems) =>
    fetch("/report/" + encodeURIComponent(JSON.stringify({ pixels, problems: problems.slice(0, 3).map((text) => text.slice(0, 900)) })));
  addEventListener("error", ({ message }) => report(undefined, message));
  plainFootprints(stage).then(async (found) => ({ ...found, ...(await nearFootprints(stage)) })).then(
    (found) => {
      const counts = pixelsOf(found);
      const error = BABYLON.EngineStore.LastCreatedEngine.getError();
      report(Object.fromEntries(counts), ...stage.takeMessages(), ...(error ? ["GL error " + error] : []));
    },
    (error) => report(undefined, String(error), ...stage.takeMessages()),
  );`);

let finish: (report: IReport) => void;
const finished = new Promise<IReport>((resolve) => (finish = resolve));
const server = await serveFiles(
  (route) => {
    if (route.startsWith("/report/")) finish(JSON.parse(decodeURIComponent(route.slice("/report/".length))));
    return route === "/babylon.js" ? "node_modules/babylonjs/babylon.js" : "";
  },
  {
    "/": `<!doctype html><meta charset="utf-8"><body><script src="/babylon.js"></script><script src="/page.js"></script>`,
    "/page.js": script,
  },
);

// Whatever the browser asks of the outside goes to our own server, which has no answer.
const proxy = { hostname: "127.0.0.1", port: Number(new URL(server.url).port) };
const preferences = {
  "webgl.force-enabled": true,
  "network.proxy.type": 1,
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  ...Object.fromEntries(
    ["http", "ssl"].flatMap((kind) => [
      [`network.proxy.${kind}`, proxy.hostname],
      [`network.proxy.${kind}_port`, proxy.port],
    ]),
  ),
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "datareporting.policy.dataSubmissionEnabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
};
const profile = mkdtempSync(path.join(tmpdir(), "cloudburst-firefox-"));
const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
writeFileSync(path.join(profile, "user.js"), lines.join("\n"));

// Headless Firefox has no WebGL on Linux.
const display = process.platform === "linux" && !process.env.DISPLAY ? ["xvfb-run", "-a"] : [];
const [command, ...words] = [
  ...display,
  process.env.FIREFOX_BIN ?? "firefox-esr",
  "--no-remote",
  "--profile",
  profile,
  server.url,
];
const firefox = spawn(command, words, { detached: true, stdio: "ignore" });
const closed = once(firefox, "close").then(
  ([code]) => `${command} ended with code ${code}. Name a Firefox in FIREFOX_BIN.`,
  (error) => `${error}`,
);
void closed.then((problem) => finish({ problems: [problem] }));
const timer = setTimeout(() => finish({ problems: ["The page never reported."] }), TIMEOUT_MS);

const { pixels = {}, problems } = await finished;
clearTimeout(timer);
if (firefox.pid && firefox.exitCode === null) process.kill(-firefox.pid);
await closed;
server.close();
rmSync(profile, { recursive: true, force: true, maxRetries: 10 });

console.log("Pixels that each effect changes in Firefox:", pixels);
for (const [effect, count] of Object.entries(pixels))
  if (count < LEAST_PIXELS) problems.push(`${effect} does not show.`);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
