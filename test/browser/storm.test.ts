import { describeOnBackEnds, testWithModels } from "../harness/backEnds.js";

describeOnBackEnds("Storm", ({ run }) => {
  test("clouds hide the sky box and nothing else, drift, flash, part, and leave no trace", async () => {
    const result = await run(async (stage) => {
      const { Color3, Vector3 } = BABYLON;
      const scene = await stage.scene();
      scene.activeCamera.rotation.x = -0.5;
      new BABYLON.HemisphericLight("sky", Vector3.Up());
      const paint = (mesh, color) => {
        mesh.material = new BABYLON.StandardMaterial("paint");
        Object.assign(mesh.material, { disableLighting: true, emissiveColor: color, backFaceCulling: false });
        return mesh;
      };
      paint(BABYLON.CreateBox("skyBox", { size: 1000 }), Color3.Blue());
      paint(BABYLON.CreateBox("far tower", { size: 30 }), Color3.Red()).position.set(-100, 200, 400);
      const sprites = new BABYLON.SpriteManager("sprites", "", 1, 1, scene);
      sprites.texture = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array([0, 255, 0, 255]), 1, 1, scene);
      sprites.disableDepthWrite = true;
      new BABYLON.Sprite("smoke", sprites).position.set(2, 4, 3);
      const counts = (picture) =>
        [0, 1, 2].map((channel) => picture.count((rgb) => rgb.every((v, c) => v === (c === channel ? 255 : 0))));
      while (counts(await stage.capture(scene))[1] === 0) await new Promise((resolve) => setTimeout(resolve, 20));
      const before = stage.frame(scene);

      const dry = { rate: 0, gloom: 1 };
      const storm = new CLOUDBURST.Storm({ preset: dry, wetSurfaces: false, timeScale: 0, rain: { enabled: false } });
      storm.attach(scene);
      const overcast = await stage.capture(scene);
      const sky = [0.4, 0, 0.6, 1];
      const at = (time) => ((storm.time = time), stage.frame(scene));
      const [soon, later, again] = [at(0.1), at(20), at(0)];
      storm.lightning.strike(new Vector3(900, 0, 600));
      const flash = stage.frame(scene);
      storm.time = -5;
      storm.preset = { ...dry, cloudCover: 0.45 };
      const broken = await stage.capture(scene);
      storm.clouds = false;
      const cloudless = stage.frame(scene);
      storm.clouds = true;
      storm.preset = dry;
      stage.render(scene);
      storm.detach();
      const mean = overcast.mean(sky);
      return {
        before: counts(before),
        overcast: counts(overcast),
        broken: counts(broken),
        mean,
        deviation: Math.sqrt(overcast.mean(sky, (rgb) => (rgb[1] - mean) ** 2)),
        moved: [soon, later].map((picture) => picture.countDifferent(overcast, 6)),
        flashed: [0, 0.8].map(
          (left) => flash.mean([left, 0, left + 0.2, 0.3]) / overcast.mean([left, 0, left + 0.2, 0.3]),
        ),
        changed: [
          again.countDifferent(overcast),
          cloudless.countDifferent(before),
          stage.frame(scene).countDifferent(before),
        ],
      };
    });
    const [tower, sprite, sky] = result.before;
    expect(Math.min(tower, sprite)).toBeGreaterThan(50);
    expect(result.overcast).toEqual([tower, sprite, 0]);
    expect(result.broken.slice(0, 2)).toEqual([tower, sprite]);
    expect(result.broken[2] / sky).toBeGreaterThan(0.03);
    expect(result.broken[2] / sky).toBeLessThan(0.8);
    expect(result.mean).toBeGreaterThan(30);
    expect(result.mean).toBeLessThan(100);
    expect(result.deviation).toBeGreaterThan(6);
    expect(result.moved[0]).toBeLessThan(200);
    expect(result.moved[1]).toBeGreaterThan(5000);
    expect(result.flashed[0]).toBeGreaterThan(1.2);
    expect(result.flashed[1]).toBeGreaterThan(1.2 * result.flashed[0]);
    expect(result.changed).toEqual([0, 0, 0]);
  });

  test("fog meets the clouds without a seam, in any depth mode and under a second camera", async () => {
    const results = await run(async (stage) => {
      const results = [];
      for (const depth of ["reversed", "logarithmic"]) {
        const scene = await stage.scene({ width: 64, height: 48 });
        scene.getEngine().useReverseDepthBuffer = depth === "reversed";
        scene.useRightHandedSystem = depth === "reversed";
        scene.activeCamera.position.y = 2;
        Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0.1, fogColor: BABYLON.Color3.White() });
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
        const ground = BABYLON.CreateGround("ground", { width: 2000, height: 2000 });
        // With logarithmic depth, WebGPU loses triangles that reach behind the eye.
        if (depth === "logarithmic") ground.position.z = 997;
        ground.material = new BABYLON.StandardMaterial("ground");
        ground.material.diffuseColor = BABYLON.Color3.Red();
        ground.material.useLogarithmicDepth = depth === "logarithmic";
        const weapon = new BABYLON.FreeCamera("weapon", BABYLON.Vector3.Zero());
        [ground.layerMask, weapon.layerMask] = [1, 2];
        scene.activeCameras = [scene.activeCamera, weapon];
        const preset = { rate: 0, gloom: 1 };
        new CLOUDBURST.Storm({ preset, wetSurfaces: false, lightning: false, rain: { enabled: false } }).attach(scene);
        const picture = await stage.capture(scene);
        results.push({
          above: picture.at(32, 23),
          below: picture.at(32, 24),
          near: picture.at(32, 47),
          cloudy: picture.count((rgb) => Math.abs(rgb[1] - picture.at(32, 23)[1]) > 8, [0, 0, 1, 0.25]),
        });
      }
      return results;
    });
    for (const { above, below, near, cloudy } of results) {
      expect(above[1]).toBeGreaterThan(50);
      expect(above[1]).toBeLessThan(120);
      expect(Math.max(...above.map((value, channel) => Math.abs(value - below[channel])))).toBeLessThan(5);
      expect(near[0]).toBeGreaterThan(1.5 * near[1]);
      expect(cloudy).toBeGreaterThan(100);
    }
  });

  test("the environment's light on a frozen material is dimmed, and comes back", async () => {
    const [before, dimmed, after] = await run(async (stage) => {
      const scene = await stage.scene({ width: 32, height: 32 });
      const face = new Uint8Array(4 * 4 * 4).fill(200);
      scene.environmentTexture = new BABYLON.RawCubeTexture(scene, Array(6).fill(face), 4);
      scene.environmentTexture.sphericalPolynomial = new BABYLON.SphericalPolynomial();
      scene.environmentTexture.sphericalPolynomial.addAmbient(new BABYLON.Color3(0.6, 0.6, 0.6));
      const material = (BABYLON.CreatePlane("wall", { size: 20 }).material = new BABYLON.PBRMaterial("wall"));
      await stage.capture(scene);
      material.freeze();
      const before = (await stage.capture(scene)).mean();
      const storm = new CLOUDBURST.Storm({ rain: { enabled: false }, wetSurfaces: false, lightning: false });
      storm.attach(scene);
      const dimmed = (await stage.capture(scene)).mean();
      storm.detach();
      return [before, dimmed, stage.frame(scene).mean()];
    });
    expect(dimmed).toBeLessThan(0.75 * before);
    expect(after).toBe(before);
  });

  test("a puddle mirrors the clouds and the bolt", async () => {
    const result = await run(async (stage) => {
      const scene = await stage.scene();
      scene.activeCamera.position.y = 1;
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      new CLOUDBURST.PuddleDecal({ size: 40, swirl: 0, opacity: 0, timeScale: 0 }).attach(scene);
      const storm = new CLOUDBURST.Storm({ rain: { enabled: false }, wetSurfaces: false, timeScale: 0 });
      storm.attach(scene);
      await stage.capture(scene);
      const first = await stage.capture(scene);
      storm.seed = 2;
      const second = stage.frame(scene);
      storm.lightning.strike(new BABYLON.Vector3(200, 0, 600));
      const flash = stage.frame(scene);
      const brightestColumn = (top, bottom) => {
        const columns = Array.from({ length: 80 }, (_, x) => flash.mean([x / 80, top, (x + 1) / 80, bottom]));
        return columns.indexOf(Math.max(...columns));
      };
      return {
        otherClouds: second.countDifferent(first, 3, [0, 0.62, 1, 0.8]),
        bolt: brightestColumn(0.35, 0.39),
        mirroredBolt: brightestColumn(0.61, 0.65),
      };
    });
    expect(result.otherClouds).toBeGreaterThan(300);
    expect(result.bolt).toBeGreaterThan(50);
    expect(Math.abs(result.mirroredBolt - result.bolt)).toBeLessThanOrEqual(2);
  });

  test("a sky box is drawn in a puddle's mirror only while the clouds have gaps", async () => {
    const draws = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.level.look(scene, [0, 1.5, -4], [0, 0, 0]);
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      const skyBox = BABYLON.CreateBox("skyBox", { size: 1000 });
      skyBox.material = Object.assign(new BABYLON.StandardMaterial("sky"), {
        disableLighting: true,
        backFaceCulling: false,
      });
      new CLOUDBURST.PuddleDecal({ size: 3 }).attach(scene);
      const storm = new CLOUDBURST.Storm({ preset: { rate: 0 }, wetSurfaces: false, timeScale: 0 });
      storm.attach(scene);
      let count = 0;
      skyBox.onBeforeDrawObservable.add(() => count++);
      const draws = [];
      for (const cloudCover of [1, 0.5, 1]) {
        storm.preset = { rate: 0, cloudCover };
        await stage.capture(scene);
        count = 0;
        stage.render(scene);
        draws.push(count);
      }
      return draws;
    });
    expect(draws).toEqual([0, 2, 0]);
  });

  test.each([
    ["the prepass", false],
    ["the geometry buffer", true],
  ])("a sky box behind the clouds still gives SSAO2 a depth, on %s", async (_name, onGeometryBuffer) => {
    const { depth, plain, occluded } = await run(async (stage, onGeometryBuffer) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      BABYLON.CreateBox("skyBox", { size: 1000 }).material = Object.assign(new BABYLON.StandardMaterial("sky"), {
        disableLighting: true,
        backFaceCulling: false,
      });
      new CLOUDBURST.Storm({ preset: { rate: 0, cloudCover: 1 }, wetSurfaces: false, timeScale: 0 }).attach(scene);
      const plain = (await stage.capture(scene)).mean();
      new BABYLON.SSAO2RenderingPipeline("ssao", scene, 1, [scene.activeCamera], onGeometryBuffer);
      await stage.capture(scene);
      await stage.capture(scene);
      const occluded = (await stage.capture(scene)).mean();
      const { prePassRenderer: prePass, geometryBufferRenderer: buffer } = scene;
      const depths = onGeometryBuffer
        ? buffer.getGBuffer().textures[0]
        : prePass.getRenderTarget().textures[prePass.getIndex(BABYLON.Constants.PREPASS_DEPTH_TEXTURE_TYPE)];
      return { depth: Math.min(...(await helpers.inflatePasses.readDepths(depths))), plain, occluded };
    }, onGeometryBuffer);
    // The camera stands 5 m behind the box's middle.
    expect(depth).toBeCloseTo(505, -1);
    expect(plain).toBeGreaterThan(20);
    expect(occluded / plain).toBeCloseTo(1, 1);
  });

  testWithModels("with no options it turns a sunny level ominous and leaves a night dark", async () => {
    const views = await run(async (stage) => {
      const scene = await stage.scene({ width: 240, height: 135 });
      const setHour = await helpers.village.build(scene);
      const [sky, house, ground] = [
        [0.55, 0, 1, 0.45],
        [0.2, 0.45, 0.45, 0.75],
        [0, 0.9, 1, 1],
      ];
      const colorfulness = (rgb) => Math.max(...rgb) - Math.min(...rgb);
      const describe = (picture) => ({
        sky: picture.mean(sky),
        skyColor: picture.mean(sky, colorfulness),
        whole: picture.mean(),
        house: picture.mean(house),
        ground: picture.mean(ground),
      });
      // A material learns of a new environment only in a frame, and draws with its old shader meanwhile.
      const settled = () => (stage.render(scene), scene.incrementRenderId(), stage.capture(scene));
      const views = [];
      for (const withSkyBox of [false, true]) {
        const dry = {};
        for (const hour of ["day", "night"]) {
          await setHour(hour, withSkyBox);
          dry[hour] = await settled();
        }
        const storm = new CLOUDBURST.Storm();
        storm.attach(scene);
        for (const hour of ["day", "night"]) {
          await setHour(hour, withSkyBox);
          storm.time = 30;
          const [first, second] = [await stage.capture(scene), stage.frame(scene)];
          views.push({
            hour,
            dry: describe(dry[hour]),
            wet: describe(first),
            raining: first.countDifferent(second, 4, sky),
          });
        }
        storm.lightning.strike(new BABYLON.Vector3(250, 0, 700));
        views.at(-1).boltThroughMist = stage.frame(scene).count((rgb) => Math.min(...rgb) > 230, [0.6, 0.5, 0.9, 0.6]);
        storm.detach();
        views.at(-1).changedByDetach = (await settled()).countDifferent(dry.night);
      }
      return views;
    });
    for (const { hour, dry, wet, raining, boltThroughMist, changedByDetach } of views) {
      expect(wet.skyColor).toBeLessThan(20);
      if (hour === "night") {
        expect(wet.sky).toBeLessThan(30);
        expect(wet.whole).toBeLessThan(40);
        expect(wet.ground).toBeLessThan(dry.ground);
        expect(boltThroughMist).toBeGreaterThan(3);
        expect(wet.house).toBeGreaterThan(0.5 * dry.house);
        expect(changedByDetach).toBe(0);
        continue;
      }
      for (const part of ["sky", "house", "ground"]) {
        expect(wet[part]).toBeLessThan(0.7 * dry[part]);
        expect(wet[part]).toBeGreaterThan(0.2 * dry[part]);
      }
      expect(raining).toBeGreaterThan(200);
    }
  });
});
