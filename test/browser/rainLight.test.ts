import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("rain and light", ({ run }) => {
  test("it is dark on a black night, and takes each kind of light, most from behind", async () => {
    const result = await run(async (stage) => {
      const { setUp, litPixels, weatherOf } = helpers.rain;
      const { Vector3 } = BABYLON;
      const { scene, sky, rain, shoot } = await setUp(stage, { mist: 1, splashes: true, quality: "medium" });
      sky.dispose();
      const night = litPixels(await shoot());
      const effects = helpers.resources.compiledEffects(scene).length;
      const under = (light, intensity) => {
        light.intensity = intensity;
        const picture = stage.frame(scene);
        light.dispose();
        return picture;
      };
      const spot = () => new BABYLON.SpotLight("lamp", new Vector3(0, 2.5, 6), Vector3.Down(), 0.8, 2, scene);
      const [inCone, beside] = [
        [0.45, 0.2, 0.55, 0.7],
        [0, 0, 0.2, 1],
      ];
      const hazy = under(spot(), 30);
      rain.mist = 0;
      const cone = under(spot(), 30);
      const point = under(new BABYLON.PointLight("bulb", new Vector3(-2, 0, 5), scene), 2);
      const sun = (z) => under(new BABYLON.DirectionalLight("sun", new Vector3(0, -0.2, z), scene), 0.5).mean();
      const [backlit, frontlit] = [sun(-1), sun(1)];
      const lamps = Array.from(
        { length: 20 },
        (_, index) => new BABYLON.PointLight("far", new Vector3(900 + index, 0, 0), scene),
      );
      const crowded = under(spot(), 30).mean(inCone) / cone.mean(inCone);
      for (const lamp of lamps) lamp.dispose();
      weatherOf(scene).flash.color.set(0, 0, 1);
      const flash = stage.frame(scene);
      weatherOf(scene).flash.color.setAll(0);

      const red = Array.from({ length: 6 }, () => new Uint8Array(4 * 64).map((_, byte) => [255, 0, 0, 255][byte % 4]));
      scene.environmentTexture = new BABYLON.RawCubeTexture(scene, red, 8);
      const environment = await shoot();
      scene.environmentIntensity = 0;
      const channels = (picture) => [0, 1, 2].map((channel) => picture.mean(undefined, (rgb) => rgb[channel]) > 0.3);
      return {
        night,
        cone: cone.mean(inCone),
        hazyCone: hazy.mean(inCone),
        besideCone: litPixels(cone, beside) + litPixels(hazy, beside),
        pointSides: point.mean([0, 0, 0.4, 1]) / point.mean([0.6, 0, 1, 1]),
        backlight: backlit / frontlit,
        frontlit,
        crowded,
        flash: channels(flash),
        environment: channels(environment),
        dimmed: litPixels(stage.frame(scene)),
        compiled: helpers.resources.compiledEffects(scene).length - effects,
      };
    });
    expect(result).toMatchObject({ night: 0, besideCone: 0, dimmed: 0, compiled: 0 });
    expect(result).toMatchObject({ flash: [false, false, true], environment: [true, false, false] });
    expect(result.cone).toBeGreaterThan(1);
    expect(result.hazyCone).toBeGreaterThan(result.cone + 5);
    expect(result.pointSides).toBeGreaterThan(1.5);
    expect(result.backlight).toBeGreaterThan(1.7);
    expect(result.frontlit).toBeGreaterThan(0.3);
    expect(result.crowded).toBeCloseTo(1, 1);
  });

  test("fog, walls and clip planes hide it, glass does not, and exposure applies", async () => {
    const result = await run(async (stage) => {
      const { setUp, blackBox, litPixels } = helpers.rain;
      const { scene, rain, shoot } = await setUp(stage, { shelter: false });
      const clear = await shoot();
      const wall = blackBox(scene, [50, 50, 0.01], [0, 0, 0.3]);
      const walled = litPixels(await shoot());
      wall.material.alpha = 0.1;
      const glazed = (await shoot()).mean() / clear.mean();
      wall.material.alpha = 1;
      wall.position.z = 4;
      const nearOnly = await shoot();
      wall.dispose();

      Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_LINEAR, fogStart: 3, fogEnd: 4 });
      const foggy = await shoot();
      scene.fogMode = BABYLON.Scene.FOGMODE_NONE;
      scene.clipPlane = new BABYLON.Plane(1, 0, 0, 0);
      scene.imageProcessingConfiguration.exposure = 0.25;
      const clipped = await shoot();
      rain.dispose();
      return {
        walled,
        glazed,
        farInFog: foggy.count((rgb, x, y) => rgb[1] > nearOnly.at(x, y)[1] + 1),
        nearInFog: foggy.mean() / nearOnly.mean(),
        clipped: litPixels(clipped, [0.51, 0, 1, 1]),
        exposed: clipped.mean([0, 0, 0.49, 1]) / clear.mean([0, 0, 0.49, 1]),
      };
    });
    expect(result).toMatchObject({ walled: 0, farInFog: 0, clipped: 0 });
    expect(result.glazed).toBeGreaterThan(0.85);
    expect(result.nearInFog).toBeGreaterThan(0.4);
    expect(result.exposed).toBeCloseTo(0.25 ** (1 / 2.2), 1);
  });

  test("each kind of fog dims the streaks as much as it does a Babylon material at that distance", async () => {
    const pairs = await run(async (stage) => {
      const { setUp, blackBox } = helpers.rain;
      const { scene, camera, shoot } = await setUp(stage, {
        shelter: false,
        radius: 30,
        quality: "medium",
        streakWidth: 6,
      });
      // Only the streaks about 13.5 m away are between the near plane and the wall.
      Object.assign(camera, { minZ: 12.5, fov: 0.4 });
      blackBox(scene, [200, 200, 0.1], [0, 0, 14.5]);
      const card = blackBox(scene, [1, 1, 0.01], [0, 0, 13.5]).material;
      Object.assign(card, {
        emissiveColor: BABYLON.Color3.White(),
        allowShaderHotSwapping: false,
        checkReadyOnEveryCall: true,
      });
      const measure = (picture) => [picture.mean([0.15, 0.1, 0.4, 0.9]), picture.mean([0.48, 0.48, 0.52, 0.52])];
      const clear = measure(await shoot());
      Object.assign(scene, { fogColor: BABYLON.Color3.Black(), fogStart: 5, fogEnd: 25, fogDensity: 0.04 });
      const found = [];
      for (const mode of ["LINEAR", "EXP", "EXP2"]) {
        scene.fogMode = BABYLON.Scene[`FOGMODE_${mode}`];
        found.push(measure(await shoot()).map((value, index) => value / clear[index]));
      }
      scene.fogEnabled = false;
      return [...found, measure(await shoot()).map((value, index) => value / clear[index])];
    });
    for (const [streaks, card] of pairs) expect(Math.abs(streaks - card)).toBeLessThan(0.04);
    expect(pairs.map(([, card]) => card < 0.8)).toEqual([true, true, true, false]);
  });

  test("tone mapping at the vertices gives the picture that Babylon's own block gives for each pixel", async () => {
    const result = await run(async (stage) => {
      const { scene, shoot } = await helpers.rain.setUp(stage, { mist: 1, color: new BABYLON.Color3(1, 0.6, 0.3) });
      const plain = await shoot();
      const settings = scene.imageProcessingConfiguration;
      Object.assign(settings, { toneMappingEnabled: true, toneMappingType: 1, exposure: 0.6, contrast: 1.4 });
      const byVertex = await shoot();
      // A vignette needs the pixel's place, and at this weight changes nothing.
      Object.assign(settings, { vignetteEnabled: true, vignetteWeight: 0 });
      const byPixel = await shoot();
      settings.vignetteWeight = 8;
      const corner = [0, 0, 0.15, 0.3];
      return {
        mapped: byVertex.countDifferent(plain, 8),
        different: byVertex.countDifferent(byPixel, 2),
        vignetted: (await shoot()).mean(corner) / byPixel.mean(corner),
      };
    });
    expect(result.mapped).toBeGreaterThan(3000);
    expect(result.different).toBe(0);
    expect(result.vignetted).toBeLessThan(0.5);
  });

  test("by default it shows against any sky, its mist deepens with distance, and it keeps to 3 draw calls and one for drips", async () => {
    const result = await run(async (stage) => {
      const { blackBox } = helpers.rain;
      const scene = await stage.scene({ width: 480, height: 270 });
      const sky = new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
      const lamp = new BABYLON.PointLight("lamp", new BABYLON.Vector3(0, 0, -40), scene);
      const rain = new CLOUDBURST.RainSystem({ timeScale: 0 });
      rain.attach(scene);
      await stage.ready(scene);
      const contrasts = [
        [0.85, 1],
        [0.5, 0.8],
        [0.05, 0.15],
      ].map(([grey, intensity]) => {
        scene.clearColor.set(grey, grey, grey, 1);
        sky.intensity = intensity;
        const picture = stage.frame(scene);
        return picture.mean([0, 0, 0.98, 1], (rgb, x, y) => Number(Math.abs(rgb[1] - picture.at(x + 2, y)[1]) > 8));
      });
      const drawCalls = () => helpers.resources.countDrawCalls(scene, () => stage.render(scene));
      const calls = [drawCalls()];
      lamp.dispose();
      calls.push(drawCalls());
      rain.drips = false;
      calls.push(drawCalls());
      rain.rate = 0;
      calls.push(drawCalls());

      scene.clearColor.set(0, 0, 0, 1);
      sky.intensity = 1;
      Object.assign(rain, { rate: 25, streakWidth: 0, shelter: false });
      const wall = blackBox(scene, [900, 900, 0.1], [0, 0, 0]);
      await stage.ready(scene);
      const haze = [-1, 25, 60, 200].map((z) => ((wall.position.z = z), stage.frame(scene).mean([0.4, 0.4, 0.6, 0.6])));
      const before = stage.frame(scene);
      rain.time = 4;
      const later = stage.frame(scene);
      const bands = Array.from({ length: 8 }, (_, x) => [x / 8, 0.4, (x + 1) / 8, 0.6]);
      const drift = Math.max(...bands.map((band) => Math.abs(later.mean(band) - before.mean(band))));
      wall.dispose();
      const farSighted = stage.frame(scene).mean();
      scene.activeCamera.maxZ = 20;
      const shortSighted = stage.frame(scene).mean() / farSighted;
      return { contrasts, calls, haze, drift, shortSighted, fogMode: scene.fogMode };
    });
    for (const share of result.contrasts) expect(share).toBeGreaterThan(0.02);
    expect(result).toMatchObject({ calls: [4, 3, 2, 0], fogMode: 0 });
    expect(result.haze[0]).toBeLessThan(1);
    for (const step of [1, 2, 3]) expect(result.haze[step]).toBeGreaterThan(result.haze[step - 1] + 4);
    expect(result.drift).toBeGreaterThan(3);
    expect(result.shortSighted).toBeCloseTo(1, 1);
  });

  test("its look follows its options in the next frame, and on a camera it falls for that one alone", async () => {
    const result = await run(async (stage) => {
      const { scene, camera, rain, shoot } = await helpers.rain.setUp(stage, { streakWidth: 2 });
      const plain = await shoot();
      const effects = helpers.resources.compiledEffects(scene).length;
      const withOption = (name, value) => {
        const old = rain[name]?.clone?.() ?? rain[name];
        rain[name] = value;
        const picture = stage.frame(scene);
        rain[name] = old;
        return picture;
      };
      const green = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array([0, 255, 0, 255]), 1, 1, scene);
      const hue = (picture) => [0, 1, 2].map((channel) => picture.mean(undefined, (rgb) => rgb[channel]) > 0.3);
      const gain = (name, value) => withOption(name, value).mean() / plain.mean();
      const result = {
        gains: [gain("opacity", 0.5), gain("streakLength", 2), gain("streakWidth", 4)],
        drizzle: gain("rate", 1),
        textured: hue(withOption("texture", green)),
        tinted: hue(withOption("color", new BABYLON.Color3(1, 0, 0))),
        reseeded: withOption("seed", 2).countDifferent(plain, 4) > 1000,
        disabled: withOption("enabled", false).mean(),
        restored: stage.frame(scene).countDifferent(plain),
        compiled: helpers.resources.compiledEffects(scene).length - effects,
      };
      rain.detach();
      const other = new BABYLON.FreeCamera("other", camera.position.clone(), scene);
      camera.viewport = new BABYLON.Viewport(0, 0, 0.5, 1);
      other.viewport = new BABYLON.Viewport(0.5, 0, 0.5, 1);
      scene.activeCameras = [camera, other];
      other.addBehavior(rain);
      await rain.whenReadyAsync();
      const split = await shoot();
      return { ...result, halves: [split.mean([0, 0, 0.5, 1]) > 0, split.mean([0.5, 0, 1, 1]) > 1] };
    });
    [0.5, 2, 2].forEach((gain, index) => expect(Math.abs(result.gains[index] / gain - 1)).toBeLessThan(0.2));
    expect(result.drizzle).toBeLessThan(0.25);
    expect(result).toMatchObject({
      textured: [false, true, false],
      tinted: [true, false, false],
      halves: [false, true],
    });
    expect(result).toMatchObject({ reseeded: true, disabled: 0, restored: 0, compiled: 0 });
  });
});
