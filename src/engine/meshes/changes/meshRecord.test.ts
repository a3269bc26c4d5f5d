import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../../../test/harness/nullScene.js";
import { markShapeChanged } from "../shapeVersions.js";
import { FilterWatch } from "./filterWatch.js";
import { meshRecordOf, SWEPT_PER_FRAME } from "./meshRecord.js";
import { selectMeshes } from "./meshTable.js";
import { holdMeshRecord } from "./recordSlot.js";

/** The box comes after so many others that the sweep does not reach it. */
function createLevel() {
  const scene = createNullScene();
  scene.getEngine().getCaps().instancedArrays = true;
  for (let index = 0; index < 20 * SWEPT_PER_FRAME; index++) new Mesh("idle", scene);
  const box = CreateBox("box", {}, scene);
  box.parent = new TransformNode("parent", scene);
  box.material = new StandardMaterial("paint", scene);
  const changes = () => meshRecordOf(scene).update().changesFor(scene);
  expect(changes()).toBeNull();
  return { scene, box, changes };
}

test.each(
  Object.entries({
    moved: (box) => (box.position.x += 1),
    "moved and computed": (box) => ((box.position.x += 1), box.computeWorldMatrix(true)),
    "moved with its parent": (box) => (box.parent.rotation.y = 1),
    "given a frozen matrix": (box) => box.freezeWorldMatrix(Matrix.Translation(1, 0, 0)),
    "given another parent": (box) => (box.parent = new TransformNode("other")),
    hidden: (box) => (box.isVisible = false),
    "faded out": (box) => (box.visibility = 0),
    "disabled with its parent": (box) => box.parent.setEnabled(false),
    "put in another layer": (box) => (box.layerMask = 2),
    "put in another group": (box) => (box.renderingGroupId = 1),
    "given another material": (box) => (box.material = new MultiMaterial("parts")),
    "made clear": (box) => (box.material.alpha = 0),
    "given other vertices": (box) => box.setVerticesData("position", box.getVerticesData("position").map(Math.abs)),
    "given other indices": (box) => box.setIndices([0, 1, 2]),
    "given another geometry": (box) => CreateBox("other", { size: 2 }).geometry.applyToMesh(box),
    "given thin instances": (box) => box.thinInstanceAdd(Matrix.Identity()),
    deformed: markShapeChanged,
    "picked by a list": (box) => new FilterWatch(box.getScene(), Boolean).update([box.parent]),
    "picked by a predicate": (box) => new FilterWatch(box.getScene(), Boolean).update(({ name }) => name === "box"),
    removed: (box) => box.getScene().removeMesh(box),
    "taken off the list by hand": (box) => box.getScene().meshes.pop(),
    disposed: (box) => box.dispose(),
  }),
)("a mesh that is %s is reported at once, and once", (_name, change) => {
  const { box, changes } = createLevel();
  expect(changes().includes(box)).toBe(false);
  change(box);
  expect(changes().filter((mesh) => mesh === box)).toHaveLength(1);
  expect(changes().includes(box)).toBe(false);
});

test("an instance follows its source, and a mesh that replaces another is found", () => {
  const { scene, box, changes } = createLevel();
  scene.meshes[200].dispose();
  const instance = box.createInstance("instance");
  expect(changes().includes(instance)).toBe(true);
  box.material = new StandardMaterial("other", scene);
  expect(changes().includes(instance)).toBe(true);
});

test("a still scene reports only the sweep, which comes to every mesh", () => {
  const { scene, box, changes } = createLevel();
  const seen = new Set();
  for (let frame = 0; frame < 21; frame++) {
    scene.render();
    box.position.x = 0;
    const changed = changes();
    expect(changed).toHaveLength(SWEPT_PER_FRAME);
    for (const mesh of changed) seen.add(mesh);
  }
  expect(seen.size).toBe(scene.meshes.length);
});

test("a table that was not read for longer than the log lasts still drops what has gone", () => {
  const { scene, box } = createLevel();
  const table = selectMeshes(scene, ({ name }) => name === "box").update();
  expect(table.rows.size).toBe(1);
  box.dispose();
  for (let frame = 0; frame < 800; frame++) {
    scene.render();
    meshRecordOf(scene).update();
  }
  expect(table.update().rows.size).toBe(0);
});

test("a table loses no change to an exception", () => {
  const { scene, box } = createLevel();
  const isShown = jest.fn((mesh) => mesh === box && mesh.isVisible);
  const table = selectMeshes(scene, isShown).update();
  box.isVisible = false;
  isShown.mockImplementationOnce(() => JSON.parse("{"));
  expect(() => table.update()).toThrow();
  expect(table.update().rows.size).toBe(0);
});

test("the record leaves a mesh's matrix free to change, and no observer behind", () => {
  const { scene, box, changes } = createLevel();
  box.position.x = 1;
  changes();
  box.position.x = 2;
  expect(box.getAbsolutePosition().x).toBe(2);
  holdMeshRecord(scene)();
  expect([box.onAfterWorldMatrixUpdateObservable.hasObservers(), scene.onMeshRemovedObservable.hasObservers()]).toEqual(
    [false, false],
  );
});
