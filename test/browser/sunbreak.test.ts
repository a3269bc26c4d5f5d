import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("the light that breaks in under a storm", ({ run }) => {
  test("warms patches of a distant wall that faces the sun, but not a near one, one turned away, at night or on low", async () => {
    const { lit, ...unlit } = await run(async (stage) => {
      const { matte, box, look, rgbOf, stillStorm, sunnyEnvironment } = helpers.level;
      const scene = await stage.scene({ width: 160, height: 80 });
      await sunnyEnvironment(scene, { sky: [1, 1, 1], sun: 0 });
      const sun = Object.assign(new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0, -1, 1)), { intensity: 3 });
      look(scene, [0, 2, 0], [0, 2, 1]);
      box(scene, [2, 1, 2], [0, -0.5, 0], matte(scene, 0));
      const wall = box(scene, [400, 200, 1], [0, 0, 30], matte(scene, 0.3));
      const rain = { opacity: 0, wind: new BABYLON.Vector3(0, 0, 4) };
      const storm = stillStorm(scene, { rain, wetSurfaces: { wetness: 1 } });
      // The wall's red over its blue, at its warmest over at its coolest.
      const patchiness = async () => {
        const hues = [];
        for (const x of [0, 20, 40, 60, 80, 100]) {
          scene.activeCamera.position.x = x;
          await stage.capture(scene);
          const [red, , blue] = rgbOf(await stage.capture(scene), [0.45, 0.4, 0.55, 0.5]);
          hues.push(red / blue);
        }
        return Math.max(...hues) / Math.min(...hues);
      };
      const seen = { lit: await patchiness() };
      wall.position.z = 9;
      seen.near = await patchiness();
      wall.position.z = 30;
      sun.direction.z = -1;
      seen.turnedAway = await patchiness();
      Object.assign(sun, { intensity: 0.1 }).direction.z = 1;
      scene.environmentIntensity = 0.15;
      seen.night = await patchiness();
      [sun.intensity, scene.environmentIntensity, storm.quality] = [3, 1, "low"];
      return { ...seen, low: await patchiness() };
    });
    expect(lit).toBeGreaterThan(1.15);
    for (const [name, ratio] of Object.entries(unlit)) expect([name, ratio < 1.02]).toEqual([name, true]);
  });
});
