import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { OpenPBRMaterial } from "@babylonjs/core/Materials/PBR/openpbrMaterial.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { PBRMetallicRoughnessMaterial } from "@babylonjs/core/Materials/PBR/pbrMetallicRoughnessMaterial.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateLines } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { drawnShapeVersion } from "../deform/drawnShape.js";
import { InflateBehavior, InflateBlock, InflateMaterialPlugin } from "../index.js";

let scene: Scene;
beforeEach(() => {
  scene = createNullScene();
  // OpenPBRMaterial complains of the version that NullEngine gives.
  jest.spyOn(scene.getEngine(), "webGLVersion", "get").mockReturnValue(2);
});

function inflate(node: TransformNode, options: object = { amount: 0.5 }): InflateBehavior {
  const behavior = new InflateBehavior(options);
  behavior.attach(node);
  return behavior;
}

const reachOf = (mesh) => mesh.getBoundingInfo().boundingBox.maximumWorld.x;

describe("InflateBehavior", () => {
  test("bounds follow the amount in world units, survive a refresh, and return when disabled or detached", async () => {
    const box = CreateBox("box");
    box.scaling.setAll(4);
    const clone = box.clone("clone");
    const behavior = inflate(box);
    await behavior.whenReadyAsync();
    const instance = box.createInstance("instance");
    instance.computeWorldMatrix(true);
    expect([box, clone, instance].map(reachOf)).toEqual([2.5, 2, 2]);
    box.refreshBoundingInfo();
    scene.render();
    scene.render();
    expect(reachOf(box)).toBe(2.5);
    behavior.enabled = false;
    expect([reachOf(box), scene.textures.length]).toEqual([2, 0]);
    Object.assign(behavior, { enabled: true, amount: 1 });
    expect(reachOf(box)).toBe(3);
    behavior.detach();
    expect([reachOf(box), scene.textures.length]).toEqual([2, 0]);
  });

  test.each([0.05, 0.2, 2, -2])("the bounds hold a balloon at an amount of %s", (amount) => {
    const box = CreateBox("box", { width: 2, height: 0.1 });
    const [baked] = inflate(box, { amount, roundness: 1 }).bake();
    const room = box.getBoundingInfo().maximum.subtract(baked.getBoundingInfo().maximum);
    expect(Math.min(...room.asArray())).toBeGreaterThan(-1e-5);
  });

  test("weight is not asked again until it is set again", () => {
    const weight = jest.fn(() => 1);
    const behavior = inflate(CreateBox("box"), { weight });
    Object.assign(behavior, { roundness: 1, directions: "normals", enabled: false });
    behavior.enabled = true;
    expect(weight).toHaveBeenCalledTimes(24);
    behavior.weight = () => weight();
    expect(weight).toHaveBeenCalledTimes(48);
  });

  test("shared geometry is never written to, even for a balloon", () => {
    const box = CreateBox("box");
    const before = JSON.stringify([box.geometry!.serializeVerticeData(), box.getVerticesDataKinds()]);
    inflate(box, { amount: 1, roundness: 1 });
    scene.render();
    expect(JSON.stringify([box.geometry!.serializeVerticeData(), box.getVerticesDataKinds()])).toBe(before);
  });

  test("it follows new vertices, levels of detail and disposed parts", () => {
    const root = new TransformNode("root");
    const [box, doomed, detail] = [CreateBox("box"), CreateBox("doomed"), CreateBox("detail")];
    box.parent = doomed.parent = root;
    doomed.position.x = 5;
    box.addLODLevel(50, detail);
    const behavior = inflate(root);
    doomed.dispose();
    box.bakeTransformIntoVertices(Matrix.Scaling(3, 3, 3));
    scene.render();
    scene.render();
    expect([reachOf(box), behavior.bake().map(reachOf), drawnShapeVersion(detail) > 0]).toEqual([2, [2], true]);
  });

  test("bake() gives each instance and thin instance in its place, with its material", () => {
    const root = new TransformNode("root");
    const [box, thin] = [CreateBox("box"), CreateBox("thin")];
    const instance = box.createInstance("instance");
    box.material = thin.material = new StandardMaterial("shared");
    instance.parent = thin.parent = root;
    instance.position.x = 10;
    box.clone("switched off", root).setEnabled(false);
    scene.getEngine().getCaps().instancedArrays = true;
    thin.thinInstanceAdd([Matrix.Translation(20, 0, 0), Matrix.Scaling(4, 1, 1)]);
    const baked = inflate(root).bake();
    expect(baked.map((mesh) => (mesh.computeWorldMatrix(true), reachOf(mesh)))).toEqual(
      [21, 2.5, 11].map((x) => expect.closeTo(x)),
    );
    expect(baked.every((mesh) => mesh.material === box.material && !mesh.parent)).toBe(true);
    expect(() => new InflateBehavior().bake()).toThrow(/needs the behavior to be attached/);
  });

  test("what cannot be served is skipped with one warning each", async () => {
    const root = CreateBox("box");
    CreateLines("wire", { points: [Vector3.Zero(), Vector3.One()] }).parent = root;
    await inflate(root).whenReadyAsync();
    inflate(new Mesh("empty"));
    root.getChildren()[0].dispose();
    inflate(root);
    scene.render();
    const patterns = [/"wire" has no triangles/, /"empty" has no geometry/, /"box" is under another InflateBehavior/];
    expect(takeMessages()).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  });

  test("over 2,000,000 triangles are refused, and nothing is left behind", () => {
    const box = CreateBox("box");
    box.subMeshes[0].indexCount = 3 * 2_000_001;
    const behavior = new InflateBehavior();
    expect(() => behavior.attach(box)).toThrow(/InflateBehavior: 2,000,001 triangles are over the limit of 2,000,000/);
    expect([behavior.attachedNode, scene.textures]).toEqual([null, []]);
  });

  test("a graph gets its own blocks and links back, even if detached in the middle of its build", async () => {
    const material = NodeMaterial.CreateDefault("graph", scene);
    const box = Object.assign(CreateBox("box"), { material });
    await scene.whenReadyAsync();
    const describeGraph = () =>
      material.attachedBlocks.map((block) => block.inputs.map((input) => input.sourceBlock?.name));
    const before = describeGraph();
    const behavior = inflate(box);
    await behavior.whenReadyAsync();
    expect(material.attachedBlocks.some((block) => block instanceof InflateBlock)).toBe(true);
    behavior.detach();
    behavior.attach(box);
    behavior.detach();
    await scene.whenReadyAsync();
    expect(describeGraph()).toEqual(before);
  });

  test.each([StandardMaterial, PBRMaterial, OpenPBRMaterial])(
    "a clone of a material that it uses is not inflated (%#)",
    (Type) => {
      const material = new Type("material", scene);
      inflate(Object.assign(CreateBox("box"), { material }));
      expect(material.clone("clone").pluginManager?.getPlugin("InflateMaterialPlugin")?.isEnabled).toBeFalsy();
    },
  );
});

