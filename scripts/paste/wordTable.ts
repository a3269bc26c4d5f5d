import ts from "typescript";

// GLSL and WGSL spell the same long names again and again, and a minifier leaves strings alone.

/** A code is one of these and a letter. No shader holds one. */
const MARKS = "`~$'^";
const LETTERS = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index))
  .filter((letter) => !`"\\`.includes(letter))
  .join("");
const WORD = /[A-Za-z_][\w.]{2,}[ (]?/g;
const SHORTEST_SHADER = 60;

function shadersIn(source: ts.SourceFile): ts.StringLiteral[] {
  const found: ts.StringLiteral[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isStringLiteral(node) && node.text.length >= SHORTEST_SHADER && node.text.includes("\n")) {
      if (![...MARKS].some((mark) => node.text.includes(mark))) found.push(node);
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

/** Replaces the commonest words of a script's shaders by codes, which it spells out again as it runs. Nothing is lost. */
export function withWordTable(script: string): string {
  const source = ts.createSourceFile("paste.js", script, ts.ScriptTarget.Latest);
  const shaders = shadersIn(source);
  const counts = new Map<string, number>();
  for (const word of shaders.flatMap(({ text }) => text.match(WORD) ?? []))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const saving = (word: string): number => counts.get(word)! * (word.length - 2) - word.length - 1;
  const words = [...counts.keys()]
    .filter((word) => saving(word) > 0)
    .sort((first, second) => saving(second) - saving(first))
    .slice(0, MARKS.length * LETTERS.length);
  const codes = new Map(
    words.map((word, index) => [word, MARKS[Math.floor(index / LETTERS.length)] + LETTERS[index % LETTERS.length]]),
  );
  for (const shader of shaders.reverse()) {
    const coded = JSON.stringify(shader.text.replace(WORD, (word) => codes.get(word) ?? word));
    script = `${script.slice(0, shader.getStart(source))} spell(${coded})${script.slice(shader.end)}`;
  }
  const [marks, letters, table] = [MARKS, LETTERS, words.join()].map((text) => JSON.stringify(text));
  return `(() => {
    const words = ${table}.split(",");
    const spell = (text) =>
      text.replace(/[${MARKS}]./g, ([mark, letter]) => words[${marks}.indexOf(mark) * ${LETTERS.length} + ${letters}.indexOf(letter)]);
    ${script}
  })();`;
}
