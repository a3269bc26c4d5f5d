import { Constants } from "@babylonjs/core/Engines/constants.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../../test/harness/nullScene.js";
import { exposureAt } from "./exposure.js";

const ORIGIN = new Vector3();

test("is right before any frame, at once after a move, and far from the camera", () => {
  const scene = createNullScene();
  CreateGround("ground", { width: 50, height: 50 }, scene);
  const roof = CreateGround("roof", { width: 2, height: 2 }, scene);
  const parent = (roof.parent = new TransformNode("parent", scene));
  roof.position.y = 3;
  const at = (x: number, y: number) => exposureAt(scene, new Vector3(x, y, 0), null);
  expect([at(0, 0), at(0.99, 1), at(1.01, 0), at(0, 3), at(5, -1)]).toEqual([0, 0, 1, 1, 0]);
  parent.position.x = 10_000;
  expect([at(0, 0), at(10_000, 0)]).toEqual([1, 0]);
  roof.setEnabled(false);
  expect(at(10_000, 0)).toBe(1);
});

test.each([
  ["a hall", 0, (scene) => CreateBox("hall", { width: 120, height: 20, depth: 120 }, scene)],
  ["a cubic room", 0, (scene) => CreateBox("room", { size: 40 }, scene)],
  ["a box around the level", 1, (scene) => CreateBox("box", { size: 100 }, scene)],
  ["a dome around the level", 1, (scene) => CreateSphere("dome", { diameter: 500, segments: 4 }, scene)],
  ["a box that is named a sky", 1, (scene) => CreateBox("skyBox", { size: 20 }, scene)],
  [
    "a small unlit sky",
    1,
    (scene) => {
      const material = Object.assign(new StandardMaterial("unlit", scene), { disableLighting: true });
      CreateBox("box", { size: 40 }, scene).material = material;
    },
  ],
  [
    "a big, tilted slab",
    0,
    (scene) => {
      const slab = CreateGround("slab", { width: 400, height: 400 }, scene);
      slab.position.y = 5;
      slab.rotation.set(0.5, 0, 0.6);
    },
  ],
  [
    "an unlit hall that stands on the ground",
    0,
    (scene) => {
      const hall = CreateBox("hall", { width: 40, height: 32, depth: 40 }, scene);
      hall.material = Object.assign(new StandardMaterial("baked", scene), { disableLighting: true });
      hall.position.y = 14;
    },
  ],
  ["a big cube overhead", 0, (scene) => (CreateBox("cube", { size: 100 }, scene).position.y = 80)],
])("under %s the exposure is %d", (_what, exposure, build) => {
  const scene = createNullScene();
  build(scene);
  expect(exposureAt(scene, ORIGIN, null)).toBe(exposure);
});

const paint = (settings) => Object.assign(new StandardMaterial("paint"), settings);

test.each([
  ["glass", 0, (roof) => (roof.material = paint({ alpha: 0.1 }))],
  [
    "an alpha of 0 that an opaque material ignores",
    0,
    (roof) => (roof.material = paint({ alpha: 0, transparencyMode: 0 })),
  ],
  [
    "a clear part of a MultiMaterial",
    1,
    (roof) => (roof.material = Object.assign(new MultiMaterial("parts"), { subMaterials: [paint({ alpha: 0 })] })),
  ],
  ["a mask that writes no colour", 1, (roof) => (roof.material = paint({ disableColorWrite: true }))],
  ["a beam of light", 1, (roof) => (roof.material = paint({ alpha: 0.3, alphaMode: Constants.ALPHA_ADD }))],
  ["clear vertex colours", 1, (roof) => (roof.setVerticesData("color", new Array(16).fill(0)).hasVertexAlpha = true)],
  ["a roof that has left the scene", 1, (roof) => roof.getScene().removeMesh(roof)],
])("under %s the exposure is %d", (_what, exposure, dress) => {
  const scene = createNullScene();
  const roof = CreateGround("roof", { width: 4, height: 4 }, scene);
  roof.position.y = 3;
  dress(roof);
  expect(exposureAt(scene, ORIGIN, null)).toBe(exposure);
});
