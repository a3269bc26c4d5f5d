import { describeOnBackEnds, testWithModels } from "../harness/backEnds.js";
import { expectSlid } from "./expectSlid.js";

describeOnBackEnds("shattered models", ({ run }) => {
  test("a mesh outside the view shatters into it; instances, thin instances and frozen scenes break too", async () => {
    expectSlid(
      await run(async (stage) => {
        const { flatScene, matte, slide } = helpers.shatter;
        const { Color4, Matrix, Vector3 } = BABYLON;
        const scene = await flatScene(stage);
        new BABYLON.HemisphericLight("sky", new Vector3(0.3, 1, -0.5));
        const box = Object.assign(BABYLON.CreateBox("box"), { material: matte() });
        const up = new Vector3(0, 1.5, 0);
        box.rotation.set(0.5, 0.6, 0);
        box.position.x = -6;
        const results = { outside: await slide(stage, box, new Vector3(6, 0, 0)) };
        box.position.x = -3;
        box.registerInstancedBuffer("instanceColor", 4);
        box.instancedBuffers.instanceColor = new Color4(1, 1, 0, 1);
        const instances = [-1, 1].map((x) =>
          Object.assign(box.createInstance("instance"), { position: new Vector3(x, 0, 0) }),
        );
        instances[0].instancedBuffers.instanceColor = new Color4(0, 1, 1, 1);
        results.instance = await slide(stage, instances[0], up, { shardSize: 0.4 });
        results.source = await slide(stage, box, up);
        const thin = Object.assign(BABYLON.CreateBox("thin"), { material: matte() });
        const places = [0, 1].map((x) =>
          Matrix.Scaling(1, 0.5 + x, 1)
            .multiply(Matrix.RotationX(0.5))
            .multiply(Matrix.Translation(x * 1.5, -1, 0)),
        );
        thin.thinInstanceSetBuffer("matrix", new Float32Array(places.flatMap((place) => [...place.m])));
        thin.thinInstanceSetBuffer("color", new Float32Array([1, 0, 0, 1, 0, 0, 1, 1]), 4);
        thin.position.x = 2;
        results.thin = await slide(stage, thin, up, { shardSize: 0.4 });
        await new Promise((resolve) => scene.freezeActiveMeshes(false, resolve));
        thin.material.freeze();
        results.frozen = await slide(stage, thin, up);
        scene.unfreezeActiveMeshes();
        scene.performancePriority = BABYLON.ScenePerformancePriority.Aggressive;
        scene.autoClear = true;
        results.aggressive = await slide(stage, thin, up);
        return results;
      }),
    );
  });

  test("a mesh with every attribute breaks from its pose, flies in world space, and leaves its clone alone", async () => {
    const { results, untouched } = await run(async (stage) => {
      const { flatScene, matte, slide } = helpers.shatter;
      const { Color3, Matrix, Vector3 } = BABYLON;
      const scene = await flatScene(stage);
      new BABYLON.HemisphericLight("sky", new Vector3(0.3, 1, -0.5));
      const mesh = BABYLON.CreateCylinder("arm", { height: 3, subdivisions: 4, tessellation: 8 });
      const positions = mesh.getVerticesData("position");
      const each = (of) =>
        Array.from({ length: positions.length / 3 }, (_, at) => of(positions[at * 3 + 1] / 3 + 0.5)).flat();
      mesh.setVerticesData(
        "tangent",
        each(() => [0, 1, 0, 1]),
      );
      mesh.setVerticesData(
        "uv2",
        each((height) => [height, 0]),
      );
      mesh.setVerticesData(
        "color",
        each((height) => [1, height, 1, 1]),
      );
      mesh.setVerticesData(
        "matricesIndices",
        each(() => [0, 1, 0, 0]),
      );
      mesh.setVerticesData(
        "matricesWeights",
        each((height) => [1 - height, height, 0, 0]),
      );
      mesh.skeleton = new BABYLON.Skeleton("bones", "bones", scene);
      const elbow = new BABYLON.Bone(
        "elbow",
        mesh.skeleton,
        new BABYLON.Bone("root", mesh.skeleton),
        Matrix.Identity(),
      );
      const target = new BABYLON.MorphTarget("fat", 0.01);
      target.setPositions(positions.map((value, at) => (at % 3 === 0 ? value * 2 : value)));
      (mesh.morphTargetManager = new BABYLON.MorphTargetManager()).addTarget(target);
      const texture = (...bytes) => BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(bytes), 2, 1, scene, false);
      const mapped = Object.assign(matte(), {
        bumpTexture: texture(90, 128, 230, 255, 170, 128, 230, 255),
        diffuseTexture: Object.assign(texture(255, 255, 0, 255, 0, 255, 255, 255), { coordinatesIndex: 1 }),
      });
      mesh.material = Object.assign(new BABYLON.MultiMaterial("two"), { subMaterials: [mapped, matte(Color3.Red())] });
      mesh.subMeshes = [];
      [
        [0, 120],
        [120, mesh.getTotalIndices() - 120],
      ].forEach(([start, count], index) => BABYLON.SubMesh.CreateFromIndices(index, start, count, mesh));
      const clone = Object.assign(mesh.clone("clone"), {
        skeleton: mesh.skeleton.clone("own"),
        morphTargetManager: null,
      });
      clone.position.x = 3;
      mesh.position.x = -2.5;
      mesh.scaling.set(0.8, 1.2, -1);
      const buffers = () =>
        JSON.stringify(clone.getVerticesDataKinds().map((kind) => [kind, clone.getVerticesData(kind)]));
      const before = buffers();
      const pose = (bend) => {
        elbow.setRotation(new Vector3(0, 0, bend));
        target.influence = Math.abs(bend);
      };
      const aside = new Vector3(2.5, 0, 0);
      const results = {
        atRest: await slide(stage, mesh, aside),
        posed: await slide(stage, mesh, aside, {
          shardSize: 0.5,
          attached: () => pose(0.7),
          broken: () => pose((mesh.rotation.z = mesh.position.y = -0.9)),
        }),
      };
      return { results, untouched: buffers() === before && mesh.geometry === clone.geometry };
    });
    expectSlid(results, 0.04);
    expect(untouched).toBe(true);
  });

  test("a swapped material, a node material and a shader with bones work; others are named", async () => {
    const { results, refused } = await run(async (stage) => {
      const { flatScene, matte, settled, shatter, slide, unlit } = helpers.shatter;
      const { Color3, Vector3 } = BABYLON;
      const scene = await flatScene(stage);
      const shaderLanguage = Number(scene.getEngine().isWebGPU);
      new BABYLON.HemisphericLight("sky", new Vector3(0.3, 1, -0.5));
      new BABYLON.HemisphericLight("not for the box", Vector3.Down()).includedOnlyMeshes.push(
        new BABYLON.Mesh("other"),
      );
      const box = BABYLON.CreateBox("box");
      box.rotation.set(0.5, 0.6, 0);
      const aside = new Vector3(2, 0, 0);
      scene.lights[1].includedOnlyMeshes.push(box);
      const results = { none: await slide(stage, box, aside) };
      results.swapped = await slide(stage, box, aside, { attached: () => (box.material = matte(Color3.Red())) });
      const graph = new BABYLON.NodeMaterial("graph", scene, { shaderLanguage });
      graph.setToDefault();
      graph.build();
      box.material = graph;
      results.node = await slide(stage, box, aside);
      const source = shaderLanguage
        ? {
            vertexSource: `attribute position: vec3f; uniform world: mat4x4f; uniform viewProjection: mat4x4f;
              #include<bonesDeclaration>
              @vertex fn main(input: VertexInputs) -> FragmentInputs { var finalWorld = uniforms.world;
              #include<bonesVertex>
              vertexOutputs.position = uniforms.viewProjection * finalWorld * vec4f(vertexInputs.position, 1.0); }`,
            fragmentSource: `@fragment fn main(input: FragmentInputs) -> FragmentOutputs { fragmentOutputs.color = vec4f(1.0); }`,
          }
        : {
            vertexSource: `attribute vec3 position; uniform mat4 world; uniform mat4 viewProjection;
              #include<bonesDeclaration>
              void main(void) { mat4 finalWorld = world;
              #include<bonesVertex>
              gl_Position = viewProjection * finalWorld * vec4(position, 1.0); }`,
            fragmentSource: `void main(void) { gl_FragColor = vec4(1.0); }`,
          };
      const inputs = { attributes: ["position"], uniforms: ["world", "viewProjection"], shaderLanguage };
      box.material = new BABYLON.ShaderMaterial("skinned", scene, source, inputs);
      results.shader = await slide(stage, box, aside);

      box.material = unlit();
      shatter(box, { progress: 0.3 });
      const pieces = await settled(stage, scene);
      box.material = new BABYLON.GridMaterial("grid");
      const picture = await settled(stage, scene);
      box.behaviors[0].dispose();
      const whole = await settled(stage, scene);
      return {
        results,
        refused: {
          broke: pieces.countDifferent(whole) > 0,
          changed: picture.countDifferent(whole),
          messages: stage.takeMessages(),
        },
      };
    });
    expectSlid(results);
    expect(refused).toEqual({
      broke: true,
      changed: 0,
      messages: [expect.stringMatching(/"box" stays whole.*GridMaterial "grid".*bones/)],
    });
  });

  test("an inflated model pops from its inflated shape, with no jump", async () => {
    expectSlid(
      await run(async (stage) => {
        const { flatScene, matte, slide } = helpers.shatter;
        await flatScene(stage);
        new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0.3, 1, -0.5));
        const box = Object.assign(BABYLON.CreateBox("box"), { material: matte() });
        box.rotation.set(0.5, 0.6, 0);
        box.scaling.y = 2;
        box.position.x = -2;
        const inflate = new CLOUDBURST.InflateBehavior();
        const aside = new BABYLON.Vector3(4, 0, 0);
        return {
          offset: await slide(stage, box, aside, {
            attached: () => box.addBehavior(Object.assign(inflate, { amount: 0.4 })),
          }),
          round: await slide(stage, box, aside, {
            shardSize: 0.5,
            attached: () => (inflate.roundness = 1),
            broken: () => (inflate.amount = 0.1),
          }),
        };
      }),
    );
  });

  testWithModels("every public model breaks from the picture that it had", async () => {
    const { results, messages } = await run(
      async (stage, files) => {
        const { Vector3 } = BABYLON;
        const scene = await helpers.shatter.flatScene(stage);
        new BABYLON.HemisphericLight("sky", new Vector3(0.3, 1, -0.5));
        const results = {};
        for (const [index, file] of files.entries()) {
          const model = await BABYLON.LoadAssetContainerAsync(`/models/${file}`, scene);
          model.addAllToScene();
          for (const group of model.animationGroups.slice(0, 1))
            group
              .start()
              .pause()
              .goToFrame(group.to * 0.3);
          for (const node of scene.getNodes()) node.computeWorldMatrix(true);
          for (const skeleton of model.skeletons) skeleton.prepare(true);
          for (const mesh of model.meshes) if (mesh.skeleton) mesh.refreshBoundingInfo(true);
          const root = new BABYLON.TransformNode("root");
          const { min, max } = model.meshes[0].getHierarchyBoundingVectors();
          model.meshes[0].parent = root;
          model.meshes[0].position = Vector3.Center(min, max).negate();
          root.scaling.setAll(5 / Vector3.Distance(min, max));
          root.rotation.set(0.2, 2.9, 0);
          root.position.x = -2;
          // Lines and points stay where they are, and the backs of open sheets show once they break.
          const kept = model.meshes.filter((mesh) => [2, 3, 4, 5, 6].includes(mesh.material?.fillMode));
          for (const mesh of kept) mesh.isVisible = false;
          // WebGPU cannot draw a fan at all.
          if (stage.backEnd === "webgpu") model.meshes.find((mesh) => mesh.material?.fillMode === 8)?.setEnabled(false);
          for (const material of model.materials) material.backFaceCulling = !(material.twoSidedLighting = true);
          const options = { shardSize: index % 2 ? 0 : 0.5, thickness: 0 };
          results[file] = await helpers.shatter.slide(stage, root, new Vector3(4, 0, 0), options);
          root.dispose();
          model.dispose();
        }
        return { results, messages: stage.takeMessages() };
      },
      [
        "Box.glb",
        "BoxInterleaved.glb",
        "TriangleWithoutIndices/TriangleWithoutIndices.gltf",
        "SimpleSparseAccessor.gltf",
        "MeshPrimitiveModes.gltf",
        "CesiumMan.glb",
        "Fox/Fox.gltf",
        "AnimatedMorphCube.glb",
        "AnimatedMorphCubeQuantized/AnimatedMorphCubeQuantized.gltf",
        "CesiumMilkTruck/CesiumMilkTruck.gltf",
        "NegativeScaleTest.glb",
        "UnlitTest/UnlitTest.gltf",
        "SimpleInstancing.glb",
        "AlphaBlendModeTest.glb",
        "KenneyCharacter/character.glb",
        "KayKitHome/building_home_A_blue.gltf",
      ],
    );
    expectSlid(results, 0.04);
    expect(messages).toEqual(Array(4).fill(expect.stringMatching(/has no triangles and is skipped/)));
  });
});
