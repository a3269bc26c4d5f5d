import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { createNullScene } from "../../../test/harness/nullScene.js";
import { setUnitsPerMeter } from "../../core/units.js";
import { backdropsOf, isSkyBox } from "./skyBoxes.js";
import { setSky } from "./skyMarks.js";

const EYE = new Vector3(0, 1.7, 0);
const lit = (more = {}) => Object.assign(new StandardMaterial("paint"), more);
const unlit = (more = {}) => lit({ disableLighting: true, ...more });
const skyCube = () => ({
  reflectionTexture: Object.assign(new Texture(null), { coordinatesMode: Texture.SKYBOX_MODE }),
});
const dress = (mesh, material, [x, y, z] = [0, 0, 0], more = {}) =>
  Object.assign(mesh, { material, position: new Vector3(x, y, z) }, more);
const box = (width, height = width, depth = width) => MeshBuilder.CreateBox("Cube", { width, height, depth });
const ball = (diameter, more = {}) =>
  MeshBuilder.CreateSphere("Sphere.001", { diameter, segments: 8, sideOrientation: Mesh.BACKSIDE, ...more });
const sheet = (size) => MeshBuilder.CreateGround("Plane", { width: size, height: size });
const town = (size) =>
  Mesh.MergeMeshes([
    sheet(size),
    dress(box(20, size, 20), null, [20, size / 2, 0]),
    dress(box(9, 1, 9), null, [0, 4, 0]),
  ]);

function kindOf(mesh, eye = EYE): string {
  mesh.computeWorldMatrix(true);
  return backdropsOf(mesh.getScene(), eye).includes(mesh) ? "hidden" : isSkyBox(mesh, eye) ? "open" : "solid";
}

beforeEach(() => void createNullScene());

// Clouds take the place of what is hidden, and rain falls through what is open.
test.each([
  [
    "the sky box of Babylon's manual",
    "hidden",
    () => dress(box(100), lit({ diffuseColor: Color3.Black(), ...skyCube() })),
  ],
  ["a model viewer's small sky box", "hidden", () => dress(box(8), unlit(skyCube()))],
  ["a car that mirrors the sky's texture", "solid", () => dress(box(3, 1.4, 2), lit(skyCube()), [0, 0.7, 6])],
  ["that car from inside", "solid", () => dress(box(3, 2, 2), lit(skyCube()), [0, 1, 0])],
  ["a glass tower that mirrors it", "solid", () => dress(box(90, 200, 90), lit(skyCube()), [0, 100, 99])],
  ["a stadium called SkyDome", "solid", () => dress(ball(80, { slice: 0.5 }), lit(), [0, 0, 90], { name: "SkyDome" })],
  ["a sky box that the camera has left", "open", () => dress(box(20), unlit(), [0, 0, 30], { name: "skyBox" })],
  ["a half dome", "hidden", () => dress(ball(1000, { slice: 0.5 }), unlit())],
  ["a finely divided dome", "hidden", () => dress(ball(1000, { segments: 100 }), unlit())],
  [
    "the lid of a sky box in six parts",
    "open",
    () => dress(sheet(1000), lit(), [0, 500, 0], { name: "Skybox_primitive2" }),
  ],
  ["a lit half dome", "open", () => dress(ball(1000, { slice: 0.5 }), lit())],
  ["a squashed dome", "hidden", () => dress(ball(1000, { diameterY: 400 }), unlit())],
  [
    "a two-sided, shallow cap above the eye",
    "hidden",
    () => dress(ball(2000, { slice: 0.25, sideOrientation: Mesh.DOUBLESIDE }), unlit(), [0, -690, 0]),
  ],
  [
    "a half dome from a file with Z up",
    "hidden",
    () =>
      dress(ball(1000, { slice: 0.5 }).bakeTransformIntoVertices(Matrix.RotationX(Math.PI / 2)), unlit(), undefined, {
        rotation: new Vector3(-Math.PI / 2, 0, 0),
      }),
  ],
  ["a see-through sheet of clouds", "open", () => dress(sheet(2000), lit({ alpha: 0.4 }), [0, 300, 0])],
  ["a small cloud by that name", "open", () => dress(ball(40), lit(), [0, 120, 0], { name: "Cloud.003" })],
  ["a wide, solid deck high up", "solid", () => dress(sheet(400), lit(), [0, 300, 0])],
  ["a wide glass roof", "solid", () => dress(sheet(300), lit({ alpha: 0.4 }), [0, 20, 0])],
  ["a stadium's dome", "solid", () => dress(ball(220, { slice: 0.5 }), lit())],
  ["a baked town in one mesh", "solid", () => dress(town(240), unlit())],
  [
    "a baked valley",
    "solid",
    () => dress(ball(600, { slice: 0.5 }), unlit(), [0, 299, 0], { rotation: new Vector3(Math.PI, 0, 0) }),
  ],
  [
    "a lit cave of several materials",
    "open",
    () => dress(box(240), Object.assign(new MultiMaterial("rock"), { subMaterials: [lit()] })),
  ],
  ["a tiny sky that follows the camera", "hidden", () => dress(box(1), unlit(), undefined, { infiniteDistance: true })],
  ["a moon", "hidden", () => dress(sheet(20), unlit(), [0, 300, 400], { infiniteDistance: true })],
  [
    "a skyline that follows the camera",
    "open",
    () =>
      dress(MeshBuilder.CreateCylinder("ring", { diameter: 900, height: 90, cap: Mesh.NO_CAP }), unlit(), undefined, {
        infiniteDistance: true,
      }),
  ],
])("%s is %s", (_what, kind, build) => {
  expect(kindOf(build())).toBe(kind);
});

test("sizes are in metres", () => {
  const dome = dress(ball(1000, { slice: 0.5 }), unlit());
  setUnitsPerMeter(dome.getScene(), 100);
  expect(kindOf(dome, EYE.scale(100))).toBe("solid");
});

test("setSky overrules the guess either way, the nearest mark counts, and null takes it back", () => {
  const root = new TransformNode("root");
  const [card, dome] = [
    dress(sheet(4), lit(), [0, 9, 0]),
    dress(ball(1000), unlit(), undefined, { infiniteDistance: true }),
  ];
  card.parent = dome.parent = root;
  const kinds = () => [card, dome].map((mesh) => kindOf(mesh));
  expect(kinds()).toEqual(["solid", "hidden"]);
  setSky(root, true);
  setSky(dome, false);
  expect(kinds()).toEqual(["hidden", "solid"]);
  setSky(root, null);
  setSky(dome, null);
  expect(kinds()).toEqual(["solid", "hidden"]);
  expect(() => setSky(root.getScene(), true)).toThrow(/setSky: the first argument must be a node/);
  for (const bad of ["yes", undefined])
    expect(() => setSky(root, bad)).toThrow(/setSky: isSky must be true or false, or null/);
});
