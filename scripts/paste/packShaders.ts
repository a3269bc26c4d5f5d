import ts from "typescript";

// Each shader stands twice, in GLSL and in WGSL, and a minifier leaves strings alone. So their text is packed by LZ77,
// in printable ASCII: a repeat is a mark, a digit for its length, and digits for how far back it is.

/** The marks of repeats that take one, two and three digits to reach, and what parts two shaders. No shader holds one. */
const [MARKS, SEPARATOR] = ["`~$", "'"];
const DIGITS = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index))
  .filter((digit) => !`"\\`.includes(digit))
  .join("");
const SHORTEST_REPEAT = 4;
const SHORTEST_SHADER = 16;

function shadersIn(source: ts.SourceFile): ts.StringLiteral[] {
  const found: ts.StringLiteral[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isStringLiteral(node) && node.text.length >= SHORTEST_SHADER && node.text.includes("\n")) {
      if (![...MARKS, SEPARATOR].some((mark) => node.text.includes(mark))) found.push(node);
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

function codeOf(length: number, distance: number): string {
  let digits = "";
  for (let rest = distance; rest > 0; rest = Math.floor(rest / DIGITS.length))
    digits = DIGITS[rest % DIGITS.length] + digits;
  return MARKS[digits.length - 1] + DIGITS[length - SHORTEST_REPEAT] + digits;
}

/** The shortest way to write `text`, found from its end backwards. */
function pack(text: string): string {
  const places = new Map<string, number[]>();
  const keyAt = (at: number): string => text.slice(at, at + SHORTEST_REPEAT);
  for (let at = 0; at < text.length; at++)
    (places.get(keyAt(at)) ?? places.set(keyAt(at), []).get(keyAt(at))!).push(at);
  const costs = new Array<number>(text.length + 1).fill(0);
  const steps: [length: number, distance: number][] = [];
  for (let at = text.length - 1; at >= 0; at--) {
    const earlier = places.get(keyAt(at))!;
    earlier.pop();
    costs[at] = costs[at + 1] + JSON.stringify(text[at]).length - 2;
    steps[at] = [1, 0];
    // A farther repeat costs no less, so it counts only for the lengths that nearer ones do not reach.
    for (let index = earlier.length - 1, length = SHORTEST_REPEAT; index >= 0; index--) {
      const from = earlier[index];
      if (text[from + length - 1] !== text[at + length - 1]) continue;
      while (length < SHORTEST_REPEAT + DIGITS.length && from + length <= at && at + length <= text.length) {
        if (!text.startsWith(text.slice(at, at + length), from)) break;
        const cost = codeOf(length, at - from).length + costs[at + length];
        if (cost < costs[at]) [costs[at], steps[at]] = [cost, [length, at - from]];
        length++;
      }
    }
  }
  let packed = "";
  for (let at = 0; at < text.length; at += steps[at][0]) packed += steps[at][1] ? codeOf(...steps[at]) : text[at];
  return packed;
}

/** Packs the text of a script's shaders, which it then unpacks as it starts. Nothing is lost. */
export function packShaders(script: string): string {
  const source = ts.createSourceFile("paste.js", script, ts.ScriptTarget.Latest);
  const shaders = shadersIn(source);
  for (const [index, shader] of [...shaders.entries()].reverse())
    script = `${script.slice(0, shader.getStart(source))} packedShaders[${index}]${script.slice(shader.end)}`;
  const packed = pack(shaders.map(({ text }) => text).join(SEPARATOR));
  return `(() => {
    const packedShaders = ((packed, marks, digits, separator) => {
      const letters = [];
      for (let at = 0; at < packed.length; ) {
        const letter = packed[at++];
        let [places, distance] = [marks.indexOf(letter) + 1, 0];
        let length = places && ${SHORTEST_REPEAT} + digits.indexOf(packed[at++]);
        if (!places) letters.push(letter);
        while (places--) distance = distance * digits.length + digits.indexOf(packed[at++]);
        while (length--) letters.push(letters[letters.length - distance]);
      }
      return letters.join("").split(separator);
    })(${[packed, MARKS, DIGITS, SEPARATOR].map((text) => JSON.stringify(text)).join()});
    ${script}
  })();`;
}
