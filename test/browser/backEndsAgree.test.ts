import { chosenBackEnds } from "../harness/chromium.js";
import { describeOnBackEnds } from "../harness/backEnds.js";
import { compareFootprints } from "../harness/footprints.js";

const footprints = [];

describeOnBackEnds("every effect", ({ run }) => {
  test("changes the picture", async () => {
    const found = await run(async (stage) => {
      const world = helpers.yard.withGlass(await helpers.yard.createWorld(stage));
      // Beyond the bare yard: a lamp with its glow, fog, a dry volume, rings, waves and droplets.
      const lamp = new BABYLON.SpotLight("lamp", world.at(2, 3, 0), BABYLON.Vector3.Down(), 2, 1, world.scene);
      lamp.intensity = 6;
      Object.assign(world.scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0.01 });
      const cabin = Object.assign(BABYLON.CreateBox("cabin", { size: 2 }), {
        position: world.at(-2, 1, -2),
        isVisible: false,
      });
      world.storm.rain.addDryVolume(cabin);
      await stage.capture(world.scene);
      world.puddle.splash(world.at(0, 0, -1.2), 3);
      world.puddle.time += 0.25;
      return helpers.yard.footprints(stage, world, {
        mist: [world.storm.rain, "mist", 0],
        lamp: [lamp, "intensity", 0],
      });
    });
    footprints.push(found);
    expect(Object.keys(found).filter((effect) => !found[effect].some((change) => Math.abs(change) > 5))).toEqual([]);
  });
});

(chosenBackEnds().length === 2 ? test : test.skip)("each effect draws the same on WebGL2 and WebGPU", () => {
  const compared = compareFootprints(footprints[0], footprints[1]);
  expect(compared).toHaveLength(12);
  expect(compared.filter(({ strength, likeness }) => !(Math.abs(strength - 1) < 0.03 && likeness > 0.98))).toEqual([]);
});
