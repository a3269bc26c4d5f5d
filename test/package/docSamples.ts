import { readdirSync, readFileSync } from "node:fs";

export interface ISample {
  page: string;
  language: string;
  code: string;
  /** The file that the line before the block names, as in "`src/main.js`:". */
  file?: string;
}

export function samplesOf(page: string): ISample[] {
  const blocks = readFileSync(page, "utf8").matchAll(/(?:^`([^`\n]+)`:\n\n)?^```(\w*)\n([^]*?)^```$/gm);
  return [...blocks].map(([, file, language, code]) => ({ page, file, language, code }));
}

export function allPages(): string[] {
  return [
    "README.md",
    ...readdirSync("docs")
      .filter((file) => file.endsWith(".md"))
      .map((file) => `docs/${file}`),
  ];
}
