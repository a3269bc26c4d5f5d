import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("saved data", ({ run }) => {
  // `serialize()` of each effect's material, as that release wrote it. Never regenerate one: add a file for a later release.
  test.each(["0.1.0", "2b101e9"])(
    "the node graphs that %s saved open with all their blocks and wires, and compile",
    async (release) => {
      const released = JSON.parse(gunzipSync(readFileSync(`test/fixtures/graphs-${release}.json.gz`)).toString());
      const opened = await run(async (stage, graphs) => {
        const scene = await stage.scene({ width: 8, height: 8 });
        const box = BABYLON.CreateBox("box", {}, scene);
        CLOUDBURST.registerCloudburst();
        const found = [];
        for (const graph of graphs) {
          const material = BABYLON.NodeMaterial.Parse(graph, scene, "", Number(scene.getEngine().isWebGPU));
          await material.forceCompilationAsync(box);
          found.push(material.serialize());
        }
        return found;
      }, released);
      const contents = ({ blocks }) =>
        blocks
          .map((block) =>
            [
              block.customType,
              ...block.inputs
                .filter((port) => port.targetConnectionName)
                .map((port) => `${port.name} ${port.targetConnectionName}`),
            ].join(),
          )
          .sort();
      expect(opened.map(contents)).toEqual(released.map(contents));
      expect(opened).toHaveLength(7);
    },
  );
});
