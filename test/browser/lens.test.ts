import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("LensDrops", ({ run }) => {
  test("gather while the camera faces rain in the open, dry under cover, and then run no pass", async () => {
    const result = await run(async (stage) => {
      const { unseenRain, setStep, glowing, drawsOf } = helpers.glass;
      const scene = await stage.scene({ width: 96, height: 64 });
      scene.clearColor.set(0.5, 0.5, 0.5, 1);
      const camera = scene.activeCamera;
      const dry = await stage.capture(scene);
      const rain = unseenRain(scene);
      await stage.capture(scene);
      const dryDraws = drawsOf(stage, scene);
      camera.addBehavior(new CLOUDBURST.LensDrops());
      setStep(scene, 500);
      const after = async (seconds) => {
        await stage.ready(scene);
        stage.render(scene, 2 * seconds - 1);
        return stage.frame(scene).countDifferent(dry, 2);
      };
      const level = await after(2);
      const idleDraws = drawsOf(stage, scene) - dryDraws;
      rain.wind.z = 6;
      const downwind = await after(2);
      rain.wind.z = -6;
      const upwind = await after(2);
      rain.wind.z = 0;
      camera.rotation.x = -0.8;
      const up = await after(2);
      helpers.level.box(scene, [2, 0.1, 2], [0, 9, -5], glowing(scene, [0.5, 0.5, 0.5]));
      return { dry: [level, downwind, idleDraws], wet: [upwind, up, await after(1)], covered: await after(3) };
    });
    expect([...result.dry, result.covered]).toEqual([0, 0, 0, 0]);
    for (const pixels of result.wet) expect(pixels).toBeGreaterThan(60);
  });

  test("bend the picture softly in every pipeline, slide down, and spare a UI camera and a stereo rig", async () => {
    const result = await run(async (stage) => {
      const { windowScene, glowing, maskOf, shiftOf, shareOf, PIPELINES } = helpers.glass;
      const { scene, camera, pane } = await windowScene(stage, { width: 128, height: 128 });
      pane.dispose();
      const storm = new CLOUDBURST.Storm({
        lens: { intensity: 2 },
        preset: "clear",
        clouds: false,
        wetSurfaces: false,
        lightning: false,
        quality: "low",
        timeScale: 0,
      });
      storm.attach(scene);
      const both = async (time = 0) => {
        storm.lens.time = time;
        await stage.capture(scene);
        const dry = await stage.capture(scene);
        storm.lens.splash();
        return [stage.frame(scene), dry];
      };
      const modes = {};
      for (const mode of ["canvas", ...Object.keys(PIPELINES)]) {
        const pipeline = await PIPELINES[mode]?.(scene, camera);
        const [picture, dry] = await both();
        const mixed = (each) => each.count(([red, green]) => red > 30 && green > 30);
        modes[mode] = [shareOf(picture, dry), mixed(picture) - mixed(dry)];
        pipeline?.dispose();
      }
      const slide = shiftOf(maskOf(...(await both()), 6), maskOf(...(await both(1)), 6), 5);

      const ui = Object.assign(new BABYLON.FreeCamera("ui", new BABYLON.Vector3(0, 0, -2), scene), {
        layerMask: 0x10000000,
      });
      Object.assign(BABYLON.CreatePlane("hud", { width: 4, height: 0.8 }), {
        layerMask: ui.layerMask,
        material: glowing(scene, [0, 0, 1]),
      });
      scene.activeCameras = [camera, ui];
      const [picture, dry] = await both();
      const [onHud, besideHud] = [
        [0, 0.3, 1, 0.7],
        [0, 0, 1, 1],
      ].map((region) => picture.countDifferent(dry, 0, region));
      scene.activeCameras = [];
      scene.activeCamera = new BABYLON.StereoscopicFreeCamera("eyes", camera.position, 0.065, true, scene);
      return { modes, slide, onHud, besideHud, stereo: shareOf(...(await both())) };
    });
    expect(
      Object.entries(result.modes).filter(([, [share, mixed]]) => !(share > 0.02 && share < 0.5 && mixed > 20)),
    ).toEqual([]);
    expect(result.slide.map(Math.sign)).toEqual([0, 1]);
    expect([result.onHud, result.stereo]).toEqual([0, 0]);
    expect(result.besideHud).toBeGreaterThan(100);
  });
});
