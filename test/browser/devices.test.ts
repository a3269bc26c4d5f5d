import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("on a lesser device", ({ run, backEnd }) => {
  const testOnWebGl = backEnd === "webgl2" ? test : test.skip;

  test("a material near the limit of textures keeps what weather fits, with one warning", async () => {
    const { seen, messages } = await run(async (stage) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      const { ground, box } = helpers.effects.addProps(scene);
      // WebGPU enforces its 16, and most WebGL2 devices have as few.
      scene.getEngine().getCaps().maxTexturesImageUnits = 16;
      const texel = (...rgb) => BABYLON.RawTexture.CreateRGBATexture(new Uint8Array([...rgb, 255]), 1, 1, scene);
      const material = (ground.material = Object.assign(new BABYLON.PBRMaterial("rich"), {
        metallic: 0,
        albedoTexture: texel(255, 0, 0),
      }));
      const faces = new Array(6).fill(new Uint8Array([9, 9, 9, 255]));
      scene.environmentTexture = new BABYLON.RawCubeTexture(scene, faces, 1);
      ground.receiveShadows = true;
      for (const x of [-1, 1]) {
        const shadows = new BABYLON.ShadowGenerator(
          16,
          new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(x, -2, 1)),
        );
        shadows.addShadowCaster(box).useContactHardeningShadow = x > 0;
      }
      for (const slot of ["metallic", "ambient", "microSurface", "metallicReflectance", "reflectance", "baseWeight"])
        material[`${slot}Texture`] = texel(255, 255, 255);
      new CLOUDBURST.Storm({ time: 60, lightning: { strikesPerMinute: 0 } }).attach(scene);
      const seen = [];
      const more = [[], ["emissive"], ["lightmap", "opacity", "bump"]];
      for (const slots of more) {
        for (const slot of slots) material[`${slot}Texture`] = slot === "bump" ? texel(128, 128, 255) : texel(0, 0, 0);
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        const { defines, fragmentSourceCode } = ground.subMeshes[0]._getDrawWrapper(
          scene.activeCamera.renderPassId,
        ).effect;
        seen.push({
          isDrawn: picture.count(([r, g]) => r > g + 10) > 1000,
          textures: fragmentSourceCode.match(/uniform [^;]*sampler\w+ |var \w+ ?: texture_/g).length,
          isDetailed: !defines.includes("CB_NO_DETAIL"),
          plugins: defines.match(/(?<=CLOUDBURST_)(WET|HAZE|FLASH)/g) ?? [],
        });
      }
      return { seen, messages: stage.takeMessages() };
    });
    for (const { isDrawn, textures } of seen) expect([isDrawn, textures <= 16]).toEqual([true, true]);
    expect(seen.slice(0, 2).map(({ plugins }) => plugins)).toEqual([
      ["WET", "HAZE"],
      ["WET", "HAZE"],
    ]);
    expect(seen.map(({ isDetailed }) => isDetailed).slice(0, 2)).toEqual([true, false]);
    expect(seen[2].plugins).toEqual([]);
    expect(seen[2].textures).toBeGreaterThan(14);
    expect(messages).toEqual([expect.stringMatching(/"rich" is near this device's limit of 16 textures/)]);
  });

  test("a material with as many lights as the device allows is still drawn", async () => {
    const pixels = await run(async (stage) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      const { ground } = helpers.effects.addProps(scene);
      ground.material.maxSimultaneousLights = 8;
      for (let lamp = 0; lamp < 7; lamp++) new BABYLON.PointLight("lamp", new BABYLON.Vector3(lamp, 2, 0));
      ground.addBehavior(new CLOUDBURST.WetSurfaces({ wetness: 1, quality: "low" }));
      ground.addBehavior(new CLOUDBURST.InflateBehavior({ amount: 0.1 }));
      return (await stage.capture(scene)).count(([r, , b]) => r > b);
    });
    expect(pixels).toBeGreaterThan(1000);
  });

  test("no mesh vanishes while a shader compiles, and the first drop needs none", async () => {
    const { vanished, compiles } = await run(async (stage) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      const { ground, box } = helpers.effects.addProps(scene);
      box.material = Object.assign(new BABYLON.PBRMaterial("crate"), { metallic: 0 });
      const storm = new CLOUDBURST.Storm({ quality: "low", preset: "clear", lightning: { strikesPerMinute: 0 } });
      const inflate = new CLOUDBURST.InflateBehavior({ amount: 0.3 });
      const drawn = new Set();
      for (const mesh of [ground, box])
        mesh.onBeforeDrawObservable.add(
          () => scene.getEngine().currentRenderPassId === scene.activeCamera.renderPassId && drawn.add(mesh),
        );
      const steps = {
        inflate: () => inflate.attach(box),
        storm: () => storm.attach(scene),
        rain: () => (storm.preset = "thunderstorm"),
        dryVolume: () => storm.rain.addDryVolume(box),
        lamp: () => new BABYLON.PointLight("lamp", new BABYLON.Vector3(0, 3, 0)),
        deflate: () => (inflate.enabled = false),
        stop: () => (storm.enabled = false),
      };
      const [vanished, compiles] = [[], {}];
      for (const [name, step] of Object.entries(steps)) {
        await stage.capture(scene);
        const release = helpers.drivers.holdCompiles(scene);
        step();
        for (let frame = 0; frame < 3; frame++) {
          drawn.clear();
          stage.render(scene);
          if (drawn.size < 2) vanished.push(name);
        }
        compiles[name] = release();
      }
      await stage.capture(scene);
      return { vanished, compiles };
    });
    expect(vanished).toEqual([]);
    expect(compiles.inflate * compiles.storm * compiles.deflate).toBeGreaterThan(0);
    expect(compiles.rain).toBe(0);
  });

  test("every effect gives a float target finite colours, none negative, whatever undefined maths gives", async () => {
    const { bad, differences } = await run(
      async (stage, results) => {
        const frames = [];
        for (const result of results) {
          const scene = await stage.scene({ width: 96, height: 72 });
          if (result) helpers.drivers.setUndefinedResult(scene, result);
          const camera = scene.activeCamera;
          const storm = helpers.yard.addStorm(scene);
          const { puddle, at } = helpers.yard.withGlass({ scene, camera, ...helpers.yard.addYard(scene, camera) });
          new BABYLON.SpotLight("lamp", at(0, 4, 0), at(0, -1, 0), 1.5, 2);
          const toScreen = new BABYLON.ImageProcessingPostProcess(
            "screen",
            1,
            camera,
            undefined,
            undefined,
            false,
            BABYLON.Constants.TEXTURETYPE_HALF_FLOAT,
          );
          await stage.capture(scene);
          toScreen.samples = 4;
          puddle.splash(at(0, 0, -1.2), 3);
          puddle.time += 0.15;
          const texels = [];
          // Straight up and down, directions lie along the axes that shaders measure from.
          for (const pitch of [0.1, Math.PI / 2, -Math.PI / 2, -0.2]) {
            camera.rotation.x = pitch;
            if (pitch === -0.2) storm.lightning.strike(at(0, 0, 200));
            await stage.capture(scene);
            texels.push(await new BABYLON.BaseTexture(scene, toScreen.inputTexture.texture).readPixels());
          }
          frames.push(texels.flatMap((each) => Array.from(each).filter((_, at) => at % 4 < 3)));
        }
        const bad = frames.map((frame) => frame.filter((value) => !(value >= 0 && value < Infinity)).length);
        return {
          bad,
          differences: frames[0].filter((value, at) => Math.abs(value - frames.at(-1)[at]) > 0.002).length,
        };
      },
      backEnd === "webgl2" ? ["uintBitsToFloat(0x7fc00000u)", "-77.0"] : [null],
    );
    expect(bad.filter(Boolean)).toEqual([]);
    expect(differences).toBe(0);
  });

  // Phones honour precision and software drivers do not, so this reads the shaders.
  testOnWebGl("our samplers and integers ask for high precision", async () => {
    const { shaders, low } = await run(async (stage) => {
      const { scene } = helpers.yard.withGlass(await helpers.yard.createWorld(stage));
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
