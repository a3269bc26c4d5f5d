import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("while a shader compiles", ({ run }) => {
  test("a node material that is spliced goes on drawing, frozen or not, and then takes the new shader", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene({ width: 64, height: 48 });
      helpers.puddle.look(scene, [0, 0, -4]);
      const seen = [];
      for (const frozen of [false, true]) {
        const material = new BABYLON.NodeMaterial("graph", scene, {
          shaderLanguage: Number(scene.getEngine().isWebGPU),
        });
        material.setToDefault();
        await new Promise((resolve) => {
          material.onBuildObservable.addOnce(resolve);
          material.build();
        });
        const color = material.getBlockByName("color");
        const box = Object.assign(BABYLON.MeshBuilder.CreateBox("box"), { material });
        const rest = await stage.capture(scene);
        if (frozen) material.freeze();
        const inflate = new CLOUDBURST.InflateBehavior({ amount: 0.3 });
        const shatter = new CLOUDBURST.ShatterBehavior({ shardSize: 0.5 });
        // A build with bones has to wait for their code.
        const steps = [
          () => shatter.attach(box),
          () => inflate.attach(box),
          () => shatter.detach(),
          () => inflate.detach(),
        ];
        for (const step of steps) {
          const release = helpers.drivers.holdCompiles(scene);
          const before = stage.frame(scene);
          // It renames a uniform, so that no build has the code of an earlier one.
          color.name += frozen ? "A" : "B";
          step();
          let wrong = 0;
          for (let frame = 0; frame < 4; frame++) {
            const picture = stage.frame(scene);
            wrong += Math.min(picture.countDifferent(rest), picture.countDifferent(before));
            await new Promise((resolve) => setTimeout(resolve, 10));
          }
          const compiles = release() > 0;
          seen.push({ wrong, compiles, grown: (await stage.capture(scene)).countDifferent(rest) > 50 });
        }
        box.dispose();
      }
      return seen;
    });
    const steps = [false, true, true, false].map((grown) => ({ wrong: 0, compiles: true, grown }));
    expect(seen).toEqual([...steps, ...steps]);
  });

  test("a storm's own wait compiles a material once for the camera, and once without detail for the water's mirror", async () => {
    const compiled = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const compiled = [];
      for (const levelComesFirst of [true, false]) {
        const scene = await stage.scene({ width: 64, height: 48 });
        look(scene, [0, 1.5, -6], [0, 0, 0]);
        new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0, -1, 1), scene);
        const engine = scene.getEngine();
        const wet = new Set();
        const { createEffect } = engine;
        engine.createEffect = (...args) => {
          const effect = createEffect.apply(engine, args);
          if (effect.defines.includes("#define CLOUDBURST_WET")) wet.add(effect.defines);
          return effect;
        };
        const storm = new CLOUDBURST.Storm({ time: 60, wetSurfaces: { beads: 0 } });
        // The first PBR material waits for a texture, and would compile nothing until then.
        const first = box(scene, [1, 1, 1], [0, 0, 0], matte(scene, 1));
        await stage.capture(scene);
        first.dispose();
        if (!levelComesFirst) storm.attach(scene);
        const material = matte(scene, 0.2);
        box(scene, [40, 1, 40], [0, -0.5, 0], material);
        box(scene, [2, 2, 2], [0, 1, 2], material);
        if (levelComesFirst) storm.attach(scene);
        await storm.whenReadyAsync();
        await stage.capture(scene);
        await stage.capture(scene);
        compiled.push(
          [...wet].map((defines) =>
            ["MIRRORED", "CB_NO_DETAIL"].filter((name) => defines.includes(`#define ${name}\n`)),
          ),
        );
      }
      return compiled;
    });
    expect(compiled).toEqual(new Array(2).fill([[], ["MIRRORED", "CB_NO_DETAIL"]]));
  });

  test("the terrain materials go on drawing as they get wet and as they dry", async () => {
    const seen = await run(async (stage) => {
      const { lookDown, tiles, linear } = helpers.wet;
      const scene = await stage.scene({ width: 96, height: 64 });
      lookDown(scene);
      const [grey, red] = [
        [128, 128, 128],
        [255, 0, 0],
      ].map((rgb) => BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(...rgb, 255), 1, 1));
      const layers = Object.fromEntries([..."1234XYZ"].map((name) => [`diffuseTexture${name}`, grey]));
      const materials = ["Terrain", "Mix", "TriPlanar"].map((kind) =>
        Object.assign(new BABYLON[`${kind}Material`](kind), layers, { mixTexture: red, mixTexture1: red }),
      );
      const laid = tiles(materials);
      const dry = await stage.capture(scene);
      materials[1].freeze();
      const ratios = (picture) => laid.map(({ region }) => linear(picture, region) / linear(dry, region));
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, quality: "low" });
      const dryUnderFog = () => {
        // So that the dry shader is not one that the engine still has.
        Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0 });
        wet.detach();
      };
      const seen = [];
      for (const step of [() => wet.attach(scene), dryUnderFog]) {
        const release = helpers.drivers.holdCompiles(scene);
        step();
        seen.push(ratios(stage.frame(scene)), ratios(stage.frame(scene)));
        release();
        seen.push(ratios(await stage.capture(scene)));
      }
      return seen;
    });
    expect(seen).toEqual([1, 1, 0.54, 1, 1, 1].map((ratio) => Array(3).fill(expect.closeTo(ratio, 1))));
  });

  test.each(["low", "medium"])(
    "the first dry volume compiles nothing on %s, with beads and wet glass",
    async (quality) => {
      const compiles = await run(async (stage, quality) => {
        const scene = await stage.scene({ width: 64, height: 48 });
        const { box } = helpers.effects.addProps(scene);
        box.material = Object.assign(new BABYLON.PBRMaterial("paint"), { metallic: 0, roughness: 0.1 });
        const pane = Object.assign(BABYLON.CreatePlane("pane"), { position: box.position.clone() });
        pane.material = Object.assign(new BABYLON.StandardMaterial("glass"), { alpha: 0.2 });
        pane.addBehavior(new CLOUDBURST.WetGlass({ quality }), true);
        const storm = new CLOUDBURST.Storm({ quality, time: 60, lightning: { strikesPerMinute: 0 } });
        storm.attach(scene);
        await stage.capture(scene);
        await stage.capture(scene);
        const before = helpers.resources.compiledEffects(scene);
        storm.rain.addDryVolume(box);
        stage.render(scene, 3);
        await stage.capture(scene);
        return helpers.resources.compiledEffects(scene).filter((key) => !before.includes(key)).length;
      }, quality);
      expect(compiles).toBe(0);
    },
  );
});
