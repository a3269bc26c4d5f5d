import { describeOnBackEnds } from "../harness/backEnds.js";
import { expectSlid } from "./expectSlid.js";

describeOnBackEnds("chunks and glass", ({ run }) => {
  test("solid chunks and glass start as the model's own picture, with nothing to compile at the burst", async () => {
    expectSlid(
      await run(async (stage) => {
        const { flatScene, matte, slide } = helpers.shatter;
        const { Color3, Vector3 } = BABYLON;
        const scene = await flatScene(stage);
        new BABYLON.HemisphericLight("sky", new Vector3(0.3, 1, -0.5));
        const ring = Object.assign(BABYLON.CreateTorus("ring", { diameter: 2, thickness: 0.8 }), { material: matte() });
        const texels = new Uint8Array([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255]);
        ring.material.diffuseTexture = BABYLON.RawTexture.CreateRGBATexture(texels, 2, 2, scene);
        const rod = Object.assign(BABYLON.CreateBox("rod", { size: 0.6, width: 3 }), { parent: ring });
        rod.material = matte(Color3.Teal());
        rod.scaling.x = -1;
        ring.rotation.set(1, 0.4, 0);
        ring.position.x = -2;
        const results = { solid: await slide(stage, ring, new Vector3(4, 0, 0), { solid: true }) };
        ring.dispose();
        const pane = Object.assign(BABYLON.CreatePlane("pane", { size: 2.5 }), { material: matte() });
        Object.assign(pane.material, { alpha: 0.5, backFaceCulling: false });
        const origin = new Vector3(0.3, 0.2, -1);
        const glass = { pattern: "glass", origin, thickness: 0 };
        results.glass = await slide(stage, pane, new Vector3(0, 0, 0), glass).then(async ({ compiled, disturbed }) => {
          const whole = await stage.capture(scene);
          const behavior = helpers.shatter.shatter(pane, glass);
          await stage.capture(scene);
          behavior.progress = 1e-6;
          return { compiled, disturbed, wrong: stage.frame(scene).countDifferent(whole, 12) / 2500 };
        });
        return results;
      }),
    );
  });

  test("baked meshes stand where the GPU draws the shards, in flight and at rest", async () => {
    const results = await run(async (stage) => {
      const { flatScene, matte, shatter } = helpers.shatter;
      const { Vector3 } = BABYLON;
      const scene = await flatScene(stage);
      new BABYLON.HemisphericLight("sky", new Vector3(0.3, 1, -0.5));
      scene.activeCamera.maxZ = 50;
      scene.activeCamera.position.y = 16;
      scene.activeCamera.setTarget(new Vector3(0, -1, 0));
      const material = matte();
      const results = {};
      const kinds = {
        skin: { shardSize: 0.8, fade: 0.1 },
        solid: { solid: true, shardSize: 0.8, origin: new Vector3(0.5, 0, 0) },
        // Its own edges are blended, in an order that differs.
        glass: { pattern: "glass", origin: new Vector3(0.2, 1, -1), interiorMaterial: material },
      };
      for (const [name, options] of Object.entries(kinds)) {
        const box = Object.assign(BABYLON.CreateBox("box", { size: 2, depth: name === "glass" ? 0.1 : 1 }), {
          material,
        });
        box.position.y = 0.5;
        box.rotation.set(0.2, 0.3, 0.4);
        box.scaling.set(-1.2, 1, 0.8);
        const behavior = shatter(box, { floor: -2, speed: 1.5, ...options });
        for (const progress of [0.15, 0.45, 0.93]) {
          behavior.progress = progress;
          const drawn = await stage.capture(scene);
          const baked = behavior.bake();
          box.setEnabled(false);
          const wrong = (await stage.capture(scene)).countDifferent(drawn, 8);
          results[`${name} ${progress}`] = wrong / drawn.count(([red]) => red > 0);
          box.setEnabled(true);
          for (const mesh of baked) mesh.dispose();
        }
        box.dispose();
      }
      return results;
    });
    expect(Object.entries(results).filter(([, wrong]) => !(wrong < 0.02))).toEqual([]);
  });

  test("broken faces have the mean colour of the part of the texture that the model shows", async () => {
    const color = await run(async (stage) => {
      const { flatScene, matte, shatter } = helpers.shatter;
      const scene = await flatScene(stage);
      const white = BABYLON.Color3.White();
      new BABYLON.HemisphericLight("all round", BABYLON.Vector3.Up()).groundColor = white;
      // Red and green in the lower row, which is all that is used.
      const texels = new Uint8Array([200, 0, 0, 255, 0, 100, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255]);
      const faceUV = new Array(6).fill(new BABYLON.Vector4(0, 0.05, 1, 0.45));
      const box = Object.assign(BABYLON.CreateBox("box", { size: 2, faceUV }), { material: matte() });
      box.material.diffuseTexture = BABYLON.RawTexture.CreateRGBATexture(texels, 2, 2, scene, false, false, 1);
      shatter(box, { solid: true, progress: 0.3, gravity: BABYLON.Vector3.Zero() });
      const picture = await stage.capture(scene);
      const counts = {};
      picture.count((rgb) => (counts[rgb] = (counts[rgb] ?? 0) + 1));
      delete counts["0,0,0"];
      return Object.keys(counts)
        .sort((a, b) => counts[b] - counts[a])[0]
        .split(",")
        .map(Number);
    });
    [100, 50, 0].forEach((truth, channel) => expect(Math.abs(color[channel] - truth)).toBeLessThan(6));
  });

  test("shards that stand still write no motion, of a mesh or of its instances", async () => {
    const results = await run(async (stage) => {
      const { flatScene, settled, shatter, unlit } = helpers.shatter;
      const scene = await flatScene(stage);
      const box = Object.assign(BABYLON.CreateBox("box"), { material: unlit() });
      const meshes = [box, box.createInstance("left"), box.createInstance("right")];
      const behaviors = meshes.map((mesh, index) => {
        mesh.position.x = [0, -2.5, 2.5][index];
        mesh.rotation.y = 1;
        return shatter(mesh, { shardSize: 0.4, gravity: BABYLON.Vector3.Zero() });
      });
      const passes = {
        geometry: () => {
          const renderer = Object.assign(scene.enableGeometryBufferRenderer(), { enableVelocity: true });
          const index = renderer.getTextureIndex(BABYLON.GeometryBufferRenderer.VELOCITY_TEXTURE_TYPE);
          return [() => renderer.getGBuffer().textures[index], () => scene.disableGeometryBufferRenderer()];
        },
        prepass: () => {
          const blur = new BABYLON.MotionBlurPostProcess("blur", scene, 1, scene.activeCamera);
          const prepass = scene.prePassRenderer;
          const index = () => prepass.getIndex(BABYLON.Constants.PREPASS_VELOCITY_TEXTURE_TYPE);
          return [() => prepass.getRenderTarget().textures[index()], () => blur.dispose()];
        },
      };
      const results = {};
      for (const [name, create] of Object.entries(passes)) {
        for (const behavior of behaviors) behavior.rewind();
        const [texture, dispose] = create();
        await settled(stage, scene);
        await settled(stage, scene);
        for (const behavior of behaviors) behavior.progress = 0.1;
        await settled(stage, scene);
        const data = await texture().readPixels();
        const unit = data instanceof Float32Array ? 1 : 255;
        const drawn = [];
        for (let at = 0; at < data.length; at += 4)
          if (data[at] + data[at + 1] !== 0) drawn.push(data[at] / unit, data[at + 1] / unit);
        // No motion is written as 0.5.
        results[name] = {
          enough: drawn.length > 2000,
          moving: drawn.filter((value) => !(Math.abs(value - 0.5) < 0.02)).length,
        };
        dispose();
      }
      return results;
    });
    expect(results).toEqual({ geometry: { enough: true, moving: 0 }, prepass: { enough: true, moving: 0 } });
  });

  test("a mesh that is scaled flat, and a shard that lies on the origin, fly as any other", async () => {
    const shares = await run(async (stage) => {
      const { blob, flatScene, shatter, unlit } = helpers.shatter;
      const scene = await flatScene(stage);
      const plane = Object.assign(BABYLON.CreatePlane("plane", { size: 2 }), { material: unlit() });
      // Babylon cannot turn normals by a flat matrix.
      plane.removeVerticesData("normal");
      plane.parent = new BABYLON.TransformNode("press");
      plane.parent.scaling.z = 0;
      const whole = blob(await stage.capture(scene)).pixels;
      const behavior = shatter(plane, { progress: 0.1, spin: 0 });
      const flat = blob(await stage.capture(scene)).pixels;
      behavior.origin = new BABYLON.Vector3(1 / 3, -1 / 3, 0);
      return [flat / whole, blob(stage.frame(scene)).pixels / whole];
    });
    expect(Math.min(...shares)).toBeGreaterThan(0.7);
  });
});
