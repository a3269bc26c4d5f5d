import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("rain that adapts to the view", ({ run }) => {
  test("shows and splashes from 0.4 to 300 m and in an orthographic view, under little haze", async () => {
    const results = await run(async (stage) => {
      const { look } = helpers.level;
      const { scene, camera, rain, shoot } = await helpers.rain.setUp(
        stage,
        { quality: "medium" },
        { width: 320, height: 180 },
      );
      camera.minZ = 0.02;
      const ground = helpers.rain.blackBox(scene, [10, 1, 10], [0, -0.5, 0]);
      const results = {};
      for (const [name, distance] of Object.entries({ close: 0.4, onFoot: 6, low: 50, high: 300, ortho: 120 })) {
        look(scene, [0, 0.7 * distance, -0.7 * distance], [0, 0, 0]);
        // No larger than it need be: SwiftShader's depth is coarse on huge triangles.
        ground.scaling.set(distance, 1, distance);
        if (name === "ortho") helpers.rain.flatten(camera, 50);
        Object.assign(rain, { splashes: false, mist: 0 });
        const streaks = await shoot();
        rain.splashes = true;
        const splashes = (await shoot()).countDifferent(streaks, 3);
        Object.assign(rain, { splashes: false, mist: 0.5 });
        const haze = (await shoot()).mean() - streaks.mean();
        const halves = [
          [0, 0, 1, 0.5],
          [0, 0.5, 1, 1],
        ].map((half) => streaks.count((rgb) => rgb[1] > 8, half) / (320 * 90));
        results[name] = { shown: Math.min(...halves), splashes, haze };
      }
      return results;
    });
    for (const [name, { shown, splashes, haze }] of Object.entries(results))
      expect([name, shown > 0.03, splashes > 20, haze < 25]).toEqual([name, true, true, true]);
  });

  test("does not pop while the camera zooms, in perspective or not", async () => {
    const results = await run(async (stage) => {
      const { scene, camera, shoot } = await helpers.rain.setUp(stage, { mist: 0.5 }, { width: 160, height: 90 });
      camera.minZ = 0.02;
      helpers.rain.blackBox(scene, [3000, 1, 3000], [0, -0.5, 0]);
      const results = [];
      for (const orthographic of [false, true]) {
        const means = [];
        for (let distance = orthographic ? 4 : 1; distance < 200; distance *= 1.06) {
          const away = orthographic ? 400 : distance;
          helpers.level.look(scene, [0, 0.7 * away, -0.7 * away], [0, 0, 0]);
          if (orthographic) helpers.rain.flatten(camera, distance);
          means.push((means.length ? stage.frame(scene) : await shoot()).mean());
        }
        results.push(Math.max(...means.slice(1).map((mean, index) => Math.abs(Math.log(mean / means[index])))));
      }
      return results;
    });
    for (const worstChange of results) expect(worstChange).toBeLessThan(0.3);
  });

  test("keeps the ground under a roof dry from far off, unless a radius is given", async () => {
    const [adapted, ortho, fixed] = await run(async (stage) => {
      const { matte, box, look, around } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      box(scene, [900, 1, 900], [0, -0.5, 0], matte(scene, 0.3));
      box(scene, [30, 1, 30], [0, 35, 0], matte(scene, 0.3));
      look(scene, [0, 100, -170], [0, 0, 0]);
      const rain = new CLOUDBURST.RainSystem({ opacity: 0, wind: BABYLON.Vector3.Zero() });
      rain.attach(scene);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0 }).attach(scene);
      const contrast = async () => {
        const picture = await stage.capture(scene);
        return picture.mean(around(scene, [0, 0, 0])) / picture.mean(around(scene, [40, 0, 0]));
      };
      const adapted = await contrast();
      helpers.rain.flatten(scene.activeCamera, 120);
      const ortho = await contrast();
      rain.radius = 20;
      return [adapted, ortho, await contrast()];
    });
    expect(adapted).toBeGreaterThan(1.15);
    expect(ortho).toBeGreaterThan(1.15);
    expect(fixed).toBeCloseTo(1, 1);
  });

  test("stays as it is on foot behind a dashboard and a windscreen", async () => {
    const shared = await run(async (stage) => {
      const { scene, rain, shoot } = await helpers.rain.setUp(stage);
      helpers.rain.blackBox(scene, [2, 0.1, 2], [0, 0.5, 0]);
      helpers.rain.blackBox(scene, [2, 1, 0.1], [0, -0.45, 0.5]);
      const adapted = await shoot();
      rain.adaptToView = false;
      const fixed = await shoot();
      return adapted.count((rgb, x, y) => rgb[1] > 2 && fixed.at(x, y)[1] > 0) / adapted.count((rgb) => rgb[1] > 2);
    });
    expect(shared).toBeGreaterThan(0.99);
  });

  test("is stronger from under a roof and in a downward view, and comes to that without a jump", async () => {
    const gains = await run(async (stage) => {
      const { scene, camera, rain, shoot } = await helpers.rain.setUp(stage);
      const gain = async () => {
        rain.adaptToView = false;
        const fixed = (await shoot()).mean();
        rain.adaptToView = true;
        return (await shoot()).mean() / fixed;
      };
      const level = await gain();
      camera.rotation.x = 0.8;
      const downward = (await gain()) / level;
      camera.rotation.x = 0;
      await shoot();
      // Too small to keep any rain from the view.
      helpers.rain.blackBox(scene, [0.2, 0.1, 0.2], [0, 1, 0]);
      const frames = Array.from({ length: 150 }, () => stage.frame(scene).mean());
      const jump = Math.max(...frames.slice(1).map((mean, frame) => mean / frames[frame]));
      rain.shelter = false;
      return { downward, covered: frames.at(-1) / frames[0], jump, unsheltered: (await shoot()).mean() / frames[0] };
    });
    expect(Math.min(gains.downward, gains.covered)).toBeGreaterThan(1.3);
    expect(gains.unsheltered).toBeCloseTo(1, 1);
    expect(gains.jump).toBeLessThan(1.06);
  });
});
