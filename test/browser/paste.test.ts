import { readFileSync } from "node:fs";
import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("paste.js", ({ run }) => {
  test("runs as the Playground runs it, twice in one page, and a click pops the ship", async () => {
    const runs = await run(async (stage) => {
      const text = (await (await fetch("/playground/paste.js")).text()).normalize();
      const requestsBefore = performance.getEntriesByType("resource").length;
      const library = globalThis.CLOUDBURST;
      const results = [];
      try {
        // The file must not lean on the stage's own copy of the library.
        delete globalThis.CLOUDBURST;
        for (const click of [false, true]) {
          const placeholder = await stage.scene({ width: 128, height: 72, antialias: true });
          const engine = placeholder.getEngine();
          const canvas = engine.getRenderingCanvas();
          placeholder.dispose();
          Object.assign(globalThis, { engine: null, canvas });
          const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
          // Made from text, since the test's own compiler would turn import() into require().
          const { createScene } = await new Function("url", "return import(url)")(url);
          const scene = await createScene(engine, canvas);
          scene.useConstantAnimationDeltaTime = true;
          const picture = await stage.capture(scene);
          const ship = scene.getTransformNodeByName("spaceship");
          const [inflate, shatter] = ["InflateBehavior", "ShatterBehavior"].map((name) => ship.getBehaviorByName(name));
          if (click) {
            const { left, top } = canvas.getBoundingClientRect();
            const where = { clientX: left + 64, clientY: top + 40, pointerId: 1, pointerType: "mouse", button: 0 };
            for (const type of ["pointerdown", "pointerup"]) canvas.dispatchEvent(new PointerEvent(type, where));
          }
          scene.useConstantAnimationDeltaTime = false;
          engine.getDeltaTime = () => 1000;
          stage.render(scene, 2);
          results.push({
            warm: picture.count(([red, , blue]) => red > blue + 30),
            cool: picture.count(([red, , blue]) => blue > red + 8),
            rainDrawn: scene.getActiveMeshes().data.some((mesh) => /rain/i.test(mesh.name)),
            popped: inflate.amount > 0.1 && shatter.progress > 0,
            requests: performance
              .getEntriesByType("resource")
              .slice(requestsBefore)
              .map(({ name }) => name)
              .filter((name) => !/^(blob|data):|paste\.js$/.test(name)),
          });
          await engine._device?.queue.onSubmittedWorkDone();
          engine.dispose();
        }
      } finally {
        globalThis.CLOUDBURST = library;
      }
      return results;
    });
    expect(runs).toMatchObject([
      { rainDrawn: true, popped: false, requests: [] },
      { rainDrawn: true, popped: true, requests: [] },
    ]);
    for (const { warm, cool } of runs) {
      expect(warm).toBeGreaterThan(150);
      expect(cool).toBeGreaterThan(1000);
    }
  });

  test("the scene in its page of the docs can replace the showcase", async () => {
    const sample = /```js\n([^]*?)```/.exec(readFileSync("docs/playground.md", "utf8"))[1];
    const source = readFileSync("playground/paste.js", "utf8").replace(/export const createScene[^]*?\n};\n/, sample);
    const drawn = await run(async (stage, source) => {
      const engine = (await stage.scene({ width: 96, height: 54 })).getEngine();
      const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
      const { createScene } = await new Function("url", "return import(url)")(url);
      const scene = await createScene(engine, engine.getRenderingCanvas());
      await stage.capture(scene);
      return scene.getActiveMeshes().data.map((mesh) => mesh.name);
    }, source);
    expect(drawn).toEqual(expect.arrayContaining(["ground", "puddle", "clouds"]));
  });
});
