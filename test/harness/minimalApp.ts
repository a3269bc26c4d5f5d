import path from "node:path";
import { buildSync } from "esbuild";

const ENGINES = {
  webgl2: `import { Engine } from "@babylonjs/core/Engines/engine.js";
    const createEngine = async (canvas) => new Engine(canvas);`,
  webgpu: `import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
    const createEngine = async (canvas) => { const engine = new WebGPUEngine(canvas); await engine.initAsync(); return engine; };`,
};

const PROPS = `import "@babylonjs/core/Materials/standardMaterial.js";
  import { addProps } from "./test/page/effects.ts";`;

const NO_PROPS = `const addProps = (scene) => ({ scene });`;

/**
 * A minified script that imports an engine, a scene, a camera and the class `name` (and a box, a ground and a light, if
 * it `needsProps`). Its global `changedPixels(options, target)` tells how much of the picture that class changes.
 */
export function bundleMinimalApp(backEnd: keyof typeof ENGINES, name: string, needsProps: boolean): string {
  // With the WebGPU engine first, esbuild runs Babylon's modules in an order that throws.
  const contents = `import { Scene } from "@babylonjs/core/scene.js";
    ${ENGINES[backEnd]}${needsProps ? PROPS : NO_PROPS}
    import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
    import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
    import { ${name} } from "./src/index.ts";
    import { Picture } from "./test/harness/picture.ts";

    globalThis.changedPixels = async (options, target) => {
      const canvas = Object.assign(document.body.appendChild(document.createElement("canvas")), { width: 128, height: 96 });
      const engine = await createEngine(canvas);
      const scene = new Scene(engine);
      new FreeCamera("camera", new Vector3(0, 1, -4), scene);
      const props = addProps(scene);
      const draw = async () => {
        await scene.whenReadyAsync();
        engine.beginFrame();
        scene.render();
        engine.endFrame();
        return new Picture(canvas);
      };
      const before = await draw();
      const effect = new ${name}(options);
      effect.attach(props[target]);
      await effect.whenReadyAsync();
      effect.strike?.();
      ${name === "LensDrops" ? "effect.splash();" : ""}
      return (await draw()).countDifferent(before, 4);
    };`;
  const other = process.env.CLOUDBURST_BABYLON;
  return buildSync({
    stdin: { contents, resolveDir: process.cwd() },
    alias: other ? { "@babylonjs/core": path.resolve(other) } : {},
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles[0].text;
}
