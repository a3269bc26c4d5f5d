import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("on a lesser device", ({ run, backEnd }) => {
  const testOnWebGl = backEnd === "webgl2" ? test : test.skip;

  // Phones honour precision and software drivers do not, so this reads the shaders.
  testOnWebGl("our samplers and integers ask for high precision", async () => {
    const { shaders, low } = await run(async (stage) => {
      const { scene } = await helpers.yard.createWorld(stage);
      await stage.capture(scene);
      const sources = Object.values(scene.getEngine()._compiledEffects).map((effect) => [
        effect.name,
        effect.fragmentSourceCode,
      ]);
      const ours = sources.filter(([, source]) => /\bcb[A-Z]/.test(source));
      const low = ours.flatMap(([name, source]) => [
        ...(source.match(/uniform\s+sampler\w+\s+\w+/g) ?? []).filter(
          (line) => typeof name !== "string" || name.startsWith("cloudburst") || / cb/.test(line),
        ),
        ...(source.includes("precision highp int;") ? [] : [`the integers of ${JSON.stringify(name)}`]),
      ]);
      return { shaders: ours.length, low };
    });
    expect(shaders).toBeGreaterThan(5);
    expect(low).toEqual([]);
  });

  testOnWebGl("without EXT_color_buffer_float it still rains, with one warning that names it", async () => {
    const { pixels, messages } = await run(async (stage) => {
      const { prototype } = WebGL2RenderingContext;
      const { getExtension } = prototype;
      prototype.getExtension = function (name) {
        return name.startsWith("EXT_color_buffer") ? null : getExtension.call(this, name);
      };
      const { scene, shoot } = await helpers.rain.setUp(stage).finally(() => (prototype.getExtension = getExtension));
      new CLOUDBURST.WetSurfaces().attach(scene);
      helpers.rain.blackBox(scene, [20, 1, 20], [0, -2, 0]);
      return { pixels: (await shoot()).count((rgb) => rgb[1] > 8), messages: stage.takeMessages() };
    });
    expect(pixels).toBeGreaterThan(500);
    expect(messages).toEqual([expect.stringContaining("EXT_color_buffer_float")]);
  });
});
