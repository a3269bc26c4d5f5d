import { describeOnBackEnds } from "../harness/backEnds.js";

function expectPatch(patch, area: number, x: number, z: number) {
  expect(Math.abs(patch.area - area)).toBeLessThanOrEqual(0.1 * area);
  if (area > 0) expect(Math.hypot(patch.x - x, patch.z - z)).toBeLessThan(0.12);
  expect(patch.disagreements ?? 0).toBe(0);
}

describeOnBackEnds("shelter", ({ run }) => {
  test("follows every kind of roof, agrees with exposureAt, and rests in a still scene", async () => {
    const seen = await run(async (stage) => {
      const { Vector3, Matrix } = BABYLON;
      const { showShelter, dryPatch, disagreements } = helpers.shelter;
      const scene = await stage.scene();
      const { rain, reader } = showShelter(scene);
      const seen = {};
      const look = async (name, wait = false) => {
        const picture = wait ? await stage.capture(scene) : stage.frame(scene);
        seen[name] = { ...dryPatch(picture), disagreements: disagreements(scene, picture) };
        return picture;
      };
      const draws = () => helpers.resources.countDrawCalls(scene, () => stage.render(scene));
      BABYLON.CreateBox("level", { size: 300, sideOrientation: BABYLON.Mesh.BACKSIDE });
      BABYLON.CreateBox("far", { size: 20 }).infiniteDistance = true;
      await look("open", true);

      const roof = BABYLON.CreateGround("ceiling", { width: 3, height: 3, updatable: false });
      roof.rotation.x = Math.PI;
      roof.position.set(2, 3, 1);
      roof.isPickable = false;
      const first = await look("added", true);
      seen.restingDraws = draws() - scene.getActiveMeshes().length;
      roof.position.x = -3;
      await look("moved");
      roof.position.x = 2;
      scene.activeCamera.position.x += 3.3;
      scene.activeCamera.orthoLeft -= 3.3;
      scene.activeCamera.orthoRight -= 3.3;
      seen.crawl = stage.frame(scene).countDifferent(first, 8);
      rain.wind.set(3, 0, 0);
      await look("wind");
      rain.wind.set(0, 0, 0);
      roof.position.y = 500;
      await look("high");
      rain.shelterExclude = [roof];
      await look("excluded");
      rain.shelterExclude = null;
      roof.position.y = 3;
      roof.material = Object.assign(new BABYLON.StandardMaterial("glass"), { alpha: 0.2 });
      const floor = BABYLON.CreateGround("floor", { width: 30, height: 30 });
      floor.position.y = -1;
      floor.renderingGroupId = 1;
      await look("glass", true);

      const instance = roof.createInstance("instance");
      instance.position.set(-4, 3, -2);
      roof.isVisible = false;
      await look("instance", true);
      instance.position.x = 4;
      await look("instanceMoved");
      instance.dispose();
      await look("removed");

      const slab = () => {
        scene.getMeshByName("slab")?.dispose();
        const mesh = BABYLON.CreateGround("slab", { width: 3, height: 3 });
        mesh.position.y = 3;
        return mesh;
      };
      const thin = slab();
      thin.thinInstanceAdd([Matrix.Translation(-4, 0, 0), Matrix.Translation(4, 0, 0)]);
      await look("thin", true);
      thin.thinInstanceSetMatrixAt(0, Matrix.Translation(4, 0, 4));
      await look("thinMoved");

      const skinned = slab();
      skinned.skeleton = new BABYLON.Skeleton("skeleton", "skeleton", scene);
      const bone = new BABYLON.Bone("bone", skinned.skeleton);
      skinned.setVerticesData("matricesIndices", new Array(16).fill(0));
      skinned.setVerticesData(
        "matricesWeights",
        [0, 1, 2, 3].flatMap(() => [1, 0, 0, 0]),
      );
      await stage.capture(scene);
      bone.position = new Vector3(6, 0, 0);
      await look("skinned");

      const morphed = slab();
      const target = new BABYLON.MorphTarget("wide", 0.5);
      target.setPositions(morphed.getVerticesData("position").map((value) => value * 2));
      morphed.morphTargetManager = new BABYLON.MorphTargetManager();
      morphed.morphTargetManager.addTarget(target);
      await stage.capture(scene);
      target.influence = 1;
      await look("morphed");

      const cut = slab();
      cut.material = new BABYLON.StandardMaterial("leaves");
      const texels = new Uint8Array([0, 0, 0, 255].flatMap((alpha) => [255, 255, 255, alpha]));
      cut.material.diffuseTexture = BABYLON.RawTexture.CreateRGBATexture(texels, 2, 2, scene, false, false, 1);
      cut.material.diffuseTexture.hasAlpha = true;
      await stage.capture(scene);
      const hole = new Vector3(-1, 0, -1);
      for (let tries = 0; tries < 200 && !helpers.shelter.exposureAt(scene, hole, null); tries++) {
        await new Promise((resolve) => setTimeout(resolve, 10));
        stage.render(scene);
      }
      await look("cut");
      seen.cameras = scene.cameras.length;
      reader.active = false;
      stage.render(scene);
      seen.targetsLeft = scene.getEngine()._renderTargetWrapperCache.length;
      return seen;
    });
    for (const name of ["open", "excluded", "removed"]) expectPatch(seen[name], 0, 0, 0);
    for (const name of ["added", "high", "glass"]) expectPatch(seen[name], 9, 2, 1);
    expectPatch(seen.moved, 9, -3, 1);
    // The median drop of 25 mm/h is 1.76 mm and falls at 6.07 m/s.
    expectPatch(seen.wind, 9, 2 + (3 * 3) / 6.07, 1);
    expectPatch(seen.instance, 9, -4, -2);
    expectPatch(seen.instanceMoved, 9, 4, -2);
    expectPatch(seen.thin, 18, 0, 0);
    expectPatch(seen.thinMoved, 18, 4, 2);
    expectPatch(seen.skinned, 9, 6, 0);
    expectPatch(seen.morphed, 36, 0, 0);
    expectPatch(seen.cut, 2.25, 0.75, 0.75);
    expect(seen).toMatchObject({ restingDraws: 0, crawl: 0, cameras: 1, targetsLeft: 0 });
  });

  test("gives a slope's distance and normal in wind, and keeps dry volumes dry", async () => {
    const seen = await run(async (stage) => {
      const scene = await stage.scene();
      const { rain, normals } = helpers.shelter.showShelter(scene);
      rain.wind.set(2, 0, -1);
      const slope = BABYLON.CreateGround("slope", { width: 30, height: 30 });
      slope.position.y = -1.2;
      slope.rotation.z = 0.5;
      const cabin = BABYLON.CreateBox("cabin", { width: 4, height: 1, depth: 2 });
      cabin.position.set(-4, 0, 0);
      cabin.rotation.y = 0.6;
      cabin.isVisible = false;
      rain.dryVolumes.push(cabin);
      const picture = await stage.capture(scene);
      const fall = new BABYLON.Vector3(2, -6.07, -1).normalize();
      const plane = BABYLON.Plane.FromPositionAndNormal(slope.position, slope.up);
      let worst = 0;
      for (let x = 70; x < 95; x++) {
        const ray = new BABYLON.Ray(new BABYLON.Vector3((x - 79.5) / 10, 0, 1.95), fall);
        worst = Math.max(worst, Math.abs(picture.at(x, 40)[2] - 100 * ray.intersectsPlane(plane)));
      }
      normals.value = 1;
      return {
        worst,
        normal: stage.frame(scene).at(80, 60),
        dryArea: picture.count((rgb) => rgb[0] < 128, [0, 0, 0.5, 1]) / 100,
        corners: [0.7, -0.7].map((z) => [
          picture.at(80 - 53, 60 - 10 * z)[0],
          helpers.shelter.exposureAt(scene, new BABYLON.Vector3(-5.3, 0, z), null),
        ]),
      };
    });
    expect(seen.worst).toBeLessThan(1);
    [-Math.sin(0.5), Math.cos(0.5), 0].forEach((part, axis) =>
      expect(seen.normal[axis] / 127.5 - 1).toBeCloseTo(part, 1),
    );
    expect(Math.abs(seen.dryArea - 8)).toBeLessThan(0.5);
    expect(seen.corners).toEqual([
      [0, 0],
      [255, 1],
    ]);
  });

  test.each(["10 km out", "floating origin", "centimetres", "reversed depth", "a frame graph"])(
    "finds a moving roof with %s",
    async (mode) => {
      const patches = await run(async (stage, mode) => {
        const scene = await stage.scene({ engineOptions: { useLargeWorldRendering: mode === "floating origin" } });
        const engine = scene.getEngine();
        engine.useReverseDepthBuffer = mode === "reversed depth";
        const meter = mode === "centimetres" ? 100 : 1;
        CLOUDBURST.setUnitsPerMeter(scene, meter);
        const far = { "10 km out": 1e4, "floating origin": 1e6 }[mode] ?? 0;
        const center = new BABYLON.Vector3(far, far / 10, -far);
        helpers.shelter.showShelter(scene, center, meter).rain.wind.set(0, 0, 2);
        const [roof, floor] = [3, 40].map((size) =>
          BABYLON.CreateGround("slab", { width: size * meter, height: size * meter }),
        );
        roof.position = center.add(new BABYLON.Vector3(2, 3, 0).scale(meter));
        floor.position = center.add(new BABYLON.Vector3(0, -meter, 0));
        if (mode === "a frame graph") await helpers.shelter.useFrameGraph(scene);
        const before = helpers.shelter.dryPatch(await stage.capture(scene));
        roof.position.x -= 2 * meter;
        return [before, helpers.shelter.dryPatch(stage.frame(scene))];
      }, mode);
      expectPatch(patches[0], 9, 2, 6 / 6.07);
      expectPatch(patches[1], 9, 0, 6 / 6.07);
    },
  );
});
