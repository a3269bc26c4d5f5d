import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("what a game does with its meshes", ({ run }) => {
  test("copies of an inflated mesh are drawn at rest, however they are made, and can take a behavior", async () => {
    const sides = await run(async (stage) => {
      const { flatScene, inflate, sidesOfThirds, unlit } = helpers.inflate;
      const scene = await flatScene(stage);
      const source = Object.assign(BABYLON.CreateBox("box"), { material: unlit() });
      const instance = source.createInstance("instance");
      source.position.x = -5;
      inflate(source, 0.5);
      inflate(instance, 1);
      await stage.capture(scene);
      const container = new BABYLON.AssetContainer(scene);
      container.meshes.push(source);
      container.rootNodes.push(source);
      const copiers = {
        clone: () => source.clone("copy"),
        instance: () => source.createInstance("copy"),
        cloneOfInstance: () => instance.clone("copy"),
        cloneOfThat: () => {
          const first = instance.clone("first");
          first.setEnabled(false);
          return first.clone("copy");
        },
        hierarchy: () => instance.instantiateHierarchy(),
        containerWithMaterials: () => container.instantiateModelsToScene(undefined, true).rootNodes[0],
        inMidFrame: () => {
          let copy;
          scene.onBeforeActiveMeshesEvaluationObservable.addOnce(() => (copy = instance.clone("copy")));
          stage.render(scene);
          return copy;
        },
      };
      const sides = {};
      for (const [name, make] of Object.entries(copiers)) {
        const copy = make();
        copy.position.x = 5;
        copy.setEnabled(true);
        sides[name] = sidesOfThirds(await stage.capture(scene));
        inflate(copy, 1.5);
        sides[name].push(...sidesOfThirds(await stage.capture(scene)));
        copy.dispose();
      }
      return sides;
    });
    expect(sides).toEqual(Object.fromEntries(Object.keys(sides).map((name) => [name, [2, 3, 1, 2, 3, 4]])));
  });

  test("each instance keeps its own amount at a level of detail, also one added later, and with its source unloaded", async () => {
    const sides = await run(async (stage) => {
      const { flatScene, inflate, sidesOfThirds, unlit } = helpers.inflate;
      const scene = await flatScene(stage);
      const box = (size) => Object.assign(BABYLON.CreateBox("box", { size }), { material: unlit() });
      const source = box(1);
      const [middle, right] = [0, 5].map((x) =>
        Object.assign(source.createInstance("copy"), { position: new BABYLON.Vector3(x, 0, 0) }),
      );
      source.position.x = -5;
      const behaviors = [inflate(source, 0.5), inflate(middle, 1)];
      const sides = [];
      const look = async () => sides.push(sidesOfThirds(await stage.capture(scene)));
      await look();
      // A flat view counts as being as far away as its near plane.
      source.addLODLevel(0.01, box(2));
      await look();
      behaviors[0].dispose();
      scene.removeMesh(source);
      inflate(right, -0.5);
      await look();
      behaviors[1].enabled = false;
      await look();
      return sides;
    });
    expect(sides).toEqual([
      [2, 3, 1],
      [3, 4, 2],
      [0, 4, 1],
      [0, 2, 1],
    ]);
  });

  test("a level takes its puddle, wetness and balloon along when it is unloaded or pooled, and brings them back", async () => {
    const differences = await run(async (stage) => {
      const scene = await stage.scene();
      const { ground, box } = helpers.effects.addProps(scene);
      const root = (ground.parent = box.parent = new BABYLON.TransformNode("level"));
      const level = new BABYLON.AssetContainer(scene);
      level.meshes.push(ground, box);
      level.transformNodes.push(root);
      level.removeAllFromScene();
      const empty = await stage.capture(scene);
      ground.addBehavior(new CLOUDBURST.PuddleDecal({ size: 4, timeScale: 0, quality: "low" }));
      root.addBehavior(new CLOUDBURST.WetSurfaces({ wetness: 1, timeScale: 0, quality: "low" }));
      box.addBehavior(new CLOUDBURST.InflateBehavior({ amount: 0.3 }));
      const differences = { notYetAdded: (await stage.capture(scene)).countDifferent(empty) };
      level.addAllToScene();
      const loaded = await stage.capture(scene);
      const ways = {
        container: [() => level.removeAllFromScene(), () => level.addAllToScene()],
        list: [
          () => level.meshes.forEach((mesh) => scene.removeMesh(mesh)),
          () => level.meshes.forEach((mesh) => scene.addMesh(mesh)),
        ],
        pool: [() => root.setEnabled(false), () => root.setEnabled(true)],
      };
      for (const [name, [leave, comeBack]] of Object.entries(ways)) {
        leave();
        differences[`${name} gone`] = stage.frame(scene).countDifferent(empty);
        comeBack();
        // The pools' map of the ground follows a frame later.
        await stage.capture(scene);
        differences[`${name} back`] = (await stage.capture(scene)).countDifferent(loaded, 2);
      }
      root.setEnabled(false);
      const copy = root.clone("copy");
      copy.setEnabled(true);
      const copied = await stage.capture(scene);
      level.dispose();
      differences.copyIsPlain = (await stage.capture(scene)).countDifferent(copied, 2);
      differences.meshesLeft = scene.meshes.length - 2;
      return { ...differences, shown: Number(loaded.countDifferent(copied, 8) < 5000) };
    });
    expect(Object.entries(differences).filter(([, pixels]) => pixels !== 0)).toEqual([]);
  });

  test("an exception from the user's code, in any pass, leaves nothing behind", async () => {
    const wrong = await run(async (stage) => {
      const { scene, storm, inflate, puddle } = await helpers.yard.createWorld(stage);
      const mesh = inflate.attachedNode;
      await stage.capture(scene);
      // From here on it counts as a thing on the move.
      for (let frame = 0; frame < 10; frame++) {
        mesh.position.y += 1e-6;
        stage.render(scene);
      }
      const before = await stage.capture(scene);
      let callsLeft = -1;
      const trap = () => {
        if (callsLeft-- === 0) throw new Error("the user's");
        return false;
      };
      // The shelter maps, the mirror and the camera each draw the mesh and ask the filters.
      const traps = {
        beforeDraw: () => mesh.onBeforeDrawObservable.add(trap),
        beforeRender: () => mesh.onBeforeRenderObservable.add(trap),
        reflectionExclude: () => (puddle.reflectionExclude = trap),
        shelterExclude: () => (storm.rain.shelterExclude = trap),
        afterCamera: () => scene.onAfterCameraRenderObservable.add(trap),
      };
      const wrong = {};
      const lights = () => scene.lights.map((light) => light.intensity).join();
      const ownLights = lights();
      for (const [name, set] of Object.entries(traps)) {
        set();
        for (let call = 0; call < (name === "beforeDraw" ? 4 : 1); call++) {
          callsLeft = call;
          try {
            for (let frame = 0; frame < 4; frame++) {
              mesh.position.y += 1e-6;
              stage.render(scene);
            }
            callsLeft = -1;
            wrong[`${name} ${call}`] = "did not throw";
          } catch {
            scene.getEngine().endFrame();
          }
          if (lights() !== ownLights || !mesh.material.backFaceCulling) wrong[`${name} ${call}`] = "kept an override";
          const pixels = stage.frame(scene).countDifferent(before, 8);
          if (pixels > 20) wrong[`${name} ${call}`] = pixels;
        }
        mesh.onBeforeDrawObservable.clear();
        mesh.onBeforeRenderObservable.clear();
        puddle.reflectionExclude = storm.rain.shelterExclude = null;
      }
      return wrong;
    });
    expect(wrong).toEqual({});
  });
});
