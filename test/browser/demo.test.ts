import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import sharp from "sharp";
import { describeOnBackEnds } from "../harness/backEnds.js";

const BABYLON_SCRIPTS = [
  "babylonjs/babylon.js",
  "babylonjs-loaders/babylonjs.loaders.min.js",
  "babylonjs-materials/babylonjs.materials.min.js",
]
  .map((file) => `<script src="/node_modules/${file}"></script>`)
  .join("");

beforeAll(() => {
  execFileSync(process.execPath, [
    "node_modules/webpack/bin/webpack.js",
    "--config-name",
    "demo",
    "--env",
    "globalBabylon",
  ]);
});

const settled = (page) => page.waitForSelector("body[aria-busy=false]", { timeout: 90_000 });
const press = (page, name) => page.getByRole("button", { name, exact: true }).dispatchEvent("click");
const row = (page, name) => page.locator(".lil-controller", { has: page.getByText(name, { exact: true }) }).first();
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
/** Waits until `condition`, which is source text, holds for the current `scene`. */
const until = (page, condition) =>
  page.waitForFunction(`((scene) => ${condition})(BABYLON.EngineStore.LastCreatedScene)`);

async function openDemo(open, query) {
  const { page } = await open("/blank");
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

async function showScene(page, title) {
  await press(page, title);
  await settled(page);
}

/** The next frame's pixels, as [red, green, blue]. */
async function nextFrame(page) {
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

const orange = ([red, green, blue]) => red > 1.4 * green && red > 2 * blue && red > 70;
const yellow = ([red, green, blue]) => red > 2 * blue && green > 1.6 * blue && red > 70;
const pink = ([red, green, blue]) => red > green + 90 && blue > green + 40;
const green = ([red, green, blue]) => green > red + 60 && green > blue + 60;
const countInFrame = async (page, test) => (await nextFrame(page)).filter(test).length;

function drop(page, name, bytes) {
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

/** A green tetrahedron, with its buffer at `uri` or else inside the file. */
function tetrahedron(uri?) {
  const corners = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  const data = Buffer.from(new Float32Array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].flatMap((i) => corners[i])).buffer);
  return JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1], metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 12, type: "VEC3", min: [0, 0, 0], max: [1, 1, 1] }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [
      { byteLength: data.length, uri: uri ?? `data:application/octet-stream;base64,${data.toString("base64")}` },
    ],
  });
}

describeOnBackEnds("the demo", ({ backEnd, open }) => {
  test("opens on the thunderstorm, and its figure can be steered through the puddles", async () => {
    const page = await openDemo(open, `backEnd=${backEnd}&quality=low`);
    await until(page, `scene.getEngine().isWebGPU === ${backEnd === "webgpu"} && scene.getMeshByName("apron")`);
    expect(await countInFrame(page, orange)).toBeGreaterThan(20);
    await press(page, "Copy for the Playground");
    expect((await clipboard(page)) === readFileSync("playground/paste.js", "utf8")).toBe(true);

    await showScene(page, "Puddles");
    expect(await countInFrame(page, yellow)).toBeGreaterThan(20);
    await page.evaluate(() => {
      globalThis.splashes = [];
      for (const puddle of BABYLON.EngineStore.LastCreatedScene.getMeshByName("apron").behaviors) {
        const splash = puddle.splash.bind(puddle);
        puddle.splash = (point, strength) => splash(point, strength, splashes.push(point));
      }
    });
    await page.mouse.click(480, 345);
    await until(page, "splashes.length > 0");
    await page.keyboard.down("ArrowRight");
    await until(page, `scene.getTransformNodeByName("figure").position.x > -1.3`);
    await page.keyboard.up("ArrowRight");
    await page.mouse.down();
    await page.mouse.move(400, 345);
    await until(page, `scene.getTransformNodeByName("figure").rotation.y < 0`);
  });

  test("breaks its statue and its window", async () => {
    const page = await openDemo(open, `backEnd=${backEnd}&scene=smash&quality=low`);
    for (const [name, mesh] of [
      ["statue", "head"],
      ["window", "pane"],
    ]) {
      await press(page, `Break the ${name}`);
      await until(page, `scene.getMeshById("${mesh}").getLOD(scene.activeCamera).id === "${mesh} shards"`);
    }
  });

  test("switches back end, follows its controls, writes their code, and opens dropped files", async () => {
    const page = await openDemo(open, "scene=classic&quality=low");
    if (backEnd === "webgpu") await showScene(page, "WebGPU");
    await until(page, `scene.getEngine().isWebGPU === ${backEnd === "webgpu"}`);
    expect((await nextFrame(page))[0]).toEqual([100, 149, 237]);
    for (const route of ["Behavior", "PBR + plugin"]) {
      await row(page, "route").locator("select").selectOption(route);
      expect(await countInFrame(page, orange)).toBeGreaterThan(10);
      expect(await countInFrame(page, pink)).toBe(0);
    }
    await row(page, "route").locator("select").selectOption("Node + block");
    expect(await countInFrame(page, pink)).toBeGreaterThan(30);

    await showScene(page, "Rain");
    expect(await countInFrame(page, orange)).toBeGreaterThan(10);
    await row(page, "amount").locator("input").fill("0.31");
    await row(page, "rate").locator("input").fill("77");
    await until(page, `scene.getTransformNodeByName("spaceship").getBehaviorByName("InflateBehavior").amount === 0.31`);
    await press(page, "Code");
    await press(page, "Copy code");
    const code = await clipboard(page);
    expect(code).toMatch(/new RainSystem\(\{\s+rate: 77,[^]*new InflateBehavior\(\{\s+amount: 0.31,/);
    expect(await page.textContent("#listing code")).toBe(code);
    expect([code.includes("WeatherSound"), await page.getAttribute("#sound", "aria-pressed")]).toEqual([
      false,
      "false",
    ]);
    await press(page, "Sound");
    await page.locator("#listing code", { hasText: "new WeatherSound().attach(scene);" }).waitFor();
    expect(await page.textContent("#frame-rate")).toMatch(/^\d+ fps$/);

    await showScene(page, "Pop");
    const progress = `scene.getTransformNodeByName("spaceship").getBehaviorByName("ShatterBehavior").progress`;
    for (const [key, reached] of [
      ["ArrowUp", "> 0.05"],
      ["ArrowDown", "=== 0"],
    ]) {
      await page.keyboard.down(key);
      await until(page, `${progress} ${reached}`);
      await page.keyboard.up(key);
    }
    for (const [name, bytes, message] of [
      ["notes.txt", "hello", "It is not a .glb or .gltf file"],
      ["noise.glb", "hello", "It is damaged"],
      ["short.glb", readFileSync("assets/ship.glb").subarray(0, 9000), "short.glb. It is damaged"],
      ["alone.gltf", tetrahedron("shape.bin"), "It needs shape.bin"],
    ]) {
      await drop(page, name, bytes);
      await page.locator("#message.error", { hasText: message }).waitFor();
    }
    expect(await countInFrame(page, orange)).toBeGreaterThan(10);
    expect(await drop(page, "good.gltf", tetrahedron())).toBe(true);
    await page.getByText("Loaded good.gltf.").waitFor();
    await until(page, "scene.isReady()");
    expect(await countInFrame(page, green)).toBeGreaterThan(100);
    expect(await countInFrame(page, orange)).toBe(0);
  });
});
