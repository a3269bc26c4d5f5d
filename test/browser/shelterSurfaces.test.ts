import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("what shelters", ({ run }) => {
  test("holes are where the material shows nothing, in the map and for exposureAt, with no stalling read", async () => {
    const { seen, stalls } = await run(async (stage) => {
      const { showShelter, dryPatch, disagreements } = helpers.shelter;
      const scene = await stage.scene({ engineOptions: { enableAllFeatures: true } });
      showShelter(scene);
      let stalls = 0;
      const { _gl: gl } = scene.getEngine();
      const readPixels = gl?.readPixels.bind(gl);
      if (gl) gl.readPixels = (...args) => ((stalls += Number(typeof args[6] !== "number")), readPixels(...args));
      // The right half of each texture is solid.
      const halves = (left, more = {}) => {
        const texels = new Uint8Array([...left, 255, 255, 255, 255]);
        return Object.assign(
          BABYLON.RawTexture.CreateRGBATexture(texels, 2, 1, scene, false, false, 1),
          { hasAlpha: true },
          more,
        );
      };
      const clear = [255, 255, 255, 0];
      const compressed = () => {
        const header = new Uint32Array(32);
        header.set([0x20534444, 124, 0x1007, 4, 8]);
        header.set([32, 4, 0x35545844], 19);
        const blocks = [0, 255].flatMap((alpha) => [alpha, alpha, ...new Array(14).fill(0)]);
        const buffer = new Uint8Array([...new Uint8Array(header.buffer), ...blocks]);
        const options = { buffer, noMipmap: true, invertY: false, samplingMode: 1, forcedExtension: ".dds" };
        return Object.assign(new BABYLON.Texture("data:leaves.dds", scene, options), { hasAlpha: true });
      };
      const standard = (settings) => Object.assign(new BABYLON.StandardMaterial("roof"), settings);
      const blended = (albedoTexture) =>
        Object.assign(new BABYLON.PBRMaterial("roof"), {
          albedoTexture,
          useAlphaFromAlbedoTexture: true,
          transparencyMode: 2,
          unlit: true,
        });
      const materials = {
        firstUvs: () => standard({ diffuseTexture: halves(clear) }),
        secondUvs: () => standard({ diffuseTexture: halves(clear, { coordinatesIndex: 1 }) }),
        compressed: () => standard({ diffuseTexture: compressed() }),
        highCutoff: () => standard({ diffuseTexture: halves([255, 255, 255, 150]), alphaCutOff: 0.8 }),
        lowCutoff: () => standard({ diffuseTexture: halves([255, 255, 255, 60]), alphaCutOff: 0.1 }),
        blended: () => blended(halves(clear)),
        glass: () => blended(halves([255, 255, 255, 40])),
        opacity: () => standard({ opacityTexture: halves(clear) }),
        opacityByBrightness: () => standard({ opacityTexture: halves([0, 0, 0, 255], { getAlphaFromRGB: true }) }),
        plain: () => standard({}),
        clearPart: () => Object.assign(new BABYLON.MultiMaterial("parts"), { subMaterials: [standard({ alpha: 0 })] }),
      };
      const roof = BABYLON.CreateGround("roof", { width: 4, height: 4 });
      roof.position.y = 3;
      roof.setVerticesData(
        "uv2",
        roof.getVerticesData("uv").map((value) => 1 - value),
      );
      const seen = {};
      for (const [name, make] of Object.entries(materials)) {
        roof.material = make();
        const picture = await stage.capture(scene);
        const { area, x } = dryPatch(picture);
        seen[name] = [Math.round(area / 2) * 2, Math.round(x || 0) + 0, disagreements(scene, picture)];
      }
      return { seen, stalls };
    });
    const [right, left, whole] = [
      [8, 1, 0],
      [8, -1, 0],
      [16, 0, 0],
    ];
    expect(seen).toEqual({
      ...{ firstUvs: right, secondUvs: left, compressed: right, highCutoff: right, lowCutoff: whole, blended: right },
      ...{ glass: whole, opacity: right, opacityByBrightness: right, plain: whole, clearPart: [0, 0, 0] },
    });
    expect(stalls).toBe(0);
  });

  test("any one of many thin instances or vertices is followed, and a still crowd draws nothing", async () => {
    const { patches, restingDraws } = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.shelter.showShelter(scene);
      const patches = [];
      const look = (picture) => patches.push(Math.round(helpers.shelter.dryPatch(picture).area / 4));
      const crowd = BABYLON.CreateGround("roof", { width: 2, height: 2 });
      const matrices = new Float32Array(4000 * 16);
      const place = (index, x) => BABYLON.Matrix.Translation(x, 3, 0).copyToArray(matrices, index * 16);
      for (let index = 0; index < 4000; index++) place(index, 300);
      crowd.thinInstanceSetBuffer("matrix", matrices, 16, false);
      const vertices = new Float32Array(60_000).fill(300);
      const cloth = new BABYLON.Mesh("cloth").setVerticesData("position", vertices, true).setIndices([1, 2, 3]);
      look(await stage.capture(scene));
      for (const [index, x] of [
        [1, -6],
        [502, -3],
        [3999, 0],
      ]) {
        place(index, x);
        crowd.thinInstanceBufferUpdated("matrix");
        look(stage.frame(scene));
      }
      cloth.getVertexBuffer("position").updateDirectly(new Float32Array([3, 3, 0, 7, 3, 0, 3, 3, 2]), 3);
      look(stage.frame(scene));
      return {
        patches,
        restingDraws:
          helpers.resources.countDrawCalls(scene, () => stage.render(scene)) - scene.getActiveMeshes().length,
      };
    });
    expect({ patches, restingDraws }).toEqual({ patches: [0, 1, 2, 3, 4], restingDraws: 0 });
  });
});
