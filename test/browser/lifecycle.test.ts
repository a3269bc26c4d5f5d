import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("lifecycle", ({ run }) => {
  test("each behavior restores the picture and the resources, and compiles nothing after its first round", async () => {
    const results = await run(async (stage) => {
      const { compiledEffects, countResources } = helpers.resources;
      const props = helpers.effects.addProps(await stage.scene({ width: 64, height: 48 }));
      const { scene } = props;
      const original = await stage.capture(scene);
      // The engine makes these on first use and keeps them.
      void [scene.getEngine().emptyTexture, scene.getEngine().emptyCubeTexture];
      const found = [];
      for (const [name, { targets, options }] of Object.entries(helpers.effects.EFFECTS)) {
        const before = await countResources(scene);
        const behavior = new CLOUDBURST[name](options);
        const effects = [];
        for (let round = 0; round < 100; round++) {
          behavior.attach(props[targets.at(-1)]);
          const drawn = round < 2 || round === 99;
          if (drawn) await stage.capture(scene);
          behavior.detach();
          if (!drawn) continue;
          await stage.capture(scene);
          // Babylon frees an effect at the end of a frame after a timeout.
          await new Promise((resolve) => setTimeout(resolve, 20));
          stage.render(scene);
          effects.push(compiledEffects(scene).length);
        }
        const changed = (await stage.capture(scene)).countDifferent(original);
        found.push({
          name,
          changed,
          grown: Math.max(0, effects[2] - effects[0]),
          before,
          after: await countResources(scene),
        });
      }
      return found;
    });
    for (const result of results) expect(result).toEqual({ ...result, changed: 0, grown: 0, after: result.before });
  });

  test("each behavior can go while its shaders compile, without an error", async () => {
    const changed = await run(async (stage) => {
      const props = helpers.effects.addProps(await stage.scene({ width: 64, height: 48 }));
      const original = await stage.capture(props.scene);
      for (const [name, { targets, options }] of Object.entries(helpers.effects.EFFECTS)) {
        const behavior = new CLOUDBURST[name](options);
        behavior.attach(props[targets.at(-1)]);
        const ready = behavior.whenReadyAsync();
        behavior.dispose();
        await ready;
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
      return (await stage.capture(props.scene)).countDifferent(original);
    });
    expect(changed).toBe(0);
  });

  test("no shader is compiled after whenReadyAsync, whatever numbers change", async () => {
    const late = await run(async (stage) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      const storm = helpers.yard.addStorm(scene);
      const { inflate, shatter, puddle } = helpers.yard.addYard(scene, scene.activeCamera);
      Object.assign(inflate, { amount: 0 });
      Object.assign(shatter, { progress: 0 });
      await Promise.all([storm, inflate, shatter, puddle].map((behavior) => behavior.whenReadyAsync()));
      await scene.whenReadyAsync();
      const compiled = new Set(Object.values(scene.getEngine()._compiledEffects));
      const found = new Set();
      storm.timeScale = puddle.timeScale = 1;
      for (const share of [0, 0.3, 1, 0, 0.5]) {
        inflate.amount = inflate.roundness = shatter.progress = storm.dimming = storm.wetSurfaces.wetness = share;
        puddle.level = puddle.opacity = storm.rain.mist = storm.rain.color.r = storm.wetSurfaces.pooling = 1 - share;
        storm.rain.rate = storm.rain.wind.x = 20 * share;
        storm.lightning.strike();
        puddle.splash(puddle.position);
        stage.render(scene, 3);
        await stage.capture(scene);
        for (const [name, effect] of Object.entries(scene.getEngine()._compiledEffects)) {
          if (!compiled.has(effect)) found.add(name.slice(0, 200));
        }
      }
      return [...found];
    });
    expect(late).toEqual([]);
  });

  test("a scene's picture does not change with the weather of another scene or engine", async () => {
    const changed = await run(async (stage) => {
      const { addProps } = helpers.effects;
      const { scene, ground } = addProps(await stage.scene({ width: 64, height: 48 }));
      ground.addBehavior(new CLOUDBURST.PuddleDecal({ size: 4, timeScale: 0 }));
      const before = await stage.capture(scene);
      const sibling = new BABYLON.Scene(scene.getEngine());
      new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), sibling);
      for (const other of [sibling, await stage.scene({ width: 8, height: 8 })]) {
        addProps(other);
        new CLOUDBURST.RainSystem({ rate: 100, maxDrops: 100, time: 5 }).attach(other);
        await stage.capture(other);
      }
      return (await stage.capture(scene)).countDifferent(before);
    });
    expect(changed).toBe(0);
  });

  test("a scene saved with everything attached opens as the user's own scene", async () => {
    const { saved, bare, changed } = await run(async (stage) => {
      const { scene, storm, inflate, shatter, puddle } = await helpers.yard.createWorld(stage);
      await stage.capture(scene);
      const json = JSON.stringify(await BABYLON.SceneSerializer.SerializeAsync(scene));
      for (const behavior of [storm, inflate, shatter, puddle]) behavior.dispose();
      const original = await stage.capture(scene);
      CLOUDBURST.registerCloudburst();
      const opened = await BABYLON.LoadSceneAsync(`data:${json}`, scene.getEngine(), { pluginExtension: ".babylon" });
      const contents = (each) =>
        [each.meshes, each.cameras, each.lights, each.skeletons, each.geometries].map((list) => list.length);
      return {
        saved: contents(opened),
        bare: contents(scene),
        changed: (await stage.capture(opened)).countDifferent(original, 1),
      };
    });
    expect(saved).toEqual(bare);
    expect(changed).toBe(0);
  });

  test("every node graph of ours is saved and parsed back whole", async () => {
    const graphs = await run(async (stage) => {
      const { scene } = await helpers.yard.createWorld(stage, { width: 8, height: 8 });
      await stage.ready(scene);
      const blocks = (material) => material.attachedBlocks.map((block) => block.getClassName()).sort();
      const found = [];
      for (const material of scene.materials.filter((each) => each instanceof BABYLON.NodeMaterial)) {
        const saved = JSON.parse(JSON.stringify(material.serialize()));
        const parsed = BABYLON.NodeMaterial.Parse(saved, scene, "", material.shaderLanguage);
        if (parsed.buildIsInProgress) await new Promise((resolve) => parsed.onBuildObservable.addOnce(resolve));
        const lines = (each) => each.compiledShaders.split(";").length;
        found.push({
          name: material.name,
          ours: [blocks(material), lines(material)],
          parsed: [blocks(parsed), lines(parsed)],
        });
      }
      return found;
    });
    expect(graphs.length).toBeGreaterThanOrEqual(4);
    for (const graph of graphs) expect(graph).toEqual({ ...graph, parsed: graph.ours });
  });
});
