import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as cloudburst from "../../src/index.js";

const MODULES: [path: string, names: string[]][] = [
  ["@babylonjs/core/Maths/math.color.js", ["Color3"]],
  ["@babylonjs/core/Maths/math.vector.js", ["Vector2", "Vector3"]],
  ["babylon-cloudburst", Object.keys(cloudburst)],
];
const LONGEST_INLINE_OBJECT = 60;

/** A value as source text. */
export function literal(value: unknown): string {
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  for (const [name, type] of Object.entries({ Color3, Vector2, Vector3 })) {
    if (value instanceof type) return `new ${name}(${value.asArray().map(literal).join(", ")})`;
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([name, entry]) => `${name}: ${literal(entry)}`);
  const inline = entries.join(", ");
  if (inline.length <= LONGEST_INLINE_OBJECT) return `{ ${inline} }`;
  return `{\n${entries.join(",\n").replace(/^/gm, "  ")},\n}`;
}

/** The statements, below the imports that they need. */
export function withImports(statements: string[]): string {
  const body = statements.join("\n");
  const imports = MODULES.flatMap(([path, names]) => {
    const used = names.filter((name) => body.includes(`new ${name}(`)).sort();
    return used.length > 0 ? [`import { ${used.join(", ")} } from "${path}";`] : [];
  });
  return `${imports.join("\n")}\n\n${body}\n`;
}
