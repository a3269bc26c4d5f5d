import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("a puddle on paving", ({ run }) => {
  test("runs out along the joints that the ground's own map shows, on one mesh or on turned tiles", async () => {
    const gains = await run(async (stage) => {
      const [{ matte, around }, { paving, lookDown }] = [helpers.level, helpers.wet];
      const scene = await stage.scene({ width: 320, height: 240 });
      scene.clearColor.set(1, 1, 1, 1);
      lookDown(scene, 4);
      // The ground is black, so all that shows is the sky in the water.
      const jointsOverStones = async (host, shift = 0) => {
        const puddle = new CLOUDBURST.PuddleDecal({ size: 3, angle: 0.6, reflectance: 1, reflection: "environment" });
        host.addBehavior(puddle);
        await stage.capture(scene);
        const picture = await stage.capture(scene);
        // Joints run along Z every half metre. This is the water on such lines, where they cross the shore.
        const onShore = (first) => {
          const seen = [];
          for (let x = first; x <= 1.5; x += 0.5) {
            for (let z = -1.4; z <= 1.4; z += 0.005) {
              const depth = puddle.depthAt(new BABYLON.Vector3(x, 0, z));
              if (depth > 0 && depth < 0.02) seen.push(picture.mean(around(scene, [x, 0, z], 0.5)));
            }
          }
          return seen.reduce((sum, each) => sum + each) / seen.length;
        };
        const gain = onShore(shift - 1.5) - onShore(shift - 1.25);
        puddle.dispose();
        return gain;
      };
      const ground = BABYLON.CreateGround("ground", { width: 40, height: 40, subdivisions: 30 });
      const on = (maps, shift = 0) => ((ground.material = matte(scene, 0, maps)), jointsOverStones(ground, shift));
      const gains = {
        plain: await on({}),
        occlusion: await on({ ambientTexture: paving(scene) }),
        packed: await on({ metallicTexture: paving(scene), useAmbientOcclusionFromMetallicTextureRed: true }),
        shifted: await on({ ambientTexture: Object.assign(paving(scene), { uOffset: -0.25 }) }, 0.125),
        normals: await on({ bumpTexture: paving(scene, 128, 2) }),
        heights: await on({ bumpTexture: paving(scene, 128, 3, 0), useParallax: true }),
        baked: await on({ ambientTexture: Object.assign(paving(scene), { coordinatesIndex: 1 }) }),
        objectSpace: await on({ bumpTexture: paving(scene, 128, 2), useObjectSpaceNormalMap: true }),
      };
      const simple = Object.assign(new BABYLON.PBRMetallicRoughnessMaterial("simple"), {
        metallic: 1,
        baseColor: BABYLON.Color3.Black(),
        occlusionTexture: paving(scene),
      });
      ground.material = Object.assign(new BABYLON.MultiMaterial("multi"), { subMaterials: [simple] });
      const multi = await jointsOverStones(ground);
      ground.dispose();
      const street = new BABYLON.TransformNode("street");
      const tile = BABYLON.CreateGround("tile", { width: 2, height: 2 });
      tile.material = matte(scene, 0, { ambientTexture: Object.assign(paving(scene), { uScale: 4, vScale: 4 }) });
      [tile, ...[1, 2, 3].map(() => tile.createInstance("tile"))].forEach((each, index) => {
        each.parent = street;
        each.position.set(index & 1 ? 1 : -1, 0, index & 2 ? 1 : -1);
        each.rotation.y = (index * Math.PI) / 2;
      });
      return { ...gains, multi, tiles: await jointsOverStones(street) };
    });
    const { plain, baked, objectSpace, ...paved } = gains;
    expect(Math.max(...[plain, baked, objectSpace].map(Math.abs))).toBeLessThan(20);
    expect(Object.entries(paved).filter(([, gain]) => !(gain > 80))).toEqual([]);
  });
});
