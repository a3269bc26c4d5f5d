import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("WetSurfaces", ({ run }) => {
  test("darkens each kind of material as Lekner and Dorf's formula says, and detach restores the picture", async () => {
    const seen = await run(async (stage) => {
      const { lookDown, tiles, linear, standard, pbr } = helpers.wet;
      const scene = await stage.scene();
      lookDown(scene);
      const open = Object.assign(new BABYLON.OpenPBRMaterial("open"), {
        specularRoughness: 0.9,
        baseColor: BABYLON.Color3.Gray(),
      });
      const laid = tiles([
        pbr({ metallic: 0, roughness: 0.9 }),
        pbr({ metallic: 0, roughness: 0.5, albedoColor: new BABYLON.Color3(0.05, 0.05, 0.05) }),
        pbr({ metallic: 0, roughness: 0.1 }),
        pbr({ metallic: 0.5, roughness: 0.9 }),
        pbr({ microSurface: 0.1, reflectivityColor: BABYLON.Color3.Black() }),
        open,
        standard(),
        Object.assign(standard(), { disableLighting: true, emissiveColor: BABYLON.Color3.Gray() }),
      ]);
      laid[6].mesh.material.freeze();
      const dry = await stage.capture(scene);
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0 });
      wet.attach(scene);
      await wet.whenReadyAsync();
      const ratios = (picture) => laid.map(({ region }) => linear(picture, region) / linear(dry, region));
      const derived = ratios(stage.frame(scene));
      const effects = helpers.resources.compiledEffects(scene).join();
      wet.porosity = 0.5;
      const given = ratios(stage.frame(scene));
      wet.wetness = 0;
      const changedWhenDry = stage.frame(scene).countDifferent(dry);
      const recompiled = helpers.resources.compiledEffects(scene).join() !== effects;
      wet.wetness = 1;
      stage.render(scene);
      wet.detach();
      return { derived, given, changedWhenDry, recompiled, changedAfter: stage.frame(scene).countDifferent(dry) };
    });
    const expectRatios = (ratios, expected) =>
      expect(ratios).toEqual(expected.map((ratio) => expect.closeTo(ratio, 1.2)));
    // The film's share p of trapped light, and a little more for the pores.
    const wet = (albedo, porosity) => ((1 - 0.47 * porosity) / (1 - 0.47 * porosity * albedo)) * (1 - 0.08 * porosity);
    const albedos = [0.5, 0.05, 0.5, 0.25, 0.5, 0.5, 0.5 ** 2.2, 0];
    const expected = (porosities) => albedos.map((albedo, index) => wet(albedo, porosities[index]));
    expectRatios(seen.derived, expected([1, 1, 0, 0.5, 1, 1, 1, 0]));
    expectRatios(seen.given, expected([0.5, 0.5, 0.5, 0.25, 0.5, 0.5, 0.5, 0]));
    expect(seen).toMatchObject({ changedWhenDry: 0, recompiled: false, changedAfter: 0 });
  });

  test("leaves what is dry mirroring the environment as Babylon has it, at any angle and roughness", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.wet.lookDown(scene);
      scene.lights[0].intensity = 0;
      await helpers.level.sunnyEnvironment(scene, { sun: 0 });
      const pbr = (roughness, metallic) => helpers.wet.pbr({ roughness, metallic });
      const open = Object.assign(new BABYLON.OpenPBRMaterial("open"), { specularRoughness: 0.3, baseMetalness: 1 });
      [pbr(0, 0), pbr(0.2, 0), pbr(0.1, 1), pbr(0.5, 1), pbr(1, 1), open].forEach((material, index) => {
        const ball = Object.assign(BABYLON.CreateSphere("ball", { diameter: 5 }), { material });
        ball.position.set(5.2 * (index % 3) - 5.2, -3, index < 3 ? 3 : -3);
      });
      // That filter is a blur that differs from driver to driver.
      scene.environmentBRDFTexture.anisotropicFilteringLevel = 1;
      const own = await stage.capture(scene);
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 0 });
      wet.attach(scene);
      await wet.whenReadyAsync();
      return { lit: own.count((rgb) => rgb[1] > 20), changed: stage.frame(scene).countDifferent(own, 2) };
    });
    expect(seen.lit).toBeGreaterThan(1000);
    expect(seen.changed).toBe(0);
  });

  test("deepens colours, leaves grass, cloth and skin matte, and draws trickles lighter than a dark wall", async () => {
    const seen = await run(async (stage) => {
      const { matte, look, rgbOf, sunnyEnvironment, box } = helpers.level;
      const scene = await stage.scene();
      await sunnyEnvironment(scene, { sky: [1, 1, 1], ground: [1, 1, 1], sun: 0 });
      const [stone, grass, cloth, skin] = [0, 1, 2, 3].map(() => matte(scene, 0.02));
      grass.albedoColor.set(0.02, 0.06, 0.01);
      Object.assign(cloth.sheen, { isEnabled: true, intensity: 0 });
      const ground = box(scene, [400, 1, 400], [0, -0.5, 0], stone);
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0.5, timeScale: 0 });
      wet.attach(scene);
      const dryAndWet = async (measure) => {
        wet.wetness = 0;
        const dry = await stage.capture(scene);
        wet.wetness = 1;
        return measure(dry, await stage.capture(scene));
      };
      look(scene, [0, 1, 0], [0, 1, 1]);
      const gloss = [];
      for (const material of [stone, grass, cloth, skin]) {
        ground.material = material;
        if (material === skin) ground.skeleton = new BABYLON.Skeleton("bones", "bones", scene);
        gloss.push(await dryAndWet((dry, soaked) => soaked.mean([0, 0.55, 1, 0.65]) - dry.mean([0, 0.55, 1, 0.65])));
      }
      Object.assign(ground, { skeleton: null, material: stone });
      stone.albedoColor.set(0.7, 0.3, 0.15);
      wet.pooling = 0;
      look(scene, [0, 1, 0], [0, 0, 0.1]);
      const deepening = await dryAndWet((...both) => both.map((picture) => rgbOf(picture)[0] / rgbOf(picture)[2]));
      box(scene, [9, 9, 1], [0, 4, 1.5], matte(scene, 0.02));
      look(scene, [0, 4, 0], [0, 4, 1]);
      const wall = await stage.capture(scene);
      const plain = wall.mean();
      const threads = [1, -1].map((sign) => wall.count((rgb) => sign * (rgb[1] - plain) > 12));
      return { gloss, deepening, threads };
    });
    for (const soft of seen.gloss.slice(1)) expect(soft).toBeLessThan(0.35 * seen.gloss[0]);
    expect(seen.deepening[1]).toBeGreaterThan(1.05 * seen.deepening[0]);
    expect(seen.threads[0]).toBeGreaterThan(100);
    expect(seen.threads[1]).toBe(0);
  });

  test("wets the terrain, mix and triplanar materials, and gives them their own shaders back", async () => {
    const seen = await run(async (stage) => {
      const { lookDown, tiles, linear } = helpers.wet;
      const scene = await stage.scene();
      lookDown(scene);
      const [grey, red] = [
        [128, 128, 128],
        [255, 0, 0],
      ].map((rgb) => BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(...rgb, 255), 1, 1));
      const layers = { diffuseTexture1: grey, diffuseTexture2: grey, diffuseTexture3: grey, diffuseTexture4: grey };
      const laid = tiles([
        Object.assign(new BABYLON.TerrainMaterial("terrain"), layers, { mixTexture: red }),
        Object.assign(new BABYLON.MixMaterial("mix"), layers, { mixTexture1: red }),
        Object.assign(new BABYLON.TriPlanarMaterial("triplanar"), {
          diffuseTextureX: grey,
          diffuseTextureY: grey,
          diffuseTextureZ: grey,
        }),
      ]);
      const dry = await stage.capture(scene);
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0 });
      wet.attach(scene);
      const soaked = await stage.capture(scene);
      wet.detach();
      const ratios = laid.map(({ region }) => linear(soaked, region) / linear(dry, region));
      return { ratios, changed: (await stage.capture(scene)).countDifferent(dry) };
    });
    expect(seen).toEqual({ ratios: [0, 1, 2].map(() => expect.closeTo(0.54, 1)), changed: 0 });
  });

  test("wets instances whose source has stayed in its container", async () => {
    const ratio = await run(async (stage) => {
      const { lookDown, tiles, linear, pbr } = helpers.wet;
      const scene = await stage.scene();
      lookDown(scene);
      const [{ mesh, region }] = tiles([pbr({ metallic: 0, roughness: 0.9 })]);
      mesh.createInstance("instance");
      scene.removeMesh(mesh);
      const dry = await stage.capture(scene);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0 }).attach(scene);
      return linear(await stage.capture(scene), region) / linear(dry, region);
    });
    expect(ratio).toBeCloseTo(0.64, 1);
  });

  test("wets only its own meshes, whoever shares their material, and whatever comes later", async () => {
    const seen = await run(async (stage) => {
      const { lookDown, tiles, linear, standard } = helpers.wet;
      const scene = await stage.scene();
      lookDown(scene);
      const shared = standard();
      const laid = tiles([shared, shared, shared, shared, shared, shared]);
      const [, excluded, model, cloned, multi, parsed] = laid.map(({ mesh }) => mesh);
      const dry = await stage.capture(scene);
      scene.freezeActiveMeshes();
      await stage.capture(scene);
      const look = async () => {
        const picture = await stage.capture(scene);
        return laid.map(({ region }) => Math.round((10 * linear(picture, region)) / linear(dry, region)));
      };
      const seen = {};
      model.addBehavior(new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, porosity: 0.25 }));
      seen.model = await look();
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, porosity: 1, exclude: [excluded] });
      wet.attach(scene);
      seen.scene = await look();
      wet.enabled = false;
      seen.disabled = await look();
      wet.enabled = true;
      scene.unfreezeActiveMeshes();
      cloned.material = shared.clone("clone");
      multi.material = new BABYLON.MultiMaterial("multi");
      multi.material.subMaterials = [standard()];
      parsed.material = BABYLON.Material.Parse(JSON.parse(JSON.stringify(shared.serialize())), scene, "");
      seen.later = await look();
      wet.exclude = (mesh) => mesh === cloned;
      seen.filtered = await look();
      return seen;
    });
    expect(seen).toEqual({
      model: [10, 10, 9, 10, 10, 10],
      scene: [5, 10, 9, 5, 5, 5],
      disabled: [10, 10, 9, 10, 10, 10],
      later: [5, 10, 9, 5, 5, 5],
      filtered: [5, 5, 9, 10, 5, 5],
    });
  });

  test("keeps sheltered ground dry behind a soft edge, with no acne and no seam", async () => {
    const seen = await run(async (stage) => {
      const { lookDown, blockProbe } = helpers.wet;
      const scene = await stage.scene();
      lookDown(scene, 8);
      const ground = BABYLON.CreateGround("ground", { width: 400, height: 400 });
      ground.material = await blockProbe(scene);
      const roof = BABYLON.CreateGround("roof", { width: 100, height: 100 });
      roof.position.set(-50, 3, 0);
      const rain = new CLOUDBURST.RainSystem({ rate: 0, quality: "low", adaptToView: false });
      rain.attach(scene);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, porosity: 1, quality: "low" }).attach(scene);
      const edge = await stage.capture(scene);
      const red = (picture, region) => picture.mean(region, (rgb) => rgb[0] / 255);
      const seen = {
        under: red(edge, [0, 0, 0.4, 1]),
        beyond: red(edge, [0.55, 0, 1, 1]),
        softMeters: edge.count((rgb) => rgb[0] > 60 && rgb[0] < 245) / 120 / 20,
      };
      lookDown(scene, 80);
      const far = stage.frame(scene);
      const row = Array.from({ length: 76 }, (_, x) => far.at(x, 60)[0]);
      seen.farEnd = row[0] / 255;
      seen.steepestStep = Math.max(...row.slice(1).map((value, x) => Math.abs(value - row[x]))) / 255;

      lookDown(scene, 8);
      roof.dispose();
      ground.rotation.set(0.5, 0, 0.6);
      ground.position.y = -8;
      seen.acne = stage.frame(scene).count((rgb) => rgb[0] > 55);
      const cabin = BABYLON.CreateBox("cabin", { width: 2, height: 50, depth: 3 });
      cabin.isVisible = false;
      rain.addDryVolume(cabin);
      seen.dryVolume = stage.frame(scene).count((rgb) => rgb[0] > 150) / 400;
      return seen;
    });
    expect(seen).toMatchObject({ under: 1, beyond: expect.closeTo(0.2), farEnd: expect.closeTo(0.2), acne: 0 });
    expect(seen.softMeters).toBeGreaterThan(0.1);
    expect(seen.steepestStep).toBeLessThan(0.15);
    expect(seen.dryVolume).toBeCloseTo(6, 0);
  });

  test("a passer-by leaves no dry spot, but an inflated mesh and a dry volume do", async () => {
    const seen = await run(async (stage) => {
      const { lookDown, linear, standard } = helpers.wet;
      const scene = await stage.scene();
      lookDown(scene, 8);
      BABYLON.CreateGround("ground", { width: 40, height: 40 }).material = standard();
      const dry = await stage.capture(scene);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, porosity: 1, quality: "low", timeScale: 0 }).attach(scene);
      const look = async (region = [0.49, 0.49, 0.51, 0.51]) =>
        linear(await stage.capture(scene), region) / linear(dry, region);
      const drone = BABYLON.CreateBox("drone", { width: 1.5, height: 0.2, depth: 1.5 });
      drone.material = scene.materials[0];
      drone.position.y = 3;
      const seen = { hovering: await look() };
      for (let frame = 0; frame < 12; frame++) stage.render(drone.translate(BABYLON.Axis.Y, 0.01).getScene());
      seen.flying = await look();
      drone.dispose();

      const balloon = BABYLON.CreateBox("balloon", { width: 2, height: 0.2, depth: 2 });
      balloon.material = standard();
      balloon.position.y = 5;
      const beside = [0.68, 0.49, 0.7, 0.51];
      seen.beside = await look(beside);
      balloon.addBehavior(new CLOUDBURST.InflateBehavior({ amount: 1.5 }));
      seen.besideInflated = await look(beside);
      scene.activeCamera.position.y = 10;
      seen.onInflated = await look(beside);
      scene.activeCamera.position.y = 2;
      const cabin = BABYLON.CreateBox("cabin", { size: 0.8 });
      cabin.position.x = -3.4;
      cabin.isVisible = false;
      helpers.wet.rainless(scene).dryVolumes = [cabin];
      seen.inDryVolume = await look([0.06, 0.49, 0.09, 0.51]);
      return seen;
    });
    const [dry, wet] = [expect.closeTo(1, 1), expect.closeTo(0.54, 1)];
    expect(seen).toMatchObject({
      hovering: dry,
      flying: wet,
      beside: wet,
      besideInflated: dry,
      onInflated: wet,
      inDryVolume: dry,
    });
  });

  test("standing water mirrors the sky as Fresnel says, and rings only while it rains", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene();
      scene.clearColor.set(1, 1, 1, 1);
      const camera = scene.activeCamera;
      const ground = BABYLON.CreateGround("ground", { width: 100, height: 100 });
      ground.material = helpers.wet.standard();
      ground.position.y = -0.5;
      const weather = helpers.wet.rainless(scene);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1, timeScale: 0 }).attach(scene);
      await stage.ready(scene);
      const reflectances = [80, 70, 45].map((degrees) => {
        camera.rotation.x = ((90 - degrees) * Math.PI) / 180;
        return stage.frame(scene).mean([0.4, 0.49, 0.6, 0.51], (rgb) => (rgb[0] / 255) ** 2.2);
      });
      const calm = stage.frame(scene);
      weather.rate = 30;
      return { reflectances, ringed: stage.frame(scene).countDifferent(calm, 8) };
    });
    expect(seen.reflectances).toEqual([0.398, 0.141, 0.023].map((schlick) => expect.closeTo(schlick, 1.5)));
    expect(seen.ringed).toBeGreaterThan(100);
  });

  test("under clouds, water mirrors them and not the environment that they hide", async () => {
    const [clear, clouded] = await run(async (stage) => {
      const scene = await stage.scene();
      scene.clearColor.set(0, 0, 1, 1);
      const faces = Array.from({ length: 6 }, () => new Uint8Array([255, 0, 0, 255]));
      scene.environmentTexture = new BABYLON.RawCubeTexture(scene, faces, 1);
      scene.environmentTexture.sphericalPolynomial = new BABYLON.SphericalPolynomial();
      scene.activeCamera.position.y = 1;
      const materials = [helpers.wet.pbr({ metallic: 0, roughness: 0.9 }), new BABYLON.OpenPBRMaterial("open")];
      for (const { mesh } of helpers.wet.tiles(materials)) mesh.position.z = 2;
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1, quality: "low" }).attach(scene);
      await stage.ready(scene);
      return [0, 1].map((share) => {
        helpers.wet.skyOf(scene).cloudCover = share;
        const picture = stage.frame(scene);
        return [picture.at(60, 85), picture.at(100, 85)];
      });
    });
    for (const [kind, [red, , blue]] of clear.entries()) {
      expect([red > 100, blue]).toEqual([true, 0]);
      expect(clouded[kind][0]).toBe(0);
      expect(Math.abs(clouded[kind][2] - red)).toBeLessThan(10);
    }
  });

  test("pools on the given share of level ground only, and runs down walls", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.wet.lookDown(scene, 32);
      const ground = BABYLON.CreateGround("ground", { width: 400, height: 400 });
      const probe = await helpers.wet.blockProbe(scene);
      ground.material = BABYLON.NodeMaterial.Parse(probe.serialize(), scene, "", probe.shaderLanguage);
      const seen = { withoutBehavior: (await stage.capture(scene)).at(80, 60) };
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, timeScale: 0 });
      wet.attach(scene);
      await stage.ready(scene);
      const water = (picture) => picture.mean(undefined, (rgb) => rgb[2] / 255);
      seen.shares = [0, 0.3, 0.7, 1].map((pooling) => water(stage.frame(Object.assign(wet, { pooling }).getScene())));
      wet.pooling = 0;
      seen.roughness = stage.frame(scene).mean(undefined, (rgb) => rgb[1] / 255);
      wet.pooling = 1;
      ground.rotation.z = 0.25;
      ground.position.y = -8;
      seen.onSlope = water(stage.frame(scene));

      helpers.wet.lookDown(scene, 1.2);
      scene.activeCamera.rotation.x = 0;
      ground.rotation.set(-Math.PI / 2, 0, 0);
      ground.position.set(0, 0, 2);
      const before = stage.frame(scene);
      seen.onWall = water(before);
      seen.changedWhilePaused = stage.frame(scene).countDifferent(before);
      wet.time = 0.2;
      const after = stage.frame(scene);
      seen.changedWithTime = after.countDifferent(before, 30);
      return seen;
    });
    expect(seen.withoutBehavior).toEqual([255, 204, 0]);
    expect(seen.shares).toEqual([0, expect.closeTo(0.3, 0.9), expect.closeTo(0.7, 0.9), expect.closeTo(1, 1.5)]);
    expect(seen.roughness).toBeLessThan(0.45);
    expect(seen).toMatchObject({ onSlope: 0, changedWhilePaused: 0 });
    expect(seen.onWall).toBeGreaterThan(0.01);
    expect(seen.onWall).toBeLessThan(0.25);
    expect(seen.changedWithTime).toBeGreaterThan(20);
  });
});
