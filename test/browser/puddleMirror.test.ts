import { describeOnBackEnds } from "../harness/backEnds.js";

const toLinear = (channel: number) => (channel / 255) ** 2.2;

describeOnBackEnds("a puddle's mirror", ({ run }) => {
  test("the reflection meets the foot of an F, left- and right-handed, on built and on glTF ground", async () => {
    const views = await run(async (stage) => {
      const { box, ground, lay, look, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene();
      const views = [];
      for (const rightHanded of [false, true]) {
        scene.useRightHandedSystem = rightHanded;
        scene.activeCamera = new BABYLON.FreeCamera("camera", v(0, 0, 0));
        look(scene, [0.5, 1, -3]);
        const letter = [
          box(scene, [0, 0.6, 0], [0.2, 1.2, 0.02], [1, 0, 0]),
          box(scene, [0.4, 1.1, 0], [0.6, 0.2, 0.02], [0, 1, 0]),
          box(scene, [0.3, 0.7, 0], [0.4, 0.2, 0.02], [0, 0, 1]),
        ];
        for (const imported of [false, true]) {
          const floor = ground(scene, 0);
          if (imported) {
            // What the glTF loader puts above every model.
            floor.parent = Object.assign(new BABYLON.Mesh("__root__"), { scaling: v(1, 1, -1) });
            floor.parent.rotation.y = Math.PI;
          }
          lay(floor.parent ?? floor, { size: 8, reflectance: 1 });
          const picture = await stage.capture(scene);
          const points = [v(0, -0.05, 0), v(0.55, -1.1, 0), v(0.35, -0.7, 0), v(-0.55, -1.1, 0), v(0.22, -0.05, 0)];
          views.push(points.map((point) => pixelOf(scene, picture, point).map((channel) => Math.round(channel / 255))));
          (floor.parent ?? floor).setEnabled(false);
        }
        for (const part of letter) part.setEnabled(false);
      }
      return views.map((view) => view.map((rgb) => rgb.join("")));
    });
    expect(views).toEqual(Array(4).fill(["100", "010", "001", "000", "000"]));
  });

  test("it has a depth test of its own after a frame graph's task that has none", async () => {
    const colors = await run(async (stage) => {
      const { box, ground, lay, look, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene({ width: 96, height: 64 });
      const camera = scene.activeCamera;
      look(scene, [0, 1, -3]);
      box(scene, [0, 0.6, 0], [1, 1.2, 0.02], [1, 0, 0]);
      box(scene, [0, 1, 1], [3, 2, 0.02], [0, 1, 0]);
      lay(ground(scene, 0), { size: 8, reflectance: 1 });
      const graph = await helpers.frameGraphs.useSteps(scene, camera, ["copy"]);
      graph.addTask(helpers.frameGraphs.geometryTask(graph, camera));
      await graph.buildAsync();
      for (let frame = 0; frame < 3; frame++) await stage.capture(scene);
      const picture = await stage.capture(scene);
      scene.activeCamera = camera;
      const points = [v(0, 0.6, 0), v(0, -0.6, 0), v(1.1, -0.8, 1)];
      return points.map((point) =>
        pixelOf(scene, picture, point)
          .map((channel) => Math.round(channel / 255))
          .join(""),
      );
    });
    expect(colors).toEqual(["100", "100", "010"]);
  });

  test("passes are shared, capped, culled and idle; a buried half and the user's clip plane", async () => {
    const result = await run(async (stage) => {
      const { box, ground, lay, look, mirrorPasses, pixelOf, v } = helpers.puddle;
      const { compiledEffects, countDrawCalls, countResources } = helpers.resources;
      const scene = await stage.scene();
      const floor = ground(scene, 0);
      const first = box(scene, [0, 0.5, 30], [0.4, 1, 0.4], [0.5, 0.5, 0.5]);
      for (let index = 1; index < 200; index++) {
        first.clone().position.set(((index % 20) - 10) * 2, 0.5, Math.floor(index / 20) * 4 - 17);
      }
      look(scene, [0, 2, -4]);
      const measure = async () => {
        await stage.capture(scene);
        let draws;
        const passes = mirrorPasses(scene, () => (draws = countDrawCalls(scene, () => stage.render(scene))));
        return {
          passes,
          main: passes.reduce((rest, count) => rest - count, draws),
          effects: compiledEffects(scene).length,
        };
      };
      const place = (index, rise) => v((index % 5) - 2, rise * index, Math.floor(index / 5));
      const dry = await measure();
      const puddles = [lay(scene, { size: 0.8, position: place(0, 0) })];
      const one = await measure();
      for (let index = 1; index < 20; index++) puddles.push(lay(scene, { size: 0.8, position: place(index, 0) }));
      const level = await measure();
      puddles.forEach((puddle, index) => (puddle.position = place(index, 0.05)));
      const stepped = await measure();
      const before = await countResources(scene);
      CLOUDBURST.setMaxPuddleMirrors(scene, 1);
      const capped = await measure();
      look(scene, [0, 2, -4], [0, 2, -9]);
      const away = await measure();
      const grown = JSON.stringify(await countResources(scene)) !== JSON.stringify(before);
      for (const puddle of puddles) puddle.dispose();
      for (const mesh of scene.meshes.filter((mesh) => mesh !== floor)) mesh.dispose();

      const puddle = lay(floor, { size: 9, reflectance: 1 });
      look(scene, [0, 1.5, -4]);
      await stage.capture(scene);
      const post = box(scene, [0, 0, 0], [2, 2, 0.02], [1, 0, 0]);
      const plane = (scene.clipPlane = new BABYLON.Plane(1, 0, 0, -0.5));
      const reds = async () => {
        const picture = await stage.capture(scene);
        return [v(0, -0.5, 0), v(0.75, -0.5, 0), v(0.75, 0.5, 0)].map(
          (point) => pixelOf(scene, picture, point)[0] > 200,
        );
      };
      const late = await reds();
      // With no ground and the upper half unseen, the lower half could only show in the water above the line.
      post.position.y = -0.9;
      scene.clipPlane = null;
      const buried = pixelOf(scene, await stage.capture(scene), v(0, 0.2, 0))[0];
      scene.clipPlane = plane;
      post.position.y = 0;
      puddle.reflectionExclude = [post];
      const excluded = await reds();
      return { dry, one, level, stepped, capped, away, grown, late, buried, excluded, kept: scene.clipPlane === plane };
    });
    const { dry, one, level, stepped, capped, away } = result;
    expect([one, level, stepped, capped, away].map(({ passes }) => passes.length)).toEqual([1, 1, 2, 1, 0]);
    expect([one.main - dry.main, level.main - dry.main]).toEqual([1, 20]);
    expect(one.passes[0]).toBeLessThan(10);
    expect(away.effects).toBe(one.effects);
    expect(result).toMatchObject({ grown: false, late: [true, false, false], buried: 0, kept: true });
    expect(result.excluded).toEqual([false, false, false]);
  });

  test("a grey card's reflection keeps its brightness in every pipeline, and follows Fresnel", async () => {
    const result = await run(async (stage) => {
      const { box, ground, lay, look, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene({ width: 64, height: 64 });
      const puddle = lay(ground(scene, 0), { size: 12, reflectance: 0.02, swirl: 0, opacity: 0 });
      const card = box(scene, [0, 3, 2], [3, 6, 0.1], [0.8, 0.8, 0.8]);
      const seenAt = async (degrees) => {
        look(scene, [0, 3 * Math.cos((degrees * Math.PI) / 180), -3 * Math.sin((degrees * Math.PI) / 180)]);
        // Materials notice new settings only in the next render.
        stage.render(scene);
        return pixelOf(scene, await stage.capture(scene), v(0, 0, 0))[1];
      };
      const fresnel = [await seenAt(45), await seenAt(70), await seenAt(80)];
      const settings = scene.imageProcessingConfiguration;
      const pipeline = new BABYLON.DefaultRenderingPipeline("hdr", true, scene, scene.cameras);
      const piped = await seenAt(80);
      Object.assign(settings, { toneMappingEnabled: true, toneMappingType: 1, exposure: 1.5 });
      const pipedAces = await seenAt(80);
      pipeline.dispose();
      settings.applyByPostProcess = false;
      const materialAces = await seenAt(80);

      Object.assign(settings, { toneMappingEnabled: false, exposure: 1 });
      card.dispose();
      puddle.reflectance = 1;
      const faces = [
        [255, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
      ];
      scene.environmentTexture = new BABYLON.RawCubeTexture(
        scene,
        faces.map((rgb) => new Uint8Array([...rgb, 255])),
        1,
      );
      const skies = [];
      for (const from of [
        [-3, 0.5, 0],
        [0, 0.5, -3],
        [0, 0.5, 3],
      ]) {
        look(scene, from);
        skies.push(
          pixelOf(scene, await stage.capture(scene), v(0, 0, 0))
            .map((value) => Math.round(value / 255))
            .join(""),
        );
      }
      return { fresnel, piped, pipedAces, materialAces, skies };
    });
    // Schlick's approximation for water at 45°, 70° and 80°.
    [0.023, 0.141, 0.398].forEach((reflectance, index) => {
      expect(toLinear(result.fresnel[index]) / 0.8 ** 2.2 / reflectance).toBeCloseTo(1, 0.6);
    });
    expect(Math.abs(result.piped - result.fresnel[2])).toBeLessThan(4);
    expect(Math.abs(result.pipedAces - result.materialAces)).toBeLessThan(4);
    expect(Math.abs(result.pipedAces - result.piped)).toBeGreaterThan(4);
    expect(result.skies).toEqual(["100", "010", "001"]);
  });

  test("puddles that share a material look as they do with one each, by day and by lamplight", async () => {
    const results = await run(async (stage) => {
      const { box, ground, look, v } = helpers.puddle;
      const scene = await stage.scene();
      const floor = ground(scene, 0.4, 14);
      box(scene, [0, 2, 7], [9, 4, 0.1], [1, 0, 0]);
      look(scene, [0, 5, -9]);
      const dry = await stage.capture(scene);
      const results = [];
      for (const hasLamp of [false, true]) {
        if (hasLamp) new BABYLON.PointLight("lamp", v(2, 1.5, 4));
        const puddles = CLOUDBURST.scatterPuddles(floor, 20, { timeScale: 0, maxSize: 2, reflectance: 0.5 });
        Object.assign(puddles[0], { level: 0.4, opacity: 1, color: BABYLON.Color3.Green() });
        Object.assign(puddles[1], { reflection: "environment", opacity: 0.7 });
        const shared = await stage.capture(scene);
        const materials = new Set(puddles.map(({ material }) => material)).size;
        const own = await stage.capture(scene);
        results.push({ isWet: shared.countDifferent(dry) > 500, materials, wrong: own.countDifferent(shared, 2) });
        for (const puddle of puddles) puddle.dispose();
      }
      return results;
    });
    expect(results).toEqual(new Array(2).fill({ isWet: true, materials: 20, wrong: 0 }));
  });

  test("each of four new lamps glints in the next frame, and none compiles a shader", async () => {
    const { glints, compiled } = await run(async (stage) => {
      const { lay, look, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene();
      for (const light of [...scene.lights]) light.dispose();
      look(scene, [0, 1.5, -4]);
      lay(scene, { size: 9, reflection: "environment" });
      await stage.capture(scene);
      const release = helpers.drivers.holdCompiles(scene);
      const places = [-3, -1, 1, 3];
      const glints = places.map((x, index) => {
        const at = v(x, 1.5, 4);
        if (index === 2) new BABYLON.SpotLight("lamp", at, v(-x, -3, -8), 1, 1);
        else new BABYLON.PointLight("lamp", at);
        const picture = stage.frame(scene);
        return places.map((other) => Number(pixelOf(scene, picture, v(other / 2, 0, 0))[0] > 60)).join("");
      });
      return { glints, compiled: release() };
    });
    expect({ glints, compiled }).toEqual({ glints: ["1000", "1100", "1110", "1111"], compiled: 0 });
  });

  test("a puddle that loses its pass fades, a lamp makes a long streak, and lightning shows", async () => {
    const result = await run(async (stage) => {
      const { box, lay, look, pixelOf, v, weatherOf } = helpers.puddle;
      const scene = await stage.scene();
      const lamp = Object.assign(new BABYLON.PointLight("lamp", v(0, 1.5, 4)), { intensity: 0 });
      const wall = box(scene, [0, 2, 3], [9, 4, 0.1], [1, 0, 0]);
      CLOUDBURST.setMaxPuddleMirrors(scene, 1);
      look(scene, [0, 1.5, -4]);
      const small = lay(scene, { size: 1, position: v(-1.2, 0, 0), reflectance: 1 });
      const large = lay(scene, { size: 2, position: v(0.8, 0.2, 0), reflectance: 1, enabled: false });
      await stage.capture(scene);
      large.enabled = true;
      await stage.ready(scene);
      const fade = Array.from({ length: 44 }, () => {
        const picture = stage.frame(scene);
        return [small, large].map(({ position }) => pixelOf(scene, picture, position)[0]);
      });
      for (const part of [wall, large]) part.dispose();
      Object.assign(small, { size: 9, position: v(0, 0, 0), reflectance: undefined });
      const black = (await stage.capture(scene)).mean();
      lamp.intensity = 1;
      const lit = await stage.capture(scene);
      const [columns, rows] = [new Set(), new Set()];
      lit.count(([r], x, y) => r > 60 && columns.add(x) && rows.add(y));
      lamp.intensity = 0;
      weatherOf(scene).flash.color.set(0.6, 0.6, 0.6);
      return {
        fade,
        black,
        width: columns.size,
        length: rows.size,
        flash: pixelOf(scene, stage.frame(scene), v(0, 0, 0))[0],
      };
    });
    expect([result.fade[0][0] > 230, result.fade[0][1], result.fade[43][0], result.fade[43][1] > 250]).toEqual([
      true,
      0,
      0,
      true,
    ]);
    for (let frame = 1; frame < 44; frame++) {
      const [last, now] = [result.fade[frame - 1], result.fade[frame]].map((pair) => pair.map(toLinear));
      expect(Math.abs(now[0] - last[0]) + Math.abs(now[1] - last[1])).toBeLessThan(0.13);
    }
    expect(result.black).toBe(0);
    expect(result.length).toBeGreaterThan(Math.max(20, 4 * result.width));
    expect(result.flash).toBeGreaterThan(60);
  });
});
