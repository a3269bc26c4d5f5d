import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("the look of wet materials", ({ run }) => {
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

  test("wets an unsheltered overhang but not a ceiling, and runs more water down a wall as the rain grows", async () => {
    const { shares, drizzle, downpour } = await run(async (stage) => {
      const { matte, look, sunnyEnvironment, stillStorm } = helpers.level;
      const scene = await stage.scene();
      await sunnyEnvironment(scene, { sky: [1, 1, 1], ground: [1, 1, 1], sun: 0 });
      const wall = Object.assign(BABYLON.CreatePlane("wall", { size: 9 }), { material: matte(scene, 0.3) });
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, beads: 0, timeScale: 0 });
      wet.attach(scene);
      const rain = Object.assign(helpers.wet.rainless(scene), { rate: 30, shelter: false });
      const shares = [];
      for (const degrees of [0, 40, 85]) {
        wall.rotation.x = (-degrees * Math.PI) / 180;
        look(scene, [0, 3 * Math.sin(wall.rotation.x), -3 * Math.cos(wall.rotation.x)], [0, 0, 0]);
        wet.wetness = 0;
        const dry = (await stage.capture(scene)).mean();
        wet.wetness = 1;
        shares.push((await stage.capture(scene)).mean() / dry);
      }
      wet.detach();
      rain.enabled = false;
      wall.rotation.x = 0;
      // Rain would also fill the pores of a rough one.
      wall.material = matte(scene, 0.01, { roughness: 0.3 });
      look(scene, [0, 0, -3], [0, 0, 0]);
      const storm = stillStorm(scene, {
        wetSurfaces: { wetness: 1, beads: 0 },
        rain: { maxDrops: 1, mist: 0, wind: new BABYLON.Vector3(0, 0, 4) },
      });
      const glintAt = async (rate) => ((storm.rain.rate = rate), (await stage.capture(scene)).mean());
      return { shares, drizzle: await glintAt(0.1), downpour: await glintAt(50) };
    });
    expect(shares[0]).toBeLessThan(0.9);
    expect(shares[1]).toBeCloseTo(shares[0], 1);
    expect(shares[2]).toBeCloseTo(1, 2);
    expect(downpour / drizzle).toBeGreaterThan(1.05);
  });

  test("darkens a green wall as it does a red one, but a green bush, a hedge or a lawn as leaves", async () => {
    const shares = await run(async (stage) => {
      const { matte, look, rgbOf, sunnyEnvironment, box } = helpers.level;
      const scene = await stage.scene();
      await sunnyEnvironment(scene, { sky: [1, 1, 1], ground: [1, 1, 1], sun: 0 });
      const paint = matte(scene, 0, { metallicF0Factor: 0 });
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, beads: 0, timeScale: 0 });
      wet.attach(scene);
      const greenOverRed = async (mesh) => {
        const levels = [];
        for (const channel of [0, 1]) {
          paint.albedoColor.fromArray([0, 1, 2].map((each) => (each === channel ? 0.5 : 0.05)));
          levels.push(rgbOf(await stage.capture(scene), [0.4, 0.48, 0.6, 0.52])[channel]);
        }
        mesh.dispose();
        return (levels[1] / levels[0]) ** 2.2;
      };
      look(scene, [0, 0, -3], [0, 0, 0]);
      const wall = await greenOverRed(box(scene, [2, 2, 2], [0, 0, 0], paint));
      const bush = await greenOverRed(
        Object.assign(BABYLON.CreateSphere("ball", { diameter: 1.4 }), { material: paint }),
      );
      look(scene, [0, 3, -1], [0, 0, 0]);
      const lawn = await greenOverRed(box(scene, [9, 0.1, 9], [0, 0, 0], paint));
      look(scene, [0, 0, -3], [0, 0, 0]);
      paint.name = "hedge";
      return { wall, leaves: [bush, lawn, await greenOverRed(box(scene, [2, 2, 2], [0, 0, 0], paint))] };
    });
    expect(Math.abs(shares.wall - 1)).toBeLessThan(0.15);
    expect(Math.max(...shares.leaves)).toBeLessThan(0.65);
  });
});
