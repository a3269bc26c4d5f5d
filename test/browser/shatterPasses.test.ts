import { describeOnBackEnds } from "../harness/backEnds.js";
import { expectSlid } from "./expectSlid.js";

describeOnBackEnds("shards in other passes", ({ run }) => {
  test("shadows, glow, highlight, outline and mirrors follow the shards, with nothing to compile at the burst", async () => {
    expectSlid(
      await run(async (stage) => {
        const { matte, slide, unlit } = helpers.shatter;
        const { Color3, Vector3 } = BABYLON;
        const scene = await stage.scene();
        scene.activeCamera.position.set(0, 4, -6);
        scene.activeCamera.setTarget(Vector3.Zero());
        scene.activeCamera.maxZ = 20;
        const ground = Object.assign(BABYLON.CreateGround("ground", { width: 9, height: 9 }), { material: matte() });
        ground.receiveShadows = true;
        const box = Object.assign(BABYLON.CreateBox("box"), { material: unlit(Color3.Black()) });
        box.position.set(-1.2, 1.3, 0);
        const sun = () =>
          Object.assign(new BABYLON.DirectionalLight("sun", new Vector3(0, -1, 0.1)), {
            shadowFrustumSize: 9,
            shadowMinZ: -5,
            shadowMaxZ: 9,
          });
        const shadowed = (light, Generator = BABYLON.ShadowGenerator) => {
          new Generator(256, light).addShadowCaster(box).bias = 0.01;
          return light;
        };
        const passes = {
          directional: () => shadowed(sun()),
          point: () => shadowed(new BABYLON.PointLight("lamp", new Vector3(0, 5, 0))),
          cascaded: () => shadowed(sun(), BABYLON.CascadedShadowGenerator),
          outline: () => {
            Object.assign(box, { renderOutline: true, outlineWidth: 0.2 });
            return { dispose: () => (box.renderOutline = false) };
          },
          highlight: () => {
            const layer = new BABYLON.HighlightLayer("highlight");
            layer.addMesh(box, Color3.Green());
            return layer;
          },
          glow: () => {
            const layer = new BABYLON.GlowLayer("glow", scene, { blurKernelSize: 8 });
            layer.customEmissiveColorSelector = (_mesh, _subMesh, _material, color) => color.set(0, 0, 1, 1);
            layer.addIncludedOnlyMesh(box);
            return layer;
          },
          mirror: () => {
            box.material.emissiveColor = Color3.Red();
            const mirror = (ground.material.reflectionTexture = new BABYLON.MirrorTexture("mirror", 128));
            return Object.assign(mirror, { mirrorPlane: new BABYLON.Plane(0, -1, 0, 0), renderList: [box] });
          },
        };
        const results = {};
        for (const [name, create] of Object.entries(passes)) {
          const pass = create();
          // The scene's readiness does not cover an outline, which compiles when it is first drawn.
          if (name === "outline") await helpers.shatter.settled(stage, scene);
          results[name] = await slide(stage, box, new Vector3(2.4, 0, 0), name === "outline" ? {} : { shardSize: 0.5 });
          pass.dispose();
        }
        return results;
      }),
    );
  });

  test("the depth renderer, the geometry buffer, the prepass and the GPU picker see the shards", async () => {
    const result = await run(async (stage) => {
      const { flatScene, settled, shatter, unlit } = helpers.shatter;
      const scene = await flatScene(stage);
      const box = Object.assign(BABYLON.CreateBox("box"), { material: unlit() });
      box.position.x = -2;
      const behavior = shatter(box, { speed: 0, spin: 0, gravity: new BABYLON.Vector3(8, 0, 0) });
      const passes = {
        depth: () => [scene.enableDepthRenderer().getDepthMap(), () => scene.disableDepthRenderer()],
        geometry: () => [
          scene.enableGeometryBufferRenderer().getGBuffer().textures[0],
          () => scene.disableGeometryBufferRenderer(),
        ],
        prepass: async () => {
          const ssao = new BABYLON.SSAO2RenderingPipeline("ssao", scene, 0.25, [scene.activeCamera]);
          await settled(stage, scene);
          const prepass = scene.prePassRenderer;
          return [
            prepass.getRenderTarget().textures[prepass.getIndex(BABYLON.Constants.PREPASS_DEPTH_TEXTURE_TYPE)],
            () => ssao.dispose(),
          ];
        },
      };
      const depths = {};
      for (const [name, create] of Object.entries(passes)) {
        const [texture, dispose] = await create();
        depths[name] = [];
        for (const progress of [0, 0.5]) {
          behavior.progress = progress;
          await settled(stage, scene);
          const data = await texture.readPixels();
          const channels = data.length / (160 * 120);
          depths[name].push([40, 120].map((x) => data[(60 * 160 + x) * channels]));
        }
        dispose();
      }
      const picker = new BABYLON.GPUPicker();
      picker.setPickingList([box]);
      const pick = async (x) => {
        let picked;
        void picker.pickAsync(x, 60).then((info) => (picked = info?.mesh.name ?? null));
        for (let frame = 0; picked === undefined && frame < 300; frame++)
          await new Promise((resolve) => setTimeout(resolve, 10, stage.render(scene)));
        return picked;
      };
      return { depths, picked: [await pick(40), await pick(120)] };
    });
    for (const [[box, nothing], [left, right]] of Object.values(result.depths)) {
      expect(box).not.toBe(nothing);
      expect([left, right]).toEqual([nothing, expect.closeTo(box, 4)]);
    }
    expect(result.picked).toEqual([null, "box"]);
  });

  test("the rain's shelter follows the shards", async () => {
    const [whole, broken] = await run(async (stage) => {
      const { flatScene, settled, shatter } = helpers.shatter;
      const scene = await flatScene(stage);
      scene.activeCamera.position.z = -5;
      new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up());
      const roof = BABYLON.CreateBox("roof", { width: 4, height: 0.1, depth: 40 });
      roof.position.set(-2, 4, 0);
      const behavior = shatter(roof, { speed: 0, spin: 0, gravity: new BABYLON.Vector3(8, 0, 0) });
      new CLOUDBURST.RainSystem({ rate: 50, gusts: 0, mist: 0, splashes: false, quality: "low", timeScale: 0 }).attach(
        scene,
      );
      const halves = (picture) => [0.05, 0.55].map((left) => picture.mean([left, 0, left + 0.4, 1]));
      const before = halves(await settled(stage, scene));
      behavior.progress = 0.5;
      return [before, halves(stage.frame(scene))];
    });
    expect([whole[0], broken[1]]).toEqual([0, 0]);
    expect(Math.min(whole[1], broken[0])).toBeGreaterThan(0.01);
  });
});
