import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Observer } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";
import { inCameraPasses } from "../cameras.js";
import { sourceMeshesOf } from "../meshes/sourceMesh.js";
import { willCompile } from "./materialKinds.js";

/** The meshes that are yet to be drawn with their new shaders, and the observer that prepares those of frozen ones. */
const pendingOf = /* @__PURE__ */ perScene(() => ({
  meshes: new Set<AbstractMesh>(),
  poll: null as Observer<Scene> | null,
  /** Whether any has come since the `editors` last ran. */
  hasNew: false,
  editors: new Set<() => void>(),
}));

/**
 * Has `edit` give materials their plugins before another effect's wait starts to compile them, until the returned function
 * is called. Otherwise each effect in turn would compile shaders that the next throws away.
 */
export function editBeforeCompiling(scene: Scene, edit: () => void): () => void {
  const { editors } = pendingOf(scene);
  editors.add(edit);
  return () => editors.delete(edit);
}

function meshesDrawnWith(scene: Scene, materials: ReadonlySet<Material>): AbstractMesh[] {
  return [...sourceMeshesOf(scene)].filter((mesh) =>
    mesh.subMeshes?.some((part) => materials.has(part.getMaterial()!)),
  );
}

/** Unlike `resetDrawCache`, this leaves each pass its shader to draw with until the next is ready. */
function forgetDefines(mesh: AbstractMesh, materials: ReadonlySet<Material>): void {
  for (const part of mesh.subMeshes ?? []) {
    if (!materials.has(part.getMaterial()!)) continue;
    for (const pass of part._drawWrappers ?? []) {
      if (pass) Object.assign(pass, { defines: null, _wasPreviouslyReady: false, _forceRebindOnNextCall: true });
    }
  }
}

/**
 * Has materials work out their defines again, even where they, their meshes or the scene are frozen. `meshes` spares
 * the search for those that use them.
 */
export function recompile(scene: Scene, materials: ReadonlySet<Material>, meshes?: readonly AbstractMesh[]): void {
  if (materials.size === 0) return;
  const pending = pendingOf(scene);
  for (const mesh of pending.meshes) if (mesh.isDisposed()) pending.meshes.delete(mesh);
  const sources = (meshes ?? meshesDrawnWith(scene, materials)).filter((mesh) => !mesh.isAnInstance);
  for (const mesh of sources) {
    forgetDefines(mesh, materials);
    pending.meshes.add(mesh);
  }
  pending.hasNew = true;
  // Babylon does not look at the defines twice within one render.
  scene.incrementRenderId();
  // Frozen meshes would vanish unless someone else prepared their shaders.
  if (!sources.some(skipsReadyCheck) || compilePending(scene)) return;
  pending.poll ??= scene.onBeforeRenderObservable.add(() => {
    if (!compilePending(scene)) return;
    scene.onBeforeRenderObservable.remove(pending.poll);
    pending.poll = null;
  });
}

/** Whether the shaders that `recompile` has asked for are in use. Starts the compiles that are due. */
export function isRecompiled(scene: Scene): boolean {
  const pending = pendingOf(scene);
  if (pending.hasNew) for (const edit of pending.editors) edit();
  pending.hasNew = false;
  return compilePending(scene);
}

function compilePending(scene: Scene): boolean {
  const { meshes } = pendingOf(scene);
  if (meshes.size === 0) return true;
  scene.incrementRenderId();
  // A material also calls itself ready while it draws with its previous shader. A frozen one that has settled on a shader
  // never looks at its defines again.
  const isStale = (part: SubMesh): boolean =>
    Boolean(part.materialDefines?.isDirty) && !(part.getMaterial()?.isFrozen && part._drawWrapper._wasPreviouslyReady);
  const isCurrent = (mesh: AbstractMesh): boolean =>
    (mesh.isReady(true) && !mesh.subMeshes?.some(isStale)) || !willCompile(mesh.material);
  const late = new Set(
    inCameraPasses(scene, () => [...meshes].filter((mesh) => !mesh.isDisposed() && !isCurrent(mesh))).flat(),
  );
  for (const mesh of meshes) if (!late.has(mesh)) meshes.delete(mesh);
  return meshes.size === 0;
}

