import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("ShatterBehavior on copies of one model", ({ run }) => {
  test("instances and clones fly as separate meshes do, in a few draws, and each pass draws those that it lists", async () => {
    const result = await run(async (stage) => {
      const { flatScene, matte, settled, shatter } = helpers.shatter;
      const { Vector3 } = BABYLON;
      const picturesOf = async (copy) => {
        const scene = await flatScene(stage);
        const sun = new BABYLON.DirectionalLight("sun", new Vector3(0.1, -0.1, 1), scene);
        const shadows = new BABYLON.ShadowGenerator(256, sun);
        Object.assign(sun, { position: new Vector3(0, 0, -9), shadowFrustumSize: 12, shadowMinZ: 0, shadowMaxZ: 20 });
        const wall = Object.assign(BABYLON.CreatePlane("wall", { size: 9 }), { receiveShadows: true });
        wall.material = matte(new BABYLON.Color3(0, 0, 1));
        wall.position.z = 3;
        const material = matte();
        const make = () => Object.assign(BABYLON.CreateBox("crate", { size: 0.6 }), { material });
        const source = make();
        source.position.x = 99;
        const crates = Array.from({ length: 12 }, (_, index) => {
          const crate = copy(source) ?? make();
          crate.position.set((index % 4) * 1.8 - 2.7, (index >> 2) * 1.7 - 1.7, 0);
          crate.rotation.set(index, 2 * index, 0);
          if (index === 5) crate.scaling.x = -1;
          if (index % 3) shadows.addShadowCaster(crate);
          return crate;
        });
        const bursts = crates.map((crate, seed) =>
          shatter(crate, { shardSize: 0.2, seed, speed: 1, gravity: Vector3.Zero() }),
        );
        await settled(stage, scene);
        const effects = helpers.resources.compiledEffects(scene);
        bursts.forEach((burst, index) => (burst.progress = 0.05 + 0.01 * index));
        const pictures = [stage.frame(scene)];
        const compiled = helpers.resources.compiledEffects(scene).filter((name) => !effects.includes(name)).length;
        for (const burst of bursts) burst.progress += 0.01;
        const draws = helpers.resources.countDrawCalls(scene, () => stage.render(scene));
        crates[2].isVisible = false;
        crates[0].dispose();
        bursts[7].rewind();
        Object.assign(bursts[9], { progress: 1, fade: 0.5 });
        bursts[10].progress = 0.3;
        pictures.push(await settled(stage, scene));
        await new Promise((resolve) => (scene.freezeActiveMeshes(false, resolve), stage.render(scene)));
        bursts[7].progress = 0.2;
        pictures.push(await settled(stage, scene));
        scene.dispose();
        return { pictures, draws, compiled };
      };
      const truth = await picturesOf(() => null);
      const compare = ({ pictures, draws, compiled }) => ({
        wrong: pictures.map((picture, at) => picture.countDifferent(truth.pictures[at], 12)),
        draws,
        compiled,
      });
      return {
        changed: truth.pictures[1].countDifferent(truth.pictures[0], 12),
        separate: truth.draws,
        instances: compare(await picturesOf((source) => source.createInstance("crate"))),
        clones: compare(await picturesOf((source) => source.clone("crate"))),
      };
    });
    expect(result.changed).toBeGreaterThan(500);
    // The wall, twelve crates, eight shadows, and the passes of bones.
    expect([result.separate, result.clones.draws]).toEqual([33, 22]);
    expect(result.instances.draws).toBeLessThan(12);
    for (const { wrong, compiled } of [result.instances, result.clones]) {
      // Some drivers read the bones of the separate meshes as half floats, which moves a few edge pixels.
      expect(Math.max(...wrong)).toBeLessThan(0.01 * result.changed);
      expect(compiled).toBe(0);
    }
  });
});
