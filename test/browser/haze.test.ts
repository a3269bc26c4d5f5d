import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("haze", ({ run }) => {
  test("grows without a step on every kind of material, is thin within 20 m, and melts the horizon into the sky", async () => {
    const results = await run(async (stage) => {
      const { matte, box, look, stillStorm, around } = helpers.level;
      const scene = await stage.scene({ width: 400, height: 100 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      scene.activeCamera.fov = 0.4;
      look(scene, [0, 2, 0], [0, 2, 1]);
      const black = BABYLON.Color3.Black();
      const standard = Object.assign(new BABYLON.StandardMaterial("standard"), {
        diffuseColor: black,
        specularColor: black,
      });
      const simple = Object.assign(new BABYLON.SimpleMaterial("simple"), { diffuseColor: black });
      box(scene, [6000, 1, 6000], [0, -0.5, 0], standard);
      const wall = box(scene, [0.1, 60, 600], [-10, 30, 305], standard);
      stillStorm(scene, { wetSurfaces: false, rain: { maxDrops: 1, quality: "low" } });
      const results = [];
      for (const material of [standard, matte(scene, 0, { metallicF0Factor: 0 }), simple]) {
        wall.material = material;
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        const at = (z) => picture.mean(around(scene, [-10, 2.3, z], 1));
        const row = Array.from({ length: 170 }, (_, x) => picture.at(x, 45)[1]);
        const jumps = row.slice(1).map((value, x) => value - row[x]);
        const step = Math.max(...jumps.slice(1, -1).map((jump, x) => Math.abs(jump - (jumps[x] + jumps[x + 2]) / 2)));
        const sky = picture.mean([0.6, 0.47, 1, 0.49]);
        results.push({
          near: at(18) / sky,
          middle: at(110) / sky,
          step,
          horizon: picture.mean([0.6, 0.5, 1, 0.51]) / sky,
        });
      }
      return results;
    });
    for (const { near, middle, step, horizon } of results) {
      expect(near).toBeLessThan(0.13);
      expect(middle).toBeGreaterThan(0.35);
      expect(middle).toBeCloseTo(results[0].middle, 1);
      expect(step).toBeLessThan(2);
      expect(horizon).toBeCloseTo(1, 1);
    }
  });

  test("has curtains that drift, spares a hall, a sky box and what opts out of fog, and goes with the rain", async () => {
    const result = await run(async (stage) => {
      const { box, look } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      const black = Object.assign(new BABYLON.StandardMaterial("black"), { disableLighting: true });
      box(scene, [400, 1, 400], [0, -0.5, 0], black);
      const wall = box(scene, [400, 200, 1], [0, 0, 70], black);
      look(scene, [0, 2, 0], [0, 2, 1]);
      const rain = new CLOUDBURST.RainSystem({ rate: 50, mist: 1, maxDrops: 1, splashes: false, timeScale: 0 });
      rain.attach(scene);
      const columns = async () => {
        const picture = await stage.capture(scene);
        return Array.from({ length: 8 }, (_, index) => picture.mean([index / 8, 0.3, (index + 1) / 8, 0.48]));
      };
      const first = await columns();
      rain.time += 6;
      const later = await columns();
      wall.applyFog = false;
      const optedOut = await columns();
      wall.applyFog = true;
      const roof = box(scene, [400, 1, 400], [0, 40, 0], black);
      const indoors = await columns();
      roof.scaling.set(0.01, 1, 0.01);
      roof.position.y = 3;
      const underAwning = await columns();
      rain.detach();
      return { first, later, optedOut, indoors, underAwning, after: await columns() };
    });
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
    expect(mean(result.first)).toBeGreaterThan(20);
    expect(Math.max(...result.first.map((value, index) => Math.abs(value / result.later[index] - 1)))).toBeGreaterThan(
      0.15,
    );
    expect(mean(result.underAwning)).toBeGreaterThan(0.9 * mean(result.later));
    for (const clear of [result.optedOut, result.indoors, result.after]) expect(mean(clear)).toBeLessThan(0.2);
  });

  test("glows round a lamp as a whole, whatever stands under it, and not at all indoors", async () => {
    const { glow, cracked, indoors } = await run(async (stage) => {
      const { box, look } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.PointLight("lamp", new BABYLON.Vector3(0, 5, 0)).intensity = 200;
      look(scene, [0, 4, -10], [0, 4, 0]);
      new CLOUDBURST.RainSystem({ rate: 50, mist: 1, maxDrops: 1, timeScale: 0 }).attach(scene);
      const open = await stage.capture(scene);
      // Out of sight overhead, so that all it does is to shelter a part of the glow.
      const beam = box(scene, [1.5, 0.1, 6], [2, 30, 0], null);
      const cracked = (await stage.capture(scene)).countDifferent(open, 1);
      beam.scaling.x = 9;
      return {
        glow: open.mean([0.4, 0.3, 0.6, 0.5]),
        cracked,
        indoors: (await stage.capture(scene)).mean([0.4, 0.3, 0.6, 0.5]),
      };
    });
    expect(glow).toBeGreaterThan(20);
    expect(cracked).toBe(0);
    expect(indoors).toBeLessThan(1);
  });

  test("combs a lamp's glow into streaks along the fall, which move with time", async () => {
    const { across, along, moved } = await run(async (stage) => {
      const scene = await stage.scene();
      new BABYLON.PointLight("lamp", new BABYLON.Vector3(0, 5, 0)).intensity = 200;
      helpers.level.look(scene, [0, 5, -10], [0, 5, 0]);
      const still = { wind: BABYLON.Vector3.Zero(), gusts: 0, timeScale: 0 };
      const rain = new CLOUDBURST.RainSystem({ rate: 50, mist: 1, maxDrops: 1, ...still });
      rain.attach(scene);
      const picture = await stage.capture(scene);
      const glow = [0.35, 0.3, 0.65, 0.7];
      const step = (dx, dy) => picture.mean(glow, (rgb, x, y) => Math.abs(rgb[1] - picture.at(x + dx, y + dy)[1]));
      rain.time += 0.05;
      return { across: step(1, 0), along: step(0, 1), moved: stage.frame(scene).countDifferent(picture, 8, glow) };
    });
    expect(across).toBeGreaterThan(3 * along);
    expect(moved).toBeGreaterThan(100);
  });

  test("takes no greater share of a lamp's light than it hides of a black wall", async () => {
    const { hidden, lampKept } = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 2, 0], [0, 2, 1]);
      const material = Object.assign(matte(scene, 0), { metallicF0Factor: 0 });
      const wall = box(scene, [4000, 4000, 1], [0, 0, 900], material);
      const rain = new CLOUDBURST.RainSystem({
        rate: 50,
        mist: 1,
        maxDrops: 1,
        quality: "low",
        shelter: false,
        adaptToView: false,
      });
      rain.attach(scene);
      // Exposed so that the lamp is not burnt out.
      scene.imageProcessingConfiguration.exposure = 0.1;
      const middle = async () => (await stage.capture(scene)).mean([0.48, 0.48, 0.52, 0.52]);
      const haze = await middle();
      wall.position.z = 45;
      const hidden = (await middle()) / haze;
      material.emissiveColor.setAll(8);
      const lamp = await middle();
      rain.mist = 0;
      return { hidden, lampKept: (lamp / (await middle())) ** 2.2 };
    });
    expect(hidden).toBeGreaterThan(0.3);
    expect(lampKept).toBeGreaterThan(1 - hidden);
    expect(lampKept).toBeLessThan(0.9);
  });

  test("darkens above the horizon with a storm's clouds, so that a far cliff is no pale wall", async () => {
    const { stormy, undimmed } = await run(async (stage) => {
      const { matte, box, look, stillStorm, around } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 2, 0], [0, 2, 1]);
      box(scene, [2, 1, 2], [0, -0.5, 0], matte(scene, 0));
      box(scene, [2000, 600, 1], [0, 0, 500], matte(scene, 0));
      const storm = stillStorm(scene, { wetSurfaces: false, rain: { maxDrops: 1, quality: "low" } });
      const highOverLow = async () => {
        const picture = await stage.capture(scene);
        return picture.mean(around(scene, [0, 130, 500])) / picture.mean(around(scene, [0, -20, 500]));
      };
      const stormy = await highOverLow();
      storm.dimming = 0;
      return { stormy, undimmed: await highOverLow() };
    });
    expect(stormy).toBeLessThan(0.8);
    expect(undimmed).toBeCloseTo(1, 1);
  });
});
