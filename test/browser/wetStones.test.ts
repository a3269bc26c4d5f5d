import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("wet stones", ({ run }) => {
  test("fall away towards their joints, however the occlusion map is turned or kept, but not by a coarse one or when dry", async () => {
    const seen = await run(async (stage) => {
      const [{ matte }, { paving }] = [helpers.level, helpers.wet];
      const scene = await stage.scene({ width: 200, height: 150 });
      new BABYLON.DirectionalLight("low", new BABYLON.Vector3(-1, -0.4, 0)).intensity = 3;
      helpers.wet.lookDown(scene, 1);
      const ground = BABYLON.CreateGround("ground", { width: 40, height: 40 });
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, reflection: "environment", timeScale: 0 });
      wet.attach(scene);
      // A joint runs along Z at x = 0. The light comes from +X, so the stone on its left turns an edge to it.
      const leftOverRight = async (material) => {
        ground.material = material;
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        return picture.mean([0.47, 0.1, 0.485, 0.9]) / picture.mean([0.515, 0.1, 0.53, 0.9]);
      };
      const packed = { metallicTexture: paving(scene), useAmbientOcclusionFromMetallicTextureRed: true };
      const seen = {
        pbr: await leftOverRight(matte(scene, 0.5, { ambientTexture: paving(scene) })),
        packed: await leftOverRight(matte(scene, 0.5, packed)),
        standard: await leftOverRight(Object.assign(helpers.wet.standard(), { ambientTexture: paving(scene) })),
        coarse: await leftOverRight(matte(scene, 0.5, { ambientTexture: paving(scene, 8) })),
        turned: await leftOverRight(((ground.rotation.y = Math.PI / 2), matte(scene, 0.5, packed))),
      };
      wet.wetness = 0;
      return { ...seen, dry: await leftOverRight(ground.material) };
    });
    expect(Math.min(seen.pbr, seen.packed, seen.standard, seen.turned)).toBeGreaterThan(1.3);
    expect(seen).toMatchObject({ coarse: expect.closeTo(1, 0.7), dry: expect.closeTo(1, 1) });
  });

  test("stand out of the film as grit on plain ground, but not close up or where a normal map gives it relief", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.wet.lookDown(scene, 1);
      const ground = BABYLON.CreateGround("ground", { width: 80, height: 80 });
      // A graph's normals shrink with it.
      ground.scaling.setAll(0.5);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, timeScale: 0 }).attach(scene);
      // How much the roughness changes from one pixel to the next.
      const grit = async (height, tilt) => {
        scene.activeCamera.position.y = height;
        ground.material = await helpers.wet.blockProbe(scene, "roughness", tilt && new BABYLON.Vector4(...tilt));
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        return picture.mean([0, 0, 0.9, 1], ([, green], x, y) => Math.abs(green - picture.at(x + 1, y)[1]));
      };
      return { plain: await grit(6), close: await grit(0.5), mapped: await grit(6, [0.004, 1, 0.004, 0]) };
    });
    expect(seen.plain).toBeGreaterThan(3 * Math.max(seen.close, seen.mapped));
  });

  test("hide a storm's sky from the water in their joints, until a pool covers them", async () => {
    const [low, flooded] = await run(async (stage) => {
      const { matte, look, around, stillStorm } = helpers.level;
      const scene = await stage.scene({ width: 400, height: 100 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      scene.activeCamera.fov = 0.05;
      look(scene, [0, 1.5, -3], [0, 0, 0.25]);
      const ambientTexture = helpers.wet.paving(scene);
      BABYLON.CreateGround("ground", { width: 40, height: 40 }).material = matte(scene, 0, { ambientTexture });
      const storm = stillStorm(scene, { wetSurfaces: { pooling: 0 }, rain: { opacity: 0, rate: 0.01 } });
      storm.wetSurfaces.followRain = false;
      storm.wetSurfaces.wetness = 1;
      const ratios = [];
      for (const pooling of [0, 1]) {
        storm.wetSurfaces.pooling = pooling;
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        const [joint, stone] = [0, 0.2].map((x) => helpers.wet.linear(picture, around(scene, [x, 0, 0.25], 2)));
        ratios.push(joint / stone);
      }
      return ratios;
    });
    expect(low).toBeLessThan(0.4);
    expect(flooded).toBeGreaterThan(0.85);
  });
});
