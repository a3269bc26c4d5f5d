import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import type { IRow } from "../../playground/bench/report.js";

const EFFECTS = [
  "RainSystem",
  "PuddleDecal",
  "WetSurfaces",
  "WetGlass",
  "LensDrops",
  "WeatherSound",
  "Lightning",
  "Storm",
  "InflateBehavior",
  "ShatterBehavior",
];
const BUDGETS_KB: Record<string, number | undefined> = { "{ RainSystem }": 40 };

/** Our code alone, minified and gzipped. */
export async function gzippedKilobytes(exported: string): Promise<number> {
  const { outputFiles } = await build({
    stdin: { contents: `export ${exported} from "./src/index.ts";`, resolveDir: process.cwd() },
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    external: ["@babylonjs/*"],
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}

export function measureSizes(): Promise<IRow[]> {
  const rows = ["*", ...EFFECTS.map((name) => `{ ${name} }`)].map(async (exported) => {
    const size = await gzippedKilobytes(exported);
    const budget = BUDGETS_KB[exported];
    const figures = `${size.toFixed(1)} KB${budget ? ` (${size <= budget ? "meets" : "MISSES"} ≤ ${budget} KB)` : ""}`;
    return { what: `import ${exported}, minified and gzipped`, figures };
  });
  return Promise.all(rows);
}
