import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a puddle's shape", ({ run }) => {
  test("a mask on paper gives the shape that was drawn, and a blank file says so", async () => {
    const { depths, failure } = await run(async (stage) => {
      const scene = await stage.scene();
      const lay = async (paper, ink, type) => {
        const mask = helpers.puddle.maskFile(scene, [90, 90], paper, ink, type, [0.25, 0.25, 0.2, 0.2]);
        const puddle = new CLOUDBURST.PuddleDecal({ mask, size: 4, quality: "low" });
        puddle.attach(scene);
        await puddle.whenReadyAsync();
        return [-1, 1].map((x) => Math.round(puddle.depthAt(new BABYLON.Vector3(x, 0, 1))));
      };
      const depths = [await lay("#fff", "#37d", "jpeg"), await lay("#262626", "#fff", "png")];
      const failure = await lay("#000", "#000", "png").catch((error) => error.message);
      stage.takeMessages();
      return { depths, failure };
    });
    expect(depths).toEqual([
      [1, 0],
      [1, 0],
    ]);
    expect(failure).toMatch(/cannot be used: it is blank.*SVG.*width and a height/s);
  });

  test("depthAt agrees with the picture, level moves the shore, and masks and colours work", async () => {
    const result = await run(async (stage) => {
      const { ground, groundFinder, lay, look, maskFile, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene({ width: 128, height: 128 });
      const floor = ground(scene, 0.5);
      scene.clearColor.set(0, 0, 1, 1);
      look(scene, [0, 5, -0.01]);
      const dry = await stage.capture(scene);
      const pointAt = groundFinder(scene, dry);
      const puddle = lay(floor, { size: 3, angle: 0.5, softness: 0.1, reflectance: 1, reflection: "environment" });
      const isWater = ([r, , b]) => b - r > 60;
      const levels = [];
      for (const level of [1, 0.4]) {
        puddle.level = level;
        const picture = await stage.capture(scene);
        levels.push({
          water: picture.count(isWater),
          wrong: picture.count((rgb, x, y) => {
            const depth = puddle.depthAt(pointAt(x, y));
            return isWater(rgb) ? depth === 0 : depth > 0.08;
          }),
          centre: pixelOf(scene, picture, v(0, 0, 0))[2],
          damp: picture.count(([r, , b]) => b - r < 5 && r < 105),
        });
      }
      puddle.level = 0;
      const drawnWhenDry = (await stage.capture(scene)).countDifferent(dry);

      Object.assign(puddle, { level: 1, angle: 0 });
      const corner = [0.35, 0.3, 0.3, 0.2];
      const masks = [];
      for (const [size, paper, ink, type, ellipse] of [
        [[256, 256], "#000", "#777", "png", corner],
        [[64, 64], "#0000", "#fff", "png", corner],
        [[128, 128], "#0000", "#000", "png", corner],
        [[333, 150], "#000", "#fff", "jpeg", corner],
        [[700, 900], "#000", "#fff", "png", [0.9, 0.5, 0.5, 0.7]],
      ]) {
        puddle.mask = maskFile(scene, size, paper, ink, type, ellipse);
        const picture = await stage.capture(scene);
        const isPainted = ({ x, z }) =>
          Math.max(Math.abs(x), Math.abs(z)) < 1.5 &&
          Math.hypot((x / 3 + 0.5 - ellipse[0]) / ellipse[2], (0.5 - z / 3 - ellipse[1]) / ellipse[3]) < 1;
        const painted = picture.count((_, x, y) => isPainted(pointAt(x, y)));
        masks.push({
          drawn: picture.count((rgb, x, y) => isWater(rgb) !== isPainted(pointAt(x, y))) / painted,
          asked: picture.count((_, x, y) => puddle.depthAt(pointAt(x, y)) > 0 !== isPainted(pointAt(x, y))) / painted,
        });
      }

      new BABYLON.HemisphericLight("sky", v(0, 1, 0), scene);
      Object.assign(puddle, { mask: null, reflectance: 0, opacity: 0 });
      const middle = async (options) => {
        Object.assign(puddle, options);
        return pixelOf(scene, await stage.capture(scene), v(0, 0, 0));
      };
      const clear = await middle({ color: BABYLON.Color3.White() });
      const tinted = await middle({ color: new BABYLON.Color3(1, 0.5, 0.5) });
      const bytes = new Uint8Array([255, 255, 0, 255]);
      const milk = await middle({ opacity: 1, texture: BABYLON.RawTexture.CreateRGBATexture(bytes, 1, 1, scene) });
      puddle.texture = maskFile(scene, [64, 64], "#000", "#fff", "png", [0.5, 0.5, 0.2, 0.2]);
      const moved = async (swirl, seconds) => {
        Object.assign(puddle, { swirl, time: 0 });
        const before = await stage.capture(scene);
        puddle.time = seconds;
        return stage.frame(scene).countDifferent(before, 8);
      };
      const swirls = [await moved(0, 1), await moved(0.02, 1), await moved(0.02, (2 * Math.PI) / 2.4)];
      return { levels, drawnWhenDry, masks, clear, tinted, milk, swirls };
    });
    const [full, low] = result.levels;
    expect(full.water).toBeGreaterThan(3000);
    expect(low.water).toBeLessThan(0.6 * full.water);
    expect(full.wrong + low.wrong).toBeLessThan(10);
    expect(Math.abs(low.centre - full.centre)).toBeLessThan(3);
    expect(full.damp).toBeGreaterThan(150);
    expect(result.drawnWhenDry).toBe(0);
    for (const { drawn, asked } of result.masks) expect(Math.max(drawn, asked)).toBeLessThan(0.08);
    expect(result.clear[0]).toBe(result.clear[2]);
    expect(result.tinted[0]).toBeGreaterThan(1.5 * result.tinted[1]);
    [255, 128, 0].forEach((channel, index) => expect(Math.abs(result.milk[index] - channel)).toBeLessThan(4));
    expect([result.swirls[0], result.swirls[2]]).toEqual([0, 0]);
    expect(result.swirls[1]).toBeGreaterThan(100);
  });

  test("at 5° with any depth it has no speckle and covers no foot; nothing under it is mirrored", async () => {
    const { views, mirrors } = await run(async (stage) => {
      const { box, ground, groundFinder, lay, look, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene({ width: 120, height: 120 });
      scene.clearColor.set(0, 0, 1, 1);
      // Kept in front of the eye: with logarithmic depth, WebGPU clips triangles that pass it wrongly.
      const floor = ground(scene, 0, 1.2);
      const foot = box(scene, [0, 0, 0], [1, 1, 1], [1, 0, 0]);
      const buried = box(scene, [0, -0.6, 1], [3, 1, 0.2], [0, 1, 0]);
      // Reaches above the water, so that it is not simply left out of the pass.
      buried.rotation.z = 0.1;
      const puddle = lay(floor, { reflectance: 1, softness: 0 });
      const [views, mirrors] = [[], []];
      for (const depth of ["ordinary", "reversed", "logarithmic"]) {
        scene.getEngine().useReverseDepthBuffer = depth === "reversed";
        for (const { material } of [floor, foot, buried]) material.useLogarithmicDepth = depth === "logarithmic";
        stage.render(scene);
        await new Promise((resolve) => setTimeout(resolve, 20));
        Object.assign(scene.activeCamera, { fov: 0.25 });
        [puddle.reflection, buried.isVisible] = ["environment", false];
        for (const distance of [2, 50, 500]) {
          floor.scaling.setAll(distance);
          puddle.size = 0.8 * distance;
          foot.scaling.setAll(0.04 * distance);
          for (const sway of [0, 0.003]) {
            look(scene, [sway * distance, distance * 0.0872, -distance * (0.9962 + sway)]);
            puddle.enabled = false;
            const dry = await stage.capture(scene);
            puddle.enabled = true;
            const wet = await stage.capture(scene);
            const pointAt = groundFinder(scene, wet);
            const isDeep = (x, y) => dry.at(x, y)[0] === 0 && puddle.depthAt(pointAt(x, y)) > 0.5;
            const footWidth = (120 * 0.04) / 0.25;
            views.push({
              deep: wet.count((_, x, y) => isDeep(x, y), [0, 0.4, 1, 0.7]),
              holes: wet.count(([, , b], x, y) => b < 240 && isDeep(x, y), [0, 0.4, 1, 0.7]),
              footRowsLost: (dry.count(([r]) => r > 250) - wet.count(([r]) => r > 250)) / footWidth,
            });
          }
        }
        floor.scaling.setAll(4);
        Object.assign(puddle, { size: 8, reflection: "mirror" });
        foot.scaling.setAll(0.4);
        buried.isVisible = true;
        scene.activeCamera.fov = 0.8;
        look(scene, [0, 1.5, -2.5]);
        const picture = await stage.capture(scene);
        mirrors.push([v(0, -0.1, -0.2), v(-0.8, 0.3, 0.9)].map((point) => pixelOf(scene, picture, point)));
      }
      return { views, mirrors };
    });
    for (const { deep, holes, footRowsLost } of views) {
      expect(deep).toBeGreaterThan(600);
      expect(holes).toBe(0);
      expect(footRowsLost).toBeLessThan(1.3);
    }
    for (const [foot, overBuried] of mirrors) expect([foot[0] > 240, overBuried[1] < 5]).toEqual([true, true]);
  });

  test("two puddles overlap without a seam; it follows its host and stays off walls", async () => {
    const result = await run(async (stage) => {
      const { box, flat, ground, lay, look, pixelOf, v } = helpers.puddle;
      const scene = await stage.scene();
      scene.clearColor.set(0, 0, 1, 1);
      const clear = { reflection: "environment", reflectance: 0.3, color: BABYLON.Color3.White(), opacity: 0 };
      const floor = ground(scene, 0.6);
      look(scene, [0, 6, -0.01]);
      const first = lay(floor, { ...clear, size: 4, position: v(-0.7, 0, 0) });
      lay(floor, { ...clear, size: 4, position: v(0.7, 0, 0), seed: 2, angle: 1 });
      const seam = [];
      for (first.level of [1, 0.8]) {
        const picture = await stage.capture(scene);
        const row = Array.from({ length: 70 }, (_, step) => pixelOf(scene, picture, v(step * 0.02 - 0.7, 0, 0))[0]);
        seam.push(Math.max(...row) - Math.min(...row));
      }
      floor.dispose();

      const wetAt = async (...points) => {
        const picture = await stage.capture(scene);
        return points.map((point) => pixelOf(scene, picture, point)).map(([r, , b]) => r > 20 && b - r > 30);
      };
      look(scene, [0, 4, -5]);
      const platform = box(scene, [-2, 0, 0], [2, 0.4, 2], [0.6, 0.6, 0.6]);
      const copy = Object.assign(platform.createInstance("copy"), { position: v(2, 0, 0) });
      const rider = lay(copy, { ...clear, size: 0.8, position: v(2.5, 0.2, 0) });
      const before = await wetAt(v(2.5, 0.2, 0), v(-1.5, 0.2, 0));
      copy.position.set(1, 0.5, 0);
      copy.rotation.y = Math.PI / 2;
      const after = await wetAt(v(1, 0.7, -0.5), v(1.5, 0.7, 0.3));
      const ridden = rider.position.asArray();
      platform.dispose();

      const terrain = BABYLON.CreateGround("terrain", { width: 6, height: 6, subdivisions: 30, updatable: true });
      const heightAt = (x, z) => 0.08 * Math.sin(4 * x) * Math.cos(3 * z) + 0.25 * z;
      terrain.updateMeshPositions((all) => all.forEach((x, at) => at % 3 || (all[at + 1] = heightAt(x, all[at + 2]))));
      terrain.material = flat(scene, [0.6, 0.6, 0.6]);
      lay(terrain, { ...clear, size: 4 });
      const spots = [-0.6, -0.3, 0, 0.3, 0.6].flatMap((x) => [-0.6, 0, 0.6].map((z) => v(x, heightAt(x, z), z)));
      const bumpy = await wetAt(...spots);
      terrain.dispose();

      const parts = [
        box(scene, [0, -0.1, 0], [6, 0.2, 6], [0, 0, 0]),
        box(scene, [0, 0.2, 1.3], [6, 0.4, 2], [0, 0, 0]),
      ];
      const street = Object.assign(BABYLON.Mesh.MergeMeshes(parts), { material: flat(scene, [0.6, 0.6, 0.6]) });
      lay(street, { ...clear, size: 3 });
      look(scene, [0, 1.2, -2]);
      return { seam, before, after, ridden, bumpy, kerb: await wetAt(v(0, 0, 0.15), v(0, 0.1, 0.3), v(0, 0.3, 0.3)) };
    });
    expect(Math.max(...result.seam)).toBeLessThanOrEqual(3);
    expect([result.before, result.after]).toEqual([
      [true, false],
      [true, false],
    ]);
    [1, 0.7, -0.5].forEach((value, axis) => expect(result.ridden[axis]).toBeCloseTo(value, 4));
    expect(result.bumpy).not.toContain(false);
    expect(result.kerb).toEqual([true, false, false]);
  });
});
