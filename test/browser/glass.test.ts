import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("WetGlass", ({ run }) => {
  test("has drops of 1 to 6 mm, which fade from afar, and gives the picture back", async () => {
    const { sizes, far, bare } = await run(async (stage) => {
      const { windowScene, wet, maskOf, patchesOf } = helpers.glass;
      const { scene, camera, pane, pixel } = await windowScene(stage, { width: 200, height: 200 });
      const dry = await stage.capture(scene);
      // Under a black sky they are black.
      const glass = wet(pane, { amount: 0.25, refraction: false });
      await stage.ready(scene);
      const sizes = [];
      for (glass.seed = 0; glass.seed < 10; glass.seed++) {
        const whole = patchesOf(maskOf(stage.frame(scene), dry)).filter(({ x, width }) => x > 0 && x + width < 200);
        sizes.push(...whole.map(({ pixels }) => 2 * pixel * Math.sqrt(pixels.length / Math.PI)));
      }
      glass.dropSize = 0.1;
      camera.position.z = -0.25;
      const far = stage.frame(scene).countDifferent(dry);
      glass.dispose();
      return { sizes: sizes.sort((a, b) => a - b), far, bare: (await stage.capture(scene)).countDifferent(dry) };
    });
    const [small, large] = [0.2, 0.98].map((share) => sizes[Math.floor(share * sizes.length)]);
    expect(small).toBeCloseTo(1.3, 0);
    expect(large).toBeGreaterThan(4);
    expect(large).toBeLessThan(6.5);
    expect([far, bare]).toEqual([0, 0]);
  });

  test("shows the world upside down in each drop, through the pane's tint, in every pipeline", async () => {
    const modes = await run(async (stage) => {
      const { windowScene, wet, maskOf, patchesOf, shareOf, PIPELINES } = helpers.glass;
      const { scene, camera, pane } = await windowScene(stage, { antialias: true });
      pane.material.emissiveColor.set(0, 0, 1);
      pane.material.diffuseColor.set(0, 0, 1);
      const glass = wet(pane, { dropSize: 2 });
      const found = [];
      for (const mode of ["canvas", ...Object.keys(PIPELINES)]) {
        const pipeline = await PIPELINES[mode]?.(scene, camera);
        glass.amount = 0;
        await stage.capture(scene);
        const dry = await stage.capture(scene);
        glass.amount = 0.25;
        const row = { mode, drops: 0, inverted: 0, share: 0, tint: 0 };
        for (glass.seed = 0; glass.seed < 14; glass.seed++) {
          const picture = stage.frame(scene);
          const redness = (x, y) => picture.at(x, y)[0] - picture.at(x, y)[1];
          // Near the horizon a drop sees both halves of the world.
          for (const { x, y, width, height } of patchesOf(maskOf(picture, dry))) {
            if (Math.min(width, height) < 7 || Math.abs(y + height / 2 - 80) > 12) continue;
            row.drops++;
            row.inverted += Number(
              redness(x + width / 2, y + 0.85 * height) > redness(x + width / 2, y + 0.15 * height) + 40,
            );
          }
          row.share = shareOf(picture, dry);
          row.tint = picture.mean(undefined, (rgb) => rgb[2]) / dry.mean(undefined, (rgb) => rgb[2]);
        }
        found.push(row);
        pipeline?.dispose();
      }
      return found;
    });
    const holds = ({ drops, inverted, share, tint }) =>
      drops > 3 && inverted > 0.7 * drops && share < 0.15 && Math.abs(tint - 1) < 0.1;
    expect(modes.filter((mode) => !holds(mode))).toEqual([]);
  });

  test("has runners that go down in fits and starts, and swallow the drops in their way", async () => {
    const { steps, left } = await run(async (stage) => {
      const { windowScene, wet, maskOf, patchesOf } = helpers.glass;
      const { scene, pane } = await windowScene(stage, { away: 0.18, width: 240, height: 240 });
      const dry = await stage.capture(scene);
      const glass = wet(pane, { amount: 1, refraction: false });
      await stage.ready(scene);
      const [steps, left] = [[], []];
      for (glass.seed = 0; glass.seed < 24; glass.seed++) {
        const masks = Array.from({ length: 8 }, (_, step) => {
          glass.time = 20 + 0.1 * step;
          return maskOf(stage.frame(scene), dry);
        });
        const heads = masks.map((mask) =>
          patchesOf(mask)
            .filter(({ y, height }) => height > 45 && y + height < 238)
            .map(({ pixels }) => Math.max(...pixels)),
        );
        heads.slice(1).forEach((now, step) => {
          for (const head of now) {
            const earlier = heads[step].find((at) => Math.abs((at % 240) - (head % 240)) < 14);
            if (earlier) steps.push(Math.floor(head / 240) - Math.floor(earlier / 240));
          }
        });
        const path = heads.slice(1, 4).flat();
        for (const { pixels, height, width } of patchesOf(masks[0])) {
          const isHit =
            height < 14 &&
            width > 3 &&
            path.some((head) =>
              pixels.some((at) => Math.abs((at % 240) - (head % 240)) < 5 && Math.abs(at - head) < 1200),
            );
          if (isHit) left.push(pixels.filter((at) => masks[7][at]).length / pixels.length);
        }
      }
      return { steps: steps.sort((a, b) => a - b), left: left.sort((a, b) => a - b) };
    });
    expect(steps.length).toBeGreaterThan(12);
    const [slow, usual, fast] = [0.15, 0.5, 0.9].map((share) => steps[Math.floor(share * steps.length)]);
    expect(usual).toBeGreaterThan(3);
    expect(fast).toBeGreaterThan(3 * Math.max(slow, 1));
    expect(left[left.length >> 1]).toBeLessThan(0.7);
  });

  test("has the rain behind it while the camera is under cover, and in front of it in the open", async () => {
    const { open, covered } = await run(async (stage) => {
      const { windowScene, wet } = helpers.glass;
      const { scene, pane, world } = await windowScene(stage, { away: 0.3, width: 96, height: 96 });
      for (const mesh of world) mesh.setEnabled(false);
      // So dark that little of what lies behind it shows.
      Object.assign(pane.material, { alpha: 0.95, albedoColor: BABYLON.Color3.Black() });
      wet(pane, { amount: 0.01 });
      const rain = new CLOUDBURST.RainSystem({ rate: 50, mist: 0, drips: false, timeScale: 0 });
      rain.attach(scene);
      const streaks = async () => {
        const pictures = [];
        for (rain.opacity of [0, 1]) pictures.push((await stage.capture(scene), stage.frame(scene)));
        return pictures[1].countDifferent(pictures[0], 30, [0.3, 0.3, 0.7, 0.7]);
      };
      const open = await streaks();
      const roof = BABYLON.CreateBox("roof", { size: 0.5 });
      roof.position.copyFrom(scene.activeCamera.position).y += 0.8;
      return { open, covered: await streaks() };
    });
    expect(open).toBeGreaterThan(30);
    expect(covered).toBeLessThan(0.1 * open);
  });

  test("is wetter to windward than in the lee, and dry under an awning and without rain", async () => {
    const shares = await run(async (stage) => {
      const { windowScene, wet, unseenRain, shareOf, glowing } = helpers.glass;
      const { box } = helpers.level;
      const { scene, pane, world } = await windowScene(stage, { away: 0.4 });
      const dry = await stage.capture(scene);
      const roof = glowing(scene, [0, 0, 0]);
      box(scene, [8, 0.2, 6], [0, 1.2, -3], roof);
      const awning = box(scene, [8, 0.1, 2], [0, 1.1, 1], roof);
      const rain = unseenRain(scene, { shelterExclude: world });
      const glass = wet(pane, { amount: null, refraction: false, quality: "low" });
      const share = async (wind, hasAwning) => {
        rain.wind.z = wind;
        awning.setEnabled(hasAwning);
        await stage.capture(scene);
        return shareOf(stage.frame(scene), dry);
      };
      const found = {
        windward: await share(-4, false),
        lee: await share(4, false),
        awning: [await share(-4, true), await share(4, true)],
      };
      await share(-4, false);
      rain.rate = 0;
      glass.time = 20;
      return { ...found, after: await share(-4, false) };
    });
    expect(shares.lee).toBeGreaterThan(0.02);
    expect(shares.windward).toBeGreaterThan(1.3 * shares.lee);
    expect([...shares.awning, shares.after]).toEqual([0, 0, 0]);
  });

  test("has its drops driven up and outwards by the airflow, and swept by a blade within 5 cm", async () => {
    const result = await run(async (stage) => {
      const { windowScene, wet, maskOf, shiftOf, shareOf, setStep, glowing, drawsOf } = helpers.glass;
      const { box } = helpers.level;
      const { scene, camera, pane, world } = await windowScene(stage, { away: 0.5, size: 0.45 });
      const car = new BABYLON.TransformNode("car");
      for (const node of [camera, pane, ...world]) node.parent = car;
      const dry = await stage.capture(scene);
      const dryDraws = drawsOf(stage, scene);
      const pivot = Object.assign(new BABYLON.TransformNode("pivot"), {
        parent: car,
        position: new BABYLON.Vector3(0, -0.3, 0.03),
      });
      const blade = Object.assign(box(scene, [0.01, 0.3, 0.01], [0, 0.2, 0], glowing(scene, [0, 0, 0])), {
        parent: pivot,
        isVisible: false,
      });
      pivot.rotation.z = 1.3;
      const glass = wet(pane, { amount: 0.55, timeScale: 1, wipers: [pivot], refraction: false });
      await stage.capture(scene);
      const wipe = () => {
        for (let step = 0; step < 2; step++) {
          pivot.rotation.z += 1.3 * (pivot.metadata ?? -1);
          stage.render(scene);
        }
        pivot.metadata = -(pivot.metadata ?? -1);
        const picture = stage.frame(scene);
        return [shareOf(picture, dry, [0.3, 0.5, 0.7, 0.9]), shareOf(picture, dry, [0, 0, 1, 0.2])];
      };
      const [swept, beyond] = wipe();
      setStep(scene, 500);
      stage.render(scene, 9);
      const refilled = shareOf(stage.frame(scene), dry, [0.3, 0.5, 0.7, 0.9]);
      const restingDraws = drawsOf(stage, scene) - dryDraws;
      setStep(scene, 16);
      blade.position.z = 0.06;
      const [missed] = wipe();

      setStep(scene, 50);
      const drive = () => {
        car.position.z += 1;
        return maskOf(stage.frame(scene), dry);
      };
      const shifts = [true, false].map((airflow) => {
        glass.airflow = airflow;
        for (let frame = 0; frame < 10; frame++) drive();
        const before = drive();
        drive();
        const after = drive();
        return [
          [0, 0.25],
          [0.75, 1],
        ].map((span) => shiftOf(before, after, 4, span));
      });
      return { swept, beyond, refilled, missed, restingDraws, shifts };
    });
    expect(result.swept).toBeLessThan(0.005);
    for (const share of [result.beyond, result.refilled, result.missed]) expect(share).toBeGreaterThan(0.04);
    expect(result.restingDraws).toBe(0);
    expect(result.shifts.map((sides) => sides.flat().map(Math.sign))).toEqual([
      [-1, -1, 1, -1],
      [0, 0, 0, 0],
    ]);
  });

  test("catches a lamp that is out of view, on any kind of glass, flat or curved, and costs nothing out of view", async () => {
    const { lit, extraDraws, messages } = await run(async (stage) => {
      const { windowScene, wet, clearGlass, drawsOf } = helpers.glass;
      const { scene, camera, pane, world } = await windowScene(stage, { away: 0.2, width: 96, height: 96 });
      for (const mesh of world) mesh.setEnabled(false);
      scene.lights[0].intensity = 0;
      const lamp = Object.assign(new BABYLON.PointLight("lamp", new BABYLON.Vector3(4, 4, 5)), { intensity: 60 });
      const dome = Object.assign(BABYLON.CreateSphere("dome", { diameter: 0.6 }), {
        parent: pane,
        material: clearGlass(scene),
      });
      const transmissive = clearGlass(scene, { alpha: 1 });
      Object.assign(transmissive.subSurface, {
        isRefractionEnabled: true,
        refractionTexture: new BABYLON.RenderTargetTexture("behind", 8, scene),
      });
      const standard = Object.assign(new BABYLON.StandardMaterial("standard"), { alpha: 0.1 });
      const glass = wet(pane, { dropSize: 2 });
      const lit = [];
      for (const material of [null, transmissive, standard]) {
        dome.setEnabled(!material);
        pane.isVisible = Boolean(material);
        pane.material = material ?? pane.material;
        await glass.whenReadyAsync();
        for (const intensity of [60, 0]) {
          lamp.intensity = intensity;
          lit.push((await stage.capture(scene)).count(([red]) => red > 90));
        }
      }
      camera.rotation.y = Math.PI;
      camera.position.z = -3;
      const extraDraws = drawsOf(stage, scene);
      dome.dispose();
      pane.material = new BABYLON.GridMaterial("grid");
      await stage.capture(scene);
      return { lit, extraDraws, messages: stage.takeMessages() };
    });
    expect(lit.map((pixels) => Math.sign(pixels) + Number(pixels > 10))).toEqual([2, 0, 2, 0, 2, 0]);
    expect(extraDraws).toBe(0);
    expect(messages).toEqual([expect.stringContaining("GridMaterial")]);
  });
});
