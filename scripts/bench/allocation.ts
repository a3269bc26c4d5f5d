import type { IRow } from "../../playground/bench/report.js";
import { withShowcase } from "./showcasePage.js";

const WARM_UP_FRAMES = 600;
const FRAMES = 200;

interface IProfileNode {
  callFrame: { functionName: string; url: string; lineNumber: number };
  selfSize: number;
  children: IProfileNode[];
}

/** The source file of each line of the bundle, from the comments that esbuild puts between files. */
function filesByLine(script: string): string[] {
  let file = "";
  return script.split("\n").map((line) => (file = /^\/\/ (\S+\.ts)$/.exec(line)?.[1] ?? file));
}

/** What the library's own functions allocate in a steady frame of the showcase, by V8's sampling heap profiler. */
export function measureAllocation(): Promise<IRow[]> {
  return withShowcase("webgl2", "medium", async (page, devTools, script) => {
    await page.evaluate(`parts.storm.lightning.strikesPerMinute = 0; stage.render(scene, ${WARM_UP_FRAMES})`);
    await devTools.send("HeapProfiler.startSampling", {
      samplingInterval: 16,
      includeObjectsCollectedByMajorGC: true,
      includeObjectsCollectedByMinorGC: true,
    });
    await page.evaluate(`stage.render(scene, ${FRAMES})`);
    const { profile } = await devTools.send("HeapProfiler.stopSampling");

    const files = filesByLine(script);
    const ours = new Map<string, number>();
    let all = 0;
    // A built-in, such as `map`, has no script: its caller answers for it.
    const visit = ({ callFrame, selfSize, children }: IProfileNode, caller: string | null): void => {
      const file = callFrame.url.endsWith("/stage.js") ? files[callFrame.lineNumber] : "";
      const owner = !callFrame.url ? caller : file.startsWith("src/") ? `${file} ${callFrame.functionName}` : null;
      all += selfSize / FRAMES;
      if (owner) ours.set(owner, (ours.get(owner) ?? 0) + selfSize / FRAMES);
      for (const child of children) visit(child, owner);
    };
    visit(profile.head, null);

    const sorted = [...ours].sort((a, b) => b[1] - a[1]);
    const total = sorted.reduce((sum, [, bytes]) => sum + bytes, 0);
    return [
      {
        what: "Allocation in a steady frame",
        figures: `ours ${total.toFixed(0)} B, the engine's ${(all - total).toFixed(0)} B`,
      },
      ...sorted.slice(0, 12).map(([what, bytes]) => ({ what, figures: `${bytes.toFixed(0)} B` })),
    ];
  });
}
