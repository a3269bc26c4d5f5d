import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("inflating materials", ({ run }) => {
  test("a material swapped in after attaching works, or is named in one warning", async () => {
    const result = await run(async (stage) => {
      const { flatScene, inflate, normalsGraph, shaderMaterial, sidesOfThirds, unlit } = helpers.inflate;
      const scene = await flatScene(stage);
      const boxes = [-5, 0, 5].map((x) =>
        Object.assign(BABYLON.CreateBox("box"), { position: new BABYLON.Vector3(x) }),
      );
      const behaviors = [inflate(boxes[1], 0.5), inflate(boxes[2], 1)];
      const graph = await normalsGraph(scene);
      const stockGraph = new BABYLON.NodeMaterial("stock", scene, { shaderLanguage: graph.shaderLanguage });
      stockGraph.setToDefault();
      stockGraph.build();
      const materials = {
        standard: unlit(),
        pbr: Object.assign(new BABYLON.PBRMaterial("pbr"), { unlit: true }),
        openPbr: Object.assign(new BABYLON.OpenPBRMaterial("open"), { emissionColor: BABYLON.Color3.White() }),
        stockGraph,
        graph,
        grid: Object.assign(new BABYLON.GridMaterial("grid"), { mainColor: BABYLON.Color3.White() }),
        shader: shaderMaterial(scene, true),
        opaqueShader: shaderMaterial(scene, false),
        backAgain: unlit(),
      };
      const [sides, warnings] = [{}, {}];
      const countBlocks = (material) =>
        material.attachedBlocks.filter((block) => block instanceof CLOUDBURST.InflateBlock).length;
      const blocks = [];
      for (const [name, material] of Object.entries(materials)) {
        for (const box of boxes) box.material = material;
        await stage.capture(scene);
        sides[name] = sidesOfThirds(await stage.capture(scene));
        for (const message of stage.takeMessages()) (warnings[name] ??= []).push(message);
        if (material === graph)
          blocks.push(countBlocks(graph), JSON.stringify(graph.serialize()).includes("InflateBlock"));
      }
      blocks.push(countBlocks(graph));
      for (const box of boxes) box.material = graph;
      await stage.capture(scene);
      for (const behavior of behaviors) behavior.detach();
      blocks.push(countBlocks(graph));
      return { sides, warnings, blocks, detached: sidesOfThirds(await stage.capture(scene)) };
    });
    const expected = Object.fromEntries(Object.keys(result.sides).map((name) => [name, [1, 2, 3]]));
    expect(result.sides).toEqual({ ...expected, opaqueShader: [1, 1, 1] });
    const warning = expect.stringMatching(/"box" is skipped, since its ShaderMaterial "custom".*Use a Standard/);
    expect(result.warnings).toEqual({ opaqueShader: [warning, warning] });
    expect(result.blocks).toEqual([2, false, 0, 0]);
    expect(result.detached).toEqual([1, 1, 1]);
  });

  test("the plugin and the block alone make a larger sphere, also when frozen, cloned and parsed", async () => {
    const wrong = await run(async (stage) => {
      const { flatScene, normalsGraph, outlineDifference, unlit } = helpers.inflate;
      const scene = await flatScene(stage);
      const sphere = Object.assign(BABYLON.CreateSphere("sphere", { diameter: 200 }), { material: unlit() });
      sphere.scaling.setAll(0.04);
      const truth = await stage.capture(scene);
      sphere.scaling.set(0.02, 0.02, -0.02);
      const small = await stage.capture(scene);
      const wrong = {};
      const check = async (name, material, expected = truth) => {
        sphere.material = material;
        wrong[name] = outlineDifference(await stage.capture(scene), expected);
      };
      const material = sphere.material;
      const plugin = new CLOUDBURST.InflateMaterialPlugin(material, { amount: 1 });
      material.freeze();
      await stage.capture(scene);
      plugin.amount = 2;
      await check("frozen", material);
      const [clone, saved] = [material.clone("clone"), JSON.stringify(material.serialize())];
      plugin.isEnabled = false;
      plugin.amount = 5;
      await check("disabled", material, small);
      await check("cloned", clone);
      await check("parsed", BABYLON.Material.Parse(JSON.parse(saved), scene, ""));
      const graph = await normalsGraph(scene, 2);
      await check("block", graph);
      const savedGraph = JSON.parse(JSON.stringify(graph.serialize()));
      await check("parsedBlock", BABYLON.NodeMaterial.Parse(savedGraph, scene, "", graph.shaderLanguage));
      return wrong;
    });
    for (const [name, pixels] of Object.entries(wrong)) expect([name, pixels < 12]).toEqual([name, true]);
  });

  test("the ship inflates with its own PBR materials through the plugin, and with a node material through the block", async () => {
    const result = await run(async (stage) => {
      const { captureBaked, flatScene, gapBetween, inflate, isDrawn, normalsGraph, outlineDifference } =
        helpers.inflate;
      const scene = await flatScene(stage);
      scene.ambientColor.setAll(1);
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up()).groundColor.setAll(0.5);
      const { meshes } = await BABYLON.ImportMeshAsync("/assets/ship.glb", scene);
      const parts = meshes.filter((mesh) => mesh.material && !mesh.isAnInstance);
      const materials = parts.map((mesh) => mesh.material);
      meshes[0].rotate(BABYLON.Axis.X, 1.2).scaling.scaleInPlace(1.4);
      const rest = await stage.capture(scene);
      const behavior = inflate(meshes[0], 0.5);
      const byPlugin = await stage.capture(scene);
      const unlikeBaked = (await captureBaked(stage, behavior)).countDifferent(byPlugin, 24);
      const keptMaterials = parts.every(
        ({ material }, index) =>
          material === materials[index] && material.pluginManager.getPlugin("InflateMaterialPlugin"),
      );
      const graph = await normalsGraph(scene);
      for (const mesh of parts) mesh.material = graph;
      await stage.capture(scene);
      const byBlock = await stage.capture(scene);
      behavior.roundness = 1;
      const balloon = stage.frame(scene);
      const balloonUnlikeBaked = (await captureBaked(stage, behavior)).countDifferent(balloon, 24);
      behavior.detach();
      const graphAtRest = await stage.capture(scene);
      parts.forEach((mesh, index) => (mesh.material = materials[index]));
      return {
        area: byBlock.count(isDrawn),
        orange: byPlugin.count(([red, green, blue]) => red > 1.5 * green && green > blue),
        gap: gapBetween(graphAtRest, byBlock),
        betweenWays: outlineDifference(byPlugin, byBlock),
        unlikeBaked: [unlikeBaked, balloonUnlikeBaked],
        keptMaterials,
        changed: (await stage.capture(scene)).countDifferent(rest),
      };
    });
    expect(result).toMatchObject({ keptMaterials: true, changed: 0 });
    expect(result.orange).toBeGreaterThan(0.05 * result.area);
    expect(result.gap[0]).toBeGreaterThan(2.5);
    expect(result.gap[1]).toBeLessThan(8);
    for (const pixels of [result.betweenWays, ...result.unlikeBaked]) expect(pixels).toBeLessThan(0.02 * result.area);
  });
});
