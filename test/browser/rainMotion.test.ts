import { drawnDiameter, fallSpeed } from "../../src/weather/dropPhysics.js";
import { describeOnBackEnds } from "../harness/backEnds.js";

/** Gunn and Kinzer's measured speeds in m/s, by diameter in mm. */
const MEASURED = [
  [0.5, 2.06],
  [0.8, 3.27],
  [1, 4.03],
  [1.4, 5.17],
  [2, 6.49],
  [2.6, 7.57],
  [3, 8.06],
];

function measuredSpeed(diameter) {
  const above = MEASURED.findIndex(([size]) => size > diameter);
  const [[d0, v0], [d1, v1]] = MEASURED.slice(above - 1);
  return v0 + ((v1 - v0) * (diameter - d0)) / (d1 - d0);
}

describeOnBackEnds("rain in motion", ({ run }) => {
  test("stopped drops keep their places in the world as the camera turns and strafes", async () => {
    const result = await run(async (stage) => {
      const { setUp, blobs, shareFound, flatten } = helpers.rain;
      const options = { maxDrops: 2500, streakLength: 0, streakWidth: 5, adaptToView: false };
      const { scene, camera, shoot } = await setUp(stage, options, { width: 400, height: 300 });
      const viewport = new BABYLON.Viewport(0, 0, 400, 300);
      const identity = BABYLON.Matrix.Identity();
      const turned = [];
      for (const [from, to] of [
        [
          [0, 0, 0],
          [0.1, 0.3, 0],
        ],
        [
          [0.7, 0.7, 0],
          [0.85, 0.9, 0.8],
        ],
        [
          [-1.4, 3, 0],
          [-1.5, 4, 2],
        ],
      ]) {
        camera.rotation.fromArray(from);
        const dots = blobs(await shoot(), 150).filter((dot) => dot.width < 8 && dot.height < 8);
        const rays = dots.map(({ x, y }) =>
          BABYLON.Vector3.Unproject(
            new BABYLON.Vector3(x, y, 0.9),
            400,
            300,
            identity,
            camera.getViewMatrix(),
            camera.getProjectionMatrix(),
          ),
        );
        camera.rotation.fromArray(to);
        const after = await shoot();
        const expected = rays.map((ray) =>
          BABYLON.Vector3.Project(ray, identity, scene.getTransformMatrix(), viewport),
        );
        turned.push({ dots: dots.length, found: shareFound(after, expected), byChance: shareFound(after, dots) });
      }

      camera.rotation.setAll(0);
      const before = blobs(await shoot(), 150);
      camera.position.x += 0.05;
      const after = blobs(await shoot(), 100);
      const shifts = before.flatMap((dot) => {
        const twins = after.filter(({ x, y }) => Math.abs(y - dot.y) < 0.4 && Math.abs(x - dot.x) < 14);
        return twins.length === 1 ? [dot.x - twins[0].x] : [];
      });

      const pixels = flatten(camera, 6);
      const flat = await shoot();
      camera.position.x += 40 / pixels;
      const moved = await shoot();
      const unlike = moved.count((rgb, x, y) => Math.abs(rgb[1] - flat.at(x + 40, y)[1]) > 3, [0.02, 0.02, 0.88, 0.98]);
      return { turned, shifts: shifts.sort((a, b) => a - b), unlike, lit: helpers.rain.litPixels(flat) };
    });
    for (const { dots, found, byChance } of result.turned) {
      expect(dots).toBeGreaterThan(50);
      expect(found).toBeGreaterThan(0.96);
      expect(byChance).toBeLessThan(0.3);
    }
    // A step of 5 cm shifts what is 15 m away by 1.2 pixels, and what is 4 m away by 4.4.
    expect(result.shifts[Math.floor(result.shifts.length * 0.1)]).toBeGreaterThan(1.1);
    expect(result.shifts[Math.floor(result.shifts.length * 0.9)]).toBeGreaterThan(4.4);
    expect(result.unlike).toBeLessThan(result.lit / 100);
  });

  test("it fills the view after a teleport, up, down, rolled, carried, zoomed, wide and orthographic", async () => {
    const ninths = await run(async (stage) => {
      const { scene, camera, shoot } = await helpers.rain.setUp(
        stage,
        { maxDrops: 16000 },
        { width: 240, height: 135 },
      );
      const carrier = new BABYLON.TransformNode("carrier");
      const poses = {
        level: () => {},
        teleported: () => camera.position.set(700, 100, -700),
        rolled: () => camera.rotation.set(0, 0.8, Math.PI / 4),
        up: () => camera.rotation.set(-Math.PI / 2, 0, 0),
        down: () => camera.rotation.set(Math.PI / 2, 0, 0),
        carried: () => {
          camera.rotation.setAll(0);
          camera.parent = carrier;
          carrier.position.set(-300, 5, 40);
          carrier.rotation.y = 2;
        },
        zoomed: () => (camera.fov = Math.PI / 18),
        wide: () => (camera.fov = 1.8),
        orthographic: () => helpers.rain.flatten(camera, 8),
        "orthographic, 60 m high": () => helpers.rain.flatten(camera, 60),
      };
      await shoot();
      return Object.entries(poses).map(([name, pose]) => {
        pose();
        const picture = stage.frame(scene);
        const thirds = [0, 1 / 3, 2 / 3];
        return [name, thirds.flatMap((x) => thirds.map((y) => picture.mean([x, y, x + 1 / 3, y + 1 / 3])))];
      });
    });
    const mean = (values) => values.reduce((a, b) => a + b) / values.length;
    const light = Object.fromEntries(ninths.map(([name, values]) => [name, mean(values)]));
    for (const [name, values] of ninths) {
      // Seen along their fall, the streaks in the middle are dots.
      const least = ["up", "down"].includes(name) ? 0.25 : 0.5;
      expect([name, light[name] > 0.1 && Math.min(...values) > least * light[name]]).toEqual([name, true]);
    }
    for (const name of ["teleported", "rolled", "carried"])
      expect(Math.abs(light[name] / light.level - 1)).toBeLessThan(0.15);
    expect(light.zoomed).toBeGreaterThan(0.7 * light.level);
  });

  test("drops move at the measured speeds and with the wind, after a day and across the lattice's wrap", async () => {
    const cases = [2.5, 25].map((rate) => ({ rate, diameters: [0, 1, 2, 3].map((size) => drawnDiameter(rate, size)) }));
    const { speeds, followed } = await run(
      async (stage, { rates, exactSpeed }) => {
        const { setUp, blobs, shareFound, flatten } = helpers.rain;
        const options = {
          maxDrops: 1200,
          streakLength: 0,
          streakWidth: 9,
          adaptToView: false,
          wind: new BABYLON.Vector3(2, 0, 0),
        };
        const { camera, rain, shoot } = await setUp(stage, options, { width: 400, height: 400 });
        const pixels = flatten(camera, 6);
        const speeds = [];
        for (const rate of rates) {
          Object.assign(rain, { rate, time: 86_400 });
          const before = blobs(await shoot(), 60);
          rain.time += 0.3;
          const after = blobs(await shoot(), 60);
          // A drop is known again by its brightness, and by having gone with the wind.
          const isTwin = (a, b) => Math.abs(b.x - a.x - 0.6 * pixels) < 0.25 && Math.abs(b.light / a.light - 1) < 0.15;
          speeds.push(before.flatMap((a) => after.filter((b) => isTwin(a, b)).map((b) => (b.y - a.y) / pixels / 0.3)));
        }
        // Fall with one class of drops for an hour, through many wraps: they are still where they were.
        const dots = blobs(await shoot(), 60);
        rain.time += 3600;
        camera.position.set(2 * 3600, -exactSpeed * 3600, 0);
        const found = shareFound(await shoot(), dots);
        rain.time += 0.5;
        return { speeds, followed: { found, byChance: shareFound(await shoot(), dots) } };
      },
      { rates: cases.map(({ rate }) => rate), exactSpeed: fallSpeed(cases[1].diameters[3]) },
    );
    cases.forEach(({ diameters }, index) => {
      const falling = speeds[index].filter((speed) => speed > 0 && speed < 10);
      const near = diameters.map(
        (size) => falling.filter((speed) => Math.abs(speed / measuredSpeed(size) - 1) < 0.025).length,
      );
      expect(Math.min(...near)).toBeGreaterThan(3);
      expect(near.reduce((a, b) => a + b) / falling.length).toBeGreaterThan(0.8);
    });
    expect(followed.found).toBeGreaterThan(0.2);
    expect(followed.byChance).toBeLessThan(0.1);
  });

  test("the frame rate does not matter, and after an hour new wind, rate and gusts move no drop", async () => {
    const result = await run(async (stage) => {
      const { setUp, blobs, shareFound } = helpers.rain;
      const wind = new BABYLON.Vector3(3, 0, 1);
      const { scene, rain, shoot } = await setUp(
        stage,
        { maxDrops: 1500, wind, gusts: 0.5, mist: 1, streakWidth: 4 },
        { width: 240, height: 180 },
      );
      const start = await shoot();
      scene.useConstantAnimationDeltaTime = false;
      const [at30, ...others] = [30, 60, 144].map((hertz) => {
        scene.getEngine().getDeltaTime = () => 1000 / hertz;
        Object.assign(rain, { time: 0, timeScale: 1, layerMask: 0 });
        stage.render(scene, hertz - 1);
        rain.layerMask = undefined;
        return stage.frame(scene);
      });
      Object.assign(rain, { time: 3600, timeScale: 0, mist: 0, streakLength: 0, rate: 20 });
      const dots = blobs(await shoot(), 60);
      Object.assign(rain, { rate: 45, wind: new BABYLON.Vector3(-6, 1, 2), gusts: 0.3 });
      const kept = shareFound(await shoot(), dots);
      rain.time = 3600;
      const forgotten = shareFound(await shoot(), dots);
      return {
        moved: at30.countDifferent(start, 2),
        unlike: others.map((other) => other.countDifferent(at30, 2)),
        kept,
        forgotten,
      };
    });
    expect(result.moved).toBeGreaterThan(2000);
    expect(result.unlike).toEqual([0, 0]);
    expect(result.kept).toBeGreaterThan(0.93);
    expect(result.forgotten).toBeLessThan(0.3);
  });

  test("panning by quarter pixels hardly changes its brightness, at 360p or 1080p", async () => {
    const [small, large] = await run(async (stage) => {
      const { scene, camera, rain, shoot } = await helpers.rain.setUp(stage);
      const means = [];
      for (const height of [360, 1080]) {
        scene.getEngine().setSize((height * 16) / 9, height);
        means.push([]);
        for (let quarter = 0; quarter < 4; quarter++) {
          camera.rotation.y = ((quarter / 4) * 2 * Math.tan(camera.fov / 2)) / height;
          let mean = 0;
          for (rain.seed = 1; rain.seed <= (height < 1000 ? 4 : 1); rain.seed++) {
            const { data } = await shoot();
            for (let index = 1; index < data.length; index += 4)
              mean += ((height < 1000 ? 1 : 4) * data[index]) / data.length;
          }
          means.at(-1).push(mean);
        }
      }
      return means;
    });
    for (const means of [small, large]) expect(Math.max(...means) / Math.min(...means)).toBeLessThan(1.01);
    expect(Math.abs(small[0] / large[0] - 1)).toBeLessThan(0.1);
  });

  test("streaks lean for a fast camera, not for a teleport or a pause, and gusts travel downwind", async () => {
    const { lean, steady, gusty, travel } = await run(async (stage) => {
      const { setUp, sidewaysness, flatten } = helpers.rain;
      const { scene, camera, rain, shoot } = await setUp(stage, { timeScale: 1 }, { width: 240, height: 120 });
      await shoot();
      const move = (...steps) =>
        steps.map((step) => ((camera.position.x += step), sidewaysness(stage.frame(scene)))).at(-1);
      const lean = {
        still: move(0, 0),
        fast: move(0.3, 0.3, 0.3),
        teleport: move(0, 0, 2),
        farTeleport: move(0, 1000),
      };
      rain.timeScale = 0;
      lean.paused = move(0.3, 0.3, 0.3);

      // The brightness along x of a thin slab of rain, over a few patterns.
      const pixels = flatten(camera, 6);
      const profile = (time) => {
        const pictures = [1, 2, 3].map((seed) => (Object.assign(rain, { seed, time }), stage.frame(scene)));
        return Array.from({ length: 24 }, (_, x) =>
          pictures.reduce((sum, p) => sum + p.mean([x / 24, 0, (x + 1) / 24, 1]), 0),
        );
      };
      const contrast = (values) => Math.max(...values) / Math.min(...values);
      Object.assign(rain, { radius: 6, wind: new BABYLON.Vector3(6, 0, 0) });
      const steady = contrast(profile(0));
      rain.gusts = 1;
      const [now, soon] = [profile(0), profile(0.4)];
      const mismatch = (shift) =>
        now.slice(6, 18).reduce((sum, value, x) => sum + Math.abs(value - soon[x + 6 + shift]), 0);
      const best = Array.from({ length: 13 }, (_, shift) => shift - 6).sort((a, b) => mismatch(a) - mismatch(b))[0];
      return { lean, steady, gusty: contrast(now), travel: (best * 10) / pixels / 0.4 };
    });
    expect(lean.fast).toBeGreaterThan(1.5);
    for (const name of ["still", "teleport", "farTeleport", "paused"])
      expect([name, lean[name] < 0.5]).toEqual([name, true]);
    expect(steady).toBeLessThan(1.6);
    expect(gusty).toBeGreaterThan(2.5);
    expect(travel).toBeGreaterThan(2);
  });

  test("streaks fan out no further for a racing car than for a lorry, and no lull stops the rain", async () => {
    const { fanned, lull } = await run(async (stage) => {
      const { setUp, sidewaysness, flatten } = helpers.rain;
      const { scene, camera, rain, shoot } = await setUp(stage, { timeScale: 1 }, { width: 240, height: 120 });
      await shoot();
      const fanned = [0, 12, 50].map((speed) => {
        const frames = Array.from({ length: 24 }, () => ((camera.position.z += 0.016 * speed), stage.frame(scene)));
        return frames.slice(12).reduce((sum, frame) => sum + sidewaysness(frame), 0);
      });
      // A thin slab of rain lies wholly in a gust or a lull.
      flatten(camera, 3);
      Object.assign(rain, { radius: 2, timeScale: 0 });
      const steady = (await shoot()).mean();
      rain.gusts = 1;
      const means = Array.from({ length: 40 }, (_, step) => ((rain.time = step / 2), stage.frame(scene).mean()));
      return { fanned, lull: Math.min(...means) / steady };
    });
    const [still, lorry, racer] = fanned;
    expect(lorry).toBeGreaterThan(1.3 * still);
    expect(racer).toBeLessThan(1.15 * lorry);
    expect(lull).toBeGreaterThan(0.5);
    expect(lull).toBeLessThan(0.9);
  });
});
