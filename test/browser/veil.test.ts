import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a storm's veil", ({ run }) => {
  test("has a bright horizon, and shafts that stand in it and end on the ground; none of it without the storm's gloom", async () => {
    const { stormy, undimmed } = await run(async (stage) => {
      const { matte, box, look, stillStorm } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 2, 0], [0, 2, 1]);
      box(scene, [2, 1, 2], [0, -0.5, 0], matte(scene, 0));
      box(scene, [2000, 900, 1], [0, 0, 500], matte(scene, 0));
      const storm = stillStorm(scene, { wetSurfaces: false, rain: { maxDrops: 1 } });
      const describe = async () => {
        const picture = await stage.capture(scene);
        const darkestShare = (top) => {
          const columns = Array.from({ length: 16 }, (_, at) =>
            picture.mean([at / 16, top, (at + 1) / 16, top + 0.06]),
          );
          return Math.min(...columns) / Math.max(...columns);
        };
        const horizon = picture.mean([0, 0.48, 1, 0.52]) / picture.mean([0, 0.94, 1, 1]);
        return { above: darkestShare(0.42), below: darkestShare(0.94), horizon };
      };
      const stormy = await describe();
      storm.dimming = 0;
      return { stormy, undimmed: await describe() };
    });
    expect(stormy.above).toBeLessThan(0.7);
    expect(stormy.horizon).toBeGreaterThan(1.4);
    expect(Math.min(stormy.below, undimmed.above)).toBeGreaterThan(0.8);
    expect(undimmed.horizon).toBeCloseTo(1, 0.7);
  });

  test("has mist that stays off what is near, and passes with the wind and the camera as if it were 15 to 30 m away", async () => {
    const { blown, passed, far, near } = await run(async (stage) => {
      const { matte, box, look, stillStorm } = helpers.level;
      const scene = await stage.scene({ width: 256, height: 128 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      scene.activeCamera.fov = 0.4;
      look(scene, [0, 2, 0], [0, 1.9, 1]);
      box(scene, [2, 1, 2], [0, -0.5, 0], matte(scene, 0));
      const wall = box(scene, [400, 200, 1], [0, 0, 26], matte(scene, 0, { metallicF0Factor: 0 }));
      const rain = { maxDrops: 1, wind: new BABYLON.Vector3(4, 0, 0), gusts: 0 };
      const storm = stillStorm(scene, { wetSurfaces: false, rain });
      const band = [0.3, 0.3, 0.7, 0.7];
      const pixelsPerRadian = 64 / Math.tan(0.2);
      // The range at which a metre to the right would move the picture as far as it has moved.
      const rangeOf = (before, after) => {
        const misses = Array.from({ length: 81 }, (_, at) =>
          before.mean(band, (rgb, x, y) => Math.abs(rgb[1] - after.at(x + at - 40, y)[1])),
        );
        return pixelsPerRadian / (misses.indexOf(Math.min(...misses)) - 40);
      };
      const unevenness = (picture) => picture.mean(band, (rgb, x, y) => Math.abs(rgb[1] - picture.at(x, y + 8)[1]));
      const first = await stage.capture(scene);
      storm.time += 0.25;
      const second = await stage.capture(scene);
      scene.activeCamera.position.x -= 1;
      const third = await stage.capture(scene);
      wall.position.z = 13;
      const near = unevenness(await stage.capture(scene));
      return { blown: rangeOf(first, second), passed: rangeOf(second, third), far: unevenness(first), near };
    });
    for (const range of [blown, passed]) {
      expect(range).toBeGreaterThan(15);
      expect(range).toBeLessThan(30);
    }
    expect(far).toBeGreaterThan(2);
    expect(near).toBeLessThan(0.1 * far);
  });

  test("has scud that at times veils a hilltop, but not a wall close by", async () => {
    const { far, near } = await run(async (stage) => {
      const { matte, box, look, around, stillStorm } = helpers.level;
      const scene = await stage.scene({ width: 256, height: 128 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 2, 0], [0, 2, 1]);
      box(scene, [2, 1, 2], [0, -0.5, 0], matte(scene, 0));
      const unlit = Object.assign(new BABYLON.StandardMaterial("unlit"), { disableLighting: true });
      const wall = box(scene, [400, 200, 1], [0, 0, 0], unlit);
      const storm = stillStorm(scene, { wetSurfaces: false, rain: { maxDrops: 1 } });
      // How deep the haze is before the wall at an elevation, at most over at least.
      const deepening = async (range, degrees) => {
        wall.position.z = range + 0.5;
        const depths = [];
        for (storm.time = 0; storm.time < 400; storm.time += 10) {
          const levels = [];
          for (const glow of [0, 1]) {
            unlit.emissiveColor.setAll(glow);
            const picture = await stage.capture(scene);
            levels.push(picture.mean(around(scene, [0, 2 + range * Math.tan((degrees * Math.PI) / 180), range], 1)));
          }
          depths.push(-Math.log((levels[1] - levels[0]) / 255));
        }
        return Math.max(...depths) / Math.min(...depths);
      };
      // Curtains of rain deepen it at every height.
      const scudAt = async (range) => (await deepening(range, 11)) / (await deepening(range, 22));
      return { far: await scudAt(36), near: await scudAt(12) };
    });
    expect(far).toBeGreaterThan(1.5);
    expect(near).toBeLessThan(1.15);
  });

  test("pales a far PBR wall in the water's mirror about as much as a Standard one", async () => {
    const [standard, physical] = await run(async (stage) => {
      const { matte, box, look, stillStorm } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      scene.activeCamera.fov = 0.4;
      look(scene, [0, 0.3, 0], [0, 0.3, 1]);
      const black = BABYLON.Color3.Black();
      const plain = Object.assign(new BABYLON.StandardMaterial("plain"), { diffuseColor: black, specularColor: black });
      box(scene, [40, 1, 40], [0, -0.5, 0], plain).addBehavior(new CLOUDBURST.PuddleDecal({ size: 30 }));
      const wall = box(scene, [400, 200, 1], [0, 0, 70], plain);
      stillStorm(scene, { wetSurfaces: false, rain: { maxDrops: 1, splashes: false } });
      const results = [];
      for (const material of [plain, matte(scene, 0, { metallicF0Factor: 0 })]) {
        wall.material = material;
        await stage.capture(scene);
        results.push((await stage.capture(scene)).mean([0, 0.6, 1, 0.7]));
      }
      return results;
    });
    expect(standard).toBeGreaterThan(20);
    expect(Math.abs(physical / standard - 1)).toBeLessThan(0.2);
  });

  test("is in the fog of other materials where the view holds the horizon, and not where it looks down", async () => {
    const ratios = await run(async (stage) => {
      const { box, look, stillStorm } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      const black = BABYLON.Color3.Black();
      const plain = Object.assign(new BABYLON.StandardMaterial("plain"), { diffuseColor: black, specularColor: black });
      const simple = Object.assign(new BABYLON.SimpleMaterial("simple"), { diffuseColor: black });
      const wall = box(scene, [600, 600, 1], [0, 0, 0], plain);
      const ground = box(scene, [400, 1, 400], [0, -0.5, 0], plain);
      const storm = stillStorm(scene, { wetSurfaces: false, rain: { maxDrops: 1 } });
      const ratios = [];
      for (const pitch of [0, 0.9]) {
        const ahead = new BABYLON.Vector3(0, -Math.sin(pitch), Math.cos(pitch));
        look(scene, [0, 2, 0], [0, 2 + ahead.y, ahead.z]);
        wall.position = ahead.scale(110);
        wall.rotation.x = pitch;
        ground.setEnabled(pitch === 0);
        const lights = [];
        for (const material of [plain, simple]) {
          wall.material = material;
          await stage.capture(scene);
          // Fog stands for the mean of the passing mist.
          let light = 0;
          for (storm.time = 60; storm.time < 160; storm.time += 10)
            light += (await stage.capture(scene)).mean([0.2, 0.45, 0.8, 0.5]);
          lights.push(light);
        }
        ratios.push(lights[1] / lights[0]);
      }
      return ratios;
    });
    for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.25);
  });

  test("takes a texture unit only under a storm, and not on low", async () => {
    const reads = await run(async (stage) => {
      const { matte, box } = helpers.level;
      const reads = [];
      for (const weather of [
        new CLOUDBURST.RainSystem({ quality: "high" }),
        new CLOUDBURST.Storm({ quality: "low" }),
        new CLOUDBURST.Storm({ quality: "medium" }),
      ]) {
        const scene = await stage.scene();
        const wall = box(scene, [9, 9, 1], [0, 0, 5], matte(scene, 0));
        weather.attach(scene);
        await stage.capture(scene);
        const source = wall.subMeshes[0].effect.fragmentSourceCode;
        reads.push(["cbHazeCover", "cbHazeNoise"].map((name) => source.includes(name)));
      }
      return reads;
    });
    expect(reads).toEqual([
      [true, false],
      [true, false],
      [true, true],
    ]);
  });
});
