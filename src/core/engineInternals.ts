// Every use of Babylon's private or internal members is in this file.
import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { _InstancesBatch, Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";

const NOTHING_TO_DRAW = { mustReturn: true } as _InstancesBatch;

/**
 * Hides a mesh from the shadow, depth, geometry-buffer, glow, highlight and outline passes. They share no switch, but
 * each asks for the mesh's batch without going through `Mesh.render`, and gives up when it is empty.
 */
export function drawOnlyWithOwnMaterial(mesh: Mesh): void {
  const { render, _getInstancesRenderList: getBatch } = mesh;
  let rendering = false;
  mesh.render = (subMesh, enableAlphaMode, replacement): Mesh => {
    rendering = true;
    render.call(mesh, subMesh, enableAlphaMode, replacement);
    rendering = false;
    return mesh;
  };
  mesh._getInstancesRenderList = (subMeshId, isReplacement): _InstancesBatch =>
    rendering ? getBatch.call(mesh, subMeshId, isReplacement) : NOTHING_TO_DRAW;
}

// A custom block cannot write code without these four, which Babylon marks as internal.

export function emitFunctions(state: NodeMaterialBuildState, name: string, code: string): void {
  state._emitFunction(name, code, "");
}

export function freeVariableName(state: NodeMaterialBuildState, prefix: string): string {
  return state._getFreeVariableName(prefix);
}

export function declareOutput(state: NodeMaterialBuildState, output: NodeMaterialConnectionPoint): string {
  return state._declareOutput(output);
}

export function emitSampler(state: NodeMaterialBuildState, name: string, kind: "2d" | "cube"): void {
  if (kind === "cube") state._emitCubeSampler(name);
  else state._emit2DSampler(name);
}

/** Makes a node that the scene neither lists nor announces. */
export function createUnlisted<T>(scene: Scene, create: () => T): T {
  const blocked = scene._blockEntityCollection;
  scene._blockEntityCollection = true;
  const node = create();
  scene._blockEntityCollection = blocked;
  return node;
}

/** Draws a render target now, as the scene draws its own: instances are then batched apart from the cameras'. */
export function renderSidePass(scene: Scene, target: RenderTargetTexture): void {
  const state = scene as unknown as { _intermediateRendering: boolean };
  const intermediate = state._intermediateRendering;
  state._intermediateRendering = true;
  scene.incrementRenderId();
  target.render();
  scene.incrementRenderId();
  state._intermediateRendering = intermediate;
}

/** Unlike the property, this does not make the material check its shaders again. */
export function setBackFaceCullingQuietly(material: Material, culling: boolean): void {
  (material as unknown as { _backFaceCulling: boolean })._backFaceCulling = culling;
}

/** The live buffer. `thinInstanceGetWorldMatrices` gives a copy that goes stale. */
export function thinInstanceMatricesOf(mesh: AbstractMesh): Float32Array | null {
  return mesh.hasThinInstances ? (mesh as Mesh)._thinInstanceDataStorage.matrixData : null;
}

/** Has frozen materials take the scene's values again at their next draw. `markDirty` would also rebuild their defines. */
export function rebindFrozenMaterials(scene: Scene): void {
  for (let index = 0; index < scene.meshes.length; index++) {
    const { subMeshes } = scene.meshes[index];
    for (let part = 0; part < subMeshes?.length; part++) {
      if (!subMeshes[part].getMaterial()?.isFrozen) continue;
      const passes = subMeshes[part]._drawWrappers;
      for (let pass = 0; pass < passes.length; pass++) if (passes[pass]) passes[pass]._forceRebindOnNextCall = true;
    }
  }
}

/** Whether shaders can read bones from more than the first row of a texture, which early versions of 9 cannot. */
export function hasBoneTextureRows(skeleton: Skeleton): boolean {
  return "_textureWidth" in skeleton;
}

export function setBoneTextureWidth(skeleton: Skeleton, width: number): void {
  if (hasBoneTextureRows(skeleton)) skeleton._textureWidth = width;
}

/** Spares a geometry from copying and searching its positions for bounds that nobody reads. */
export function presetGeometryBounds(geometry: Geometry, bounds: BoundingInfo): void {
  geometry._boundingInfo = bounds;
  geometry.useBoundingInfoFromGeometry = true;
}

/** Tells `listener` which submesh is next. Every pass asks for the mesh's batch before it binds anything. */
export function beforeEachSubMesh(mesh: Mesh, listener: (subMeshIndex: number) => void): void {
  const getBatch = mesh._getInstancesRenderList;
  mesh._getInstancesRenderList = (subMeshId, isReplacement): _InstancesBatch => {
    listener(subMeshId);
    return getBatch.call(mesh, subMeshId, isReplacement);
  };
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
export function thawMesh(mesh: Mesh): void {
  mesh._unFreeze();
}

export function hasFrozenActiveMeshes(scene: Scene): boolean {
  return scene._activeMeshesFrozen;
}

/** Keeps an instance out of its source's batch, so that what its `getLOD` gives is drawn. Returns how to undo that. */
export function leaveInstanceBatch(instance: AbstractMesh): () => void {
  instance._internalAbstractMeshDataInfo._actAsRegularMesh = false;
  instance._activate = (): boolean => true;
  return () => Reflect.deleteProperty(instance, "_activate");
}
