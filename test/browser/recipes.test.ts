import sharp from "sharp";
import { describeInBrowser } from "../harness/backEnds.js";

const CANVAS = { width: 128, height: 72 };

/** Waits until three pictures in a row each differ from the one before in a number of pixels that `accept` likes. */
async function watchCanvas(page, accept) {
  const shoot = async () =>
    sharp(await page.screenshot({ clip: { x: 0, y: 0, ...CANVAS } }))
      .greyscale()
      .raw()
      .toBuffer();
  const deadline = Date.now() + 60_000;
  let [last, inARow] = [await shoot(), 0];
  while (inARow < 3 && Date.now() < deadline) {
    const next = await shoot();
    inARow = accept(next.filter((value, index) => Math.abs(value - last[index]) > 3).length, next) ? inARow + 1 : 0;
    last = next;
  }
  return inARow === 3;
}

const rains = (changed) => changed > 50;
// The level's background is darker than the blank page.
const isDry = (changed, pixels) => changed === 0 && pixels[CANVAS.width / 2] < 200;

describeInBrowser("The recipe for", ({ open }) => {
  const openRecipes = async () => {
    const { page } = await open("/");
    await page.addScriptTag({ url: "/recipes.js", type: "module" });
    return page;
  };

  test("React follows its props under StrictMode, and leaves no engine behind", async () => {
    const page = await openRecipes();
    const show = (props) =>
      page.evaluate((props) => {
        const { createElement, createRoot, StrictMode, StormView } = recipes;
        document.body.style.cssText = "margin:0;width:128px;height:72px";
        globalThis.root ??= createRoot(document.body.appendChild(document.createElement("div")));
        root.render(props && createElement(StrictMode, null, createElement(StormView, props)));
      }, props);
    await show({ preset: "clear", quality: "low" });
    expect(await watchCanvas(page, isDry)).toBe(true);
    await show({ preset: "downpour", quality: "low" });
    await page.waitForFunction(() => BABYLON.EngineStore.LastCreatedScene.getActiveIndices() > 3 * 7000);
    expect(await watchCanvas(page, rains)).toBe(true);
    expect(await page.evaluate(() => BABYLON.EngineStore.Instances.length)).toBe(1);
    await show(null);
    await page.waitForFunction(() => BABYLON.EngineStore.Instances.length === 0);
  });

  test("a worker draws the weather that the page asks for", async () => {
    const page = await openRecipes();
    await page.evaluate((size) => {
      const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), size));
      globalThis.setWeather = recipes.startWorker(canvas, { preset: "clear", quality: "low" });
    }, CANVAS);
    expect(await watchCanvas(page, isDry)).toBe(true);
    await page.evaluate(() => setWeather("downpour"));
    expect(await watchCanvas(page, rains)).toBe(true);
    expect(await page.evaluate(() => BABYLON.EngineStore.Instances.length)).toBe(0);
  });
});
