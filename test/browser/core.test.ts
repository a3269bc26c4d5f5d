import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("core", ({ run }) => {
  test("function blocks draw their maths, share one shader, and survive saving", async () => {
    const result = await run(async (stage) => {
      const { attribute, createGraphMaterial, defineBlock, hashChunk, systemValue, transform, uniform, wire } =
        helpers.graphs;
      const Paint = helpers.graphs.definePacked("Paint", "Matrix", { blue: "2.w", gain: "1.yz" });
      const TintBlock = defineBlock({
        className: "TestTintBlock",
        stage: "Fragment",
        inputs: { uv: "Vector2", paint: Paint, extra: "Float" },
        optional: ["extra"],
        samplers: { map: "2d" },
        outputs: { rgb: "Color3", alpha: "Float" },
        needs: [hashChunk, hashChunk],
        constants: { CELLS: 64, SHIFT: -32 },
        glsl: `
          // A comment; with a semicolon.
          float random = cbHash(vec3(floor(uv * CELLS) + SHIFT, 0.0)).y;
          return Result(vec3(texture(map, uv).r, random, paint.blue * paint.gain.y + extra), 1.0);`,
        wgsl: `
          let random = cbHash(vec3f(floor(uv * CELLS) + SHIFT, 0.0)).y;
          return Result(vec3f(textureSample(map, mapSampler, uv).r, random, paint.blue * paint.gain.y + extra), 1.0);`,
      });
      const scene = await stage.scene();
      const planes = [0.2, 0.8].map((blue, index) => {
        const tint = wire(new TintBlock(), {
          uv: attribute("uv", "Vector2"),
          paint: uniform("paint", Paint.create({ blue: blue / 2, gain: [9, 2] })),
        });
        if (index === 0)
          tint.textures.map = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array([100, 0, 0, 255]), 1, 1, scene);
        const plane = BABYLON.CreatePlane("plane", { size: 5 });
        plane.position.x = index * 5 - 2.5;
        const clipPosition = transform(attribute("position", "Vector3"), systemValue("WorldViewProjection"));
        plane.material = createGraphMaterial(
          "tint",
          scene,
          { clipPosition, fragment: { rgb: tint.out("rgb") } },
          console.error,
        );
        return plane;
      });
      const picture = await stage.capture(scene);
      const effects = helpers.resources.compiledEffects(scene).filter((name) => name.includes("cbTestTint")).length;
      const saved = JSON.parse(JSON.stringify(planes[1].material.serialize()));
      planes[1].material = BABYLON.NodeMaterial.Parse(saved, scene, "", planes[1].material.shaderLanguage);
      return {
        left: picture.at(40, 60),
        right: picture.at(120, 60),
        hashMean: picture.mean([0.1, 0, 0.4, 1], (rgb) => rgb[1] / 255),
        hashVariance: picture.mean([0.1, 0, 0.4, 1], (rgb) => (rgb[1] / 255 - 0.5) ** 2),
        effects,
        changedByParsing: (await stage.capture(scene)).countDifferent(picture),
      };
    });
    expect(result).toMatchObject({ effects: 1, changedByParsing: 0 });
    expect([result.left[0], result.left[2], result.right[0], result.right[2]]).toEqual([100, 51, 0, 204]);
    expect(result.hashMean).toBeCloseTo(0.5, 1);
    expect(result.hashVariance).toBeCloseTo(1 / 12, 2);
  });

  test("an effect mesh is drawn once, whatever side passes the scene has", async () => {
    const [plain, effect] = await run(async (stage) => {
      const scene = await stage.scene();
      const light = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0, -1, 1));
      const shadows = new BABYLON.ShadowGenerator(64, light);
      new BABYLON.GlowLayer("glow");
      scene.enableDepthRenderer();
      scene.enableGeometryBufferRenderer();
      const material = new BABYLON.PBRMaterial("lit");
      const drawCalls = async () => {
        await stage.capture(scene);
        await stage.ready(scene);
        return helpers.resources.countDrawCalls(scene, () => stage.render(scene));
      };
      const added = [];
      BABYLON.CreateBox("other").material = material;
      for (const mesh of [new BABYLON.Mesh("plain"), helpers.graphs.createEffectMesh("effect", scene)]) {
        const before = await drawCalls();
        BABYLON.CreateBoxVertexData({}).applyToMesh(mesh);
        mesh.material = material;
        shadows.addShadowCaster(mesh);
        added.push((await drawCalls()) - before);
      }
      return added;
    });
    expect(plain).toBe(5);
    expect(effect).toBe(1);
  });

  test.each([
    ["a console error", () => console.error("boom"), /boom/],
    // This name leads to the test's own server, but is not one of the two that are let through.
    [
      "a request to another host",
      () => fetch(`http://elsewhere.localhost:${location.port}/`).catch(() => null),
      /left loopback/,
    ],
  ])("the harness fails a test for %s", (_what, script, message) => expect(run(script)).rejects.toThrow(message));
});
