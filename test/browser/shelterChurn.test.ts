import { describeOnBackEnds } from "../harness/backEnds.js";

/** Of 19,200. A cell whose middle lies on an edge may fall either way. */
const STRAY_PIXELS = 4;

describeOnBackEnds("the shelter of a large level", ({ run, backEnd }) => {
  test.each(["live", "frozen"])("is, after random changes to a %s scene, as if drawn afresh", async (mode) => {
    // On WebGL, Babylon itself goes on drawing frozen instances as they were.
    const withInstances = mode === "live" || backEnd === "webgpu";
    const rounds = await run(
      async (stage, { mode, withInstances }) => {
        const scene = await stage.scene();
        const { rain, change, forget } = helpers.churn.buildRoofs(scene, mode.length, withInstances);
        rain.wind.set(2, 0, -1);
        let fresh = await stage.capture(scene);
        if (mode === "frozen") await new Promise((resolve) => scene.freezeActiveMeshes(false, resolve));
        const rounds = [];
        for (let round = 0; round < 6; round++) {
          // The last round turns the rain, and goes on changing things while the next map is drawn.
          if (round === 5) rain.wind.set(-3, 0, 2);
          for (let frame = 0; frame < (round === 5 ? 26 : 5); frame++) {
            stage.render(scene);
            for (let count = 0; count < (round === 5 ? 2 : 10); count++) change();
          }
          const kept = stage.frame(scene);
          const changed = kept.countDifferent(fresh, 8);
          forget(stage);
          fresh = await stage.capture(scene);
          rounds.push({ changed, wrong: kept.countDifferent(fresh, 8) });
        }
        return rounds;
      },
      { mode, withInstances },
    );
    expect(rounds.filter(({ changed, wrong }) => changed < 200 || wrong > STRAY_PIXELS)).toEqual([]);
  });

  test("turns with the wind all at once, though it is drawn over many frames", async () => {
    const frames = await run(async (stage) => {
      const scene = await stage.scene();
      const { rain } = helpers.churn.buildRoofs(scene, 1, false);
      const before = await stage.capture(scene);
      rain.wind.set(4, 0, 0);
      const pictures = Array.from({ length: 14 }, () => stage.frame(scene));
      const after = await stage.capture(scene);
      return pictures.map((picture) => [before, after].map((other) => picture.countDifferent(other, 8)));
    });
    const states = frames.map((differences) => differences.findIndex((count) => count <= STRAY_PIXELS));
    expect(states.join("")).toMatch(/^0{4,}1+$/);
  });
});
