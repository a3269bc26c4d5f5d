import type { Page } from "playwright-core";

/** What V8 takes for a fractional number that it cannot keep in a register. No object is this small. */
const BOXED_NUMBER_BYTES = 12;

interface IProfileNode {
  id: number;
  callFrame: { functionName: string; url: string; lineNumber: number };
  children: IProfileNode[];
}

/** For each frame. */
export interface IAllocation {
  /** A function of the library, or null for all other code. */
  readonly owner: string | null;
  objects: number;
  boxedNumbers: number;
  bytes: number;
}

/** The source file of each line of the stage's bundle, from the comments that esbuild puts between files. */
async function filesByLine(page: Page): Promise<string[]> {
  const script = await (await fetch(new URL("/stage.js", page.url()))).text();
  let file = "";
  return script.split("\n").map((line) => (file = /^\/\/ (\S+\.ts)$/.exec(line)?.[1] ?? file));
}

/**
 * Every allocation in `frames` frames of the page's global `scene`, after `warmUp` others, by V8's heap profiler. The
 * draw calls themselves are left out, which on a software rasteriser would take minutes.
 */
export async function profileAllocation(page: Page, warmUp: number, frames: number): Promise<IAllocation[]> {
  const devTools = await page.context().newCDPSession(page);
  await page.evaluate(
    `Object.assign(scene.getEngine(), { drawElementsType() {}, drawArraysType() {}, clear() {} }), 0`,
  );
  for (let done = 0; done < warmUp; done += 100) await page.evaluate("stage.render(scene, 100)");
  await devTools.send("HeapProfiler.startSampling", {
    samplingInterval: 1,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  await page.evaluate(`stage.render(scene, ${frames})`);
  const { profile } = await devTools.send("HeapProfiler.stopSampling");

  const files = await filesByLine(page);
  const ownerOf = new Map<number, string | null>();
  // A built-in, such as `map`, has no script: its caller answers for it.
  const visit = ({ id, callFrame, children }: IProfileNode, caller: string | null): void => {
    const file = callFrame.url.endsWith("/stage.js") ? files[callFrame.lineNumber] : "";
    const owner = !callFrame.url ? caller : file.startsWith("src/") ? `${file} ${callFrame.functionName}` : null;
    ownerOf.set(id, owner);
    for (const child of children) visit(child, owner);
  };
  visit(profile.head, null);

  const found = new Map<string | null, IAllocation>();
  for (const { nodeId, size } of profile.samples) {
    const owner = ownerOf.get(nodeId) ?? null;
    const entry = found.get(owner) ?? { owner, objects: 0, boxedNumbers: 0, bytes: 0 };
    entry[size === BOXED_NUMBER_BYTES ? "boxedNumbers" : "objects"] += 1 / frames;
    entry.bytes += size / frames;
    found.set(owner, entry);
  }
  return [...found.values()].sort((a, b) => b.bytes - a.bytes);
}
