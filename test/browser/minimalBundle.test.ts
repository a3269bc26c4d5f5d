import { describeOnBackEnds } from "../harness/backEnds.js";
import { bundleMinimalApp } from "../harness/minimalApp.js";
import { EFFECTS } from "../page/effects.js";

const NEED_PROPS = ["InflateBehavior", "ShatterBehavior", "WetSurfaces", "WetGlass"];

describeOnBackEnds("a minimal, minified bundle", ({ backEnd, open }) => {
  // A wader draws nothing of its own.
  test.each(Object.keys(EFFECTS).filter((name) => name !== "Wader"))("draws %s", async (name) => {
    const { page } = await open("/blank");
    await page.addScriptTag({ content: bundleMinimalApp(backEnd, name, NEED_PROPS.includes(name)) });
    const { options, targets } = EFFECTS[name];
    const changed = await page.evaluate((args) => changedPixels(...args), [options, targets.at(-1)]);
    expect(changed).toBeGreaterThan(100);
  });
});
