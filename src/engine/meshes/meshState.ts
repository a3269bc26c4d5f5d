import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";

/** Babylon's own is kept for the whole of a render, even if the mesh has moved since. */
export function worldMatrixNow(mesh: TransformNode): Matrix {
  return mesh.computeWorldMatrix(!mesh.isSynchronized());
}

/** The live buffer. `thinInstanceGetWorldMatrices` gives a copy that goes stale. */
export function thinInstanceMatricesOf(mesh: AbstractMesh): Float32Array | null {
  return mesh.hasThinInstances ? (mesh as Mesh)._thinInstanceDataStorage.matrixData : null;
}

/** The mesh that this one is a level of detail of, or else itself. */
export function detailMasterOf(mesh: AbstractMesh): AbstractMesh {
  return mesh._masterMesh ?? mesh;
}

/** Babylon works out which way a mesh's faces are wound only if its material culls or lights two sides. */
export function setEffectiveSideOrientation(mesh: Mesh, orientation: number): void {
  (
    mesh as unknown as { _internalMeshDataInfo: { _effectiveSideOrientation: number } }
  )._internalMeshDataInfo._effectiveSideOrientation = orientation;
}

export function markLightsChanged(mesh: AbstractMesh): void {
  mesh._markSubMeshesAsLightDirty();
}

/** Makes a frozen mesh look at its material and instances again. */
export function unfreezeMesh(mesh: Mesh): void {
  mesh._unFreeze();
}
