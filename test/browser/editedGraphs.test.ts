import { transformSync } from "esbuild";
import { describeOnBackEnds } from "../harness/backEnds.js";
import { samplesOf } from "../package/docSamples.js";

// The sample of the docs, with its imports taken from the page's globals.
const SAMPLE = transformSync(samplesOf("docs/materials.md")[0].code, { loader: "ts" })
  .code.replace(/import (\{[^}]*\}) from "babylon-cloudburst";/g, "const $1 = CLOUDBURST;")
  .replace(/import (\{[^}]*\}) from "@babylonjs[^"]*";/g, "const $1 = BABYLON;");

describeOnBackEnds("a user's edit to a material", ({ run }) => {
  test("shows in the rain as the docs say", async () => {
    const [red, green] = await run(async (stage, sample) => {
      const scene = await stage.scene();
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      await new (async () => {}).constructor("scene", sample)(scene);
      const picture = await stage.capture(scene);
      return [0, 1].map((channel) => picture.mean([0, 0, 1, 0.2], (rgb) => rgb[channel]));
    }, SAMPLE);
    expect(green).toBeGreaterThan(1.3 * red);
  });

  test.each(["rain", "puddle"])(
    "shows in the %s in place, in a clone and in a parsed copy, in every variant",
    async (effect) => {
      const results = await run(async (stage, effect) => {
        const results = [];
        for (const way of ["in place", "frozen", "clone", "parsed", "on the mesh"]) {
          const scene = await stage.scene({ width: 80, height: 60 });
          if (way === "frozen") scene.performancePriority = BABYLON.ScenePerformancePriority.Intermediate;
          scene.autoClear = true;
          const { ground } = helpers.effects.addProps(scene);
          scene.clearColor.set(0, 0, 0, 1);
          ground.material.diffuseColor.setAll(0);
          ground.material.specularColor.setAll(0);
          const paused = { time: 5, timeScale: 0 };
          const behavior =
            effect === "rain"
              ? new CLOUDBURST.RainSystem({ rate: 50, mist: 0, drips: false, ...paused })
              : new CLOUDBURST.PuddleDecal({ size: 4, opacity: 1, ...paused });
          behavior.attach(effect === "rain" ? scene : ground);
          const change = () => (effect === "rain" ? (behavior.time += 1) : (behavior.level -= 0.3));
          const before = await stage.capture(scene);

          const own = behavior.material;
          const parse = () => BABYLON.NodeMaterial.Parse(own.serialize(), scene, "", own.shaderLanguage);
          const material =
            way === "parsed" ? parse() : way === "clone" || way === "on the mesh" ? own.clone("copy") : own;
          while (material.buildIsInProgress) await new Promise((resolve) => setTimeout(resolve));
          // The last step before image processing loses its red.
          const { color } = material.getBlockByName("imageProcessing");
          const source = color.connectedPoint;
          const filter = new BABYLON.InputBlock("filter");
          filter.value = effect === "rain" ? new BABYLON.Color4(0, 1, 1, 1) : new BABYLON.Color3(0, 1, 1);
          const multiply = new BABYLON.MultiplyBlock("multiply");
          source.disconnectFrom(color).connectTo(multiply.left);
          filter.output.connectTo(multiply.right);
          multiply.output.connectTo(color);
          material.build();
          if (way === "on the mesh") scene.getMeshByName(effect).material = material;
          else behavior.material = material;

          const edited = await stage.capture(scene);
          const channel = (picture, index) => picture.mean(undefined, (rgb) => rgb[index]);
          const changedGreen = edited.count((rgb, x, y) => Math.abs(rgb[1] - before.at(x, y)[1]) > 2);
          change();
          const moved = (await stage.capture(scene)).countDifferent(edited, 2);
          // Each of these needs another variant of the shader.
          const lamp = new BABYLON.SpotLight("lamp", new BABYLON.Vector3(0, 3, 0), BABYLON.Vector3.Down(), 2, 1);
          await stage.capture(scene);
          ground.material.useLogarithmicDepth = true;
          await stage.capture(scene);
          const varied = await stage.capture(scene);
          lamp.dispose();
          behavior.material = null;
          results.push({
            way,
            redBefore: channel(before, 0) > 1,
            red: [channel(edited, 0), channel(varied, 0)],
            changedGreen,
            live: moved > 50 && channel(varied, 1) > 1,
            backToOwn: behavior.material === own,
          });
        }
        return results;
      }, effect);
      expect(results).toEqual(
        results.map(({ way }) => ({ way, redBefore: true, red: [0, 0], changedGreen: 0, live: true, backToOwn: true })),
      );
    },
  );
});

describeOnBackEnds("an input of a clone", ({ run }) => {
  test("follows the effect until the user gives it a value", async () => {
    const [followed, taken] = await run(async (stage) => {
      const scene = await stage.scene({ width: 80, height: 60 });
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      const rain = new CLOUDBURST.RainSystem({ rate: 50, mist: 0, timeScale: 0 });
      rain.attach(scene);
      await stage.ready(scene);
      const channels = async () => {
        const picture = await stage.capture(scene);
        return [0, 1, 2].map((channel) => picture.mean(undefined, (rgb) => rgb[channel]) > 0.5);
      };
      rain.material = rain.material.clone("copy");
      rain.color = BABYLON.Color3.Red();
      const followed = await channels();
      rain.material.getBlockByName("color").value = BABYLON.Color3.Blue();
      return [followed, await channels()];
    });
    expect(followed).toEqual([true, false, false]);
    expect(taken).toEqual([false, false, true]);
  });
});
