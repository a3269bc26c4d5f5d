import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("what gets wet", ({ run }) => {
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
});
