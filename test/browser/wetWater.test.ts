import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("water on wet surfaces", ({ run }) => {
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

  test("a road ahead gleams in a storm's light under a camera that rushes, but not before a dark wall, and a pool stays as it is", async () => {
    const { road, walled, pool } = await run(async (stage) => {
      const { matte, box, look, rgbOf, stillStorm, sunnyEnvironment } = helpers.level;
      const scene = await stage.scene({ width: 160, height: 120 });
      await sunnyEnvironment(scene);
      box(scene, [400, 1, 400], [0, -0.5, 0], matte(scene, 0.05));
      const storm = stillStorm(scene, { wetSurfaces: { wetness: 1, pooling: 0 } });
      // How much the ground's light grows with speed.
      const gain = async () => {
        const levels = [];
        for (const step of [0.01, 0.35]) {
          look(scene, [0, 2, -20], [0, 0, -10]);
          await stage.capture(scene);
          for (let frame = 0; frame < 30; frame++) stage.render(((scene.activeCamera.position.z += step), scene));
          scene.activeCamera.position.z += step;
          levels.push(rgbOf(stage.frame(scene), [0, 0.3, 1, 0.6])[0]);
        }
        return levels[1] / levels[0];
      };
      const road = await gain();
      const wall = box(scene, [200, 60, 1], [0, 30, 30], matte(scene, 0, { unlit: true }));
      const walled = await gain();
      wall.dispose();
      storm.wetSurfaces.pooling = 1;
      return { road, walled, pool: await gain() };
    });
    expect(road).toBeGreaterThan(1);
    expect(walled).toBeLessThan(1);
    expect(Math.abs(pool - 1)).toBeLessThan(0.02);
  });

  test("the grain is drawn out under a camera that rushes ahead, but not under one that passes sideways or rides along", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene({ width: 160, height: 120 });
      helpers.level.look(scene, [0, 2, 0], [0, 0, 3]);
      const camera = scene.activeCamera;
      const ground = BABYLON.CreateGround("ground", { width: 400, height: 400 });
      ground.material = await helpers.wet.blockProbe(scene, "tilt");
      // As in a game, the engine says how long a frame is, and something wet is drawn in the mirror first.
      scene.useConstantAnimationDeltaTime = false;
      scene.getEngine().getDeltaTime = () => 16;
      helpers.level.box(scene, [20, 20, 1], [0, 10, 90], helpers.level.matte(scene, 0.5));
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0.3, timeScale: 0 }).attach(scene);
      await stage.ready(scene);
      const travel = (x, z, { movers = [camera], framesAStep = 1 } = {}) => {
        const step = new BABYLON.Vector3(x, 0, z).scale(0.016 * framesAStep);
        let [across, along, picture] = [0, 0, null];
        for (let frame = 0; frame < 40; frame++) {
          if (frame % framesAStep === 0) for (const mover of movers) mover.position.addInPlace(step);
          picture = stage.frame(scene);
          // The probe's green is the tilt, and its blue the standing water.
          const change = (right, down) =>
            picture.mean([0.4, 0.5, 0.6, 0.9], (rgb, x, y) => {
              const next = picture.at(x + right, y + down);
              return rgb[2] + next[2] > 0 ? 0 : Math.abs(rgb[1] - next[1]);
            });
          if (frame >= 20) [across, along] = [across + change(2, 0), along + change(0, 2)];
        }
        return { stretch: across / along, picture };
      };
      const walking = travel(0, 5);
      const first = travel(0, 0).picture;
      const start = camera.position.clone();
      const rushing = travel(0, 20);
      const stopped = travel(0, 0).picture;
      const stepping = travel(0, 20, { framesAStep: 2 });
      const sideways = travel(20, 0);
      camera.position.copyFrom(start);
      const back = travel(0, 0).picture;
      const riding = travel(0, 20, { movers: [camera, ground] });
      const pooled = (picture, x, y) => picture.at(x, y)[2] > 128;
      return {
        stretch: [rushing, stepping, sideways, riding].map(({ stretch }) => stretch / walking.stretch),
        pools: stopped.count((_, x, y) => pooled(stopped, x, y)),
        movedPools: stopped.count((_, x, y) => pooled(stopped, x, y) !== pooled(rushing.picture, x, y)),
        changed: back.countDifferent(first, 2),
      };
    });
    const [rushing, stepping, sideways, riding] = seen.stretch;
    expect(Math.min(rushing, stepping)).toBeGreaterThan(2);
    expect(Math.max(sideways, riding)).toBeLessThan(1.6);
    expect(seen.pools).toBeGreaterThan(500);
    expect(seen.movedPools).toBeLessThan(0.2 * seen.pools);
    expect(seen.changed).toBe(0);
  });

  test("a downpour leaves no still water between its rings, and a drizzle does", async () => {
    const [none, drizzle, downpour] = await run(async (stage) => {
      const scene = await stage.scene({ width: 160, height: 120 });
      BABYLON.CreateGround("ground", { width: 40, height: 40 }).material = await helpers.wet.blockProbe(scene, "tilt");
      helpers.wet.lookDown(scene, 1.6);
      const rain = Object.assign(helpers.wet.rainless(scene), { quality: "medium" });
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1, timeScale: 0 }).attach(scene);
      const shares = [];
      for (const rate of [0, 0.2, 60]) {
        rain.rate = rate;
        await stage.capture(scene);
        shares.push((await stage.capture(scene)).count((rgb) => Math.abs(rgb[1] - 127.5) < 4) / (160 * 120));
      }
      return shares;
    });
    expect(none).toBe(1);
    expect(drizzle).toBeGreaterThan(0.6);
    expect(downpour).toBeLessThan(0.2);
  });
});
