// Every use of Babylon's private or internal members is in this file.
import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect, IEffectCreationOptions } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { _InstancesBatch, Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";

const NOTHING_TO_DRAW = { mustReturn: true } as _InstancesBatch;

/**
 * Hides a mesh from the shadow, depth, geometry-buffer, glow, highlight and outline passes. They share no switch, but
 * each asks for the mesh's batch without going through `Mesh.render`, and gives up when it is empty. Its own
 * material draws it whenever `canDraw` says so.
 */
export function drawOnlyWithOwnMaterial(mesh: Mesh, canDraw: () => boolean): void {
  const { render, _getInstancesRenderList: getBatch } = mesh;
  let rendering = false;
  mesh.render = (subMesh, enableAlphaMode, replacement): Mesh => {
    if (!canDraw()) return mesh;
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

/**
 * Calls `before` ahead of each of the mesh's draw calls in every pass, with the effect that is bound. When it returns
 * true it has made the call itself. The returned function ends this.
 */
export function interceptDraws(
  mesh: Mesh,
  before: (effect: Effect, subMesh: SubMesh, fillMode: number, instanceCount?: number) => boolean | void,
): () => void {
  const draw = mesh._draw;
  const engine = mesh.getEngine() as unknown as { _currentEffect: Effect | null };
  mesh._draw = (subMesh, fillMode, instanceCount): Mesh =>
    engine._currentEffect && before(engine._currentEffect, subMesh, fillMode, instanceCount)
      ? mesh
      : draw.call(mesh, subMesh, fillMode, instanceCount);
  return () => Reflect.deleteProperty(mesh, "_draw");
}

/** Lets `replace` exchange each effect that a material or a pass gives the submesh, until the returned function is called. */
export function interceptEffects(subMesh: SubMesh, replace: (effect: Effect, subMesh: SubMesh) => Effect): () => void {
  const getWrapper = subMesh._getDrawWrapper;
  subMesh._getDrawWrapper = (passId, create): ReturnType<SubMesh["_getDrawWrapper"]> => {
    const wrapper = getWrapper.call(subMesh, passId, create);
    if (wrapper && !Object.hasOwn(wrapper, "setEffect")) interceptSetEffect(wrapper, subMesh, replace);
    return wrapper;
  };
  return () => Reflect.deleteProperty(subMesh, "_getDrawWrapper");
}

function interceptSetEffect(
  wrapper: SubMesh["_drawWrapper"],
  subMesh: SubMesh,
  replace: (effect: Effect, subMesh: SubMesh) => Effect,
): void {
  const { setEffect } = wrapper;
  wrapper.setEffect = (effect, defines, reset): void =>
    setEffect.call(wrapper, effect && replace(effect, subMesh), defines, reset);
}

/** The options that an effect was made with and that it has no getters for. */
export function hiddenOptionsOf(effect: Effect): Partial<IEffectCreationOptions> {
  const hidden = effect as unknown as {
    _processCodeAfterIncludes: IEffectCreationOptions["processCodeAfterIncludes"];
    _processFinalCode: IEffectCreationOptions["processFinalCode"];
  };
  return {
    processCodeAfterIncludes: hidden._processCodeAfterIncludes,
    processFinalCode: hidden._processFinalCode,
    multiTarget: effect._multiTarget,
  };
}

/** Makes every pass choose the mesh's shaders afresh, frozen or not. The engine keeps the old ones compiled. */
export function chooseShadersAfresh(mesh: AbstractMesh): void {
  for (const subMesh of mesh.subMeshes ?? []) {
    for (const wrapper of subMesh._drawWrappers ?? []) {
      if (wrapper) wrapper.effect = null;
    }
    subMesh.resetDrawCache();
  }
  const beforeRender = skipsReadyCheck(mesh) && (mesh as Mesh).onBeforeRenderObservable;
  if (beforeRender && !beforeRender.observers.some(({ callback }) => callback === askUntilReady)) {
    beforeRender.add(askUntilReady);
  }
}

/** A frozen mesh asks its material for a shader only while it has not yet drawn with that material. */
function askUntilReady(mesh: Mesh): void {
  const data = (mesh as unknown as { _internalMeshDataInfo: { _effectiveMaterial: unknown } })._internalMeshDataInfo;
  for (let index = 0; index < mesh.subMeshes.length; index++) {
    if (!mesh.subMeshes[index]._drawWrapper._wasPreviouslyReady) data._effectiveMaterial = null;
  }
}

/** Has materials that keep one effect for all their meshes, as the GPU picker's does, keep this mesh's on its submeshes. */
export function keepEffectsOnSubMeshes(mesh: Mesh): () => void {
  const { render } = mesh;
  mesh.render = (subMesh, enableAlphaMode, replacement): Mesh => {
    const material = subMesh.getMaterial();
    if (!material || material._storeEffectOnSubMeshes) return render.call(mesh, subMesh, enableAlphaMode, replacement);
    const shared = material._getDrawWrapper();
    material._setDrawWrapper(subMesh._drawWrapper);
    mesh.getScene().resetCachedMaterial();
    render.call(mesh, subMesh, enableAlphaMode, replacement);
    mesh.getScene().resetCachedMaterial();
    material._setDrawWrapper(shared);
    return mesh;
  };
  return () => Reflect.deleteProperty(mesh, "render");
}

/** Binds other vertices and indices than the mesh's own, beside its per-instance data. */
export function bindInPlaceOfGeometry(
  mesh: Mesh,
  effect: Effect,
  buffers: Record<string, VertexBuffer>,
  indices: DataBuffer,
): void {
  const perInstance = mesh.hasThinInstances ? undefined : mesh._userInstancedBuffersStorage?.vertexBuffers;
  mesh.getEngine().bindBuffers(buffers, indices, effect, perInstance);
}

export function bindMorphTexture(morphs: NonNullable<Mesh["morphTargetManager"]>, effect: Effect): void {
  morphs._bind(effect);
}

/** The opposite of `mesh.registerInstancedBuffer`, which Babylon lacks. */
export function unregisterInstancedBuffer(mesh: Mesh, kind: string): void {
  const storage = mesh._userInstancedBuffersStorage;
  if (!storage) return;
  for (const buffers of [storage.vertexBuffers, ...Object.values(storage.renderPasses ?? {})]) {
    buffers[kind]?.dispose();
    delete buffers[kind];
  }
  for (const { instancedBuffers } of [mesh, ...mesh.instances]) delete instancedBuffers?.[kind];
  // The rest of the storage stays, since the buffers of the instances' matrices have moved into it.
  mesh._invalidateInstanceVertexArrayObject();
}

/** Makes a material read normals even where it is unlit. */
export function requireNormals(defines: MaterialDefines): void {
  defines._needNormals = true;
}

/** The mesh that this one is a level of detail of, or else itself. */
export function detailMasterOf(mesh: AbstractMesh): AbstractMesh {
  return mesh._masterMesh ?? mesh;
}

/** Under `freezeActiveMeshes`, a mesh no longer asks its material to prepare its shader. */
export function skipsReadyCheck(mesh: AbstractMesh): boolean {
  return (mesh as Mesh)._instanceDataStorage?.isFrozen === true;
}

/** Tells materials that they are drawn in a mirror and from where, so that they flip their faces. Null ends it. */
export function setMirroredEye(scene: Scene, eye: Scene["_mirroredCameraPosition"]): void {
  scene._mirroredCameraPosition = scene._forcedViewPosition = eye;
}

/** Hides the prepass from the materials of one pass, which then draw a single colour. Returns whether it was on. */
export function swapPrePass(scene: Scene, enabled: boolean): boolean {
  const { prePassRenderer } = scene as unknown as { prePassRenderer?: { _enabled: boolean } | null };
  const before = prePassRenderer?._enabled ?? false;
  if (prePassRenderer) prePassRenderer._enabled = enabled;
  return before;
}

/** Switches order-independent transparency for one pass, without dirtying every material. Returns what it was. */
export function swapDepthPeeling(scene: Scene, peeling: boolean): boolean {
  const flags = scene as { _useOrderIndependentTransparency?: boolean };
  const before = flags._useOrderIndependentTransparency ?? false;
  if (before !== peeling) flags._useOrderIndependentTransparency = peeling;
  return before;
}

export function releaseBuffer(engine: AbstractEngine, buffer: DataBuffer): void {
  engine._releaseBuffer(buffer);
}

/**
 * Lets every shader that is compiling in parallel finish before it can be freed. Babylon goes on polling a program that
 * it has deleted, which is a GL error.
 */
export function holdCompilingEffects(scene: Scene): void {
  const engine = scene.getEngine() as unknown as { _compiledEffects: Record<string, Effect> };
  for (const effect of Object.values(engine._compiledEffects)) {
    if (!effect.getPipelineContext()?.isAsync || effect.isReady()) continue;
    effect._refCount++;
    effect.executeWhenCompiled(() => setTimeout(() => effect.dispose()));
  }
}
