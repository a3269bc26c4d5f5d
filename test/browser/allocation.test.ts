import { profileAllocation } from "../harness/allocation.js";
import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("allocation", ({ backEnd, open }) => {
  test("with every effect running and the camera on the move, our garbage is of the order of the engine's own", async () => {
    const { page } = await open("/");
    await page.evaluate(async (backEnd) => {
      const stage = new Stage(backEnd);
      const { scene, camera, storm, inflate, shatter, puddle } = await helpers.yard.createWorld(stage, {
        width: 32,
        height: 24,
      });
      await stage.capture(scene);
      storm.timeScale = puddle.timeScale = 1;
      scene.onBeforeRenderObservable.add(() => {
        const swing = Math.sin(scene.getFrameId() / 20);
        camera.position.x = swing;
        inflate.amount = shatter.progress = 0.2 + 0.1 * swing;
        storm.rain.rate = 30 + swing;
      });
      Object.assign(globalThis, { stage, scene });
    }, backEnd);
    const entries = await profileAllocation(page, 100, 100);
    await page.evaluate("stage.close()");

    const bytes = (ours) =>
      entries.filter(({ owner }) => Boolean(owner) === ours).reduce((sum, entry) => sum + entry.bytes, 0);
    expect(bytes(true)).toBeGreaterThan(0);
    expect(bytes(true)).toBeLessThan(2 * bytes(false));
  });
});
