import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("rain and shelter", ({ run }) => {
  test("no streak under a thin roof and full rain beyond, however the roof is made or moved", async () => {
    const { cases, off } = await run(async (stage) => {
      const { setUp, blackBox, flatten, litPixels } = helpers.rain;
      const { scene, camera, rain, shoot } = await setUp(
        stage,
        { splashes: true, radius: 10 },
        { width: 160, height: 80 },
      );
      // Seen from its end, 16 m across: the roof is 4 m wide and a quarter of the way down the picture.
      flatten(camera, 8);
      const open = await shoot();
      const cases = {};
      const under = (x, top = 0.27, bottom = 1) => [(x + 6.4) / 16, top, (x + 9.6) / 16, bottom];
      const check = (name, picture, dry) => {
        const beside = [0, 0, 0.1, 1];
        cases[name] = {
          under: litPixels(picture, dry),
          beyond: picture.mean(beside) / open.mean(beside),
          above: litPixels(picture, [dry[0], 0, dry[2], 0.2]),
        };
      };
      const roof = blackBox(scene, [4, 0.01, 30], [0, 2, 5]);
      check("added later", await shoot(), under(0));
      roof.position.x = 3;
      check("moved", stage.frame(scene), under(3));
      const off = { left: litPixels(stage.frame(scene), under(-1)) };
      roof.position.x = 0;

      // At 50 mm/h the middling drop falls at 6.6 m/s: in this wind, 4 m aside in 4 m.
      rain.wind.x = 6.6;
      const windy = await shoot();
      check("in wind", windy, under(4, 0.74, 0.76));
      off.windward = litPixels(windy, under(0, 0.74, 0.76));
      rain.wind.x = 0;

      roof.position.y = camera.position.y = 500;
      camera.position.y -= 2;
      check("500 m up", await shoot(), under(0));
      camera.position.y = 0;
      check("500 m overhead", await shoot(), under(0, 0));
      cases["500 m overhead"].above = Infinity;
      roof.position.y = 2;

      const skyBox = blackBox(scene, [300, 300, 300], [0, 0, 0]);
      skyBox.infiniteDistance = true;
      skyBox.material.backFaceCulling = false;
      check("in a sky box", await shoot(), under(0));
      skyBox.dispose();

      roof.material.alpha = 0.2;
      check("of glass", await shoot(), under(0));
      roof.material.alpha = 1;
      rain.shelterExclude = [roof];
      off.excluded = litPixels(await shoot(), under(0));
      Object.assign(rain, { shelterExclude: null, shelter: false });
      off.switchedOff = litPixels(await shoot(), under(0));
      rain.shelter = true;

      roof.isVisible = false;
      for (const x of [-1, 1])
        Object.assign(roof.createInstance("tile"), { isVisible: true }).position.set(x + 2, 2, 5);
      check("of instances", await shoot(), under(2));
      return { cases, off };
    });
    for (const [name, { under, beyond, above }] of Object.entries(cases)) {
      expect({ name, under, full: beyond > 0.75, above: above > 10 }).toEqual({
        name,
        under: 0,
        full: true,
        above: true,
      });
    }
    for (const [name, lit] of Object.entries(off)) expect([name, lit > 10]).toEqual([name, true]);
  });

  test("from indoors rain and mist show through the door only, and a dry volume is dry at once", async () => {
    const result = await run(async (stage) => {
      const { setUp, blackBox, litPixels } = helpers.rain;
      const { scene, rain, shoot } = await setUp(stage, {
        splashes: true,
        mist: 1,
        radius: 8,
        quality: "medium",
        maxDrops: 8000,
      });
      const lamp = new BABYLON.PointLight("lamp", new BABYLON.Vector3(0, 1, 8), scene);
      lamp.intensity = 30;
      // A hall deeper than the streaks reach, so that the nearest mist would be inside it.
      const hall = [
        blackBox(scene, [40, 0.01, 24], [0, 3, 0]),
        blackBox(scene, [19, 12, 0.1], [-10.5, -3, 12]),
        blackBox(scene, [19, 12, 0.1], [10.5, -3, 12]),
      ];
      blackBox(scene, [200, 0.1, 200], [0, -1.7, 0]);
      const indoors = await shoot();
      const result = {
        door: indoors.mean([0.46, 0.3, 0.54, 0.5]),
        room: litPixels(indoors, [0, 0, 0.42, 1]) + litPixels(indoors, [0, 0.7, 1, 1]),
      };

      for (const part of hall) part.dispose();
      rain.mist = 0;
      const outdoors = await shoot();
      const effects = helpers.resources.compiledEffects(scene).length;
      const cabin = BABYLON.CreateBox("cabin", { size: 30 });
      cabin.isVisible = false;
      cabin.position.x = -15;
      rain.addDryVolume(cabin);
      const half = stage.frame(scene);
      rain.removeDryVolume(cabin);
      return {
        ...result,
        inVolume: litPixels(half, [0, 0, 0.48, 1]),
        besideVolume: half.mean([0.65, 0, 1, 1]) / outdoors.mean([0.65, 0, 1, 1]),
        restored: stage.frame(scene).countDifferent(outdoors),
        compiled: helpers.resources.compiledEffects(scene).length - effects,
      };
    });
    expect(result).toMatchObject({ room: 0, inVolume: 0, restored: 0, compiled: 0 });
    expect(result.door).toBeGreaterThan(30);
    expect(result.besideVolume).toBeGreaterThan(0.9);
  });

  test("splashes stand where and when drops land, on the level and on a slope", async () => {
    const result = await run(async (stage) => {
      const { setUp, blackBox, flatten, blobs, litPixels } = helpers.rain;
      const options = { maxDrops: 200, radius: 4, streakLength: 0, wind: new BABYLON.Vector3(1, 0, 0) };
      const { scene, camera, rain, shoot } = await setUp(stage, options, { width: 400, height: 200 });
      const pixels = flatten(camera, 2);
      const roof = blackBox(scene, [30, 0.002, 30], [0, -0.5, 0]);
      await shoot();
      const at = (time) => ((rain.time = time), stage.frame(scene));
      const isNear = (picture, x) => litPixels(picture, [(x - 2) / 400, 0.69, (x + 2) / 400, 0.76]) > 0;
      let [landing, landed, byChance, soon] = [0, 0, 0, null];
      for (let seed = 0; seed < 10; seed++) {
        Object.assign(rain, { seed, splashes: false, streakWidth: 4 });
        // Drops fall at 5.2 to 7.8 m/s here, so those 22 to 45 cm up have all landed 0.09 s later.
        const drops = blobs(at(0), 20).filter(({ x, y }) => y > 105 && y < 128 && x > 20 && x < 380);
        // With no width, streaks draw nothing.
        Object.assign(rain, { splashes: true, streakWidth: 0 });
        soon = at(0.09);
        landing += drops.length;
        landed += drops.filter(({ x, y }) => isNear(soon, x + (150 - y) / 6.5)).length;
        byChance += drops.filter(({ x }) => isNear(soon, 400 - x)).length;
      }
      const level = { lit: litPixels(soon), onRoof: litPixels(soon, [0, 0.67, 1, 0.78]) };

      roof.rotation.z = 0.4;
      await shoot();
      let [heights, offSlope] = [0, 0];
      for (const picture of [at(1), at(2), at(3)]) {
        const height = (x, y) => ((150 - y - (x - 200) * Math.tan(0.4)) * Math.cos(0.4)) / pixels;
        heights += picture.count((rgb, x, y) => rgb[1] > 0 && height(x, y) > 0.02);
        offSlope += picture.count((rgb, x, y) => rgb[1] > 0 && (height(x, y) > 0.15 || height(x, y) < -0.04));
      }
      rain.splashes = false;
      return { landing, landed, byChance, level, heights, offSlope, off: litPixels(at(3)) };
    });
    expect(result.landing).toBeGreaterThan(15);
    expect(result.landed).toBeGreaterThan(0.8 * result.landing);
    expect(result.byChance).toBeLessThan(0.6 * result.landing);
    expect(result.level.onRoof).toBe(result.level.lit);
    expect(result.heights).toBeGreaterThan(100);
    expect(result).toMatchObject({ offSlope: 0, off: 0 });
  });
});
