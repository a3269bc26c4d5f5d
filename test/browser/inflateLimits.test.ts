import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("inflating at the device's limits", ({ run }) => {
  test("instances with many attributes swell, and those with no attribute to spare are still drawn", async () => {
    const { widths, messages } = await run(async (stage) => {
      const { blob, flatScene, settled, unlit } = helpers.shatter;
      const widths = [];
      for (const [more, roundness] of [
        [0, 0],
        [0, 1],
        [5, 0],
      ]) {
        const scene = await flatScene(stage);
        const box = Object.assign(BABYLON.CreateBox("box"), { material: unlit() });
        // Position, colour and these make the seven buffers that WebGPU allows beside the instances' matrices.
        box.setVerticesData("color", new Array(96).fill(1));
        const slots = ["diffuse", "ambient", "emissive", "opacity", "lightmap"];
        for (let set = 0; set < 5; set++) {
          box.setVerticesData(`uv${set ? set + 1 : ""}`, box.getVerticesData("uv"));
          const texture = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(4).fill(255), 1, 1, scene);
          box.material[`${slots[set]}Texture`] = Object.assign(texture, { coordinatesIndex: set });
        }
        for (let kind = 0; kind < more; kind++) box.setVerticesData(`own${kind}`, new Array(24).fill(0), false, 1);
        const instance = box.createInstance("instance");
        [box.position.x, instance.position.x] = [-2, 2];
        instance.addBehavior(new CLOUDBURST.InflateBehavior({ amount: 0.5, roundness }));
        const picture = await settled(stage, scene);
        const halves = [0, 0.5].map((x) => blob(picture, [x, 0, x + 0.5, 1]));
        widths.push(halves.map(({ left, right }) => Math.round(right - left)));
        scene.dispose();
      }
      return { widths, messages: stage.takeMessages() };
    });
    expect(widths).toEqual([
      [1, 2],
      [1, 2],
      [1, 1],
    ]);
    expect(messages).toEqual([expect.stringMatching(/"box" is skipped, since its instances use all the vertex attr/)]);
  });
});
