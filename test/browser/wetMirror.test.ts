import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("wet ground's mirror", ({ run }) => {
  test("shows a mirrored copy of the scene in pools, more at a low angle, on tiles, instances and a kerb; and streaks on a film", async () => {
    const results = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const results = [];
      for (const kind of ["pbr", "standard"]) {
        const scene = await stage.scene({ width: 240, height: 160 });
        look(scene, [0, 1.5, -8], [0, 0, 0]);
        const glowing = Object.assign(new BABYLON.StandardMaterial("sign"), {
          disableLighting: true,
          emissiveColor: BABYLON.Color3.White(),
        });
        // The second sign stands on tiles that are 12 cm higher.
        const signs = (side) => [
          box(scene, [0.6, 0.6, 0.1], [-1, side * 0.8, 0], glowing),
          box(scene, [0.6, 0.6, 0.1], [3.3, 0.12 + side * 0.8, 0], glowing),
        ];
        const copies = signs(-1);
        const truth = await stage.capture(scene);
        for (const copy of copies) copy.dispose();
        signs(1);
        const material =
          kind === "pbr"
            ? matte(scene, 0)
            : Object.assign(helpers.wet.standard(), { diffuseColor: BABYLON.Color3.Black() });
        const tile = box(scene, [4, 0.2, 4], [0, -0.1, -4], material);
        for (let index = 0; index < 15; index++) {
          const [x, z] = [4 * (index % 3) - 4, 4 * Math.floor(index / 3) - 8];
          if (x !== 0 || z !== -4) tile.createInstance("tile").position.set(x, x > 0 ? 0.02 : -0.1, z);
        }
        const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1, timeScale: 0 });
        wet.attach(scene);
        const shoot = async () => (await stage.capture(scene), stage.capture(scene));
        const describe = (picture, [left, right]) => {
          const region = [left, 0.5, right, 1];
          const light = (measure) => picture.mean(region, (rgb, x, y) => (rgb[1] / 255) ** 2.2 * measure(x, y));
          const total = light(() => 1);
          const [x, y] = [light((x) => x) / total, light((_, y) => y) / total];
          return {
            middle: (picture.at(x, y)[1] / 255) ** 2.2,
            x,
            y,
            width: Math.sqrt(light((at) => (at - x) ** 2) / total),
            height: Math.sqrt(light((_, at) => (at - y) ** 2) / total),
          };
        };
        const pooled = await shoot();
        wet.pooling = 0;
        const film = await shoot();
        wet.reflection = "environment";
        const [near, kerb] = [
          [0, 0.5],
          [0.7, 1],
        ];
        results.push({
          truth: [describe(truth, near), describe(truth, kerb)],
          pooled: [describe(pooled, near), describe(pooled, kerb)],
          film: describe(film, near),
          without: (await shoot()).mean([0, 0.52, 1, 1]),
        });
      }
      return results;
    });
    // The sign's image is seen 16° below the horizon.
    const fresnel = 0.06 + 0.94 * (1 - Math.sin(Math.atan(2.3 / 8.06))) ** 4;
    for (const { truth, pooled, film, without } of results) {
      for (const index of [0, 1])
        expect(Math.hypot(pooled[index].x - truth[index].x, pooled[index].y - truth[index].y)).toBeLessThan(2.5);
      expect(pooled[0].middle / fresnel).toBeCloseTo(1, 0.6);
      // The mirror has half the screen's pixels.
      expect(Math.abs(pooled[0].height - truth[0].height)).toBeLessThan(1);
      expect(film.height).toBeGreaterThan(1.5 * truth[0].height);
      expect(film.width).toBeLessThan(1.4 * truth[0].width);
      expect(without).toBe(0);
    }
  });

  test("is sharp on a film where a thing nears the ground, and smeared where it is far, whatever the depth buffer", async () => {
    const results = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const results = [];
      for (const mode of ["plain", "right-handed", "reversed depth", "cleared by a later group"]) {
        const scene = await stage.scene({ width: 240, height: 240 });
        scene.useRightHandedSystem = mode === "right-handed";
        scene.getEngine().useReverseDepthBuffer = mode === "reversed depth";
        const ahead = scene.useRightHandedSystem ? -1 : 1;
        scene.activeCamera = new BABYLON.FreeCamera("eye", BABYLON.Vector3.Zero(), scene);
        look(scene, [0, 2, -6 * ahead], [0, 0, 0]);
        const glowing = Object.assign(new BABYLON.StandardMaterial("bar"), {
          disableLighting: true,
          emissiveColor: BABYLON.Color3.White(),
        });
        const bar = box(scene, [1.5, 0.12, 0.01], [0, -0.35, 1.05 * ahead], glowing);
        if (mode === "cleared by a later group")
          box(scene, [0.5, 0.5, 0.5], [2, 1, 1], matte(scene, 0)).renderingGroupId = 1;
        const describe = async () => {
          await stage.capture(scene);
          const picture = await stage.capture(scene);
          const light = (measure) => picture.mean([0, 0.42, 1, 1], (rgb, _, y) => (rgb[1] / 255) ** 2.2 * measure(y));
          const middle = light((y) => y) / light(() => 1);
          const spread = Math.sqrt(light((y) => (y - middle) ** 2) / light(() => 1));
          return { spread, core: light((y) => Number(Math.abs(y - middle) < 2.5)) / light(() => 1) };
        };
        const truth = await describe();
        box(scene, [30, 0.2, 30], [0, -0.1, 0], matte(scene, 0));
        new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 0, timeScale: 0 }).attach(scene);
        bar.position.y = 0.35;
        const near = await describe();
        // On the same mirrored ray, and as large in the image.
        bar.position.set(0, 6, 18 * ahead);
        bar.scaling.setAll(24 / 7.05);
        results.push({ truth, near, far: await describe() });
        scene.getEngine().useReverseDepthBuffer = false;
      }
      return results;
    });
    for (const { truth, near, far } of results) {
      expect(far.spread).toBeGreaterThan(3 * truth.spread);
      expect(near.spread).toBeLessThan(0.8 * far.spread);
      expect(near.core).toBeGreaterThan(1.5 * far.core);
    }
  });

  test("tilts to a ramp, where the image is that of a copy mirrored in the ramp", async () => {
    const misses = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const misses = [];
      for (const tilt of [
        [-0.2, 0],
        [0.1, 0.15],
      ]) {
        const scene = await stage.scene({ width: 240, height: 160 });
        const ramp = new BABYLON.TransformNode("ramp");
        ramp.rotation.set(tilt[0], 0, tilt[1]);
        const onRamp = (at) =>
          BABYLON.Vector3.TransformCoordinates(BABYLON.Vector3.FromArray(at), ramp.computeWorldMatrix(true)).asArray();
        look(scene, onRamp([0, 1.5, -8]), [0, 0, 0]);
        const glowing = Object.assign(new BABYLON.StandardMaterial("sign"), {
          disableLighting: true,
          emissiveColor: BABYLON.Color3.White(),
        });
        const sign = Object.assign(box(scene, [0.6, 0.6, 0.1], [-1, -1, 0], glowing), { parent: ramp });
        const middleOf = (picture) => {
          const light = (measure) =>
            picture.mean([0, 0.52, 1, 1], (rgb, x, y) => (rgb[1] / 255) ** 2.2 * measure(x, y));
          return [light((x) => x) / light(() => 1), light((_, y) => y) / light(() => 1)];
        };
        const truth = middleOf(await stage.capture(scene));
        sign.position.y = 1;
        box(scene, [30, 0.2, 30], [0, -0.1, 0], matte(scene, 0, { roughness: 0.2 })).parent = ramp;
        new CLOUDBURST.WetSurfaces({ wetness: 1, beads: 0, timeScale: 0 }).attach(scene);
        await stage.capture(scene);
        const seen = middleOf(await stage.capture(scene));
        misses.push(Math.hypot(seen[0] - truth[0], seen[1] - truth[1]));
      }
      return misses;
    });
    for (const miss of misses) expect(miss).toBeLessThan(3);
  });

  test("shares a decal's pass and look, keeps to its budget and the cap, shows sprites, and no image on a roof", async () => {
    const seen = await run(async (stage) => {
      const { matte, box, look, stillStorm, around, sunnyEnvironment } = helpers.level;
      const scene = await stage.scene({ width: 240, height: 160 });
      await sunnyEnvironment(scene);
      look(scene, [0, 1.7, -6], [0, 0, 0]);
      const road = new BABYLON.TransformNode("road");
      for (const x of [-10, 10]) box(scene, [20, 1, 40], [x, -0.5, 0], matte(scene, 0.2)).parent = road;
      const storm = stillStorm(scene, {
        preset: { rate: 0, cloudCover: 1, mist: 0 },
        wetSurfaces: { wetness: 1, pooling: 1 },
      });
      const shoot = async () => (await stage.capture(scene), stage.capture(scene));
      const pool = await shoot();
      storm.wetSurfaces.pooling = 0;
      const film = await shoot();
      const puddle = new CLOUDBURST.PuddleDecal({ size: 4 });
      road.addBehavior(puddle);
      const decal = await shoot();
      const middle = around(scene, [0, 0, 0], 8);
      const darkest = (picture, x, y) => Math.min(pool.at(x, y)[1], film.at(x, y)[1]) * 0.88 > picture.at(x, y)[1];
      const seen = {
        decalOverPool: decal.mean(middle) / pool.mean(middle),
        ring: decal.count((_, x, y) => darkest(decal, x, y)),
        bothTiles: [-0.5, 0.5].map((x) => puddle.depthAt(new BABYLON.Vector3(x, 0, 0)) > 0),
        passes: scene.activeCamera.customRenderTargets.length,
        puddleTime: puddle.time,
      };
      puddle.dispose();

      storm.wetSurfaces.pooling = 1;
      const sprites = new BABYLON.SpriteManager("sprites", "", 1, 1, scene);
      sprites.texture = BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(255, 0, 0, 255), 1, 1);
      new BABYLON.Sprite("sprite", sprites).position.set(0, 1, 3);
      const reds = async () => (await shoot()).count(([r, g]) => r > 1.5 * g, [0, 0.42, 1, 1]);
      seen.sprite = await reds();
      const table = box(scene, [4, 0.1, 3], [0, 0.9, -3], matte(scene, 0.2));
      seen.onTable = await reds();
      table.dispose();
      const draws = () => helpers.resources.countDrawCalls(scene, () => stage.render(scene));
      const stone = matte(scene, 0.3);
      for (let index = 0; index < 200; index++)
        box(scene, [0.1, 1, 0.1], [(index % 20) * 0.3 - 3, 0.5, 4 + index / 20], stone);
      await shoot();
      const mirrored = draws();
      CLOUDBURST.setMaxPuddleMirrors(scene, 0);
      stage.render(scene, 30);
      return { ...seen, addedDraws: mirrored - draws(), cappedSprite: await reds() };
    });
    expect(seen.decalOverPool).toBeCloseTo(1, 0.7);
    expect(seen.ring).toBeLessThan(20);
    expect(seen.sprite).toBeGreaterThan(50);
    expect(seen.addedDraws).toBeGreaterThan(50);
    expect(seen.addedDraws).toBeLessThanOrEqual(65);
    expect(seen).toMatchObject({ bothTiles: [true, true], passes: 1, puddleTime: 0, onTable: 0, cappedSprite: 0 });
  });

  test("shows what is dark more strongly than what is bright under a storm's clouds, and alike without", async () => {
    const [plain, stormy] = await run(async (stage) => {
      const { matte, box, look, stillStorm } = helpers.level;
      const gains = [];
      for (const hasStorm of [false, true]) {
        const scene = await stage.scene();
        scene.clearColor.set(0.6, 0.7, 0.9, 1);
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 1.5;
        look(scene, [0, 1.5, -4], [0, 0, 0]);
        box(scene, [40, 1, 40], [0, -0.5, 0], matte(scene, 0));
        const wall = Object.assign(new BABYLON.StandardMaterial("wall"), { disableLighting: true });
        box(scene, [40, 20, 1], [0, 10, 3], wall);
        const wetSurfaces = { wetness: 1, pooling: 1 };
        if (hasStorm) stillStorm(scene, { rain: { opacity: 0, mist: 0 }, wetSurfaces });
        else new CLOUDBURST.WetSurfaces({ ...wetSurfaces, timeScale: 0 }).attach(scene);
        const mirrored = [];
        for (const grey of [0, 0.12, 0.9]) {
          wall.emissiveColor.set(grey, grey, grey);
          await stage.capture(scene);
          mirrored.push(helpers.wet.linear(await stage.capture(scene), [0.3, 0.4, 0.7, 0.5]));
        }
        const [black, dark, bright] = mirrored;
        gains.push((dark - black) / (bright - black) / (0.12 / 0.9) ** 2.2);
      }
      return gains;
    });
    expect(plain).toBeCloseTo(1, 0.5);
    expect(stormy).toBeGreaterThan(1.6);
    expect(stormy).toBeLessThan(2.4);
  });

  test("keeps a large level's image for a few frames, but not when the camera or a mesh in it moves, or lightning flashes", async () => {
    const drawn = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene();
      look(scene, [0, 1.7, -6], [0, 0, 0]);
      const stone = matte(scene, 0.3);
      box(scene, [40, 1, 40], [0, -0.5, 0], stone);
      const tower = box(scene, [1, 3, 1], [0, 1.5, 2], stone);
      const posts = Array.from({ length: 100 }, (_, at) => box(scene, [0.1, 1, 0.1], [at * 0.05 - 2.5, 0.5, 4], stone));
      new CLOUDBURST.WetSurfaces({ wetness: 1 }).attach(scene);
      await stage.capture(scene);
      stage.render(scene, 8);
      const passesIn = (change) =>
        Array.from({ length: 8 }, () => (change(), stage.render(scene), scene.activeCamera.customRenderTargets.length));
      const count = (change) => passesIn(change).filter(Boolean).length;
      const { flash } = helpers.rain.weatherOf(scene);
      const drawn = {
        still: count(() => {}),
        mesh: count(() => (tower.position.x += 0.01)),
        camera: count(() => (scene.activeCamera.position.x += 0.01)),
        flash: count(() => (flash.color.g += 0.1)),
        afterglow: count(() => (flash.color.g -= 1e-4)),
      };
      for (const post of posts.slice(10)) post.dispose();
      return { ...drawn, small: count(() => {}) };
    });
    expect(drawn).toEqual({ still: 2, mesh: 8, camera: 8, flash: 8, afterglow: 2, small: 8 });
  });

  test("shows particles, and does not make sprites play faster", async () => {
    const { blue, cells } = await run(async (stage) => {
      const { matte, box, look } = helpers.level;
      const scene = await stage.scene();
      look(scene, [0, 1.7, -6], [0, 0, 0]);
      box(scene, [40, 1, 40], [0, -0.5, 0], matte(scene, 0.2));
      const white = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(400).fill(255), 100, 1);
      const particles = Object.assign(new BABYLON.ParticleSystem("sparks", 9, scene), {
        particleTexture: white,
        emitter: new BABYLON.Vector3(0, 1.5, 3),
      });
      Object.assign(particles, {
        manualEmitCount: 9,
        minLifeTime: 99,
        maxLifeTime: 99,
        minEmitPower: 0,
        maxEmitPower: 0,
      });
      for (const color of [particles.color1, particles.color2]) color.set(0, 0, 1, 1);
      particles.start();
      const sprites = Object.assign(new BABYLON.SpriteManager("sprites", "", 1, 1, scene), { texture: white });
      const sprite = Object.assign(new BABYLON.Sprite("sprite", sprites), { position: new BABYLON.Vector3(3, 1, 3) });
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, pooling: 1 });
      wet.attach(scene);
      scene.getEngine().getDeltaTime = () => 10;
      const cells = [];
      for (const reflection of ["environment", "scene"]) {
        wet.reflection = reflection;
        await stage.capture(scene);
        sprite.playAnimation(0, 99, false, 15);
        stage.render(scene, 12);
        cells.push(sprite.cellIndex);
      }
      return { cells, blue: stage.frame(scene).count(([r, , b]) => b > r + 30, [0, 0.45, 1, 1]) };
    });
    expect(blue).toBeGreaterThan(50);
    expect(cells[0]).toBeGreaterThan(5);
    expect(Math.abs(cells[1] - cells[0])).toBeLessThanOrEqual(1);
  });

  test("takes four texture units, and two on low; and a material that cannot be wetted is named once", async () => {
    const { units, messages } = await run(async (stage) => {
      const units = [];
      for (const quality of ["low", "high"]) {
        const scene = await stage.scene({ width: 16, height: 16 });
        const ground = helpers.level.box(scene, [9, 1, 9], [0, -2, 0], helpers.wet.standard());
        if (quality === "low")
          for (const x of [0, 1]) helpers.level.box(scene, [1, 1, 1], [x, 0, 0], new BABYLON.NormalMaterial("normal"));
        new CLOUDBURST.WetSurfaces({ wetness: 1, quality }).attach(scene);
        await stage.capture(scene);
        const { effect } = ground.subMeshes[0]._getDrawWrapper(scene.activeCamera.renderPassId);
        units.push(
          new Set(effect.fragmentSourceCode.match(/(?:sampler2D|var) cbWet[A-Za-z]+(?<!Sampler)(?=;|\s*:\s*texture)/g))
            .size,
        );
      }
      return { units, messages: stage.takeMessages() };
    });
    expect(units).toEqual([2, 4]);
    expect(messages).toEqual([
      expect.stringMatching(/"box" stays dry, since a NormalMaterial cannot be wetted\. Use a/),
    ]);
  });
});
