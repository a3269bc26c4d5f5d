import { describeOnBackEnds, testWithModels } from "../harness/backEnds.js";

describeOnBackEnds("inflating shapes", ({ run }) => {
  test("a box and a cylinder become larger ones, also from outside the view, and detach restores them", async () => {
    const result = await run(async (stage) => {
      const { flatScene, inflate } = helpers.inflate;
      const scene = await flatScene(stage);
      scene.clearColor.set(1, 0, 1, 1);
      new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0.3, 1, -0.6));
      const build = (extra) => {
        const root = new BABYLON.TransformNode("root");
        const box = BABYLON.CreateBox("box", { size: 2 + extra });
        const cylinder = BABYLON.CreateCylinder("cylinder", {
          height: 3 + extra,
          diameter: 2 + extra,
          tessellation: 48,
        });
        const outside = BABYLON.CreateBox("outside", { size: 1 + extra });
        box.position.x = -4;
        cylinder.position.x = 3;
        outside.position.set(-8.9, 4.5, 0);
        box.rotation.set(0.5, 0.6, 0);
        cylinder.rotation.set(-0.6, 0, 0.3);
        box.parent = cylinder.parent = outside.parent = root;
        return [root, outside];
      };
      const [larger] = build(2);
      const truth = await stage.capture(scene);
      larger.dispose();
      const [model, outside] = build(0);
      const before = await stage.capture(scene);
      const behavior = inflate(model, 1);
      const welded = await stage.capture(scene);
      const effects = helpers.resources.compiledEffects(scene).length;
      behavior.directions = "normals";
      const raw = stage.frame(scene);
      Object.assign(behavior, { amount: 0.7, roundness: 0.5, weight: () => 0.5 });
      stage.frame(scene);
      const newEffects = helpers.resources.compiledEffects(scene).length - effects;
      behavior.detach();
      const isMagenta = (rgb) => rgb[1] === 0 && rgb[0] === 255;
      const cracks = (picture) =>
        picture.count(
          (rgb, x, y) =>
            isMagenta(rgb) && [-1, 1].every((d) => !isMagenta(truth.at(x + d, y)) && !isMagenta(truth.at(x, y + d))),
        );
      return {
        cracks: [cracks(welded), cracks(raw)],
        wrong: welded.countDifferent(truth, 8),
        enteredView: [before, welded].map((picture) => !isMagenta(picture.at(2, 15))),
        newEffects,
        changed: stage.frame(scene).countDifferent(before),
        bounds: outside.getBoundingInfo().maximum.asArray(),
      };
    });
    expect(result.cracks[0]).toBe(0);
    expect(result.cracks[1]).toBeGreaterThan(500);
    expect(result.wrong).toBeLessThan(20);
    expect(result).toMatchObject({ enteredView: [false, true], newEffects: 0, changed: 0, bounds: [0.5, 0.5, 0.5] });
  });

  test("three boxes that share a material or a geometry each keep their own amount", async () => {
    const sides = await run(async (stage) => {
      const { flatScene, inflate, sidesOfThirds, unlit } = helpers.inflate;
      const scene = await flatScene(stage);
      new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0, 0, -1));
      const box = (material) => Object.assign(BABYLON.CreateBox("box"), { material });
      const three = (material) => [box(material), box(material), box(material)];
      const setups = {
        shared: () => three(unlit()),
        frozenBefore: () => three(Object.assign(unlit(), { checkReadyOnlyOnce: true })),
        frozenAfter: () => three(unlit()),
        none: () => three(null),
        multi: () => {
          const multi = new BABYLON.MultiMaterial("multi");
          multi.subMaterials = [unlit(), unlit()];
          const boxes = three(multi);
          for (const mesh of boxes) {
            mesh.subdivide(2);
            mesh.subMeshes[1].materialIndex = 1;
          }
          return boxes;
        },
        clones: (source = box(unlit())) => [source, source.clone("b"), source.clone("c")],
        instances: (source = box(unlit())) => [source, source.createInstance("b"), source.createInstance("c")],
        instancesOfInflated: (source = box(unlit())) => [
          source.createInstance("a"),
          source,
          source.createInstance("c"),
        ],
        mirroredInstance: () => {
          const boxes = setups.instances();
          boxes[2].scaling.x = -1;
          return boxes;
        },
        thin: () => {
          const boxes = three(unlit());
          for (const mesh of boxes) {
            mesh.bakeTransformIntoVertices(BABYLON.Matrix.Scaling(0.25, 2, 1));
            mesh.thinInstanceAdd(BABYLON.Matrix.Scaling(4, 0.5, 1));
          }
          return boxes;
        },
      };
      const sides = {};
      for (const [name, setup] of Object.entries(setups)) {
        const boxes = setup();
        boxes.forEach((mesh, index) => (mesh.position.x = 5 * index - 5));
        await stage.capture(scene);
        const behaviors = [inflate(boxes[1], 0.5), inflate(boxes[2], 0.2)];
        await stage.capture(scene);
        if (name === "frozenAfter") boxes[0].material.freeze();
        await stage.capture(scene);
        behaviors[1].amount = 1;
        sides[name] = sidesOfThirds(stage.frame(scene));
        for (const behavior of behaviors) behavior.detach();
        await stage.capture(scene);
        sides[name].push(...sidesOfThirds(await stage.capture(scene)));
        for (const mesh of boxes) mesh.dispose();
      }
      return sides;
    });
    expect(sides).toEqual(Object.fromEntries(Object.keys(sides).map((name) => [name, [1, 2, 3, 1, 1, 1]])));
  });

  test("a bent, morphed limb grows by the amount under any parent, as bake() says", async () => {
    const results = await run(async (stage) => {
      const { bentCylinder, captureBaked, flatScene, gapBetween, inflate, outlineDifference, unlit } = helpers.inflate;
      const scene = await flatScene(stage);
      const limb = Object.assign(bentCylinder(scene), {
        material: unlit(),
        parent: new BABYLON.TransformNode("parent"),
      });
      const results = [];
      for (const [scaling, unit] of [
        [[0.01, 0.01, 0.01], 0.01],
        [[1, 3, 1], 1.6],
        [[1, 1, -1], 1],
      ]) {
        limb.parent.scaling.fromArray(scaling);
        const [right, top] = [8 * unit, 6 * unit];
        Object.assign(scene.activeCamera, { orthoLeft: -right, orthoRight: right, orthoTop: top, orthoBottom: -top });
        const before = await stage.capture(scene);
        const behavior = inflate(limb, unit);
        const after = await stage.capture(scene);
        let unlikeBaked = outlineDifference(after, await captureBaked(stage, behavior));
        behavior.roundness = 1;
        stage.render(scene);
        limb.morphTargetManager.getTarget(0).influence = -1;
        unlikeBaked += outlineDifference(stage.frame(scene), await captureBaked(stage, behavior));
        limb.morphTargetManager.getTarget(0).influence = 1;
        results.push([...gapBetween(before, after), unlikeBaked]);
        behavior.detach();
      }
      return results;
    });
    for (const [least, usual, unlikeBaked] of results) {
      // The amount is 10 pixels, and each outline is known to half a pixel's diagonal.
      expect(Math.abs(least - 10)).toBeLessThan(1.5);
      expect(Math.abs(usual - 10)).toBeLessThan(1.5);
      expect(unlikeBaked).toBeLessThan(4);
    }
  });

  test("roundness makes a ball of a box, with or without normals, alone or among instances, and after a lost context", async () => {
    const result = await run(async (stage) => {
      const { captureBaked, flatScene, inflate, isDrawn, sidesOfThirds } = helpers.inflate;
      const scene = await flatScene(stage);
      new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0.3, 1, -0.6)).specular.setAll(0);
      const box = BABYLON.CreateBox("box", { size: 4 });
      box.rotation.set(0.5, 0.6, 0);
      const behavior = inflate(box, { amount: 1, roundness: 1 });
      const balloon = await stage.capture(scene);
      const unlikeBaked = (await captureBaked(stage, behavior)).countDifferent(balloon, 3);
      behavior.detach();
      box.removeVerticesData("normal");
      box.material = new BABYLON.StandardMaterial("own");
      behavior.attach(box);
      const withoutNormals = (await stage.capture(scene)).countDifferent(balloon, 3);
      box.dispose();

      const radius = Math.sqrt(balloon.count(isDrawn) / Math.PI) / 10;
      const ball = BABYLON.CreateSphere("ball", { diameter: 2 * radius });
      const unlikeBall = (await stage.capture(scene)).countDifferent(balloon, 14) / balloon.count(isDrawn);
      ball.dispose();

      const source = BABYLON.CreateBox("source", { size: 2 });
      const boxes = [source, source.createInstance("even"), source.createInstance("round")];
      boxes.forEach((mesh, index) => (mesh.position.x = 5 * index - 5));
      inflate(boxes[1], 0.5);
      inflate(boxes[2], { amount: 0.5, roundness: 1 });
      let instances = sidesOfThirds(await stage.capture(scene));
      if (stage.backEnd === "webgl2") {
        const engine = scene.getEngine();
        const context = engine.getRenderingCanvas().getContext("webgl2").getExtension("WEBGL_lose_context");
        engine.onContextLostObservable.addOnce(() => setTimeout(() => context.restoreContext()));
        context.loseContext();
        await new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
        // Babylon reports the loss itself.
        stage.takeMessages();
        await stage.capture(scene);
        instances = sidesOfThirds(await stage.capture(scene));
      }
      return { radius, unlikeBall, unlikeBaked, withoutNormals, instances };
    });
    // Between the corners of the box and those of its even offset.
    expect(result.radius).toBeGreaterThan(2 * Math.sqrt(3));
    expect(result.radius).toBeLessThan(3 * Math.sqrt(3));
    expect(result.unlikeBall).toBeLessThan(0.06);
    expect(result.unlikeBaked).toBeLessThan(6);
    expect(result.withoutNormals).toBeLessThan(6);
    expect(result.instances.slice(0, 2)).toEqual([2, 3]);
    expect(Math.abs(result.instances[2] - (Math.sqrt(Math.PI) * result.radius) / 2)).toBeLessThan(0.1);
  });

  testWithModels(
    "the public models swell all round, evenly and as balloons, and are drawn as bake() says",
    async () => {
      const results = await run(async (stage) => {
        const { captureBaked, flatScene, inflate, isDrawn, outlineDifference, unlit } = helpers.inflate;
        const scene = await flatScene(stage);
        const files =
          `Box.glb BoxInterleaved.glb TriangleWithoutIndices/TriangleWithoutIndices.gltf SimpleSparseAccessor.gltf
        MeshPrimitiveModes.gltf Fox/Fox.gltf CesiumMan.glb AnimatedMorphCube.glb NegativeScaleTest.glb SimpleInstancing.glb
        AnimatedMorphCubeQuantized/AnimatedMorphCubeQuantized.gltf CesiumMilkTruck/CesiumMilkTruck.gltf UnlitTest/UnlitTest.gltf
        AlphaBlendModeTest.glb KenneyCharacter/character.glb KayKitHome/building_home_A_blue.gltf`.split(/\s+/);
        const results = {};
        for (const file of files) {
          // Only one file needs its materials, for their fill modes.
          const pluginOptions = { gltf: { skipMaterials: !file.includes("Modes") } };
          const model = await BABYLON.LoadAssetContainerAsync(`/models/${file}`, scene, { pluginOptions });
          model.addAllToScene();
          for (const group of model.animationGroups) group.stop();
          model.animationGroups[0]
            ?.start()
            .goToFrame(0.3 * model.animationGroups[0].to)
            .pause();
          for (const mesh of model.meshes.filter(({ geometry, isAnInstance }) => geometry && !isAnInstance)) {
            const fillMode = mesh.material?.fillMode ?? 0;
            mesh.material = Object.assign(unlit(), { fillMode, backFaceCulling: false });
            // Points and lines are to be skipped, and WebGPU has no fans.
            const undrawable = (fillMode > 1 && fillMode < 7) || (fillMode === 8 && stage.backEnd === "webgpu");
            mesh.isVisible = !undrawable;
          }
          const root = Object.assign(model.meshes[0], { parent: new BABYLON.TransformNode("turn") });
          for (const mesh of model.meshes) mesh.alwaysSelectAsActiveMesh = true;
          for (const mesh of model.meshes) if (mesh.skeleton) mesh.refreshBoundingInfo({ applySkeleton: true });
          root.parent.rotation.set(-0.4, 2.6, 0);
          root.parent.computeWorldMatrix(true);
          const { min, max } = root.getHierarchyBoundingVectors();
          root.parent.scaling.setAll(9 / Math.max(max.x - min.x, max.y - min.y));
          root.parent.position = min.add(max).scale(-0.5 * root.parent.scaling.x);

          const before = await stage.capture(scene);
          const behavior = inflate(root, 0.4);
          results[file] = { warnings: stage.takeMessages().length, area: before.count(isDrawn), shapes: [] };
          for (const roundness of [0, 1]) {
            behavior.roundness = roundness;
            const after = await stage.capture(scene);
            results[file].shapes.push({
              gained: after.count((rgb, x, y) => isDrawn(rgb) && !isDrawn(before.at(x, y))),
              lost: before.count((rgb, x, y) => isDrawn(rgb) && !isDrawn(after.at(x, y))),
              unlikeBaked: outlineDifference(after, await captureBaked(stage, behavior)),
            });
          }
          model.dispose();
        }
        return results;
      });
      for (const [file, { warnings, area, shapes }] of Object.entries(results)) {
        // An open sheet moves rather than grows.
        const hasSheets = /Triangle|Sparse|Modes|AlphaBlend|NegativeScale/.test(file);
        expect([file, warnings]).toEqual([file, file.includes("Modes") ? 4 : 0]);
        shapes.forEach(({ gained, lost, unlikeBaked }, roundness) => {
          const faults = {
            gained: gained < 60,
            lost: !hasSheets && lost > roundness * 0.01 * area,
            unlikeBaked: unlikeBaked > 8,
          };
          expect([file, roundness, Object.keys(faults).filter((name) => faults[name])]).toEqual([file, roundness, []]);
        });
      }
    },
  );
});
