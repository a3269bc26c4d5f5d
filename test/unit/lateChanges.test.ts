import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround, CreateGroundVertexData } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { InflateBehavior, RainSystem } from "../../src/index.js";
import { createNullScene } from "../harness/nullScene.js";

/** A roof 20 m from the origin, among so many meshes that the sweep does not reach it. */
function createLevel(prepare = (_roof) => {}) {
  const scene = createNullScene();
  for (let index = 0; index < 500; index++) new Mesh("idle", scene);
  const roof = Object.assign(CreateGround("roof", { width: 4, height: 4 }, scene), { position: new Vector3(20, 3, 0) });
  roof.computeWorldMatrix(true);
  prepare(roof);
  const rain = new RainSystem({ maxDrops: 30 });
  rain.attach(scene);
  scene.render();
  scene.render();
  const exposure = () => rain.exposureAt(Vector3.Zero());
  expect(exposure()).toBe(1);
  return { scene, roof, exposure };
}

const widen = (roof) => CreateGroundVertexData({ width: 60, height: 60 }).applyToMesh(roof);

test.each(
  Object.entries({
    "a frozen roof is rebuilt": [
      (roof) => roof.freezeWorldMatrix(),
      (roof) => (widen(roof), roof.refreshBoundingInfo()),
    ],
    "a roof moves without its bounds": [(roof) => (roof.doNotSyncBoundingInfo = true), (roof) => (roof.position.x = 0)],
    "an instance's source is rebuilt": [(roof) => (roof.createInstance("copy"), (roof.position.x = 200)), widen],
    "a roof comes while the scene's list is reordered": [
      () => {},
      (roof) => {
        const { meshes } = roof.getScene();
        roof.clone("new").position.x = 0;
        meshes.push(meshes.shift());
      },
    ],
    "a roof moves after a frame has thrown": [
      () => {},
      (roof) => {
        roof.getScene().onAfterDrawPhaseObservable.addOnce(() => JSON.parse(""));
        expect(() => roof.getScene().render()).toThrow(SyntaxError);
        roof.position.x = 0;
      },
    ],
  }),
)("exposureAt is right at once when %s", (_what, [prepare, change]) => {
  const { roof, exposure } = createLevel(prepare);
  change(roof);
  expect(exposure()).toBe(0);
});

test("a roof that shares the sky's material still writes depth and shelters", () => {
  const { scene, roof, exposure } = createLevel();
  const sky = CreateSphere("skyDome", { diameter: 1000, segments: 4, sideOrientation: Mesh.BACKSIDE }, scene);
  roof.material = sky.material = Object.assign(new StandardMaterial("palette", scene), { disableLighting: true });
  roof.material.forceDepthWrite = true;
  roof.position.x = 0;
  const seen = {};
  for (const mesh of [sky, roof]) {
    mesh.alwaysSelectAsActiveMesh = true;
    mesh.onBeforeRenderObservable.add(
      () => (seen[mesh.name] = [mesh.getEngine().depthCullingState.depthMask, mesh.material.forceDepthWrite]),
    );
  }
  scene.onBeforeDrawPhaseObservable.add(() => (seen.exposure = exposure()));
  scene.render();
  expect(seen).toEqual({ skyDome: [false, false], roof: [true, true], exposure: 0 });
});

test("a node material that is disposed while it is rebuilt leaves the scene ready", async () => {
  const scene = createNullScene();
  const material = NodeMaterial.CreateDefault("graph", scene);
  await new Promise((resolve) => material.onBuildObservable.addOnce(resolve));
  const box = Object.assign(CreateBox("box", {}, scene), { material });
  box.addBehavior(new InflateBehavior({ amount: 0.1 }));
  expect(material.buildIsInProgress).toBe(true);
  box.dispose(false, true);
  expect(scene.isReady()).toBe(true);
});
