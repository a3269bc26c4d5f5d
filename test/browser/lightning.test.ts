import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("Lightning", ({ run }) => {
  test("a strike draws a bolt before the sky box, lights the scene from its side, and compiles nothing", async () => {
    const result = await run(async (stage) => {
      const { Vector3 } = BABYLON;
      const scene = await stage.scene({ width: 240, height: 160 });
      scene.activeCamera.maxZ = 300;
      new BABYLON.HemisphericLight("night", Vector3.Up()).intensity = 0.1;
      BABYLON.CreateSphere("ball", { diameter: 1.4 }).position.y = -1.2;
      const wall = BABYLON.CreatePlane("wall", { width: 10, height: 0.3 });
      wall.position.y = 1;
      const skyBox = BABYLON.CreateBox("skyBox", { size: 100, sideOrientation: BABYLON.Mesh.BACKSIDE });
      skyBox.infiniteDistance = true;
      wall.material = skyBox.material = new BABYLON.StandardMaterial("black");
      wall.material.disableLighting = true;
      const before = await stage.capture(scene);
      const resources = await helpers.resources.countResources(scene);

      const lightning = new CLOUDBURST.Lightning({ strikesPerMinute: 0, timeScale: 0 });
      lightning.attach(scene);
      await lightning.whenReadyAsync();
      const idle = stage.frame(scene);
      const compiled = () => [
        helpers.resources.compiledEffects(scene).length,
        BABYLON.WebGPUCacheRenderPipeline.NumCacheMiss,
      ];
      const compiledBefore = compiled();
      const strike = (x, z) => {
        lightning.strike(new Vector3(x, -3, z));
        return stage.frame(scene);
      };
      const [ahead, left, right] = [strike(0, 600), strike(-600, 0), strike(600, 0)];
      const compiledAfter = compiled();
      lightning.detach();

      const white = (rgb) => Math.min(...rgb) > 200;
      const rows = Array.from({ length: 36 }, (_, row) => [0, (44 + row) / 160, 1, (45 + row) / 160]).slice(6);
      const sides = (picture) => [picture.mean([0.41, 0.76, 0.44, 0.8]), picture.mean([0.56, 0.76, 0.59, 0.8])];
      return {
        changedWhileIdle: idle.countDifferent(before),
        gaps: rows.filter((row) => ahead.count(white, row) === 0).length,
        atFoot: ahead.count(white, [0.47, 0.48, 0.53, 0.51]),
        throughWall: ahead.count((rgb) => rgb[2] > 0, [0, 0.24, 1, 0.28]),
        sky: { near: ahead.mean([0.3, 0, 0.7, 0.2]), facingAway: left.mean([0.8, 0, 1, 0.2]) },
        ball: { idle: sides(idle), left: sides(left), right: sides(right) },
        compiledBefore,
        compiledAfter,
        changedByDetach: stage.frame(scene).countDifferent(before),
        resources: [resources, await helpers.resources.countResources(scene)],
      };
    });
    expect(result).toMatchObject({ changedWhileIdle: 0, gaps: 0, throughWall: 0, changedByDetach: 0 });
    expect(result.atFoot).toBeGreaterThan(0);
    expect(result.sky.facingAway).toBeGreaterThan(4);
    expect(result.sky.near).toBeGreaterThan(3 * result.sky.facingAway);
    const { idle, left, right } = result.ball;
    expect(left[0] - idle[0]).toBeGreaterThan(60);
    expect(left[0]).toBeGreaterThan(2 * left[1]);
    expect(right[1]).toBeGreaterThan(2 * right[0]);
    expect(result.compiledAfter).toEqual(result.compiledBefore);
    expect(result.resources[1]).toEqual(result.resources[0]);
  });

  test("a flash casts shadows and reaches indoors only weakly, and a bolt's core is a pixel or two wide", async () => {
    const seen = await run(async (stage) => {
      const { matte, box, look, around } = helpers.level;
      const scene = await stage.scene({ width: 480, height: 270 });
      new BABYLON.HemisphericLight("night", BABYLON.Vector3.Up()).intensity = 0.05;
      const stone = matte(scene, 0.5);
      const ground = box(scene, [40, 1, 40], [0, -0.5, 0], stone);
      box(scene, [6, 0.2, 8], [-6, 3, 0], stone);
      box(scene, [0.2, 3, 8], [-3, 1.5, 0], stone);
      box(scene, [0.2, 3, 8], [6, 1.5, 0], stone);
      look(scene, [0, 3, -16], [0, 0, 0]);
      const lightning = new CLOUDBURST.Lightning({ strikesPerMinute: 0, timeScale: 0 });
      lightning.attach(scene);
      const dark = await stage.capture(scene);
      lightning.strike(new BABYLON.Vector3(600, 0, 0));
      const lit = stage.frame(scene);
      const lift = (x) =>
        helpers.wet.linear(lit, around(scene, [x, 0, -1])) - helpers.wet.linear(dark, around(scene, [x, 0, -1]));
      const lifts = { open: lift(-0.5), shadow: lift(4), indoors: lift(-6) };
      ground.dispose();
      look(scene, [0, 9, 0], [0, 10, 4]);
      lightning.strike(new BABYLON.Vector3(0, 0, 500));
      const bolt = stage.frame(scene);
      // Across a slanting stretch, a row is longer than the core is wide.
      const widths = Array.from({ length: 100 }, (_, row) =>
        bolt.count((rgb) => rgb[0] > 190, [0, (100 + row) / 270, 1, (101 + row) / 270]),
      );
      return { lifts, width: widths.sort((a, b) => a - b)[50] };
    });
    expect(seen.lifts.open).toBeGreaterThan(0.1);
    expect(seen.lifts.shadow).toBeLessThan(0.25 * seen.lifts.open);
    expect(seen.lifts.indoors).toBeLessThan(0.25 * seen.lifts.open);
    expect([1, 2]).toContain(seen.width);
  });

  test("a material with all its lights in use keeps each of them, and still shows the flash", async () => {
    const steps = await run(async (stage) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      const material = (BABYLON.CreatePlane("wall", { size: 20 }).material = new BABYLON.StandardMaterial("wall"));
      const addLamp = (index) => {
        const lamp = new BABYLON.PointLight("lamp", new BABYLON.Vector3(index - 2, (index % 2) - 0.5, -1));
        lamp.intensity = 0.15;
      };
      const lightning = new CLOUDBURST.Lightning({ strikesPerMinute: 0, timeScale: 0 });
      // A material learns of a change of lights only in a frame.
      const settled = () => (stage.render(scene), scene.incrementRenderId(), stage.capture(scene));
      const check = async (change) => {
        lightning.attach(scene);
        await stage.capture(scene);
        change();
        const idle = await settled();
        const effects = helpers.resources.compiledEffects(scene).length;
        lightning.strike(new BABYLON.Vector3(0, 0, -500));
        const brighter = stage.frame(scene).mean() - idle.mean();
        const compiled = helpers.resources.compiledEffects(scene).length - effects;
        lightning.detach();
        const plain = await settled();
        const { maxSimultaneousLights: limit } = material;
        return {
          changed: idle.countDifferent(plain, 1),
          lit: plain.mean() > 20,
          flashed: brighter > 60,
          compiled,
          limit,
        };
      };
      [0, 1, 2].forEach(addLamp);
      const steps = [await check(() => addLamp(3)), await check(() => addLamp(4))];
      material.freeze();
      return [...steps, await check(() => {})];
    });
    expect(steps).toEqual(Array(3).fill({ changed: 0, lit: true, flashed: true, compiled: 0, limit: 4 }));
  });

  test("no part of the picture flashes more than three times a second by either clock, whatever drives it", async () => {
    const results = await run(async (stage) => {
      const { Lightning } = CLOUDBURST;
      const scene = await stage.scene({ width: 32, height: 24 });
      scene.useConstantAnimationDeltaTime = false;
      new BABYLON.HemisphericLight("night", BABYLON.Vector3.Up()).intensity = 0.1;
      BABYLON.CreateSphere("ball", { diameter: 3, segments: 6 });
      const side = (frame) => new BABYLON.Vector3(frame % 2 ? 300 : -300, 0, 0);
      const abuses = {
        "strikes from alternate sides": [[{ strikesPerMinute: 0 }], ([one], frame) => one.strike(side(frame))],
        "a racing clock": [[{ strikesPerMinute: 600, timeScale: 30 }], () => {}],
        "scrubbed time": [[{ strikesPerMinute: 120 }], ([one], frame) => (one.time = (frame * 7.31) % 23)],
        "several at once": [[1, 2, 3, 4].map((seed) => ({ seed, strikesPerMinute: 200 })), () => {}],
      };
      const realNow = performance.now.bind(performance);
      const results = [];
      let wall = realNow();
      const measure = async (name, sceneStep, wallStep) => {
        const [options, drive] = abuses[name];
        const all = options.map((each) => new Lightning({ ...each, intensity: 3 }));
        for (const each of all) each.attach(scene);
        await stage.ready(scene);
        scene.getEngine().getDeltaTime = () => sceneStep;
        if (wallStep) performance.now = () => wall;
        const frames = [];
        const began = performance.now();
        while (wallStep ? frames.length < 36 : performance.now() - began < 1500) {
          drive(all, frames.length);
          wall += wallStep;
          frames.push({ picture: stage.frame(scene), scene: frames.length * sceneStep, wall: performance.now() });
        }
        delete performance.now;
        for (const each of all) each.detach();
        const counts = ["scene", "wall"].flatMap((clock) =>
          Array.from({ length: 32 * 24 }, (_, pixel) =>
            helpers.flashes.mostFlashesInASecond(
              frames.map(({ picture }) => helpers.flashes.relativeLuminance(picture.at(pixel % 32, pixel / 32))),
              frames.map((frame) => frame[clock] / 1000),
            ),
          ),
        );
        results.push({ name, sceneStep, wallStep, most: Math.max(...counts) });
      };
      await measure("strikes from alternate sides", 250, 0);
      wall = realNow();
      for (const name of Object.keys(abuses)) {
        await measure(name, 70, 400);
        await measure(name, 130, 70);
      }
      return results;
    });
    expect(results.filter(({ most }) => most > 3 || most === 0)).toEqual([]);
  });
});
