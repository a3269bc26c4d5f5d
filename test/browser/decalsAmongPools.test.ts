import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a decal among pools", ({ run }) => {
  test("gives a decal in a storm the rings of the pool that it stands for, and as bright", async () => {
    const seen = await run(async (stage) => {
      const { matte, box, look, stillStorm, sunnyEnvironment } = helpers.level;
      const scene = await stage.scene({ width: 240, height: 160 });
      await sunnyEnvironment(scene);
      look(scene, [0, 1.5, -3], [0, 0, 0]);
      const ground = box(scene, [40, 1, 40], [0, -0.5, 0], matte(scene, 0.1));
      const storm = stillStorm(scene, { rain: { opacity: 0 }, wetSurfaces: { wetness: 1, pooling: 1 } });
      const middle = [0.3, 0.4, 0.7, 0.7];
      const describe = async () => {
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        const mean = picture.mean(middle);
        return { mean, glints: picture.mean(middle, (rgb) => Math.max(rgb[1] - 1.2 * mean, 0)) };
      };
      const pool = await describe();
      storm.wetSurfaces.pooling = 0;
      ground.addBehavior(new CLOUDBURST.PuddleDecal({ size: 8 }));
      return { pool, decal: await describe() };
    });
    expect(seen.decal.mean / seen.pool.mean).toBeCloseTo(1, 0.7);
    expect(seen.decal.glints / seen.pool.glints).toBeGreaterThan(0.7);
    expect(seen.decal.glints / seen.pool.glints).toBeLessThan(1.5);
  });

  test("draws a lamp out no further in a decal than in a pool, from low and from high", async () => {
    const ratios = await run(async (stage) => {
      const { matte, box, look, stillStorm } = helpers.level;
      const scene = await stage.scene({ width: 240, height: 160 });
      scene.clearColor.set(0, 0, 0, 1);
      const lamp = Object.assign(new BABYLON.PointLight("lamp", BABYLON.Vector3.Zero()), { intensity: 40 });
      const ground = box(scene, [60, 1, 60], [0, -0.5, 0], matte(scene, 0));
      const storm = stillStorm(scene, { rain: { opacity: 0, mist: 0 }, wetSurfaces: { wetness: 1, pooling: 1 } });
      const glints = async () => {
        const lengths = [];
        for (const height of [1.5, 4]) {
          look(scene, [0, height, -4], [0, 0, 0]);
          lamp.position.set(0, height, 4);
          await stage.capture(scene);
          lengths.push((await stage.capture(scene)).count((rgb) => rgb[1] > 70, [0.49, 0.25, 0.51, 1]));
        }
        return lengths;
      };
      const pool = await glints();
      storm.wetSurfaces.pooling = 0;
      ground.addBehavior(new CLOUDBURST.PuddleDecal({ size: 24, opacity: 0 }));
      return (await glints()).map((length, index) => length / pool[index]);
    });
    expect(ratios).toEqual([1, 1].map((same) => expect.closeTo(same, 0.3)));
  });

  test("leaves no dark ring around a sheet that lies on wet ground, wherever it is moved", async () => {
    const { hosted, sheet, film } = await run(async (stage) => {
      const { matte, box, look, stillStorm, sunnyEnvironment } = helpers.level;
      const scene = await stage.scene({ width: 240, height: 160 });
      await sunnyEnvironment(scene);
      look(scene, [0, 2, -3], [0, 0, 0]);
      const ground = box(scene, [40, 1, 40], [0, -0.5, 0], matte(scene, 0.1));
      stillStorm(scene, { wetSurfaces: { wetness: 1, pooling: 0 } });
      await stage.capture(scene);
      const bare = await stage.capture(scene);
      const darkening = async () => {
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        return picture.mean([0, 0, 1, 1], (rgb, x, y) => Math.max(0.75 * bare.at(x, y)[1] - rgb[1], 0));
      };
      const decal = new CLOUDBURST.PuddleDecal({ size: 2.5 });
      ground.addBehavior(decal);
      const hosted = await darkening();
      decal.dispose();
      const sheet = new CLOUDBURST.PuddleDecal({ size: 2.5, position: new BABYLON.Vector3(0, 1, 0) });
      sheet.attach(scene);
      await stage.capture(scene);
      sheet.position = new BABYLON.Vector3(0, 0.002, 0);
      return { hosted, sheet: await darkening(), film: bare.mean() };
    });
    expect(sheet).toBeLessThan(hosted + 0.0005 * film);
  });

  test("makes a decal as bright as a pool in a scene with no sky and no storm, near and far", async () => {
    const ratios = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const ratios = [];
      for (const kind of ["pbr", "standard"]) {
        const scene = await stage.scene();
        scene.clearColor.set(0.5, 0.65, 0.9, 1);
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
        look(scene, [0, 1.7, -7], [0, 0.2, 0]);
        const diffuseColor = new BABYLON.Color3(0.5, 0.5, 0.5);
        const material = kind === "pbr" ? matte(scene, 0.2) : Object.assign(helpers.wet.standard(), { diffuseColor });
        const ground = box(scene, [200, 1, 200], [0, -0.5, 0], material);
        const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1, timeScale: 0 });
        wet.attach(scene);
        const pool = await stage.capture(scene);
        wet.pooling = 0;
        ground.addBehavior(new CLOUDBURST.PuddleDecal({ position: new BABYLON.Vector3(0, 0, 10), size: 90 }));
        await stage.capture(scene);
        const decal = await stage.capture(scene);
        for (const top of [0.85, 0.5, 0.3]) {
          const band = [0.3, top, 0.7, top + 0.05];
          ratios.push(decal.mean(band) / pool.mean(band));
        }
      }
      return ratios;
    });
    expect(ratios).toEqual(new Array(6).fill(expect.closeTo(1, 0.8)));
  });

  test("keeps a decal as bright as the pool that it stands for while the camera climbs", async () => {
    const ratios = await run(async (stage) => {
      const { matte, box, look, stillStorm, sunnyEnvironment } = helpers.level;
      const scene = await stage.scene();
      await sunnyEnvironment(scene);
      const ground = box(scene, [200, 1, 200], [0, -0.5, 0], matte(scene, 0.1));
      const storm = stillStorm(scene, { rain: { opacity: 0, mist: 0 }, wetSurfaces: { wetness: 1, pooling: 1 } });
      const climb = async () => {
        const means = [];
        for (const height of [6, 16, 40]) {
          look(scene, [0, height, -height], [0, 0, 0]);
          await stage.capture(scene);
          means.push((await stage.capture(scene)).mean([0.45, 0.45, 0.55, 0.55]));
        }
        return means;
      };
      const pool = await climb();
      storm.wetSurfaces.pooling = 0;
      ground.addBehavior(new CLOUDBURST.PuddleDecal({ size: 24 }));
      return (await climb()).map((mean, index) => mean / pool[index]);
    });
    expect(ratios).toEqual([1, 1, 1].map((same) => expect.closeTo(same, 0.7)));
  });
});
