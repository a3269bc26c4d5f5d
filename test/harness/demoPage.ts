import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import sharp from "sharp";

const BABYLON_SCRIPTS = [
  "babylonjs/babylon.js",
  "babylonjs-loaders/babylonjs.loaders.min.js",
  "babylonjs-materials/babylonjs.materials.min.js",
]
  .map((file) => `<script src="/node_modules/${file}"></script>`)
  .join("");

export function buildDemo() {
  execFileSync(process.execPath, [
    "node_modules/webpack/bin/webpack.js",
    "--config-name",
    "demo",
    "--env",
    "globalBabylon",
  ]);
}

export const settled = (page) => page.waitForSelector("body[aria-busy=false]", { timeout: 90_000 });
export const press = (page, name) => page.getByRole("button", { name, exact: true }).dispatchEvent("click");
export const row = (page, name) =>
  page.locator(".lil-controller", { has: page.getByText(name, { exact: true }) }).first();
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
/** Waits until `condition`, which is source text, holds for the current `scene`. */
export const until = (page, condition) =>
  page.waitForFunction(`((scene) => ${condition})(BABYLON.EngineStore.LastCreatedScene)`);

/** `phone` is the size of a touch screen to show it on. */
export async function openDemo(open, query, phone?: { width: number; height: number }) {
  const { page } = await open("/blank");
  if (phone) {
    await page.setViewportSize(phone);
    await (await page.context().newCDPSession(page)).send("Emulation.setTouchEmulationEnabled", { enabled: true });
  }
  const html = readFileSync("playground/index.html", "utf8").replace("<script", `${BABYLON_SCRIPTS}<script`);
  await page.route("**/playground/index.html*", (route) => route.fulfill({ contentType: "text/html", body: html }));
  await page.route("**/playground/demo.js", (route) => route.fulfill({ path: ".cache/demo/demo.js" }));
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  // The page keeps its size, and the canvas has few pixels to fill.
  await page.addInitScript(() => (globalThis.devicePixelRatio = 0.16));
  await page.goto(new URL(`/playground/index.html?${query}`, page.url()).href);
  await settled(page);
  return page;
}

export async function showScene(page, title) {
  await press(page, title);
  await settled(page);
}

/** The next frame's pixels, as [red, green, blue]. */
export async function nextFrame(page) {
  const dataUrl = await page.evaluate(() => {
    const engine = BABYLON.EngineStore.LastCreatedEngine;
    return new Promise((resolve) =>
      engine.onEndFrameObservable.addOnce(() => resolve(engine.getRenderingCanvas().toDataURL())),
    );
  });
  const bytes = await sharp(Buffer.from(dataUrl.split(",")[1], "base64"))
    .removeAlpha()
    .raw()
    .toBuffer();
  return Array.from({ length: bytes.length / 3 }, (_, pixel) => [...bytes.subarray(pixel * 3, pixel * 3 + 3)]);
}

export const countInFrame = async (page, test) => (await nextFrame(page)).filter(test).length;

export function drop(page, name, bytes) {
  return page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      document
        .querySelector("canvas")
        .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      return !document.querySelector("progress").hidden;
    },
    [name, Buffer.from(bytes).toString("base64")],
  );
}

/** Drags a file in from the disk, through the browser's own input. */
export async function dropFile(page, file: string) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path.resolve(file)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 250, data });
}

/** Puts a finger down and moves it through `points`. Returns a function that lifts it. */
export async function touch(page, ...points: [x: number, y: number][]) {
  const session = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of points.entries())
    await session.send("Input.dispatchTouchEvent", {
      type: index ? "touchMove" : "touchStart",
      touchPoints: [{ x, y }],
    });
  return () => session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}
