import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("vehicles", ({ run }) => {
  test("throw spray untagged, but not when slow, airborne, under a roof, excluded, switched off or left to a Wader", async () => {
    const sprayed = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 0.6, -6], [0, 0.6, 0]);
      box(scene, [60, 0.2, 20], [0, -0.1, 0], matte(scene, 0));
      const car = box(scene, [3.5, 1.2, 1.6], [0, 0.6, 0], matte(scene, 0));
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, reflection: "environment" });
      wet.attach(scene);
      // It leaves the view to the right. Nothing else stands over the horizon.
      const drive = async (speed, height = 0.6, framesAStep = 1) => {
        car.position.set(8 - (24 * speed) / 60, height, 0);
        await stage.capture(scene);
        stage.render(scene, 50);
        for (let frame = 0; frame < 24; frame++) {
          if (frame % framesAStep === 0) car.position.x += (framesAStep * speed) / 60;
          stage.render(scene);
        }
        return stage.frame(scene).count(([red]) => red > 12, [0.3, 0, 0.8, 0.49]);
      };
      // Without rain, the first vehicle starts the compile.
      await drive(25);
      const sprayed = { fast: await drive(25), slow: await drive(4), airborne: await drive(25, 1.2) };
      const roof = box(scene, [60, 0.2, 4], [0, 12, 0], matte(scene, 0));
      sprayed.covered = await drive(25);
      roof.dispose();
      // This keeps slanting rain off the road from beside it. Heavy rain wets that lee.
      const beside = box(scene, [60, 0.2, 4], [0, 12, -12], matte(scene, 0));
      const rain = Object.assign(helpers.wet.rainless(scene), {
        rate: 30,
        fallSpeed: 6,
        wind: new BABYLON.Vector3(0, 0, 6),
      });
      sprayed.inLee = await drive(25);
      rain.enabled = false;
      beside.dispose();
      const wader = new CLOUDBURST.Wader({ spray: 0 });
      car.addBehavior(wader);
      sprayed.waded = await drive(25);
      car.removeBehavior(wader);
      sprayed.again = await drive(25);
      sprayed.fixedStep = await drive(25, 0.6, 2);
      wet.exclude = [car];
      sprayed.excluded = await drive(25);
      wet.exclude = null;
      car.doNotSyncBoundingInfo = true;
      sprayed.unsynced = await drive(25);
      wet.spray = 0;
      return { ...sprayed, off: await drive(25) };
    });
    expect(Math.min(sprayed.fast, sprayed.inLee, sprayed.again, sprayed.fixedStep, sprayed.unsynced)).toBeGreaterThan(
      100,
    );
    expect(sprayed).toMatchObject({ slow: 0, airborne: 0, covered: 0, waded: 0, excluded: 0, off: 0 });
  });

  test("throw single droplets among the mist, and the wind carries it all off", async () => {
    const [calm, windy] = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene({ width: 320, height: 240 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 0.05, -4], [0, 0.05, 0]);
      box(scene, [20, 0.2, 60], [0, -0.1, 0], matte(scene, 0));
      const wheel = box(scene, [0.3, 0.6, 0.6], [0, 0.3, 0], matte(scene, 0));
      const rain = Object.assign(helpers.wet.rainless(scene), { rate: 0.1 });
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, reflection: "environment" }).attach(scene);
      const seen = [];
      for (const wind of [0, 6]) {
        rain.wind.x = wind;
        wheel.position.z = -5;
        await stage.capture(scene);
        stage.render(scene, 50);
        for (let frame = 0; frame < 24; frame++) stage.render(((wheel.position.z += 0.25), scene));
        const picture = stage.frame(scene);
        const air = [0.05, 0.05, 0.95, 0.49];
        const isSpeck = ([red], x, y) =>
          [-3, 3].every((step) => red > 8 + Math.max(picture.at(x + step, y)[0], picture.at(x, y + step)[0]));
        const middle = picture.mean(air, ([red], x) => red * (x - 160)) / picture.mean(air, ([red]) => red);
        seen.push({ specks: picture.count(isSpeck, air), middle });
      }
      return seen;
    });
    expect(Math.min(calm.specks, windy.specks)).toBeGreaterThan(30);
    // In pixels, of which there are about 80 to a metre.
    expect(Math.abs(calm.middle)).toBeLessThan(12);
    expect(windy.middle - calm.middle).toBeGreaterThan(24);
  });

  test("throw none into their own cab", async () => {
    const { inCab, behind } = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene({ width: 160, height: 120 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      box(scene, [20, 0.2, 80], [0, -0.1, 0], matte(scene, 0));
      const car = box(scene, [1.8, 0.5, 4], [0, 0.35, 0], matte(scene, 0));
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, reflection: "environment" });
      wet.attach(scene);
      const dash = box(scene, [3, 3, 0.01], [0, 0, 1], matte(scene, 0, { unlit: true }));
      dash.parent = scene.activeCamera;
      wet.exclude = [dash];
      const moveTo = (z) => look(scene, [0.5, 0.8, (car.position.z = z) - 4.5], [0.5, 0.8, z]);
      const drive = async () => {
        moveTo(0);
        await stage.capture(scene);
        stage.render(scene, 50);
        for (let frame = 1; frame <= 24; frame++) stage.render((moveTo(frame / 3), scene));
        moveTo(25 / 3);
        return stage.frame(scene).count(([red]) => red > 12, [0, 0, 1, 0.49]);
      };
      await drive();
      const inCab = await drive();
      dash.dispose();
      const behind = await drive();
      return { inCab, behind };
    });
    expect(behind).toBeGreaterThan(50);
    expect(inCab).toBe(0);
  });

  test("throw a plume from their rear wheels alone, but lose none to another that follows or passes", async () => {
    const { alone, followed, passed, chased } = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      look(scene, [0, 0.3, -6], [0, 0.3, 0]);
      box(scene, [60, 0.2, 20], [0, -0.1, 0], matte(scene, 0));
      const [front, other] = [0, 1].map(() => box(scene, [0.6, 0.6, 1.6], [0, 0.3, 0], matte(scene, 0)));
      front.parent = other.parent = new BABYLON.TransformNode("car");
      new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, reflection: "environment" }).attach(scene);
      // The front axle ends at x = 2 and the other 4 m behind, whose spray never gets as far as x = 0.
      const drive = async (otherHeight, otherZ) => {
        front.position.set(-3, 0.3, 0);
        other.position.set(-7, otherHeight, otherZ);
        await stage.capture(scene);
        stage.render(scene, 50);
        for (let frame = 0; frame < 12; frame++) {
          for (const axle of [front, other]) axle.position.x += 5 / 12;
          stage.render(scene);
        }
        return stage.frame(scene).count(([red]) => red > 12, [0.5, 0, 0.65, 0.49]);
      };
      await drive(9, 0);
      const sprayed = { alone: await drive(9, 0), followed: await drive(0.3, 0), passed: await drive(0.3, 3) };
      other.parent = null;
      return { ...sprayed, chased: await drive(0.3, 0) };
    });
    expect(Math.min(alone, passed, chased)).toBeGreaterThan(20);
    expect(followed).toBe(0);
  });

  test("push a bow wave out from each front wheel in heavy rain or a pool, but not on ground that is only wet", async () => {
    const { damp, rainy, pooled, oneMesh, bike } = await run(async (stage) => {
      const { matte, box, fromAbove } = helpers.level;
      const scene = await stage.scene({ width: 200, height: 150 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      box(scene, [60, 0.2, 60], [0, -0.1, 0], matte(scene, 0));
      const car = new BABYLON.TransformNode("car");
      const wheels = [-4, 0].flatMap((z) =>
        [-0.8, 0.8].map((x) => box(scene, [0.25, 0.6, 0.6], [x, 0.3, z], matte(scene, 0))),
      );
      for (const wheel of wheels) wheel.parent = car;
      const rain = Object.assign(helpers.wet.rainless(scene), { rate: 0.1, wind: BABYLON.Vector3.Zero() });
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, followRain: false, reflection: "environment" });
      wet.attach(scene);
      const pixel = fromAbove(scene, 14);
      // It hides the sheen of the ground.
      const black = box(scene, [60, 0.01, 60], [0, 0.01, 0], matte(scene, 0, { unlit: true }));
      rain.shelterExclude = wet.exclude = [black];
      // The front wheels end at z = 3 and the rear ones at -1. What was thrown between them is the front's.
      const drive = async (wheelX = 0.8) => {
        car.position.z = -3;
        await stage.capture(scene);
        stage.render(scene, 50);
        for (let frame = 0; frame < 24; frame++) stage.render(((car.position.z += 0.25), scene));
        const picture = stage.frame(scene);
        const shareAt = (xs) => {
          const spots = xs.flatMap((x) => Array.from({ length: 16 }, (_, step) => pixel(picture, x, 0.8 + step / 10)));
          return spots.filter(([red]) => red > 10).length / spots.length;
        };
        const outside = [0.4, 0.6, 0.8, 1].map((x) => wheelX + x);
        return { left: shareAt(outside.map((x) => -x)), between: shareAt([-0.2, 0, 0.2]), right: shareAt(outside) };
      };
      const seen = { damp: await drive() };
      wet.pooling = 1;
      seen.pooled = await drive();
      wet.pooling = 0;
      rain.rate = 40;
      seen.rainy = await drive();
      for (const wheel of wheels) wheel.position.x = 0;
      for (const wheel of [wheels[1], wheels[3]]) wheel.dispose();
      seen.bike = await drive(0);
      for (const wheel of wheels) wheel.dispose();
      box(scene, [2, 0.5, 4.5], [0, 0.35, -2], black.material).parent = car;
      return { ...seen, oneMesh: await drive() };
    });
    expect(damp).toEqual({ left: 0, between: 0, right: 0 });
    expect(Math.min(bike.left, bike.right)).toBeGreaterThan(0.25);
    for (const { left, between, right } of [rainy, pooled, oneMesh]) {
      expect(Math.min(left, right)).toBeGreaterThan(0.25);
      expect(between).toBeLessThan(0.05);
    }
  });
});
