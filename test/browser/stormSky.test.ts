import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a storm's sky", ({ run }) => {
  test("is what a mirror shows, in either hand and under a turned environment, while a probe keeps its own", async () => {
    const results = await run(async (stage) => {
      const { sunnyEnvironment, matte, box, look, stillStorm, rgbOf } = helpers.level;
      const results = [];
      for (const rightHanded of [false, true]) {
        const scene = await stage.scene({ width: 64, height: 48 });
        scene.useRightHandedSystem = rightHanded;
        scene.activeCamera = new BABYLON.FreeCamera("handed", BABYLON.Vector3.Zero(), scene);
        scene.activeCamera.minZ = 0.1;
        const environment = await sunnyEnvironment(scene);
        if (rightHanded) environment.rotationY = 1;
        stillStorm(scene, { wetSurfaces: false });
        look(scene, [0, 1, 0], [0, 2.2, 1]);
        const direct = await stage.capture(scene);
        const mirror = box(scene, [99, 0.1, 99], [0, 0, 0], matte(scene, 1, { metallic: 1, roughness: 0 }));
        look(scene, [0, 1, 0], [0, -0.2, 1]);
        const mirrored = await stage.capture(scene);
        const error = (flip) =>
          mirrored.mean(undefined, (rgb, x, y) => Math.abs(rgb[1] - direct.at(flip ? 63 - x : x, 47 - y)[1]));
        mirror.material.reflectionTexture = await sunnyEnvironment(scene, {
          sky: [0.6, 0, 0],
          ground: [0, 0, 0],
          sun: 0,
        });
        scene.environmentTexture = environment;
        results.push({ error: error(false), unrelated: error(true), probe: rgbOf(await stage.capture(scene)) });
      }
      return results;
    });
    for (const { error, unrelated, probe } of results) {
      expect(error).toBeLessThan(0.5 * unrelated);
      expect(probe[0]).toBeGreaterThan(80);
      expect(probe[1]).toBeLessThan(10);
    }
  });

  test("takes the sun off walls, floors and wet ground, in step with cover and dimming, and leaves no trace", async () => {
    const shots = await run(async (stage) => {
      const { sunnyEnvironment, matte, box, look, stillStorm, around, brightest } = helpers.level;
      const scene = await stage.scene();
      const environment = await sunnyEnvironment(scene);
      const texels = environment.getInternalTexture();
      new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0, -0.34, -0.94)).intensity = 2;
      box(scene, [200, 0.1, 200], [0, -0.05, 0], matte(scene, 0.15, { roughness: 0.4 }));
      box(scene, [6, 0.1, 6], [4, 3, 4], matte(scene, 0.15));
      // The faces of a ball towards the sun and away from it, seen from the side.
      Object.assign(BABYLON.CreateSphere("ball", { diameter: 2 }), { material: matte(scene, 0.3) }).position.set(
        -30,
        1,
        0,
      );
      const measure = async () => {
        look(scene, [0, 2, -4], [0, 1.2, 4]);
        const ahead = await stage.capture(scene);
        look(scene, [-25, 1, 0], [-30, 1, 0]);
        const aside = await stage.capture(scene);
        const [sunny, shady] = [0.75, -0.75].map((z) => aside.mean(around(scene, [-29.34, 1, z])));
        const glare = brightest(ahead, [0, 0.5, 1, 1]) / brightest(ahead, [0, 0, 1, 0.36]);
        return { glare, sunlit: sunny / shady, ahead };
      };
      const dry = await measure();
      const storm = stillStorm(scene);
      const closed = await measure();
      const restored = environment.getInternalTexture() === texels;
      storm.preset = { ...CLOUDBURST.StormPresets.thunderstorm, cloudCover: 0.5 };
      const broken = await measure();
      storm.preset = "thunderstorm";
      storm.dimming = 0.5;
      const halfDimmed = await measure();
      Object.assign(storm, { dimming: 1, clouds: false });
      const cloudless = await measure();
      storm.detach();
      const changed = (await measure()).ahead.countDifferent(dry.ahead);
      const sunlit = [dry, closed, broken, halfDimmed, cloudless].map((shot) => shot.sunlit);
      return { sunlit, glare: closed.glare, restored, changed };
    });
    const [dry, closed, ...between] = shots.sunlit;
    expect(dry).toBeGreaterThan(1.5);
    expect(closed).toBeLessThan(1.1);
    for (const sunlit of between) expect(sunlit).toBeGreaterThan(closed + 0.1);
    expect(shots.glare).toBeLessThanOrEqual(1);
    expect(shots).toMatchObject({ restored: true, changed: 0 });
  });

  test("keeps the level's hue, its hour and its lower half", async () => {
    const [desert, arctic, night] = await run(async (stage) => {
      const { sunnyEnvironment, matte, look, stillStorm, around, rgbOf } = helpers.level;
      const results = [];
      for (const sky of [
        [1, 0.6, 0.3],
        [0.4, 0.6, 1],
        [0.01, 0.012, 0.02],
      ]) {
        const scene = await stage.scene({ width: 64, height: 48 });
        await sunnyEnvironment(scene, { sky, ground: [0, 0.2 * sky[1], 0], sun: 0 });
        BABYLON.CreateSphere("ball", { diameter: 2 }).material = matte(scene, 1, { metallic: 1, roughness: 0 });
        look(scene, [0, 0, -4], [0, 0, 0]);
        stillStorm(scene, { wetSurfaces: false });
        const picture = await stage.capture(scene);
        results.push({
          clouds: rgbOf(picture, [0, 0, 1, 0.15]),
          under: rgbOf(picture, around(scene, [0, -0.6, -0.8])),
        });
      }
      return results;
    });
    expect(desert.clouds[0]).toBeGreaterThan(1.1 * desert.clouds[2]);
    expect(arctic.clouds[2]).toBeGreaterThan(1.1 * arctic.clouds[0]);
    expect(night.clouds[1]).toBeLessThan(0.25 * desert.clouds[1]);
    expect(desert.under[1]).toBeGreaterThan(30 + desert.under[0]);
  });

  test("leaves a filmic night's clouds in sight, and no dry patch looking sunlit", async () => {
    const { night, patch } = await run(async (stage) => {
      const { sunnyEnvironment, matte, box, look, stillStorm, around } = helpers.level;
      const scene = await stage.scene({ width: 96, height: 64 });
      await sunnyEnvironment(scene, { sun: 0 });
      const filmic = {
        toneMappingEnabled: true,
        toneMappingType: BABYLON.ImageProcessingConfiguration.TONEMAPPING_ACES,
      };
      Object.assign(scene.imageProcessingConfiguration, filmic);
      box(scene, [200, 0.1, 200], [0, -0.05, 0], matte(scene, 0.4));
      box(scene, [4, 0.1, 4], [2, 3, 3], matte(scene, 0.4));
      look(scene, [0, 2.5, -3], [0, 0.8, 3]);
      const preset = { ...CLOUDBURST.StormPresets.thunderstorm, wind: BABYLON.Vector3.Zero() };
      const storm = stillStorm(scene, { preset, wetSurfaces: { pooling: 0, reflection: "environment" } });
      const covered = async () => (await stage.capture(scene)).mean(around(scene, [2, 0, 3]));
      const patch = { shaded: await covered() };
      storm.wetSurfaces.enabled = false;
      patch.open = await covered();
      scene.environmentIntensity = 0.15;
      return { patch, night: (await stage.capture(scene)).mean([0, 0, 0.4, 0.1]) };
    });
    expect(patch.shaded / patch.open).toBeGreaterThan(0.5);
    expect(patch.shaded / patch.open).toBeLessThan(0.85);
    expect(night).toBeGreaterThan(12);
    expect(night).toBeLessThan(50);
  });

  test("is darker low down than overhead, and stays in front of the Atmosphere add-on", async () => {
    const { low, high, blueSky, closed, broken } = await run(async (stage) => {
      const { look, stillStorm } = helpers.level;
      const { Atmosphere } = ADDONS;
      const scene = await stage.scene({ width: 64, height: 48 });
      const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.5, -0.8, 0));
      const atmosphere = new Atmosphere("atmosphere", scene, [sun]);
      look(scene, [0, 2, 0], [0, 3, 1]);
      const blue = async () => {
        for (let frame = 0; frame < 400 && !atmosphere.transmittanceLut.hasLutData; frame++) {
          stage.render(scene);
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
        for (let frame = 0; frame < 3; frame++) await stage.capture(scene);
        return (await stage.capture(scene)).count(([r, , b]) => b > 1.4 * r && b > 40) / (64 * 48);
      };
      const blueSky = await blue();
      const storm = stillStorm(scene);
      const closed = await blue();
      storm.preset = { cloudCover: 0.5, rate: 0 };
      const broken = await blue();
      storm.preset = "thunderstorm";
      const brightness = async (height) => (
        look(scene, [0, 2, 0], [0, 2 + height, 1]),
        (await stage.capture(scene)).mean([0, 0.3, 1, 0.7])
      );
      return { blueSky, closed, broken, low: await brightness(0.3), high: await brightness(5) };
    });
    expect(blueSky).toBeGreaterThan(0.9);
    expect(closed).toBe(0);
    expect(broken).toBeGreaterThan(0.05);
    expect(broken).toBeLessThan(0.9);
    expect(low).toBeLessThan(0.9 * high);
  });

  test("leaves no lawn under a bridge looking sunlit", async () => {
    const [sheltered, open] = await run(async (stage) => {
      const { sunnyEnvironment, matte, box, look, stillStorm, around } = helpers.level;
      const scene = await stage.scene({ width: 96, height: 64 });
      await sunnyEnvironment(scene, { sun: 0 });
      scene.environmentIntensity = 4;
      const grass = matte(scene, 0, { albedoColor: new BABYLON.Color3(0.08, 0.25, 0.02) });
      box(scene, [200, 0.1, 200], [0, -0.05, 0], grass);
      box(scene, [4, 0.1, 4], [2, 6, 3], matte(scene, 0.4));
      look(scene, [0, 4, -3], [0, 0, 3]);
      stillStorm(scene, { preset: { ...CLOUDBURST.StormPresets.thunderstorm, wind: BABYLON.Vector3.Zero() } });
      const picture = await stage.capture(scene);
      return [2, -2].map((x) => {
        const [left, top] = around(scene, [x, 0, 3], 0);
        const [, green, blue] = picture.at(Math.round(left * 96), Math.round(top * 64));
        return green - blue;
      });
    });
    expect(open).toBeGreaterThan(5);
    expect(sheltered).toBeLessThan(1.5 * open);
  });
});
