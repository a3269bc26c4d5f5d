import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("rain in a game's pipeline", ({ run }) => {
  test("streaks stay as they are under TAA and depth of field, behind what hides them", async () => {
    const seen = await run(async (stage) => {
      const pipelines = {
        plain: (scene, cameras) => new BABYLON.PassPostProcess("pass", 1, cameras[0]),
        taa: (scene, cameras) => new BABYLON.TAARenderingPipeline("taa", scene, cameras),
        reprojectedTaa: (scene, cameras) =>
          (new BABYLON.TAARenderingPipeline("taa", scene, cameras).reprojectHistory = true),
        depthOfField: (scene, cameras) => {
          const pipeline = new BABYLON.DefaultRenderingPipeline("default", false, scene, cameras);
          Object.assign(pipeline, {
            imageProcessingEnabled: false,
            depthOfFieldEnabled: true,
            fxaaEnabled: false,
            samples: 4,
          });
          Object.assign(pipeline.depthOfField, { focusDistance: 500, fStop: 0.2, focalLength: 150 });
        },
      };
      const seen = {};
      for (const [name, add] of Object.entries(pipelines)) {
        const { scene, camera, rain } = await helpers.rain.setUp(stage);
        // It hides the top left quarter.
        helpers.rain.blackBox(scene, [1, 1, 0.01], [-0.5, 0.5, 0.15]);
        rain.shelter = false;
        add(scene, [camera]);
        await stage.capture(scene);
        let picture;
        for (let frame = 0; frame < 8; frame++) {
          rain.time = frame;
          picture = await stage.capture(scene);
        }
        const squares = (region) => picture.mean(region, (rgb) => rgb[1] ** 2);
        seen[name] = { open: Math.sqrt(squares([0.55, 0, 1, 1])), hidden: Math.sqrt(squares([0, 0, 0.45, 0.45])) };
      }
      return seen;
    });
    expect(seen.plain.open).toBeGreaterThan(3);
    for (const [name, { open, hidden }] of Object.entries(seen)) {
      expect([name, open / seen.plain.open, hidden < 0.2 * open]).toEqual([name, expect.closeTo(1, 1), true]);
    }
  });

  test("so they do in a frame graph, also once it is rebuilt, and TAA keeps none in its history", async () => {
    const seen = await run(async (stage) => {
      const { scene, camera, rain } = await helpers.rain.setUp(stage, { shelter: false }, { width: 192, height: 128 });
      helpers.rain.blackBox(scene, [1, 1, 0.01], [-0.5, 0.5, 0.15]);
      const graphs = [
        ["copy", 1],
        ["taa copy", 1],
        ["depthOfField", 1],
        ["taa depthOfField copy", 1],
        ["copy", 4],
        ["depthOfField taa copy", 4],
      ];
      const [seen, plain] = [{}, {}];
      for (const [steps, samples] of graphs) {
        const graph = await helpers.frameGraphs.useSteps(scene, camera, steps.split(" "), samples);
        await stage.capture(scene);
        await graph.buildAsync();
        let picture;
        for (let frame = 0; frame < 4; frame++) {
          rain.time = 4 + frame;
          picture = await stage.capture(scene);
        }
        const light = (region) => Math.sqrt(picture.mean(region, (rgb) => rgb[1] ** 2));
        const open = light([0.55, 0, 1, 1]);
        plain[samples] ??= open;
        const hidden = light([0, 0, 0.45, 0.45]) / open;
        rain.opacity = 0;
        const left = Math.max(...[0, 1].map(() => stage.frame(scene).count((rgb) => rgb[1] > 1)));
        rain.opacity = 1;
        seen[`${steps} ${samples}`] = { shows: open > 3, kept: open / plain[samples], hidden, left };
        scene.frameGraph = null;
        graph.dispose();
      }
      return seen;
    });
    const right = { shows: true, kept: expect.closeTo(1, 1), hidden: expect.closeTo(0, 0.4), left: 0 };
    expect(seen).toEqual(Object.fromEntries(Object.keys(seen).map((name) => [name, right])));
  });

  test("it is drawn in the level's rendering group, unless one is given", async () => {
    const { groups, pixels } = await run(async (stage) => {
      const { scene, rain, shoot } = await helpers.rain.setUp(stage);
      const { blackBox } = helpers.rain;
      blackBox(scene, [500, 500, 500], [0, 0, 0]).infiniteDistance = true;
      const level = blackBox(scene, [40, 40, 1], [0, 0, 20]);
      blackBox(scene, [0.1, 0.1, 0.5], [0.3, -0.3, 0.5]).renderingGroupId = 2;
      const [groups, pixels] = [[], []];
      for (const change of [() => {}, () => (level.renderingGroupId = 1), () => (rain.renderingGroupId = 0)]) {
        change();
        pixels.push((await shoot()).count((rgb) => rgb[1] > 8));
        groups.push(rain.renderingGroupId);
      }
      return { groups, pixels };
    });
    expect(groups).toEqual([0, 1, 0]);
    expect(pixels[0]).toBeGreaterThan(500);
    expect(pixels.slice(1)).toEqual([pixels[0], 0]);
  });

  test("a wall of Gaussian splats hides the rain behind it, and only that", async () => {
    const { mesh, splats, none } = await run(async (stage) => {
      const { scene, shoot } = await helpers.rain.setUp(stage, { shelter: false });
      const count = async () => (await shoot()).count((rgb) => rgb[1] > 8);
      const none = await count();
      const plane = helpers.rain.blackBox(scene, [4, 4, 0.01], [0, 0, 2]);
      const mesh = await count();
      plane.dispose();
      const data = new ArrayBuffer(1600 * 32);
      for (let index = 0; index < 1600; index++) {
        new Float32Array(data).set(
          [(index % 40) / 10 - 2, Math.floor(index / 40) / 10 - 2, 2, 0.12, 0.12, 0.01],
          index * 8,
        );
        new Uint8Array(data).set([60, 0, 0, 255, 255, 128, 128, 128], index * 32 + 24);
      }
      new BABYLON.GaussianSplattingMesh("wall", null, scene).updateData(data);
      // A worker sorts them first.
      while (stage.frame(scene).mean(undefined, (rgb) => rgb[0] - rgb[1]) < 20)
        await new Promise((resolve) => setTimeout(resolve, 30));
      return { mesh, none, splats: await count() };
    });
    expect(mesh).toBeLessThan(0.7 * none);
    expect(splats / mesh).toBeCloseTo(1, 1);
  });

  test("a frame graph's geometry pass leaves the effects out, and the frame has them all", async () => {
    const { pixels, different } = await run(async (stage) => {
      const { scene, camera } = await helpers.yard.createWorld(stage);
      await helpers.shelter.useFrameGraph(scene);
      await stage.capture(scene);
      const plain = await stage.capture(scene);
      const graph = scene.frameGraph;
      const { PREPASS_DEPTH_TEXTURE_TYPE, PREPASS_NORMAL_TEXTURE_TYPE, TEXTURETYPE_HALF_FLOAT, TEXTUREFORMAT_RGBA } =
        BABYLON.Constants;
      const textureDescriptions = [PREPASS_DEPTH_TEXTURE_TYPE, PREPASS_NORMAL_TEXTURE_TYPE].map((type) => ({
        type,
        textureType: TEXTURETYPE_HALF_FLOAT,
        textureFormat: TEXTUREFORMAT_RGBA,
      }));
      const objectList = { meshes: scene.meshes, particleSystems: [] };
      graph.addTask(
        Object.assign(new BABYLON.FrameGraphGeometryRendererTask("geometry", graph, scene), {
          camera,
          objectList,
          textureDescriptions,
        }),
      );
      graph.tasks.unshift(graph.tasks.pop());
      await graph.buildAsync();
      await stage.capture(scene);
      const picture = await stage.capture(scene);
      return { pixels: picture.count((rgb) => rgb[1] > 8), different: picture.countDifferent(plain, 4) };
    });
    expect(pixels).toBeGreaterThan(10_000);
    expect(different).toBeLessThan(50);
  });
});
