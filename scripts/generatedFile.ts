import { existsSync, readFileSync, writeFileSync } from "node:fs";

/** Writes a committed file, by its path in the project. Under `--check` it only fails if the file differs. */
export function writeOrCheck(path: string, content: Uint8Array, command: string): void {
  const file = new URL(`../${path}`, import.meta.url);
  if (!process.argv.includes("--check")) {
    writeFileSync(file, content);
    console.log(`${path}: ${content.length} bytes`);
  } else if (!existsSync(file) || !readFileSync(file).equals(content)) {
    console.error(`${path} is stale. Run: ${command}`);
    process.exitCode = 1;
  }
}
