import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a puddle's surface", ({ run }) => {
  test("rings follow the rain, keep from under a roof, grow at 0.18 m/s and do not sparkle far off", async () => {
    const result = await run(async (stage) => {
      const { addWeather, box, changedPoints, ground, groundFinder, lay, look } = helpers.puddle;
      const scene = await stage.scene({ width: 240, height: 240 });
      const rain = addWeather(scene, 0);
      const puddle = lay(ground(scene, 0.8), { size: 12, reflection: "environment" });
      look(scene, [0, 2.4, -0.01]);
      const calm = await stage.capture(scene);
      // Rings are far steeper than the chop that comes with them.
      const ringed = async (rate) => {
        rain.rate = rate;
        return changedPoints(scene, await stage.capture(scene), calm, 16);
      };
      const counts = [(await ringed(1)).length, (await ringed(8)).length, (await ringed(60)).length];
      const roof = box(scene, [-2, 4, 0], [4, 0.1, 8], [0, 0, 0]);
      const roofed = await ringed(60);
      roof.dispose();
      const stopped = (await ringed(0)).length;
      rain.wind.x = 12;
      const windy = changedPoints(scene, await stage.capture(scene), calm, 6).length;
      rain.wind.x = 0;

      // In a drizzle, find a young ring that is alone, and measure its calm centre twice.
      rain.rate = 0.3;
      const at = async (time) => {
        rain.time = time;
        return changedPoints(scene, await stage.capture(scene), calm, 3);
      };
      const [early, late, unborn] = [await at(5), await at(5.15), await at(4.8)];
      const near = (points, centre, reach) => points.filter((point) => point.subtract(centre).length() < reach);
      const hole = (points, centre) => Math.min(...points.map((point) => point.subtract(centre).length()));
      const speeds = early.flatMap((point) => {
        const ring = near(early, point, 0.16);
        const centre = ring.reduce((sum, other) => sum.add(other), point.scale(0)).scale(1 / ring.length);
        const alone = near(unborn, centre, 0.2).length === 0 && near(late, centre, 0.12).length > 30;
        return alone ? [(hole(late, centre) - hole(early, centre)) / 0.15] : [];
      });

      Object.assign(rain, { rate: 60, time: 5 });
      puddle.size = 38;
      look(scene, [0, 2, -18]);
      scene.clearColor.set(1, 1, 1, 1);
      const far = await stage.capture(scene);
      rain.time += 0.1;
      const next = stage.frame(scene);
      const pointAt = groundFinder(scene, far);
      const sparkle = far.count((rgb, x, y) => pointAt(x, y).z > -8 && Math.abs(rgb[1] - next.at(x, y)[1]) > 3);
      const sides = [roofed.filter(({ x }) => x < -0.25).length, roofed.filter(({ x }) => x > 0.25).length];
      return { counts, sides, stopped, windy, speed: speeds.sort((a, b) => a - b)[speeds.length >> 1], sparkle };
    });
    const [light, moderate, heavy] = result.counts;
    expect(light).toBeGreaterThan(30);
    expect(moderate).toBeGreaterThan(1.5 * light);
    expect(heavy).toBeGreaterThan(1.5 * moderate);
    expect(result.sides[0]).toBe(0);
    expect(result.sides[1]).toBeGreaterThan(heavy / 5);
    expect(result).toMatchObject({ stopped: 0, sparkle: 0 });
    expect(result.windy).toBeGreaterThan(5000);
    expect(Math.abs(result.speed - 0.18)).toBeLessThan(0.045);
  });

  test("waves spread, cross, leave a wake at any frame rate, and end; a hard step throws droplets", async () => {
    const result = await run(async (stage) => {
      const { changedPoints, ground, lay, look, v } = helpers.puddle;
      const { compiledEffects, countDrawCalls } = helpers.resources;
      const scene = await stage.scene({ width: 160, height: 160 });
      new BABYLON.HemisphericLight("sky", v(0, 1, 0), scene);
      const puddle = lay(ground(scene, 0.8), { size: 5, swirl: 0, reflection: "environment" });
      look(scene, [0, 3.6, -0.01]);
      const calm = await stage.capture(scene);
      const effects = compiledEffects(scene).length;
      const draws = () => countDrawCalls(scene, () => stage.render(scene));
      const calmDraws = draws();
      const at = (time) => {
        puddle.time = time;
        return changedPoints(scene, stage.frame(scene), calm);
      };
      const reach = (points, centre) => Math.max(...points.map((point) => point.subtract(centre).length()));
      const centre = v(0.3, 0, 0.2);
      puddle.splash(centre, 0.5);
      const radii = [reach(at(0.5), centre), reach(at(1.5), centre)];
      const ended = [at(10).length, draws() - calmDraws];

      const spots = [v(-0.3, 0, 0), v(0.3, 0, 0)];
      const [left, right, both] = [[spots[0]], [spots[1]], spots].map((points) => {
        at(0);
        for (const point of points) puddle.splash(point, 0.1);
        puddle.time = 1;
        const picture = stage.frame(scene);
        at(20);
        return picture;
      });
      const unsummed = both.count(
        ([, g], x, y) => Math.abs(g + calm.at(x, y)[1] - left.at(x, y)[1] - right.at(x, y)[1]) > 6,
      );

      const walk = (hertz, count) => {
        at(0);
        scene.useConstantAnimationDeltaTime = false;
        scene.getEngine().getDeltaTime = () => 1000 / hertz;
        const feet = Array.from({ length: count }, () => new BABYLON.TransformNode("foot"));
        for (const foot of feet) foot.addBehavior(new CLOUDBURST.Wader({ strength: 0.5 }));
        let picture;
        for (let frame = 0; frame <= hertz / 2; frame++) {
          feet.forEach((foot, index) =>
            foot.position.set((3 * frame) / hertz - 0.75, 0.1, (index - (count - 1) / 2) * 0.06),
          );
          picture = stage.frame(scene);
          puddle.timeScale = 1;
        }
        puddle.timeScale = 0;
        for (const foot of feet) foot.dispose();
        at(20);
        return picture;
      };
      const [slow, fast, crowd] = [walk(10, 1), walk(60, 1), walk(4, 32)];
      const wake = changedPoints(scene, fast, calm);
      const widthAt = (x) => Math.max(0, ...wake.filter((point) => Math.abs(point.x - x) < 0.05).map(({ z }) => z));
      const crowded = changedPoints(scene, crowd, calm).map(({ z }) => z);

      look(scene, [0, 0.05, -0.8], [0, 0.05, 0]);
      const thrown = [0.4, 1.5].map((strength) => {
        at(0);
        puddle.splash(v(0, 0, 0), strength);
        puddle.time = 0.15;
        return stage.frame(scene).count(([r]) => r > 30, [0, 0, 1, 0.48]);
      });
      return {
        radii,
        ended,
        crossing: [both.countDifferent(left, 6), unsummed],
        byFrameRate: slow.countDifferent(fast, 2),
        wake: [widthAt(-0.6), widthAt(0.4), widthAt(1)],
        crowd: [Math.min(...crowded), Math.max(...crowded)],
        thrown,
        compiled: compiledEffects(scene).length - effects,
      };
    });
    // Long waves run at 0.44 m/s in 20 mm of water.
    expect(result.radii[1] - result.radii[0]).toBeCloseTo(0.44, 1);
    expect(result).toMatchObject({ ended: [0, 0], byFrameRate: 0, compiled: 0 });
    expect(result.crossing[1]).toBeLessThan(result.crossing[0] / 20);
    expect(result.wake[0]).toBeGreaterThan(1.5 * result.wake[1]);
    expect([result.wake[1] > 0, result.wake[2]]).toEqual([true, 0]);
    expect([result.crowd[0] < -1, result.crowd[1] > 1]).toEqual([true, true]);
    expect(result.thrown[0]).toBe(0);
    expect(result.thrown[1]).toBeGreaterThan(20);
  });
});
