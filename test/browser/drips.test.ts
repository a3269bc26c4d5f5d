import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("drips", ({ run }) => {
  test("fall from rest at fixed spots of a roof's lower edge alone, splash, and outlast the rain", async () => {
    const seen = await run(async (stage) => {
      const { setUp, blackBox, flatten, litPixels, blobs } = helpers.rain;
      const { scene, camera, rain, shoot } = await setUp(
        stage,
        { quality: "medium", maxDrops: 300, streakWidth: 0, adaptToView: false },
        { width: 240, height: 180 },
      );
      // 8 m across and 6 m high. The roof's lower edge is 2 m up, and the ground 2.5 m down.
      const metre = flatten(camera, 6);
      blackBox(scene, [60, 0.1, 60], [0, -2.55, 0]);
      const roof = blackBox(scene, [4, 0.02, 4], [0, 2.4, 5]);
      const at = (time) => ((rain.time = time), stage.frame(scene));
      const over = (times, measure) => times.reduce((sum, time) => sum + measure(at(time)), 0);
      const times = [1, 1.3, 2.1, 3.7, 4.4, 5.9];

      roof.rotation.z = -0.2;
      await shoot();
      const edge = (4 + 2 * Math.cos(0.2)) / 8;
      const sideways = {
        atEdge: over(times, (picture) => litPixels(picture, [edge - 0.02, 0.16, edge + 0.04, 0.92])),
        anywhere: over(times, litPixels),
      };

      roof.rotation.set(-0.2, 0, 0);
      await shoot();
      const columnsOf = (picture) => blobs(picture, 20).map(({ x }) => x / metre + camera.position.x);
      const spots = times.flatMap((time) => columnsOf(at(time)));
      const downpour = over(times, (picture) => picture.mean());
      camera.position.x = 1.1;
      rain.wind.z = 3;
      await shoot();
      const later = [20, 20.5, 21.2].flatMap((time) => columnsOf(at(time)));
      const offSpot = later.map((x) => Math.min(...spots.map((spot) => Math.abs(spot - x))));
      const lanes = new Set(spots.map((x) => Math.round(x * 10))).size;
      camera.position.x = rain.wind.z = 0;

      rain.rate = 1;
      await shoot();
      const drizzle = over(times, (picture) => picture.mean());
      const pulls = [];
      for (let time = 30; time < 38; time += 0.5) {
        const frames = [0, 0.1, 0.2].map((later) => blobs(at(time + later), 20));
        for (const { x } of frames[0]) {
          const path = frames.map((frame) => frame.filter((blob) => Math.abs(blob.x - x) < 2));
          if (path.some((found) => found.length !== 1)) continue;
          const [first, second, third] = path.map(([{ y }]) => y / metre);
          if (first < second && second < third) pulls.push((first - 2 * second + third) / 0.1 ** 2);
        }
      }

      // Looking down at the ground under the edge, once the rain's own splashes have ended.
      Object.assign(rain, { rate: 50, time: 50, timeScale: 60 });
      stage.frame(scene);
      rain.rate = 0;
      for (let frame = 0; frame < 3; frame++) stage.frame(scene);
      rain.timeScale = 0;
      const after = litPixels(await shoot());
      camera.rotation.x = 0.7;
      const withoutSplashes = await shoot();
      rain.splashes = true;
      const landed = blobs(await shoot()).filter(({ width }) => width > 4).length;
      const landedWithout = blobs(withoutSplashes).filter(({ width }) => width > 4).length;
      rain.drips = false;
      const switchedOff = litPixels(await shoot());
      Object.assign(rain, { drips: true, timeScale: 1000 });
      for (let frame = 0; frame < 6; frame++) stage.frame(scene);
      const longAfter = litPixels(await shoot());
      const targets = scene.textures.filter(({ name }) => name === "cloudburstSpouts").length;
      return {
        sideways,
        offSpot,
        lanes,
        downpour,
        drizzle,
        pulls,
        after,
        landed,
        landedWithout,
        switchedOff,
        longAfter,
        targets,
      };
    });
    const median = (list) => [...list].sort((a, b) => a - b)[list.length >> 1];
    expect(seen.sideways.atEdge).toBeGreaterThan(200);
    expect(seen.sideways.atEdge / seen.sideways.anywhere).toBeGreaterThan(0.85);
    expect(seen.lanes).toBeLessThan(24);
    expect(seen.offSpot.length).toBeGreaterThan(20);
    expect(seen.offSpot.filter((metres) => metres < 0.02).length / seen.offSpot.length).toBeGreaterThan(0.85);
    expect(seen.drizzle).toBeGreaterThan(0);
    expect(seen.downpour).toBeGreaterThan(6 * seen.drizzle);
    expect(seen.pulls.length).toBeGreaterThan(5);
    expect(Math.abs(median(seen.pulls) - 9.81)).toBeLessThan(1.5);
    expect(seen.after).toBeGreaterThan(50);
    expect(seen.landed).toBeGreaterThan(seen.landedWithout + 2);
    expect([seen.switchedOff, seen.longAfter, seen.targets]).toEqual([0, 0, 0]);
  });

  test("show to someone who walks, and not to someone who drives", async () => {
    const [walking, driving] = await run(async (stage) => {
      const { setUp, blackBox, litPixels } = helpers.rain;
      const options = { quality: "medium", maxDrops: 300, streakWidth: 0, splashes: false, adaptToView: false };
      const { scene, camera, rain, shoot } = await setUp(stage, options, { width: 240, height: 180 });
      blackBox(scene, [60, 0.1, 60], [0, -2.55, 0]);
      blackBox(scene, [60, 0.02, 4], [0, 1.5, 6]).rotation.x = -0.2;
      await shoot();
      rain.timeScale = 1;
      return [2, 20].map((speed) => {
        const frames = [0, 1, 2, 3].map(() => ((camera.position.x += 0.016 * speed), stage.frame(scene)));
        return litPixels(frames[3]);
      });
    });
    expect(walking).toBeGreaterThan(20);
    expect(driving).toBe(0);
  });
});
