import { profileAllocation } from "../harness/allocation.js";
import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("allocation", ({ backEnd, open }) => {
  test("with every effect running and the camera on the move, a frame makes no object of ours", async () => {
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

    // V8's compilers allocate too, now and then, and the profile lays that at the door of whatever is running.
    const everyFrame = entries.filter(({ objects }) => objects > 0.9).map(({ owner }) => owner);
    expect(everyFrame).toEqual([null]);
    expect(entries.length).toBeGreaterThan(10);
  });
});
