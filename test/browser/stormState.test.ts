import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("A storm with a past", ({ run }) => {
  test("is drawn the same by one that restores it, and by itself after a change of quality", async () => {
    const result = await run(async (stage) => {
      const { Vector3 } = BABYLON;
      const scene = await stage.scene({ width: 96, height: 72 });
      helpers.effects.addProps(scene);
      scene.activeCamera.rotation.x = 0;
      const options = { quality: "low", lightning: false };
      const original = new CLOUDBURST.Storm({ ...options, preset: "drizzle", seed: 4, timeScale: 20 });
      original.attach(scene);
      await stage.capture(scene);
      Object.assign(original.rain, { wind: new Vector3(-5, 0, 1), rate: 30 });
      stage.render(scene, 3);
      void original.transitionToAsync("downpour", 3);
      stage.render(scene, 3);
      original.timeScale = 1;
      const saved = JSON.stringify(original.serialize());
      const next = stage.frame(scene);

      original.timeScale = 0;
      original.quality = "medium";
      const medium = await stage.capture(scene);
      original.quality = "low";
      const lowAgain = await stage.capture(scene);
      original.detach();

      const copy = new CLOUDBURST.Storm(options);
      copy.restore(JSON.parse(saved));
      copy.attach(scene);
      const restoredBefore = await stage.capture(scene);
      const following = stage.frame(scene);
      copy.preset = "rain";
      stage.render(scene, 2);
      copy.restore(JSON.parse(saved));
      const restoredAfter = stage.frame(scene);
      // Options and time alone are not enough, so the pictures do depend on the history.
      copy.rain.time = JSON.parse(saved).time;
      const withoutPast = stage.frame(scene);
      const pictures = { lowAgain, restoredBefore, restoredAfter, medium, following, withoutPast };
      return Object.fromEntries(
        Object.entries(pictures).map(([name, picture]) => [name, picture.countDifferent(next, 2)]),
      );
    });
    expect(result).toMatchObject({ lowAgain: 0, restoredBefore: 0, restoredAfter: 0 });
    for (const name of ["medium", "following", "withoutPast"]) expect(result[name]).toBeGreaterThan(200);
  });
});

describeOnBackEnds("A quality that is changed within a frame", ({ run }) => {
  test("draws what that quality draws from the start, with the edits to a material", async () => {
    const result = await run(async (stage) => {
      const scene = await stage.scene({ width: 96, height: 72 });
      const { ground } = helpers.effects.addProps(scene);
      const drawAsync = async (first, last) => {
        const rain = new CLOUDBURST.RainSystem({ quality: first, rate: 50, mist: 0, timeScale: 0 });
        const puddle = new CLOUDBURST.PuddleDecal({ quality: first, size: 4, timeScale: 0 });
        rain.attach(scene);
        puddle.attach(ground);
        rain.material.getBlockByName("color").value = new BABYLON.Color3(0, 4, 0);
        await stage.ready(scene);
        scene.onBeforeDrawPhaseObservable.addOnce(() => (rain.quality = puddle.quality = last));
        stage.render(scene);
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        for (const effect of [rain, puddle]) effect.detach();
        return picture;
      };
      const [changed, medium, low] = [
        await drawAsync("low", "medium"),
        await drawAsync("medium", "medium"),
        await drawAsync("low", "low"),
      ];
      const green = changed.count(([red, green, blue]) => green > red + 10 && green > blue + 10);
      return { green, fromMedium: changed.countDifferent(medium, 2), fromLow: changed.countDifferent(low, 2) };
    });
    expect(result.fromMedium).toBe(0);
    expect(Math.min(result.green, result.fromLow)).toBeGreaterThan(100);
  });
});
