import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("the rain's brightness", ({ run }) => {
  test("is about the same under the HDR pipeline as without, by night and by day", async () => {
    const ratios = await run(async (stage) => {
      const ratios = [];
      for (const [grey, light] of [
        [0.04, 1],
        [0.35, 1],
        [0.02, 0.1],
      ]) {
        const added = [];
        for (const hdr of [false, true]) {
          const { scene, camera, sky, rain, shoot } = await helpers.rain.setUp(
            stage,
            { quality: "medium" },
            { width: 320, height: 180 },
          );
          sky.intensity = light;
          helpers.rain.blackBox(scene, [90, 60, 1], [0, 0, 25]).material.emissiveColor.setAll(grey);
          if (hdr) new BABYLON.DefaultRenderingPipeline("hdr", true, scene, [camera]);
          await shoot();
          const raining = await shoot();
          rain.enabled = false;
          added.push(raining.mean() - (await shoot()).mean());
        }
        ratios.push(added[1] / added[0]);
      }
      return ratios;
    });
    expect(ratios.filter((ratio) => Math.abs(ratio - 1) > 0.3)).toEqual([]);
  });

  test("goes with the streaks' width, though most of the faintest are not drawn", async () => {
    const [thin, wide] = await run(async (stage) => {
      const { rain, shoot } = await helpers.rain.setUp(stage, {}, { width: 320, height: 180 });
      const seen = [];
      for (const streakWidth of [0.05, 0.5]) {
        const sum = { light: 0, pixels: 0 };
        for (let seed = 0; seed < 8; seed++) {
          const picture = await (Object.assign(rain, { streakWidth, seed }), shoot());
          sum.light += picture.mean();
          sum.pixels += helpers.rain.litPixels(picture);
        }
        seen.push(sum);
      }
      return seen;
    });
    expect(Math.abs((10 * thin.light) / wide.light - 1)).toBeLessThan(0.25);
    expect(thin.pixels).toBeLessThan(0.3 * wide.pixels);
  });

  test.each([
    ["night", 0.04],
    ["day", 0.35],
  ])("is about the same through a pane of transmissive glTF glass as without, by %s", async (_hour, grey) => {
    const [bare, behindGlass] = await run(async (stage, grey) => {
      const corners = Float32Array.of(-9, -5, 1, 9, -5, 1, 0, 9, 1, -9, -5, -1, 9, -5, -1, 0, 9, -1);
      const pane = {
        asset: { version: "2.0" },
        extensionsUsed: ["KHR_materials_transmission"],
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
        materials: [
          {
            doubleSided: true,
            pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0 },
            extensions: { KHR_materials_transmission: { transmissionFactor: 1 } },
          },
        ],
        accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3" }],
        bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
        buffers: [
          { byteLength: corners.byteLength, uri: `data:;base64,${BABYLON.EncodeArrayBufferToBase64(corners)}` },
        ],
      };
      const added = [];
      for (const glazed of [false, true]) {
        const options = { quality: "medium", shelter: false };
        const { scene, sky, rain, shoot } = await helpers.rain.setUp(stage, options, { width: 320, height: 180 });
        sky.specular.setAll(0);
        helpers.rain.blackBox(scene, [90, 60, 1], [0, 0, 25]).material.emissiveColor.setAll(grey);
        if (glazed) await BABYLON.ImportMeshAsync(`data:${JSON.stringify(pane)}`, scene, { pluginExtension: ".gltf" });
        await shoot();
        const raining = await shoot();
        rain.enabled = false;
        await shoot();
        added.push(raining.mean() - (await shoot()).mean());
      }
      return added;
    }, grey);
    expect(bare).toBeGreaterThan(2);
    expect(Math.abs(behindGlass / bare - 1)).toBeLessThan(0.35);
  });

  test("comes from baked light, iblIntensity, and clustered and area lights, for puddles too", async () => {
    const seen = await run(async (stage) => {
      const { scene, sky, rain, shoot } = await helpers.rain.setUp(stage);
      sky.dispose();
      const top = async () => (await shoot()).mean([0, 0, 1, 0.4]);
      const ground = helpers.rain.blackBox(scene, [40, 1, 40], [0, -2, 0]);
      const seen = { dark: await top() };
      ground.material.emissiveColor.setAll(0.5);
      stage.render(scene, 30);
      seen.unlit = await top();
      ground.material = helpers.level.matte(scene, 0);
      ground.material.lightmapTexture = BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(99, 99, 99, 255), 1, 1);
      stage.render(scene, 30);
      seen.lightMapped = await top();
      ground.material.lightmapTexture = null;
      stage.render(scene, 30);

      ground.addBehavior(new CLOUDBURST.PuddleDecal({ size: 30, reflection: "environment" }));
      const both = async () => {
        rain.opacity = 1;
        const streaks = await top();
        rain.opacity = 0;
        return [streaks, (await shoot()).mean([0, 0.6, 1, 1])];
      };
      await helpers.level.sunnyEnvironment(scene, { sun: 0 });
      seen.environment = await both();
      scene.iblIntensity = 0;
      seen.noIbl = await both();
      // The ground itself takes neither light: an area light's tables would have to be downloaded.
      ground.material.maxSimultaneousLights = 0;
      const lamp = Object.assign(new BABYLON.PointLight("lamp", new BABYLON.Vector3(0, 1, 8), scene, true), {
        intensity: 200,
        range: 30,
      });
      const cluster = new BABYLON.ClusteredLightContainer("cluster", [lamp], scene);
      seen.clustered = await both();
      cluster.dispose();
      lamp.dispose();
      const texture = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1);
      scene._ltcTextures = { LTC1: texture, LTC2: texture };
      const panel = Object.assign(new BABYLON.RectAreaLight("panel", new BABYLON.Vector3(0, 1, 8), 3, 2, scene), {
        intensity: 30,
      });
      seen.area = await both();
      panel.position.z = -1;
      seen.behindArea = await both();
      return seen;
    });
    expect(seen.dark).toBe(0);
    expect(Math.min(seen.unlit, seen.lightMapped)).toBeGreaterThan(2);
    for (const index of [0, 1]) {
      expect(seen.noIbl[index]).toBeLessThan(0.1 * seen.environment[index]);
      for (const lit of [seen.clustered, seen.area]) expect(lit[index]).toBeGreaterThan(seen.noIbl[index] + 0.3);
    }
    expect(seen.behindArea[0]).toBe(0);
  });
});