describe("InflateMaterialPlugin", () => {
  test.each([StandardMaterial, PBRMaterial, PBRMetallicRoughnessMaterial, OpenPBRMaterial])(
    "is one to a material (%#)",
    (Type) => {
      const material = new Type("material", scene);
      inflate(Object.assign(CreateBox("box"), { material }));
      const plugin = new InflateMaterialPlugin(material, { amount: 0.2 });
      expect(new InflateMaterialPlugin(material, { amount: 0.3 })).toBe(plugin);
      expect(plugin).toMatchObject({ amount: 0.3, isEnabled: true, doNotSerialize: false });
    },
  );

  test("says what to use on a material that cannot host it", () => {
    expect(() => new InflateMaterialPlugin(new NodeMaterial("graph"))).toThrow(/NodeMaterial "graph".*InflateBlock/);
    expect(() => new InflateMaterialPlugin(new MultiMaterial("multi"))).toThrow(/each of its subMaterials/);
    expect(() => new InflateMaterialPlugin(new ShaderMaterial("own", scene, "own"))).toThrow(
      /Use a Standard, PBR or OpenPBR/,
    );
    expect(() => new InflateMaterialPlugin(null)).toThrow(/must be a material, not null/);
  });

  test("a bad option throws and changes nothing", () => {
    const material = new StandardMaterial("material");
    expect(() => new InflateMaterialPlugin(material, { amount: NaN })).toThrow(RangeError);
    expect(() => new InflateMaterialPlugin(material, { size: 1 })).toThrow(/unknown option size/);
    expect(material.pluginManager!.getPlugin("InflateMaterialPlugin")).toBeNull();
    const plugin = new InflateMaterialPlugin(material, { amount: 1 });
    expect(() => (plugin.amount = "2")).toThrow(/InflateMaterialPlugin: amount must be a finite number/);
    expect(plugin.amount).toBe(1);
  });
});
