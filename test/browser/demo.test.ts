import { readFileSync } from "node:fs";
import { describeInBrowser, describeOnBackEnds } from "../harness/backEnds.js";
import {
  buildDemo,
  clipboard,
  countInFrame,
  drop,
  dropFile,
  nextFrame,
  openDemo,
  press,
  row,
  settled,
  showScene,
  touch,
  until,
} from "../harness/demoPage.js";
import { tetrahedron, walledYard } from "../harness/tinyModels.js";

const orange = ([red, green, blue]) => red > 1.4 * green && red > 2 * blue && red > 70;
const yellow = ([red, green, blue]) => red > 2 * blue && green > 1.6 * blue && red > 70;
const pink = ([red, green, blue]) => red > green + 90 && blue > green + 40;
const green = ([red, green, blue]) => green > red + 60 && green > blue + 60;

beforeAll(buildDemo);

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
    await until(page, `!scene.getTransformNodeByName("spaceship")`);
  });
});

describeInBrowser("the demo", ({ open }) => {
  const copiedCode = async (page) => (await press(page, "Code"), page.textContent("#listing code"));

  test("shows a .glb that is dropped on any scene in a storm, and a click pops it", async () => {
    const page = await openDemo(open, "scene=classic&quality=low");
    await drop(page, "empty.gltf", JSON.stringify({ asset: { version: "2.0" } }));
    await page.locator("#message.error", { hasText: "empty.gltf. It holds no meshes" }).waitFor();
    await until(page, `scene.getTransformNodeByName("spaceship") && scene.getFrameId() > 0`);
    await dropFile(page, "assets/ship.glb");
    await page.getByText("Loaded ship.glb.").waitFor();
    await until(
      page,
      `scene.getActiveMeshes().data.some((mesh) => mesh.name === "rain") && scene.getMeshByName("clouds")`,
    );
    await until(
      page,
      `scene.getTransformNodeByName("model").getChildMeshes().some((mesh) => scene.isActiveMesh(mesh))`,
    );
    const shatter = `scene.getTransformNodeByName("model").getBehaviorByName("ShatterBehavior")`;
    await until(page, `${shatter} && scene.isReady()`);
    await page.mouse.click(400, 270);
    await until(page, `${shatter}.progress > 0`);
    expect(await copiedCode(page)).toMatch(/new Storm\([^]*new ShatterBehavior\(/);
  });

  test("on a phone, nothing covers the scene, and a finger walks through a dropped level", async () => {
    const page = await openDemo(open, "scene=classic", { width: 390, height: 760 });
    expect(await page.inputValue("#quality")).toBe("low");
    /** The share of the screen that is canvas, and how much of the canvas something else lies over. */
    const layout = () =>
      page.evaluate(() => {
        const view = document.querySelector("canvas").getBoundingClientRect();
        const overlap = (box, low, high) =>
          Math.max(0, Math.min(box[high], view[high]) - Math.max(box[low], view[low]));
        const covered = [...document.querySelectorAll("header, footer, #hint, #listing, .lil-root")]
          .map((part) => part.getBoundingClientRect())
          .reduce((area, box) => area + overlap(box, "left", "right") * overlap(box, "top", "bottom"), 0);
        return [(view.width * view.height) / (innerWidth * innerHeight), Math.round(covered)];
      });
    const sizes = [
      { width: 760, height: 360 },
      { width: 390, height: 760 },
    ];
    for (const [opened, least] of [
      [[], 0.58],
      [["Controls", "Code"], 0.22],
    ]) {
      for (const name of opened) await page.getByRole("button", { name }).first().dispatchEvent("click");
      await page.locator(".lil-transition").waitFor({ state: "detached" });
      for (const size of sizes) {
        await page.setViewportSize(size);
        const [share, covered] = await layout();
        expect(share).toBeGreaterThan(least);
        expect(covered).toBe(0);
      }
    }
    await press(page, "Code");

    await drop(page, "yard.gltf", walledYard());
    await page.getByText("Loaded yard.gltf.").waitFor();
    const walker = `scene.getMeshByName("walker").position`;
    const reach = `Math.max(Math.abs(${walker}.x), Math.abs(${walker}.z))`;
    await until(page, `Math.abs(${walker}.y - 2) < 0.01 && ${reach} < 1`);
    const lift = await touch(page, [200, 400], [200, 360], [200, 320]);
    await until(page, `${reach} > 5.6`);
    for (let frame = 0; frame < 8; frame++) await nextFrame(page);
    // Up the kerb, and no further than the wall.
    await until(page, `Math.abs(${walker}.y - 2.2) < 0.01 && ${reach} < 5.8`);
    await lift();
  });

  test("has a windscreen, whose car drives off at a click", async () => {
    const page = await openDemo(open, "scene=windscreen&quality=low", { width: 480, height: 320 });
    await until(page, `scene.getMeshByName("windscreen")?.subMeshes[0].materialDefines?.CLOUDBURST_DROPS`);
    await page.mouse.click(240, 170);
    await until(page, `scene.getTransformNodeByName("car").position.z > 1`);
  });

  test("has standing water in its hollows, and a scene that is heard, each with its code", async () => {
    const page = await openDemo(open, "scene=pools&quality=low");
    await page.waitForFunction(
      (input) => Number(input.value) > 0.3,
      await row(page, "depthAt").locator("input").elementHandle(),
    );
    expect(await copiedCode(page)).toMatch(/pooling: 0.2[^]*wheel.addBehavior\(new Wader/);
    await showScene(page, "Listen");
    await row(page, "thunderVolume").locator("input").fill("1.5");
    await page.locator("#listing code", { hasText: "new WeatherSound({ thunderVolume: 1.5 })" }).waitFor();
    await press(page, "Classic");
    await settled(page);
    await page.locator("#sound[aria-pressed=false]").waitFor();
  });
});
