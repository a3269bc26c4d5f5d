import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { readShipAsync } from "./shipFile.js";

/** How far the ship's origin is above its feet, in metres. */
export const SHIP_STANDING_HEIGHT = 1.2;

/** The ship under one node, its nose along +Z. */
export async function loadShipAsync(scene: Scene): Promise<TransformNode> {
  const bytes = await readShipAsync();
  // An instanced wing would save no draw call, being mirrored, and would double the shaders to compile.
  const pluginOptions = { gltf: { createInstances: false } };
  const { meshes } = await ImportMeshAsync(bytes, scene, { pluginExtension: ".glb", pluginOptions });
  const ship = new TransformNode("spaceship", scene);
  meshes[0].parent = ship;
  for (const texture of meshes.flatMap((mesh) => mesh.material?.getActiveTextures() ?? []))
    texture.anisotropicFilteringLevel = 1;
  return ship;
}
