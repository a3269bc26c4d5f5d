import { describeOnBackEnds } from "../harness/backEnds.js";

/** The effects that are not as strong as in the plain world, within the factor `spread`, or not of its shape. */
function unlike(compared, { spread = 1.1, likeness = 0.95, anyShape = [] } = {}) {
  const fits = (each) =>
    each.strength < spread &&
    each.strength > 1 / spread &&
    (anyShape.includes(each.effect) || each.likeness > likeness);
  return compared.filter((each) => !fits(each));
}

// Their patterns belong to the world, so another place has others of the same strength.
const ELSEWHERE = { spread: 1.3, likeness: 0.8, anyShape: ["rain"] };

const LIVE_MODES = {
  "a frame graph": [
    async ({ scene, camera }) => {
      const graph = new BABYLON.FrameGraph(scene);
      const clear = new BABYLON.FrameGraphClearTextureTask("clear", graph);
      Object.assign(clear, { color: scene.clearColor, clearColor: true, clearDepth: true });
      clear.targetTexture = BABYLON.backbufferColorTextureHandle;
      clear.depthTexture = BABYLON.backbufferDepthStencilTextureHandle;
      const objects = new BABYLON.FrameGraphObjectRendererTask("objects", graph, scene);
      Object.assign(objects, { camera, targetTexture: clear.outputTexture, depthTexture: clear.outputDepthTexture });
      objects.objectList = { meshes: scene.meshes, particleSystems: [] };
      objects.isMainObjectRenderer = true;
      graph.addTask(clear);
      graph.addTask(objects);
      scene.frameGraph = graph;
      await graph.buildAsync();
    },
  ],
  // Blending in linear light, and MSAA, change a translucent effect's strength and edges.
  "the default pipeline with bloom and MSAA": [
    ({ scene, camera }) => {
      Object.assign(new BABYLON.DefaultRenderingPipeline("default", true, scene, [camera]), {
        bloomEnabled: true,
        samples: 4,
      });
    },
    { spread: 1.5, likeness: 0.8 },
  ],
  "SSAO2 on the prepass": [
    ({ scene, camera }) => void (new BABYLON.SSAO2RenderingPipeline("ssao", scene, 1, [camera]).bypassBlur = true),
    { spread: 1.5, likeness: 0.8 },
  ],
  "SSAO2 on the geometry buffer": [
    ({ scene, camera }) =>
      void (new BABYLON.SSAO2RenderingPipeline("ssao", scene, 1, [camera], true).bypassBlur = true),
    { spread: 1.5, likeness: 0.8 },
  ],
  "a colour-grading texture that changes nothing": [
    ({ scene }) => {
      const corners = Array.from({ length: 8 }, (_, at) => [at & 1, at & 2, at & 4, 1].map((bit) => bit && 255));
      const { TEXTUREFORMAT_RGBA: format, TEXTURE_BILINEAR_SAMPLINGMODE: sampling } = BABYLON.Constants;
      const table = new BABYLON.RawTexture3D(
        new Uint8Array(corners.flat()),
        2,
        2,
        2,
        format,
        scene,
        false,
        false,
        sampling,
      );
      Object.assign(scene.imageProcessingConfiguration, { colorGradingTexture: table, colorGradingEnabled: true });
    },
  ],
  "frozen active meshes": [({ scene }) => new Promise((resolve) => scene.freezeActiveMeshes(false, resolve))],
  "the aggressive performance priority": [
    ({ scene }) => {
      scene.performancePriority = BABYLON.ScenePerformancePriority.Aggressive;
      scene.autoClear = true;
    },
  ],
};

