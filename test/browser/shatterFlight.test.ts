import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("shatter flight", ({ run }) => {
  test("a shard turns about its own centre at about `spin`, and both its sides are lit by Lambert's law", async () => {
    const cases = await run(async (stage) => {
      const { blob, flatScene, matte, shatter, triangle } = helpers.shatter;
      const scene = await flatScene(stage);
      new BABYLON.DirectionalLight("front", new BABYLON.Vector3(0, 0, 1));
      const results = [];
      for (const [scaling, backFaceCulling, twoSidedLighting] of [
        [[1, 1, 1], true, false],
        [[-1, 0.7, 3], true, false],
        [[-1, 1, 1], false, false],
        [[1, 1, 1], false, true],
      ]) {
        const mesh = triangle();
        mesh.scaling.fromArray(scaling);
        mesh.material = Object.assign(matte(), { backFaceCulling, twoSidedLighting });
        const behavior = shatter(mesh, { speed: 0, spin: 0.5, gravity: BABYLON.Vector3.Zero(), seed: 3 });
        const whole = blob(await stage.capture(scene));
        const steps = [];
        for (let step = 1; step <= 12; step++) {
          behavior.progress = step / 12;
          steps.push(blob(stage.frame(scene)));
        }
        results.push({ whole, steps });
        mesh.dispose();
      }
      return results;
    });
    for (const { whole, steps } of cases) {
      // Seen along the light, a flat shard's brightness and the share of its area that shows are the same cosine.
      for (const { pixels, brightness, x, y } of steps.filter((step) => step.pixels > 100)) {
        expect(Math.abs(brightness - pixels / whole.pixels)).toBeLessThan(0.04);
        expect(Math.hypot(x - whole.x, y - whole.y)).toBeLessThan(0.08);
      }
      const areas = steps.map(({ pixels }) => pixels / whole.pixels);
      const edgeOn = areas.findIndex((area) => area < 0.25);
      expect(edgeOn).toBeGreaterThan(0);
      expect(areas[edgeOn + 2]).toBeGreaterThan(0.3);
    }
  });

  test("shards leave along their normals at `speed` m/s, fall by ½gt², scrub both ways and follow the seed", async () => {
    const result = await run(async (stage) => {
      const { blob, flatScene, shatter, unlit } = helpers.shatter;
      const scene = await flatScene(stage);
      const mesh = BABYLON.CreateGround("ground", { width: 0.5, height: 0.5, subdivisions: 8 });
      mesh.material = unlit();
      mesh.rotation.z = -Math.PI / 2;
      mesh.position.set(-3, 1.5, 0);
      const behavior = shatter(mesh, { speed: 2, gravity: new BABYLON.Vector3(0, -4, 0), progress: 0.5 });
      const first = await stage.capture(scene);
      const changedAfter = (change) => {
        change();
        return stage.frame(scene).countDifferent(first);
      };
      return {
        centre: blob(first),
        later: changedAfter(() => (behavior.progress = 0.6)),
        back: changedAfter(() => (behavior.progress = 0.5)),
        reseeded: changedAfter(() => (behavior.seed = 2)),
        inOtherUnits: changedAfter(() => {
          CLOUDBURST.setUnitsPerMeter(scene, 4);
          Object.assign(behavior, { seed: 1, speed: 0.5 }).gravity.y = -1;
        }),
      };
    });
    expect(Math.abs(result.centre.x - (-3 + 2))).toBeLessThan(0.3);
    expect(Math.abs(result.centre.y - (1.5 - 2))).toBeLessThan(0.15);
    expect(result).toMatchObject({ back: 0, inOtherUnits: 0 });
    expect(Math.min(result.later, result.reseeded)).toBeGreaterThan(20);
  });

  test("shards leave an origin nearest first, stay in their bounds, rest on a floor and fade away", async () => {
    const result = await run(async (stage) => {
      const { blob, flatScene, shatter, unlit } = helpers.shatter;
      const { Vector3 } = BABYLON;
      const scene = await flatScene(stage);
      const wall = BABYLON.CreatePlane("wall", { width: 4, height: 1 });
      wall.material = unlit();
      const behavior = shatter(wall, {
        shardSize: 0.3,
        thickness: 0.3,
        speed: 1,
        origin: new Vector3(-2.5, 0, 0),
        gravity: Vector3.Zero(),
      });
      const whole = await stage.capture(scene);
      const at = (progress, options = {}) => {
        Object.assign(behavior, { progress, ...options });
        const picture = stage.frame(scene);
        const { minimumWorld: min, maximumWorld: max } = wall.getBoundingInfo().boundingBox;
        const found = blob(picture);
        const inBounds = found.left >= min.x && found.right <= max.x && found.bottom >= min.y && found.top <= max.y;
        return { picture, found, inBounds };
      };
      const early = at(0.06).picture;
      const blown = at(0.5);
      const landing = { origin: null, floor: -2, gravity: new Vector3(0, -9.81, 0) };
      const falls = [0.1, 0.25, 0.35, 0.4, 0.5, 0.9, 1].map((progress) => at(progress, landing));
      const fading = [0.5, 0.7, 1].map((progress) => at(progress, { fade: 0.5 }));
      return {
        near: early.countDifferent(whole, 0, [0, 0, 0.4, 1]),
        far: early.countDifferent(whole, 0, [0.65, 0, 1, 1]),
        blownTo: blown.found.x,
        inBounds: [blown, ...falls].every(({ inBounds }) => inBounds),
        lowest: Math.min(...falls.map(({ found }) => found.bottom)),
        atRest: falls[6].found,
        stillMoving: falls[6].picture.countDifferent(falls[5].picture),
        beforeFade: fading[0].picture.countDifferent(falls[4].picture),
        fading: fading.map(({ found }) => found.pixels),
      };
    });
    expect(result).toMatchObject({ far: 0, inBounds: true, stillMoving: 0, beforeFade: 0 });
    expect(result.near).toBeGreaterThan(20);
    expect(result.blownTo).toBeGreaterThan(0.3);
    expect(result.lowest).toBeGreaterThan(-2.01);
    expect(result.atRest.bottom).toBeLessThan(-1.9);
    // Flat shards 0.3 wide and 0.09 thick reach no higher than this only if they lie flat.
    expect(result.atRest.top).toBeLessThan(-1.8);
    expect(result.fading[1]).toBeGreaterThan(0);
    expect(result.fading[1]).toBeLessThan(result.fading[0]);
    expect(result.fading[2]).toBe(0);
  });

  test("whole or disabled, the model costs its own draw calls; paused, no bones are drawn; faded, nothing is; nothing is left behind", async () => {
    const result = await run(async (stage) => {
      const { flatScene, shatter, unlit } = helpers.shatter;
      const scene = await flatScene(stage);
      const box = Object.assign(BABYLON.CreateBox("box"), { material: unlit() });
      await stage.capture(scene);
      const before = await helpers.resources.countResources(scene);
      const behavior = shatter(box, { shardSize: 0.3 });
      await stage.ready(scene);
      const drawsWith = (options) => {
        Object.assign(behavior, options);
        return helpers.resources.countDrawCalls(scene, () => stage.render(scene));
      };
      const draws = [
        {},
        { progress: 0.2 },
        {},
        { enabled: false },
        { enabled: true },
        { progress: 1, fade: 0.1 },
        {},
      ].map(drawsWith);
      behavior.dispose();
      // Babylon frees shaders at the end of a later frame.
      await new Promise((resolve) => setTimeout(resolve, 20));
      stage.render(scene);
      return { draws, before, after: await helpers.resources.countResources(scene) };
    });
    expect(result).toMatchObject({ draws: [1, 2, 1, 1, 2, 1, 0], after: result.before });
  });
});
