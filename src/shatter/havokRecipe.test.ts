import { readFileSync } from "node:fs";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { worldTriangles } from "../../test/harness/solids.js";
import { samplesOf } from "../../test/package/docSamples.js";
import { ShatterBehavior } from "./shatterBehavior.js";

const HAVOK = `${process.cwd()}/node_modules/@babylonjs/havok/lib/umd/HavokPhysics`;

test("the docs' recipe makes debris of the model's mass, which falls on a Havok floor and stays there", async () => {
  const scene = createNullScene();
  const havok = await jest.requireActual(`${HAVOK}_umd.js`)({ wasmBinary: readFileSync(`${HAVOK}.wasm`) });
  scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
  const floor = CreateBox("floor", { size: 100, height: 1 }, scene);
  floor.position.y = -0.5;
  new PhysicsAggregate(floor, PhysicsShapeType.BOX, { mass: 0 });
  const mesh = CreateBox("block", {}, scene);
  mesh.position.y = 2;

  const { code } = samplesOf("docs/shatter.md").find((sample) => sample.code.includes("PhysicsAggregate"));
  const given = { mesh, PhysicsAggregate, PhysicsShapeType, ShatterBehavior };
  new Function(...Object.keys(given), code.replace(/^import .*/gm, ""))(...Object.values(given));

  const debris = scene.meshes.filter((other) => other !== floor);
  const mass = debris.reduce((sum, { physicsBody }) => sum + physicsBody.getMassProperties().mass, 0);
  expect([debris.length > 15, mass / 2400]).toEqual([true, expect.closeTo(1, 1)]);
  for (let frame = 0; frame < 250; frame++) scene.render();
  const heights = debris.flatMap(worldTriangles).flatMap((corners) => corners.map(({ y }) => y));
  expect(Math.min(...heights)).toBeGreaterThan(-0.03);
  expect(Math.max(...heights)).toBeLessThan(0.9);
  expect(Math.max(...debris.map(({ position }) => Math.hypot(position.x, position.z)))).toBeGreaterThan(1.5);
});
