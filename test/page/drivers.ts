import type { Scene } from "@babylonjs/core/scene.js";

const UNDEFINED_WHERE = {
  pow: ["x, y", "x < 0.0 || (x == 0.0 && y <= 0.0)"],
  sqrt: ["x", "x < 0.0"],
  inversesqrt: ["x", "x <= 0.0"],
  log2: ["x", "x <= 0.0"],
  smoothstep: ["low, high, x", "low >= high"],
};

/** Maths functions that give `result` wherever GLSL leaves theirs undefined. */
function strictMaths(result: string): string {
  const lines = [];
  for (const [name, [list, condition]] of Object.entries(UNDEFINED_WHERE)) {
    const names = list.split(", ");
    const declare = (typeOf) => names.map((each) => `highp ${typeOf(each)} ${each}`).join(", ");
    lines.push(
      `highp float strict_${name}(${declare(() => "float")}) { return ${condition} ? ${result} : ${name}(${list}); }`,
    );
    for (const size of [2, 3, 4]) {
      for (const vectors of name === "smoothstep" ? [names, ["x"]] : [names]) {
        const part = (axis) =>
          `strict_${name}(${names.map((each) => (vectors.includes(each) ? `${each}.${axis}` : each))})`;
        const parameters = declare((each) => (vectors.includes(each) ? `vec${size}` : "float"));
        lines.push(
          `highp vec${size} strict_${name}(${parameters}) { return vec${size}(${[..."xyzw".slice(0, size)].map(part)}); }`,
        );
      }
    }
  }
  for (const type of ["vec2", "vec3", "vec4"]) {
    lines.push(
      `highp ${type} strict_normalize(highp ${type} v) { return dot(v, v) > 0.0 ? normalize(v) : ${type}(${result}); }`,
    );
  }
  return lines.join("\n");
}

/** Has a WebGL2 scene's shaders give `result` for undefined maths, as another driver might. */
export function setUndefinedResult(scene: Scene, result: string): void {
  const gl = scene.getEngine()._gl;
  const shaderSource = gl.shaderSource.bind(gl);
  const calls = new RegExp(`\\b(${Object.keys(UNDEFINED_WHERE).join("|")}|normalize)\\(`, "g");
  gl.shaderSource = (shader, source) => {
    const strict = source
      .replace(calls, "strict_$1(")
      .replace(/precision highp float;/, `$&\n${strictMaths(result)}\n`);
    shaderSource(shader, /\bcb[A-Z]/.test(source) ? strict : source);
  };
}

/** Keeps every shader that is made from now on compiling, as a slow driver would, until the returned function is called. */
export function holdCompiles(scene: Scene): () => number {
  const engine = scene.getEngine();
  const known = new Set(Object.values(engine._compiledEffects));
  const { createEffect } = engine;
  const held = new Set();
  engine.createEffect = (...args) => {
    const effect = createEffect.apply(engine, args);
    if (!known.has(effect) && !args[1].disableParallelShaderCompilation)
      held.add(Object.assign(effect, { isReady: () => false }));
    return effect;
  };
  return () => {
    delete engine.createEffect;
    for (const effect of held) delete effect.isReady;
    return held.size;
  };
}
