import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** The mesh that holds the geometry and the material: an instance's source, or else the mesh itself. */
export function sourceOf(mesh: AbstractMesh): Mesh {
  return mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : (mesh as Mesh);
}
