import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import "@babylonjs/loaders/glTF/2.0/index.js";
import { breakUp } from "../../../test/harness/chunks.js";
import { createNullScene, takeMessages } from "../../../test/harness/nullScene.js";
import { enclosedVolume, worldTriangles } from "../../../test/harness/solids.js";

let scene;
beforeEach(() => (scene = createNullScene()));

const models = process.env.CLOUDBURST_MODELS;
(models ? test : test.skip).each([
  ["Box.glb", 0.02],
  ["CesiumMan.glb", 0.02],
  ["Fox/Fox.gltf", 0.02],
  ["KenneyCharacter/character.glb", 0.02],
  ["CesiumMilkTruck/CesiumMilkTruck.gltf", 0.02],
  ["KayKitHome/building_home_A_blue.gltf", null],
])("%s breaks into closed chunks (needs CLOUDBURST_MODELS)", async (file, tolerance) => {
  let data = readFileSync(`${models}/${file}`);
  if (file.endsWith(".gltf")) {
    const json = JSON.parse(data);
    for (const buffer of json.buffers) {
      buffer.uri = `data:;base64,${readFileSync(join(models, dirname(file), buffer.uri), "base64")}`;
    }
    data = `data:${JSON.stringify(json)}`;
  }
  const options = {
    pluginExtension: file.slice(file.lastIndexOf(".")),
    pluginOptions: { gltf: { skipMaterials: true } },
  };
  const { meshes } = await ImportMeshAsync(typeof data === "string" ? data : new Uint8Array(data), scene, options);
  for (const skeleton of scene.skeletons) skeleton.prepare(true);
  const truth = enclosedVolume(meshes.filter((mesh) => mesh.getTotalVertices() > 0).flatMap(worldTriangles));
  const { chunks, volume } = breakUp(meshes[0], {});
  const messages = takeMessages();
  expect(messages.filter((message) => !/a part of/.test(message))).toEqual([]);
  // A model with open parts has no volume to compare with.
  if (tolerance) expect(Math.abs(volume / truth - 1)).toBeLessThan(tolerance);
  for (const triangles of chunks.map(worldTriangles)) {
    const leak = triangles.reduce((total, [a, b, c]) => total.add(b.subtract(a).cross(c.subtract(a))), new Vector3());
    expect(leak.length() / Math.cbrt(volume) ** 2).toBeLessThan(1e-5);
  }
});
