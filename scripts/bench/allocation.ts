import type { IRow } from "../../playground/bench/report.js";
import { profileAllocation, type IAllocation } from "../../test/harness/allocation.js";
import { withShowcase } from "./showcasePage.js";

/** Code that runs once a frame takes this long to reach V8's last compiler. */
const WARM_UP_FRAMES = 12_000;
const FRAMES = 100;

function describe(entries: readonly IAllocation[]): string {
  const sum = (key: "objects" | "boxedNumbers" | "bytes"): string =>
    entries.reduce((total, entry) => total + entry[key], 0).toFixed(0);
  return `${sum("objects")} objects and ${sum("boxedNumbers")} boxed numbers, ${sum("bytes")} B`;
}

/** What a steady frame of the showcase allocates. */
export function measureAllocation(): Promise<IRow[]> {
  return withShowcase("webgl2", "medium", async (page) => {
    await page.evaluate("parts.storm.lightning.strikesPerMinute = 0");
    const entries = await profileAllocation(page, WARM_UP_FRAMES, FRAMES);
    const ours = entries.filter(({ owner }) => owner);
    return [
      { what: "Allocation in a steady frame: ours", figures: describe(ours) },
      { what: "The engine's", figures: describe(entries.filter(({ owner }) => !owner)) },
      ...ours.slice(0, 5).map((entry) => ({ what: entry.owner!, figures: describe([entry]) })),
    ];
  });
}
