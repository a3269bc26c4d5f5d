import { readdirSync } from "node:fs";

/** The library's source files. */
export const SOURCES = readdirSync("src", { recursive: true })
  .map((file) => `src/${file}`.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"));
