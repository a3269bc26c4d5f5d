import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describeOnBackEnds } from "../harness/backEnds.js";

// `serialize()` of each effect's material, as version 0.1.0 wrote it. Never regenerate it: add a file for a new format.
const RELEASED = JSON.parse(gunzipSync(readFileSync("test/fixtures/graphs-0.1.0.json.gz")).toString());

describeOnBackEnds("saved data", ({ run }) => {
  test("the node graphs that 0.1.0 saved open with all their blocks and wires, and compile", async () => {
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
    }, RELEASED);
    const contents = ({ blocks }) =>
      blocks.map((block) => [block.customType, ...block.inputs.map((port) => port.targetConnectionName)].join()).sort();
    expect(opened.map(contents)).toEqual(RELEASED.map(contents));
    expect(opened).toHaveLength(7);
  });
});