describeOnBackEnds("every effect", ({ run, backEnd }) => {
  test("shows in the plain world", async () => {
    const pixels = await run(async (stage) => helpers.yard.pixelsOf(await helpers.yard.plainFootprints(stage)));
    expect(pixels.filter(([, count]) => count < 60)).toEqual([]);
  });

  test.each(Object.keys(LIVE_MODES))("holds with %s", async (mode) => {
    const [apply, tolerance] = LIVE_MODES[mode];
    const compared = await run(async (stage, source) => {
      const { createWorld, footprints, plainFootprints, compare } = helpers.yard;
      const truth = await plainFootprints(stage);
      const world = helpers.yard.withGlass(await createWorld(stage));
      await stage.capture(world.scene);
      await (0, eval)(source)(world);
      return compare(await footprints(stage, world), truth);
    }, apply.toString());
    expect(unlike(compared, tolerance)).toEqual([]);
  });

  test("holds for beads and drips in all those modes, and in centimetres", async () => {
    const modes = Object.entries(LIVE_MODES);
    const { pixels, compared } = await run(
      async (stage, sources) => {
        const { nearFootprints, compare } = helpers.yard;
        const truth = await nearFootprints(stage);
        const compared = [];
        for (const source of sources) compared.push(compare(await nearFootprints(stage, (0, eval)(source)), truth));
        compared.push(compare(await nearFootprints(stage, undefined, 100), truth));
        const pixels = helpers.yard.pixelsOf(truth).map(([, count]) => count);
        return { pixels, compared };
      },
      modes.map(([, [apply]]) => apply.toString()),
    );
    expect(Math.min(...pixels)).toBeGreaterThan(60);
    expect(compared.map((each, index) => unlike(each, modes[index]?.[1][1]))).toEqual(compared.map(() => []));
  });

  // The far places are whole periods of the veil out (960 m), so that the same mist lies behind things as at the origin.
  test.each([
    ["10 km out", { offset: 10_560 }, ELSEWHERE],
    [
      "1,000 km out with large-world rendering",
      { offset: 1_000_320, engineOptions: { useLargeWorldRendering: true } },
      ELSEWHERE,
    ],
    ["in centimetres", { offset: 0, scale: 100 }, {}],
  ])("holds %s", async (_place, options, tolerance) => {
    const compared = await run(async (stage, { offset, ...others }) => {
      const { createWorld, footprints, plainFootprints, compare } = helpers.yard;
      const truth = await plainFootprints(stage);
      const world = await createWorld(stage, { origin: new BABYLON.Vector3(offset, 0, offset), ...others });
      return compare(await footprints(stage, helpers.yard.withGlass(world)), truth);
    }, options);
    expect(unlike(compared, tolerance)).toEqual([]);
  });

  test("gives each half of a split screen its single-camera picture, and leaves a UI camera dry", async () => {
    const result = await run(async (stage) => {
      const { scene, camera } = await helpers.yard.createWorld(stage, { width: 360 });
      const [far, ui] = ["far", "ui"].map((name) => new BABYLON.FreeCamera(name, camera.position.clone(), scene));
      helpers.yard.addYard(scene, far, new BABYLON.Vector3(100, 0, 0));
      ui.layerMask = 0x10000000;
      const cameras = [camera, far, ui];
      cameras.forEach((each, index) => (each.viewport = new BABYLON.Viewport(index / 3, 0, 1 / 3, 1)));
      scene.activeCameras = cameras;
      await stage.capture(scene);
      const split = await stage.capture(scene);
      scene.activeCameras = [];
      const changed = [];
      for (const index of [0, 1]) {
        scene.activeCamera = cameras[index];
        changed.push((await stage.capture(scene)).countDifferent(split, 2, [index / 3, 0, (index + 1) / 3, 1]));
      }
      const blank = split.at(359, 0).join();
      return { changed, onUi: split.count((rgb) => rgb.join() !== blank, [2 / 3, 0, 1, 1]) };
    });
    expect(result).toEqual({ changed: [0, 0], onUi: 0 });
  });

  test("shows both eyes of a stereo rig the same drops, with disparity, on one clock", async () => {
    const result = await run(async (stage) => {
      const world = await helpers.yard.createWorld(stage, { width: 320 });
      const { scene, camera, storm } = world;
      scene.activeCamera = new BABYLON.StereoscopicFreeCamera("eyes", camera.position, 0.065, true, scene);
      scene.activeCamera.setTarget(new BABYLON.Vector3(0, 1, 0));
      const found = await helpers.yard.footprints(stage, world);
      const eye = (change, side) => change.filter((_, index) => Math.floor(index / 4 / 160) % 2 === side);
      const eyes = [0, 1].map((side) =>
        Object.fromEntries(Object.entries(found).map(([name, change]) => [name, eye(change, side)])),
      );
      // Disparity moves a drop along its row, so the rows' changes from one to the next agree between the eyes.
      const rows = eyes.map(({ rain }) => {
        const sums = Array.from({ length: 120 }, (_, y) => rain.slice(y * 640, (y + 1) * 640).reduce((a, b) => a + b));
        return { rain: sums.slice(3).map((sum, y) => sum - sums[y]) };
      });
      storm.timeScale = 1;
      stage.render(scene, 2);
      const before = storm.rain.time;
      stage.render(scene);
      const { compare } = helpers.yard;
      return { compared: compare(...eyes), rows: compare(...rows)[0].likeness, step: storm.rain.time - before };
    });
    expect(unlike(result.compared, { spread: 1.2, likeness: 0.7, anyShape: ["rain"] })).toEqual([]);
    expect(result.compared.find(({ effect }) => effect === "rain").likeness).toBeLessThan(0.98);
    expect(result.rows).toBeGreaterThan(0.8);
    expect(result.step).toBeCloseTo(0.016, 6);
  });

  // Babylon rebuilds its resources before a new WebGPU device has come, so there not even a bare scene survives.
  (backEnd === "webgpu" ? test.skip : test)(
    "draws the same picture after the context is lost and restored",
    async () => {
      const changed = await run(async (stage) => {
        const { scene } = helpers.yard.withGlass(await helpers.yard.createWorld(stage));
        const engine = scene.getEngine();
        await stage.capture(scene);
        const before = await stage.capture(scene);
        const restored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
        const context = engine.getRenderingCanvas().getContext("webgl2").getExtension("WEBGL_lose_context");
        engine.onContextLostObservable.addOnce(() => setTimeout(() => context.restoreContext()));
        context.loseContext();
        await restored;
        const others = stage.takeMessages().filter((message) => !/context (lost|successfully restored)/i.test(message));
        await stage.capture(scene);
        return [(await stage.capture(scene)).countDifferent(before, 1), others];
      });
      expect(changed).toEqual([0, []]);
    },
  );

  test("leaves what is translucent out of order-independent transparency, with one warning", async () => {
    const { messages, changed } = await run(async (stage) => {
      const { scene, storm, puddle } = helpers.yard.withGlass(
        await helpers.yard.createWorld(stage, { width: 64, height: 48 }),
      );
      // Haze is part of the opaque meshes, and stays.
      storm.rain.mist = 0;
      scene.useOrderIndependentTransparency = true;
      await stage.capture(scene);
      const peeled = await stage.capture(scene);
      storm.rain.opacity = puddle.level = 0;
      const withoutRain = await stage.capture(scene);
      storm.wetSurfaces.wetness = 0;
      const dry = await stage.capture(scene);
      return {
        changed: [withoutRain, dry].map((each) => each.countDifferent(peeled, 2)),
        messages: stage.takeMessages(),
      };
    });
    expect(messages).toEqual([expect.stringContaining("useOrderIndependentTransparency")]);
    expect(changed[0]).toBe(0);
    expect(changed[1]).toBeGreaterThan(500);
  });

  if (backEnd === "webgpu") {
    test("raises no GPU error when the ground's memory is due during a snapshot", async () => {
      const messages = await run(async (stage) => {
        const { matte, box, look } = helpers.level;
        const scene = await stage.scene({ width: 64, height: 48 });
        look(scene, [0, 2, -5], [0, 0, 0]);
        box(scene, [40, 1, 40], [0, -0.5, 0], matte(scene, 0.3));
        helpers.wet.rainless(scene).rate = 10;
        new CLOUDBURST.WetSurfaces({ time: 60 }).attach(scene);
        await stage.capture(scene);
        await stage.capture(scene);
        scene.getEngine().snapshotRendering = true;
        stage.render(scene, 20);
        return stage.takeMessages();
      });
      expect(messages).toEqual([expect.stringContaining("snapshotRendering")]);
    });

    test("warns once of snapshot rendering, and is right again after it", async () => {
      const { messages, changed } = await run(async (stage) => {
        const { scene } = helpers.yard.withGlass(await helpers.yard.createWorld(stage, { width: 64, height: 48 }));
        await stage.capture(scene);
        const before = await stage.capture(scene);
        scene.getEngine().snapshotRendering = true;
        stage.render(scene, 4);
        scene.getEngine().snapshotRendering = false;
        return { changed: (await stage.capture(scene)).countDifferent(before), messages: stage.takeMessages() };
      });
      expect(messages).toEqual([expect.stringContaining("snapshotRendering")]);
      expect(changed).toBe(0);
    });
  }

  if (backEnd === "webgl2") {
    test("says that WebGL 1 is not enough", async () => {
      const errors = await run(async (stage) => {
        const props = helpers.effects.addProps(await stage.scene({ engineOptions: { disableWebGL2Support: true } }));
        const messages = Object.entries(helpers.effects.EFFECTS).map(([name, { targets }]) => {
          try {
            new CLOUDBURST[name]().attach(props[targets[0]]);
          } catch (error) {
            return error.message.replace(name, "");
          }
        });
        await stage.capture(props.scene);
        return [...new Set(messages)];
      });
      expect(errors).toEqual([": WebGL2 or WebGPU is needed, and this engine runs on WebGL 1."]);
    });
  }
});
