import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("inflating in other passes", ({ run }) => {
  test.each(["shadowPasses", "screenPasses"])("in the %s an inflated sphere is the larger sphere", async (kind) => {
    const results = await run(
      (stage, kind) => helpers.inflatePasses.compareInPasses(stage, helpers.inflatePasses[kind]),
      kind,
    );
    const failures = Object.entries(results).filter(([, errors]) => !errors.every((error) => error < 0.05));
    expect(failures).toEqual([]);
  });

  test.each(["prepass", "geometry buffer"])(
    "the %s has the depth and the motion of the larger sphere",
    async (pass) => {
      const readings = await run(async (stage, pass) => {
        const scene = await stage.scene({ width: 64, height: 64 });
        const camera = scene.activeCamera;
        const { PREPASS_DEPTH_TEXTURE_TYPE: depth, PREPASS_VELOCITY_LINEAR_TEXTURE_TYPE: velocity } = BABYLON.Constants;
        let textures;
        if (pass === "prepass") {
          const renderer = scene.enablePrePassRenderer();
          new BABYLON.PassPostProcess("pass", 1, camera)._prePassEffectConfiguration = renderer.addEffectConfiguration({
            name: "test",
            enabled: true,
            texturesRequired: [depth, velocity],
          });
          camera._postProcesses[0].setPrePassRenderer(renderer);
          textures = () =>
            [depth, velocity].map((type) => renderer.getRenderTarget().textures[renderer.getIndex(type)]);
        } else {
          const renderer = Object.assign(scene.enableGeometryBufferRenderer(), { enableVelocityLinear: true });
          const { DEPTH_TEXTURE_TYPE, VELOCITY_LINEAR_TEXTURE_TYPE } = BABYLON.GeometryBufferRenderer;
          textures = () =>
            [DEPTH_TEXTURE_TYPE, VELOCITY_LINEAR_TEXTURE_TYPE].map(
              (type) => renderer.getGBuffer().textures[renderer.getTextureIndex(type)],
            );
        }
        const readAt = async (texture) => {
          const [value] = await texture.readPixels(0, 0, null, true, false, 39, 32, 1, 1);
          return value;
        };
        const readings = {};
        const kinds = { truth: "Standard", standard: "Standard", pbr: "PBR", skinned: "PBR", none: null };
        for (const [name, type] of Object.entries(kinds)) {
          const ball = BABYLON.CreateSphere("ball", { diameter: name === "truth" ? 3 : 1 });
          ball.material = type && new BABYLON[`${type}Material`]("paint");
          if (name === "skinned") {
            const ofEach = (values) => new Array(ball.getTotalVertices()).fill(values).flat();
            ball
              .setVerticesData("matricesIndices", ofEach([0, 0, 0, 0]))
              .setVerticesData("matricesWeights", ofEach([1, 0, 0, 0]));
            new BABYLON.Bone("bone", (ball.skeleton = new BABYLON.Skeleton("bones", "bones", scene)));
          }
          if (name !== "truth") helpers.inflate.inflate(ball, 1);
          for (let frame = 0; frame < 4; frame++) await stage.capture(scene);
          readings[name] = await Promise.all(textures().map(readAt));
          ball.rotation.y = 0.05;
          stage.render(scene);
          readings[name].push(await readAt(textures()[1]));
          ball.dispose();
        }
        return readings;
      }, pass);
      const [depth, , turning] = readings.truth;
      expect(Math.abs(turning)).toBeGreaterThan(0.01);
      const like = [expect.closeTo(depth, 1), expect.closeTo(0, 4), expect.closeTo(turning, 3)];
      expect(readings).toEqual({ truth: like, standard: like, pbr: like, skinned: like, none: like });
    },
  );

  test("the rain's shelter follows, amount by amount and instance by instance", async () => {
    const areas = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.shelter.showShelter(scene);
      const roof = BABYLON.CreateBox("roof", { size: 2 });
      roof.position.set(-4, 5, 0);
      const instance = Object.assign(roof.createInstance("other"), { position: new BABYLON.Vector3(3, 5, 0) });
      const area = (picture) => helpers.shelter.dryPatch(picture).area;
      const areas = [area(await stage.capture(scene))];
      const behavior = helpers.inflate.inflate(instance, 1);
      areas.push(area(await stage.capture(scene)));
      behavior.amount = 2;
      areas.push(area(stage.frame(scene)));
      behavior.detach();
      return [...areas, area(await stage.capture(scene))];
    });
    [8, 20, 40, 8].forEach((area, step) => expect(Math.abs(areas[step] / area - 1)).toBeLessThan(0.1));
  });
});
