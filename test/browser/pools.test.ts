import { describeOnBackEnds } from "../harness/backEnds.js";

// The probe's blue is standing water, and its red falls from 255 to 51 with wetness.
describeOnBackEnds("pools", ({ run }) => {
  test.each(["low", "medium"])(
    "fill a bowl level, up to its spill point, and stay put as the camera travels, on %s",
    async (quality) => {
      const seen = await run(async (stage, quality) => {
        const { terrain, fromAbove } = helpers.level;
        const scene = await stage.scene();
        // A cone that is 0.3 m deep, on a hilltop, with a gully through its rim that spills at 0.1 m below that.
        const heightAt = (x, z) => {
          const radius = Math.hypot(x, z);
          const height = radius < 6 ? 0.05 * radius - 0.3 : -0.05 * (radius - 6);
          return Math.abs(z) < 0.8 && x > 0 ? Math.min(height, -0.1) : height;
        };
        terrain(scene, 60, 120, heightAt, await helpers.wet.blockProbe(scene));
        const wet = new CLOUDBURST.WetSurfaces({
          wetness: 1,
          pooling: 1,
          quality,
          reflection: "environment",
          timeScale: 0,
        });
        wet.attach(scene);
        let pixel = fromAbove(scene, 16);
        const shores = async () => {
          await stage.capture(scene);
          const picture = await stage.capture(scene);
          const radii = Array.from({ length: 55 }, (_, step) => step / 10);
          return [
            [-1, 0],
            [0, 1],
            [0.6, -0.8],
          ].map(([x, z]) => radii.find((radius) => pixel(picture, x * radius, z * radius)[2] < 128));
        };
        const seen = { full: await shores(), onSlope: stage.frame(scene).count((rgb) => rgb[2] > 0, [0, 0, 0.15, 1]) };
        seen.depths = [0, 2, 3.5, 4.5, 9].map((x) => wet.depthAt(new BABYLON.Vector3(-x, 0, 0)));
        wet.wetness = Math.sqrt(0.5);
        seen.half = await shores();
        wet.wetness = 1;
        pixel = fromAbove(scene, 16, [14, 0]);
        await shores();
        pixel = fromAbove(scene, 16, [1, 0]);
        seen.back = await shores();
        return seen;
      }, quality);
      for (const radius of [...seen.full, ...seen.back]) expect(Math.abs(radius - 4)).toBeLessThan(0.45);
      expect(seen.half.filter((radius) => Math.abs(radius - 2) > 0.45)).toEqual([]);
      expect(seen.onSlope).toBe(0);
      expect(seen.depths).toEqual([1, 0.5, 0.125, 0, 0].map((depth) => expect.closeTo(depth, 0.7)));
    },
  );

  test("lie on flat ground as depthAt says, not on roofs, cars or lawns, and ride on a deck; a sea bed is soaked", async () => {
    const seen = await run(async (stage) => {
      const { box, fromAbove } = helpers.level;
      const scene = await stage.scene();
      const probe = await helpers.wet.blockProbe(scene);
      const ground = box(scene, [100, 1, 100], [0, -0.5, 0], probe);
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0.4, reflection: "environment", timeScale: 0 });
      wet.attach(scene);
      const pixel = fromAbove(scene, 32);
      const shoot = async () => (await stage.capture(scene), stage.capture(scene));
      const flat = await shoot();
      const points = Array.from({ length: 400 }, (_, index) => [
        (index % 20) * 1.4 - 13.9,
        Math.floor(index / 20) - 9.9,
      ]);
      const seen = {
        agree:
          points.filter(([x, z]) => wet.depthAt(new BABYLON.Vector3(x, 1, z)) > 0 === pixel(flat, x, z)[2] > 127)
            .length / 400,
      };

      wet.pooling = 1;
      const props = [
        box(scene, [7, 0.2, 7], [-10, 3, 0], probe),
        box(scene, [2, 1.5, 4], [0, 1, 0], probe),
        box(scene, [6, 0.1, 6], [10, 0, 0], probe.clone("lawn")),
      ];
      const sea = Object.assign(BABYLON.CreateGround("sea", { width: 30, height: 5 }), { visibility: 0.01 });
      sea.position.set(0, 2, 9);
      sea.material = helpers.wet.standard();
      const built = await shoot();
      seen.water = [
        [-10, 0],
        [0, 0],
        [10, 0],
        [5, -6],
      ].map(([x, z]) => pixel(built, x, z)[2]);
      seen.seaBed = [pixel(built, 0, 9)[0] < 60, wet.wetnessAt(new BABYLON.Vector3(0, 0, 9))];
      seen.underRoof = wet.wetnessAt(new BABYLON.Vector3(-10, 0, 0));
      for (const mesh of [...props, sea]) mesh.dispose();

      wet.pooling = 0.4;
      scene.activeCamera.parent = ground;
      ground.position.x += 0.1;
      const before = await shoot();
      const depths = () =>
        points.map(([x, z]) =>
          wet.depthAt(BABYLON.Vector3.TransformCoordinates(new BABYLON.Vector3(x, 0.6, z), ground.getWorldMatrix())),
        );
      const depthsBefore = depths();
      ground.position.x += 7;
      ground.rotation.y = 1;
      seen.movedOnDeck = (await shoot()).countDifferent(before, 40);
      seen.depthsMoved = depths().filter((depth, index) => Math.abs(depth - depthsBefore[index]) > 0.01).length;
      seen.pooledOnDeck = depthsBefore.filter(Boolean).length / 400;
      return seen;
    });
    expect(seen.agree).toBeGreaterThan(0.94);
    expect(seen).toMatchObject({ water: [0, 0, 0, 255], seaBed: [true, 1], underRoof: 0, depthsMoved: 0 });
    expect(seen.movedOnDeck).toBeLessThan(20);
    expect(seen.pooledOnDeck).toBeCloseTo(0.4, 0.7);
  });

  test("fill the joints of a material first", async () => {
    const [joint, stone] = await run(async (stage) => {
      const { matte, look } = helpers.level;
      const scene = await stage.scene();
      scene.clearColor.set(1, 1, 1, 1);
      const occlusion = BABYLON.RawTexture.CreateRGBATexture(
        Uint8Array.of(90, 90, 90, 255, 255, 255, 255, 255),
        2,
        1,
        scene,
        false,
        false,
        1,
      );
      const ground = BABYLON.CreateGround("ground", { width: 40, height: 40 });
      ground.material = matte(scene, 0, { ambientTexture: occlusion });
      look(scene, [0, 1, -8], [0, 1, 0]);
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0.1, reflection: "environment" }).attach(scene);
      await stage.capture(scene);
      const picture = await stage.capture(scene);
      return [0.05, 0.55].map(
        (left) => picture.count((rgb) => rgb[1] > 120, [left, 0.58, left + 0.4, 0.68]) / (64 * 12),
      );
    });
    expect(joint).toBeGreaterThan(0.9);
    expect(stone).toBeLessThan(0.4);
  });

  test("keep a parked car's outline until the rain has filled it, none of a moving one, and forget when time is set", async () => {
    const seen = await run(async (stage) => {
      const { box, fromAbove } = helpers.level;
      const scene = await stage.scene({ width: 64, height: 48 });
      box(scene, [100, 1, 100], [0, -0.5, 0], await helpers.wet.blockProbe(scene));
      // Over the camera, so that the ground under it shows.
      const car = box(scene, [4, 1, 4], [-5, 12, 0], null);
      const rain = Object.assign(helpers.wet.rainless(scene), { rate: 10 });
      const wet = new CLOUDBURST.WetSurfaces({ time: 60, pooling: 0, reflection: "environment", timeScale: 5 });
      wet.attach(scene);
      const pixel = fromAbove(scene, 24);
      await stage.ready(scene);
      const wetnessAt = async (x, frames) => {
        for (let frame = 0; frame < frames; frame++) {
          wet.wetnessAt(new BABYLON.Vector3(x, 0, 0));
          stage.render(scene);
          await new Promise((resolve) => setTimeout(resolve, 2));
        }
        const drawn = (255 - pixel(stage.frame(scene), x, 0)[0]) / 204;
        wet.timeScale = 0;
        for (let frame = 0; frame < 4; frame++)
          await new Promise((resolve) => (stage.render(scene), setTimeout(resolve, 30)));
        wet.timeScale = 5;
        return [drawn, wet.wetnessAt(new BABYLON.Vector3(x, 0, 0))];
      };
      const seen = { parked: await wetnessAt(-5, 4) };
      car.position.x = 5;
      seen.justLeft = await wetnessAt(-5, 2);
      seen.justArrived = await wetnessAt(5, 1);
      seen.later = await wetnessAt(-5, 18);
      wet.time = 60;
      seen.afterJump = [await wetnessAt(-5, 2), await wetnessAt(5, 1)];
      rain.rate = 0;
      car.position.x = -5;
      seen.afterRain = await wetnessAt(5, 10);
      return seen;
    });
    const both = (wetness) => [expect.closeTo(wetness, 0.7), expect.closeTo(wetness, 0.7)];
    // Soaking takes a gap to 5% in 6 s, and a frame is 0.08 s.
    const soaked = (frames) => 1 - Math.exp(-0.04 * frames);
    expect(seen).toEqual({
      parked: both(0),
      justLeft: both(soaked(3)),
      justArrived: both(1),
      later: both(soaked(24)),
      afterJump: [both(1), both(0)],
      afterRain: both(0),
    });
  });

  test("lose a dry outline at once to the spray of a fast wheel, but not to a slow one, and under a roof only close by", async () => {
    const [[slow], [fast], [roofed, atEdge]] = await run(async (stage) => {
      const { box, fromAbove } = helpers.level;
      const wetnesses = [];
      // The last stays, beside the wheel's way.
      for (const [speed, carZ] of [
        [2, 0],
        [15, 0],
        [15, 2.15],
      ]) {
        const scene = await stage.scene({ width: 64, height: 48 });
        box(scene, [100, 1, 100], [0, -0.5, 0], await helpers.wet.blockProbe(scene));
        const car = box(scene, [4, 1, 4], [0, 12, carZ], null);
        helpers.wet.rainless(scene).rate = 10;
        new CLOUDBURST.WetSurfaces({ time: 60, pooling: 0, reflection: "environment" }).attach(scene);
        const wheel = new BABYLON.TransformNode("wheel");
        wheel.position.set(-0.1 * speed, 0.1, 0);
        wheel.addBehavior(new CLOUDBURST.Wader());
        const pixel = fromAbove(scene, 12);
        await stage.capture(scene);
        scene.getMeshByName("spray").layerMask = 0;
        stage.render(scene, 8);
        if (carZ === 0) car.position.x = 30;
        for (let frame = 0; frame < 14; frame++) stage.render(((wheel.position.x += 0.016 * speed), scene));
        const picture = stage.frame(scene);
        wetnesses.push([0.9, 0.45].map((z) => (255 - pixel(picture, 0, z)[0]) / 204));
      }
      return wetnesses;
    });
    expect(slow).toBeLessThan(0.3);
    expect(fast).toBeGreaterThan(0.9);
    expect(roofed).toBe(0);
    expect(atEdge).toBeGreaterThan(0.5);
  });

  test("reach the lee of a house in heavy rain, but neither its floor nor the lee in light rain", async () => {
    const { seen, wettestFloor } = await run(async (stage) => {
      const { box, fromAbove } = helpers.level;
      const seen = [];
      let wettestFloor = 0;
      for (const options of [{ time: 600 }, { wetness: 1 }]) {
        const scene = await stage.scene({ width: 128, height: 96 });
        box(scene, [100, 1, 100], [0, -0.5, 0], await helpers.wet.blockProbe(scene));
        // All of it but the windward wall is above the camera. At 45°, rain misses the ground up to X = 9.
        box(scene, [0.2, 12, 6], [-7, 6, 0], null);
        const roof = box(scene, [4, 0.2, 6], [-5, 12, 0], null);
        const rain = Object.assign(helpers.wet.rainless(scene), { fallSpeed: 6, wind: new BABYLON.Vector3(6, 0, 0) });
        const wet = new CLOUDBURST.WetSurfaces({ ...options, pooling: 0, reflection: "environment" });
        wet.attach(scene);
        const pixel = fromAbove(scene, 24);
        const look = async (rate) => {
          Object.assign(rain, { rate });
          wet.time = 600;
          const picture = await stage.capture(scene);
          const places = [-5, -3.2, 2, 10.5];
          seen.push(places.map((x) => (255 - pixel(picture, x, 0)[0]) / 204));
          seen.push(places.map((x) => wet.wetnessAt(new BABYLON.Vector3(x, 0, 0))));
        };
        await look(2);
        // The first frames of heavy rain, with no wait for the upright map's shaders.
        rain.rate = 30;
        for (let frame = 0; frame < 20; frame++) stage.render(scene);
        wettestFloor = Math.max(wettestFloor, 255 - pixel(stage.frame(scene), -5, 0)[0]);
        await look(30);
        roof.scaling.x = 4;
        await look(30);
      }
      return { seen, wettestFloor };
    });
    expect(wettestFloor).toBe(0);
    const [light, heavy, roofed] = [
      [0, 0, 0, 1],
      [0, 0, 1, 1],
      [0, 0, 0, 1],
    ];
    const expected = [light, heavy, roofed, light, heavy, roofed].flatMap((row) => [row, row]);
    expect(seen).toEqual(expected.map((row) => row.map((wetness) => expect.closeTo(wetness, 1))));
  });

  test("take a wader's waves, and at speed its track and its spray", async () => {
    const seen = await run(async (stage) => {
      const { matte, box, look, sunnyEnvironment, fromAbove } = helpers.level;
      const scene = await stage.scene();
      await sunnyEnvironment(scene);
      const ground = box(scene, [100, 1, 100], [0, -0.5, 0], matte(scene, 0.05));
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1, reflection: "environment" });
      wet.attach(scene);
      const wheel = new BABYLON.TransformNode("wheel");
      wheel.position.set(-0.5, 0.1, 0);
      const wader = new CLOUDBURST.Wader();
      wheel.addBehavior(wader);
      const steps = [];
      wader.onStepObservable.add((step) => steps.push(step.depth));
      look(scene, [0, 0.8, -2], [0, 0, 0]);
      await stage.capture(scene);
      const calm = await stage.capture(scene);
      const drive = (speed, frames) => {
        for (let frame = 0; frame < frames; frame++) stage.render(((wheel.position.x += 0.016 * speed), scene));
        return stage.frame(scene);
      };
      const seen = { waves: drive(2, 30).countDifferent(calm, 8), steps: steps.map(Boolean) };
      wet.time += 10;
      seen.settled = stage.frame(scene).countDifferent(calm, 2);
      look(scene, [0, 0.02, -4], [0, 1.6, 0]);
      wheel.position.x = -12;
      stage.render(scene);
      seen.spray = drive(15, 52).count((rgb) => rgb[1] > 10, [0, 0.5, 1, 0.9]);
      seen.sprayLater = drive(0, 60).count((rgb) => rgb[1] > 10, [0, 0.5, 1, 0.9]);

      ground.material = await helpers.wet.blockProbe(scene);
      const pixel = fromAbove(scene, 8);
      scene.getMeshByName("spray").layerMask = 0;
      wheel.position.x = -12;
      await stage.capture(scene);
      const water = (picture) => [pixel(picture, 0, 0)[2], pixel(picture, 0, 1)[2]];
      seen.track = water(drive(15, 56));
      wet.timeScale = 20;
      seen.closed = water(drive(0, 20));
      return seen;
    });
    expect(seen.waves).toBeGreaterThan(100);
    expect(seen.spray).toBeGreaterThan(300);
    expect(seen).toMatchObject({ steps: [true], settled: 0, sprayLater: 0, track: [0, 255], closed: [255, 255] });
  });
});
