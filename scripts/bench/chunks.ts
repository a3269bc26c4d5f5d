import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import type { IRow } from "../../playground/bench/report.js";

/** Runs as a bundle, as both sides do in a game. tsx names every closure as it is made, which would slow only ours. */
export async function measureChunks(): Promise<IRow[]> {
  const outfile = ".cache/chunkRace.mjs";
  await build({ entryPoints: ["scripts/bench/chunkRace.ts"], bundle: true, platform: "node", format: "esm", outfile });
  const lines = execFileSync(process.execPath, ["--expose-gc", outfile], { encoding: "utf8" }).trim().split("\n");
  return JSON.parse(lines.at(-1)!) as IRow[];
}
