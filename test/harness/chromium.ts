import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium, type LaunchOptions } from "playwright-core";

export type BackEnd = "webgl2" | "webgpu";
export type Driver = "swiftshader" | "llvmpipe" | "gpu";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

const QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run --disable-quic";
const DRIVER_FLAGS: Record<Driver, string> = {
  swiftshader:
    "--use-angle=swiftshader --enable-unsafe-swiftshader --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader " +
    "--enable-features=Vulkan --use-vulkan=swiftshader",
  llvmpipe: "--use-gl=angle --use-angle=gl-egl --ignore-gpu-blocklist --enable-gpu",
  gpu:
    "--enable-gpu --ignore-gpu-blocklist --enable-unsafe-webgpu" +
    (process.platform === "linux" ? " --use-angle=vulkan --enable-features=Vulkan --disable-vulkan-surface" : ""),
};

function findInstalled(): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((file) => existsSync(file));
}

function install(): void {
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    console.log("\nNo Chrome or Chromium found: installing Debian's chromium package.");
    const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } } as const;
    execFileSync("apt-get", ["update", "-qq"], options);
    execFileSync("apt-get", ["install", "-y", "-qq", "chromium"], options);
  } else {
    console.log("\nNo Chrome or Chromium found: downloading Playwright's Chromium.");
    const cli = path.resolve("node_modules/playwright-core/cli.js");
    execFileSync(process.execPath, [cli, "install", "--no-shell", "chromium"], { stdio: "inherit" });
  }
}

/** The browser named in CHROME_BIN, else an installed one, else one that is installed now. */
function findChromium(): string {
  const named = process.env.CHROME_BIN;
  if (named && !existsSync(named)) throw new Error(`CHROME_BIN names ${named}, which does not exist.`);
  if (!named && !findInstalled()) install();
  const found = named || findInstalled();
  if (!found) throw new Error("No Chrome or Chromium could be installed. Name one in CHROME_BIN.");
  return found;
}

/** SwiftShader comes with the browser. CLOUDBURST_GL may name Mesa's faster `llvmpipe` for WebGL2, or `gpu` for both. */
export function driverFor(backEnd: BackEnd): Driver {
  if (process.env.CLOUDBURST_GL === "gpu") return "gpu";
  return backEnd === "webgl2" && process.env.CLOUDBURST_GL === "llvmpipe" ? "llvmpipe" : "swiftshader";
}

/** The driver, by what an engine says of its renderer. A browser falls back to software without a word. */
export function driverNamedBy(renderer: string): Driver {
  if (/swiftshader/i.test(renderer)) return "swiftshader";
  return /llvmpipe/i.test(renderer) ? "llvmpipe" : "gpu";
}

export function launchOptions(driver: Driver): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: `${QUIET} ${DRIVER_FLAGS[driver]}`.split(" "),
    env: { ...process.env, ...(driver !== "gpu" && { LIBGL_ALWAYS_SOFTWARE: "1" }) },
  };
}

export const BACK_ENDS: readonly BackEnd[] = ["webgl2", "webgpu"];

/** Both, unless CLOUDBURST_BACKEND names one. */
export function chosenBackEnds(): readonly BackEnd[] {
  const chosen = process.env.CLOUDBURST_BACKEND as BackEnd | undefined;
  if (chosen && !BACK_ENDS.includes(chosen)) throw new Error(`CLOUDBURST_BACKEND must be webgl2 or webgpu.`);
  return chosen ? [chosen] : BACK_ENDS;
}
