import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("bounced spray", ({ run }) => {
  test("stands low over a surface in heavy rain, and keeps out from under a roof and out of a dry volume", async () => {
    const seen = await run(async (stage) => {
      const { setUp, blackBox, litPixels } = helpers.rain;
      // With no width, streaks draw nothing.
      const options = { quality: "medium", splashes: true, drips: false, streakWidth: 0, adaptToView: false };
      const { scene, camera, rain, shoot } = await setUp(stage, options, { width: 320, height: 160 });
      camera.fov = 0.4;
      // A ledge from 6 to 8 m away, whose top is 20 cm under the eye. No crown is that high.
      blackBox(scene, [20, 0.1, 2], [0, -0.25, 7]);
      const rowOf = (metresOverEye) => 0.5 - metresOverEye / (6 * 2 * Math.tan(0.2));
      const look = async () => {
        await shoot();
        const pictures = [1, 1.4, 2.1, 3.7, 4.4, 5.9].map((time) => ((rain.time = time), stage.frame(scene)));
        const lit = (region) => pictures.reduce((sum, picture) => sum + litPixels(picture, region), 0);
        return { left: lit([0, 0, 0.48, 0.49]), right: lit([0.52, 0, 1, 0.49]), high: lit([0, 0, 1, rowOf(0.25)]) };
      };
      const seen = { heavy: await look() };
      const cover = blackBox(scene, [10, 0.1, 10], [5, 3, 7]);
      seen.roofed = await look();
      Object.assign(cover, { isVisible: false, scaling: new BABYLON.Vector3(1, 100, 1) });
      rain.addDryVolume(cover);
      seen.dry = await look();
      rain.removeDryVolume(cover);
      rain.rate = 10;
      seen.light = await look();
      Object.assign(rain, { rate: 50, splashes: false });
      seen.off = await look();
      // A dry volume calls for the shader that has every feature.
      Object.assign(rain, { splashes: true, quality: "low" });
      await shoot();
      cover.position.x = 100;
      rain.addDryVolume(cover);
      return { ...seen, low: await look() };
    });
    expect(Math.min(seen.heavy.left, seen.heavy.right, seen.roofed.left, seen.dry.left)).toBeGreaterThan(300);
    expect([seen.heavy.high, seen.roofed.right, seen.dry.right]).toEqual([0, 0, 0]);
    for (const name of ["light", "off", "low"])
      expect([name, seen[name]]).toEqual([name, { left: 0, right: 0, high: 0 }]);
  });
});