/** Whether the mesh has been drawn in the current pass, with shaders that still hold. Far quicker than `isReady(true)`. */
export function hasCurrentShaders(mesh: Mesh): boolean {
  const isCurrent = (part: SubMesh): boolean =>
    Boolean(part._getDrawWrapper()?._wasPreviouslyReady && part.effect) && part.materialDefines?.isDirty === false;
  return !mesh.hasLODLevels && Boolean(mesh.subMeshes?.every(isCurrent));
}

/**
 * For a change that no define stands for: every pass picks the mesh's shaders anew. The engine keeps the old ones compiled.
 * The materials that `keeps` names go on drawing with theirs until the next are ready.
 */
export function discardShaders(mesh: AbstractMesh, keeps?: (material: Material | null) => boolean): void {
  const kept = new Set<Material>();
  for (const subMesh of mesh.subMeshes ?? []) {
    const material = subMesh.getMaterial(false);
    subMesh._drawWrappers?.forEach((wrapper, pass) => {
      if (!wrapper) return;
      // The passes that have shaders of their own keep their defines as text.
      if (wrapper.effect && typeof wrapper.defines !== "string" && keeps?.(material)) return void kept.add(material!);
      wrapper.effect = null;
      subMesh.resetDrawCache(pass);
    });
  }
  // A mirrored instance is drawn by itself, with shaders that `recompile` does not know of.
  if (mesh.isAnInstance) forgetDefines(mesh, kept);
  else recompile(mesh.getScene(), kept, [mesh]);
  const beforeRender = skipsReadyCheck(mesh) && (mesh as Mesh).onBeforeRenderObservable;
  if (beforeRender && !beforeRender.observers.some(({ callback }) => callback === askUntilReady)) {
    beforeRender.add(askUntilReady);
  }
}

export function discardShadersOf(material: Material, keeps?: (material: Material | null) => boolean): void {
  for (const mesh of material.getScene().meshes) {
    if (mesh.subMeshes?.some((part) => part.getMaterial(false) === material)) discardShaders(mesh, keeps);
  }
}

/** A frozen mesh asks its material for a shader only while it has not yet drawn with that material. */
function askUntilReady(mesh: Mesh): void {
  const data = (mesh as unknown as { _internalMeshDataInfo: { _effectiveMaterial: unknown } })._internalMeshDataInfo;
  for (const subMesh of mesh.subMeshes) {
    if (!subMesh._drawWrapper._wasPreviouslyReady) data._effectiveMaterial = null;
  }
}

/** Under `freezeActiveMeshes`, a mesh no longer asks its material to prepare its shader. */
function skipsReadyCheck(mesh: AbstractMesh): boolean {
  return (mesh as Mesh)._instanceDataStorage?.isFrozen === true;
}

/** Has frozen materials take the scene's values again at their next draw. `markDirty` would also rebuild their defines. */
export function rebindFrozenMaterials(scene: Scene): void {
  if (!scene.materials.some((material) => material.isFrozen)) return;
  for (const { subMeshes } of scene.meshes) {
    for (let part = 0; part < subMeshes?.length; part++) {
      if (!subMeshes[part].getMaterial()?.isFrozen) continue;
      const passes = subMeshes[part]._drawWrappers;
      for (let pass = 0; pass < passes.length; pass++) if (passes[pass]) passes[pass]._forceRebindOnNextCall = true;
    }
  }
}

const heldEffects = /* @__PURE__ */ new WeakSet<Effect>();

/**
 * Lets every shader that is compiling in parallel finish before it can be freed. Babylon goes on polling a program that
 * it has deleted, which is a GL error.
 */
export function holdCompilingEffects(scene: Scene): void {
  const engine = scene.getEngine() as unknown as { _compiledEffects: Record<string, Effect> };
  for (const effect of Object.values(engine._compiledEffects)) {
    if (heldEffects.has(effect) || !effect.getPipelineContext()?.isAsync || effect.isReady()) continue;
    heldEffects.add(effect);
    effect._refCount++;
    effect.executeWhenCompiled(() => setTimeout(() => effect.dispose()));
  }
}
