import { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { ShatterBehavior } from "./shatterBehavior.js";

/** The ids of the meshes that the next frame draws. */
async function drawnIn(scene) {
  await scene.whenReadyAsync();
  scene.render();
  const render = jest.spyOn(Mesh.prototype, "render");
  scene.render();
  const ids = [...new Set(render.mock.contexts.map(({ id }) => id))].sort();
  render.mockRestore();
  return ids;
}

const countsOf = (scene) => ["meshes", "geometries", "textures", "materials"].map((list) => scene[list].length);

describe.each([{ shardSize: 0.5 }, { shardSize: 0.5, solid: true }, { pattern: "glass" }])("with %j", (options) => {
  async function setUp(progress = 0.1) {
    const scene = createNullScene();
    const material = scene.defaultMaterial;
    const empty = countsOf(scene);
    const box = Object.assign(CreateBox("box", {}, scene), { material });
    const shatter = new ShatterBehavior({ ...options, progress });
    box.addBehavior(shatter);
    await drawnIn(scene);
    return { scene, box, shatter, empty };
  }

  test("clones and instances of a broken mesh, and their clones, are whole, and break by themselves", async () => {
    const { scene, box, shatter, empty } = await setUp();
    const instance = box.createInstance("instance");
    const copies = [box.clone("clone"), instance, instance.clone("second"), box.instantiateHierarchy()];
    for (const copy of copies) expect(copy.getBoundingInfo().maximum.asArray()).toEqual([0.5, 0.5, 0.5]);
    expect(await drawnIn(scene)).toEqual(["box", "box shards", "clone.box"]);
    instance.addBehavior(new ShatterBehavior({ ...options, progress: 0.1 }));
    shatter.rewind();
    expect(await drawnIn(scene)).toEqual(["box", "clone.box", "instance shards"]);
    expect(instance.clone("third").getBoundingInfo().maximum.asArray()).toEqual([0.5, 0.5, 0.5]);
    box.dispose();
    expect(await drawnIn(scene)).toEqual(["clone.box"]);
    copies[0].dispose();
    expect(countsOf(scene)).toEqual(empty);
  });

  test.each([
    ["disabled", (box, on) => box.setEnabled(on)],
    ["invisible", (box, on) => (box.isVisible = on)],
    ["out of the scene", (box, on) => box.getScene()[on ? "addMesh" : "removeMesh"](box)],
  ])("a pool that keeps a mesh %s uses it again elsewhere, and nothing piles up", async (_, show) => {
    const { scene, box, shatter } = await setUp();
    const counts = countsOf(scene);
    for (const x of [1, -1]) {
      show(box, false);
      expect(await drawnIn(scene)).toEqual([]);
      shatter.rewind();
      box.position.x = x;
      box.rotation.y = x;
      show(box, true);
      Object.assign(shatter, { progress: 0.001, origin: new Vector3(x, 0.1, -0.5) });
      expect(await drawnIn(scene)).toEqual(["box shards"]);
      expect(box.getBoundingInfo().boundingBox.centerWorld.x).toBeCloseTo(x, 0);
    }
    expect(countsOf(scene)).toEqual(counts);
  });

  test("a mesh that is attached at no size breaks once it has grown", async () => {
    const { scene, box, shatter } = await setUp(0);
    shatter.detach();
    box.scaling.setAll(0);
    shatter.attach(box);
    box.scaling.setAll(1);
    shatter.progress = 0.1;
    expect(await drawnIn(scene)).toEqual(["box shards"]);
  });

  test.each([0, 0.1])(
    "a level that is swept into a container at %d is unloaded, copied and reloaded",
    async (progress) => {
      const { scene, box, shatter } = await setUp(progress);
      const camera = scene.activeCamera;
      const level = new AssetContainer(scene);
      level.moveAllFromScene({ cameras: [camera] });
      expect(await drawnIn(scene)).toEqual([]);
      const copy = level.instantiateModelsToScene((name) => `copied ${name}`, false, { doNotInstantiate: true });
      expect(copy.rootNodes.map(({ name }) => name)).toEqual(["copied box"]);
      expect(await drawnIn(scene)).toEqual([copy.rootNodes[0].id]);
      copy.dispose();
      level.addAllToScene();
      shatter.progress = 0.1;
      expect(await drawnIn(scene)).toEqual(["box shards"]);
      expect(scene.meshes).toHaveLength(2);
      const { geometry } = box;
      level.dispose();
      // Babylon itself lists the geometry of a mesh twice, once that has been copied out of a container.
      scene.geometries = scene.geometries.filter((listed) => listed !== geometry);
      expect([box.isDisposed(), await drawnIn(scene), countsOf(scene)]).toEqual([true, [], [0, 0, 0, 0]]);
    },
  );

  test("a broken mesh is saved whole and alone, and found by its name and ids", async () => {
    const { scene, box } = await setUp();
    const saved = SceneSerializer.Serialize(scene);
    expect([saved.meshes.length, saved.geometries.vertexData.length]).toEqual([1, 1]);
    expect(saved.materials.filter(({ name }) => /interior/.test(name))).toEqual([]);
    scene.removeMesh(box);
    scene.addMesh(box);
    const found = [scene.getMeshByName("box"), scene.getMeshById("box"), scene.getMeshByUniqueId(box.uniqueId)];
    expect(found.map((mesh) => mesh === box)).toEqual([true, true, true]);
  });

  test.each([0.004, 1e-300, 5e-324])(
    "a shardSize of %d is refused with the limit, and a size that does",
    (shardSize) => {
      const box = CreateBox("box", {}, createNullScene());
      const attach = () => new ShatterBehavior({ ...options, shardSize }).attach(box);
      expect(attach).toThrow(RangeError);
      expect(attach).toThrow(/limits? (of|are) 100?,000.*Use a shardSize of 0\.0\d+ or more/);
      expect(countsOf(box.getScene()).slice(0, 3)).toEqual([1, 1, 0]);
    },
  );
});

test("the size that a refusal names is accepted", () => {
  const rod = CreateBox("rod", { size: 0.001, height: 1 }, createNullScene());
  const attach = (shardSize) => new ShatterBehavior({ solid: true, shardSize }).attach(rod);
  let advice;
  try {
    attach(1e-5);
  } catch (error) {
    advice = Number(/of ([\d.]+) or more/.exec(error.message)[1]);
  }
  expect(() => attach(advice / 2)).toThrow(RangeError);
  attach(advice);
});

test("clones of a solid share their chunks, and one that has only moved is not cut again", async () => {
  const scene = createNullScene();
  const [first, second] = [0, 1].map((index) => {
    const root = scene.meshes[0]?.clone("clone") ?? CreateBox("box", {}, scene);
    if (index === 0) root.createInstance("top").setParent(root).position.set(0.2, 0.7, 0);
    return root;
  });
  const behaviors = [first, second].map((root) => {
    const behavior = new ShatterBehavior({ solid: true });
    root.addBehavior(behavior);
    return behavior;
  });
  const geometries = [...scene.geometries];
  expect(geometries).toHaveLength(3);
  second.position.set(30, 2, -7);
  second.rotation.set(1, 2, 3);
  behaviors[1].progress = 0.1;
  await drawnIn(scene);
  expect(scene.geometries.map((geometry) => geometries.includes(geometry))).toEqual([true, true, true]);
});

test("interiorMaterial is live, and is let go of when it is disposed", async () => {
  const scene = createNullScene();
  const shatter = new ShatterBehavior({ solid: true, progress: 0.1 });
  Object.assign(CreateBox("box", {}, scene), { material: new StandardMaterial("paint") }).addBehavior(shatter);
  const materials = async () => {
    await drawnIn(scene);
    return scene.getMeshById("box shards").subMeshes.map((subMesh) => subMesh.getMaterial().name);
  };
  expect(await materials()).toEqual(["paint interior", "paint"]);
  shatter.interiorMaterial = new StandardMaterial("stone");
  expect(await materials()).toEqual(["stone", "paint"]);
  shatter.interiorMaterial.dispose();
  expect([await materials(), shatter.interiorMaterial]).toEqual([["paint interior", "paint"], null]);
});

test("bake() says what is wrong when it is not attached or would make too many meshes", () => {
  const shatter = new ShatterBehavior({ shardSize: 0.02 });
  expect(() => shatter.bake()).toThrow(/needs the behavior to be attached/);
  shatter.attach(CreateBox("box", {}, createNullScene()));
  expect(() => shatter.bake()).toThrow(/limit of 10,000/);
  expect(shatter.getScene().meshes).toHaveLength(2);
});
