import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a splash from close by", ({ run }) => {
  test("is a hollow wall that spreads and breaks into a circle of droplets", async () => {
    const frames = await run(async (stage) => {
      const { setUp, blackBox, blobs, litPixels } = helpers.rain;
      // With no width, streaks draw nothing.
      const options = { quality: "medium", splashes: true, drips: false, streakWidth: 0, adaptToView: false };
      const { scene, camera, rain, shoot } = await setUp(
        stage,
        { ...options, rate: 10, maxDrops: 1500, wind: BABYLON.Vector3.Zero() },
        { width: 320, height: 320 },
      );
      camera.rotation.x = 1.57;
      camera.fov = 0.6;
      blackBox(scene, [0.7, 0.1, 0.7], [0, -1.55, 0]);
      await shoot();
      // The first splash that has the picture to itself.
      let frames = [];
      for (rain.time = 0; rain.time < 30; rain.time += 0.025) {
        const picture = stage.frame(scene);
        if (litPixels(picture) === 0) {
          if (frames.length >= 9 && frames.length <= 11) return frames;
          frames = [];
          continue;
        }
        const lit = [];
        picture.count((rgb, x, y) => rgb[1] > 0 && lit.push([x, y]));
        const [xs, ys] = [0, 1].map((axis) => lit.map((pixel) => pixel[axis]));
        const [x, y] = [xs, ys].map((all) => (Math.min(...all) + Math.max(...all)) / 2);
        const radii = lit.map((pixel) => Math.hypot(pixel[0] - x, pixel[1] - y));
        frames.push({ pieces: blobs(picture).length, inner: Math.min(...radii), outer: Math.max(...radii) });
      }
      return [];
    });
    const [young, old] = [frames[1], frames.at(-3)];
    expect(young.pieces).toBeLessThan(4);
    expect(old.pieces).toBeGreaterThan(12);
    expect(old.pieces).toBeLessThan(20);
    expect(old.outer).toBeGreaterThan(1.5 * young.outer);
    for (const { inner, outer } of [young, old]) expect(inner).toBeGreaterThan(0.2 * outer);
  });
});
