// Draws 10,000 frames of the showcase while its options change, and fails if the heap, the GPU's resources or the
// number of compiled effects grow.
import { isDeepStrictEqual } from "node:util";
import { chosenBackEnds } from "../test/harness/chromium.js";
import { withShowcase } from "./bench/showcasePage.js";

const ROUNDS = 10;
// A software rasteriser needs a tenth of a second for the vertices alone. The other frames do all but the draw calls.
const DRAWN_EVERY = 25;
const HEAP_GROWTH_LIMIT = 1.03;

/** 1,000 frames that end as they began, so that the counts of two rounds compare. */
const ROUND = `(async () => {
  const { storm, puddles, pop } = parts;
  const engine = scene.getEngine();
  const presets = ["drizzle", "downpour", "clear", "rain", "thunderstorm"];
  for (let frame = 0; frame < 1000; frame++) {
    const swing = Math.sin((frame * Math.PI) / 1000) ** 2;
    if (frame % 200 === 0) void storm.transitionToAsync(presets[frame / 200], 1.5);
    if (frame % 200 === 150) storm.lightning.strike();
    if (frame % 200 > 120) storm.rain.wind.x = 8 * swing;
    storm.rain.color.b = 0.8 + 0.2 * swing;
    storm.dimming = 0.5 * swing;
    // The showcase poses the ship itself, so it is asked to pop.
    if (frame === 300) pop.start();
    const puddle = puddles[frame % puddles.length];
    puddle.level = 1 - 0.8 * swing;
    // Every puddle, so that each has made its texture of waves within the first round.
    if (frame % 50 === 0) for (const each of puddles) each.splash(each.position);
    if (frame % 250 === 0) puddle.angle += Math.PI / 2;
    if (frame % ${DRAWN_EVERY} === 0) {
      stage.frame(scene);
      await new Promise((resolve) => setTimeout(resolve));
    } else {
      engine.drawElementsType = engine.drawArraysType = () => {};
      stage.render(scene);
      delete engine.drawElementsType;
      delete engine.drawArraysType;
    }
  }
  return { ...(await helpers.resources.countResources(scene)), effects: helpers.resources.compiledEffects(scene).length };
})()`;

for (const backEnd of chosenBackEnds()) {
  const samples = await withShowcase(backEnd, "low", async (page, devTools) => {
    const taken: { counts: unknown; heap: number }[] = [];
    for (let round = 1; round <= ROUNDS; round++) {
      const counts = await page.evaluate(ROUND);
      await devTools.send("HeapProfiler.collectGarbage");
      const heap = (await devTools.send("Runtime.getHeapUsage")).usedSize;
      console.log(`${backEnd}, ${round * 1000} frames: heap ${(heap / 1e6).toFixed(2)} MB, ${JSON.stringify(counts)}`);
      taken.push({ counts, heap });
    }
    return taken;
  });
  // The first rounds compile shaders and JavaScript.
  const [settled, last] = [samples[1], samples[ROUNDS - 1]];
  const flat = isDeepStrictEqual(last.counts, settled.counts) && last.heap <= settled.heap * HEAP_GROWTH_LIMIT;
  console.log(`${backEnd}: ${flat ? "flat" : "GROWING"}`);
  if (!flat) process.exitCode = 1;
}
