import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("beads", ({ run }) => {
  test("stand on smooth things only, stay put on a mesh that moves or is skinned, and fade with distance", async () => {
    const result = await run(async (stage) => {
      const { windowScene, maskOf, overlapOf, shareOf } = helpers.glass;
      const { scene, camera, pane, pixel } = await windowScene(stage, { away: 0.15, width: 128, height: 128 });
      pane.removeVerticesData("uv");
      pane.material = helpers.level.matte(scene, 0.4, { roughness: 0.2 });
      pane.setVerticesData("matricesIndices", new Array(16).fill(0), false, 4);
      pane.setVerticesData(
        "matricesWeights",
        [0, 1, 2, 3].flatMap(() => [1, 0, 0, 0]),
        false,
        4,
      );
      pane.skeleton = new BABYLON.Skeleton("skeleton", "skeleton", scene);
      const bone = new BABYLON.Bone("bone", pane.skeleton);
      const wet = new CLOUDBURST.WetSurfaces({
        wetness: 0.6,
        time: 20,
        timeScale: 0,
        beads: 0,
        reflection: "environment",
      });
      wet.attach(scene);
      const hasCode = () => pane.subMeshes[0].effect.defines.includes("CLOUDBURST_DROPS");
      const both = async () => {
        wet.beads = 1;
        const picture = await stage.capture(scene);
        wet.beads = 0;
        return [picture, stage.frame(scene)];
      };
      await stage.capture(scene);
      const compiled = [hasCode()];
      const [picture, without] = await both();
      compiled.push(hasCode());
      const still = maskOf(picture, without);
      pane.position.x = (20 * pixel) / 1000;
      const moved = overlapOf(still, maskOf(...(await both())), 20, 0);
      bone.position = new BABYLON.Vector3(0, (-15 * pixel) / 1000, 0);
      const skinned = overlapOf(still, maskOf(...(await both())), 20, 15);
      wet.time = 24;
      const later = overlapOf(still, maskOf(...(await both())), 20, 15);
      camera.position.z = -2;
      const far = shareOf(...(await both()));
      camera.position.z = -0.15;
      pane.material.roughness = 0.8;
      const rough = shareOf(...(await both()));
      const compiledAtLast = hasCode();
      pane.material = Object.assign(new BABYLON.StandardMaterial("gloss"), { specularPower: 256 });
      const [onStandard, bare] = await both();
      return {
        standard: [shareOf(onStandard, bare) > 0.02, onStandard.count(([red]) => red < 10)],
        share: shareOf(picture, without),
        moved,
        skinned,
        later,
        far,
        rough,
        compiled: [...compiled, compiledAtLast],
      };
    });
    expect(result.share).toBeGreaterThan(0.02);
    expect(Math.min(result.moved, result.skinned)).toBeGreaterThan(0.8);
    expect(result.later).toBeLessThan(0.7);
    expect(result).toMatchObject({ standard: [true, 0], far: 0, rough: 0, compiled: [false, true, false] });
  });

  test("show on blended and transmissive glass from either side, but not indoors", async () => {
    const shares = await run(async (stage) => {
      const { windowScene, unseenRain, clearGlass, glowing, shareOf } = helpers.glass;
      const { box, look } = helpers.level;
      const { scene, pane, world } = await windowScene(stage, { away: 0.2, width: 96, height: 96 });
      scene.clearColor.set(0.5, 0.5, 0.5, 1);
      const roof = box(scene, [8, 0.2, 6], [0, 1.2, -3], glowing(scene, [0, 0, 0]));
      unseenRain(scene, { shelterExclude: world, wind: new BABYLON.Vector3(0, 0, -2) });
      const wet = new CLOUDBURST.WetSurfaces({ wetness: 1, timeScale: 0, quality: "low", beads: 1 });
      pane.addBehavior(wet);
      const behind = Object.assign(new BABYLON.RenderTargetTexture("behind", 32, scene), { renderList: world });
      scene.customRenderTargets.push(behind);
      const transmissive = clearGlass(scene, { alpha: 1, albedoColor: BABYLON.Color3.White() });
      Object.assign(transmissive.subSurface, { isRefractionEnabled: true, refractionTexture: behind });
      const share = async (side) => {
        look(scene, [0, 0, 0.2 * side], [0, 0, 0]);
        wet.beads = 0;
        await stage.capture(scene);
        const without = await stage.capture(scene);
        wet.beads = 1;
        return shareOf(await stage.capture(scene), without);
      };
      pane.material = clearGlass(scene);
      const open = [await share(-1), await share(1)];
      pane.material = transmissive;
      open.push(await share(-1), await share(1));
      roof.position.z = 0;
      return { open, indoors: await share(-1) };
    });
    for (const share of shares.open) expect(share).toBeGreaterThan(0.02);
    expect(shares.indoors).toBe(0);
  });
});
