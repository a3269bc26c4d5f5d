import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The mesh that holds the geometry and the material: an instance's source, or else the mesh itself. */
export function sourceOf(mesh: AbstractMesh): Mesh {
  return mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : (mesh as Mesh);
}

/** The meshes whose materials draw the scene. An instance's source counts, though it may have stayed in its container. */
export function sourceMeshesOf(scene: Scene): Set<Mesh> {
  const sources = new Set<Mesh>();
  for (const mesh of scene.meshes) if (mesh.subMeshes?.length) sources.add(sourceOf(mesh));
  return sources;
}
