import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { joinFrameLoop } from "../../core/frameLoop.js";
import { removeFrom } from "../../core/lists.js";
import { overridesOf } from "../overrides.js";
import { sourceOf } from "./sourceMesh.js";

export function hasFrozenActiveMeshes(scene: Scene): boolean {
  return scene._activeMeshesFrozen;
}

/**
 * Overrides a frozen mesh to draw the instances that a pass lists. Where all passes share one buffer of instances, as on WebGL,
 * that has to stay the camera's.
 */
export function overrideFrozenBatch(mesh: AbstractMesh): void {
  const storage = sourceOf(mesh)._instanceDataStorage;
  if (storage.isFrozen && !storage.useMonoDataStorageRenderPass)
    overridesOf(mesh.getScene()).set(storage, "isFrozen", false);
}

/** Members that a scene has only once the user has imported their modules. */
interface IOctreeScene {
  selectionOctree?: { dynamicContent: unknown[] };
}

/** A selection octree would leave out a mesh that follows the view, has grown or came later. Returns how to undo this. */
export function keepInSelectionOctree(mesh: AbstractMesh): () => void {
  const scene = mesh.getScene();
  let listedIn: unknown[] = [];
  const update = (): void => {
    const alwaysSelected = (scene as IOctreeScene).selectionOctree?.dynamicContent;
    if (alwaysSelected?.includes(mesh) === false) (listedIn = alwaysSelected).push(mesh);
  };
  const leave = joinFrameLoop(scene, { update });
  update();
  return () => {
    leave();
    removeFrom(listedIn, mesh);
  };
}

/** A frozen or aggressively optimised scene keeps its lists of what to draw, so has it make them once more. */
export function refreshDrawLists(scene: Scene): void {
  if (scene.isDisposed) return;
  const engine = scene.getEngine() as WebGPUEngine;
  const { renderingManager } = scene;
  if (engine.snapshotRendering) engine.snapshotRenderingReset();
  if (!renderingManager.maintainStateBetweenFrames && !hasFrozenActiveMeshes(scene)) return;
  overridesOf(scene).inNextFrame((overrides) => {
    // It takes a whole frame, because any side pass that runs first marks the meshes as being in the lists already.
    overrides.set(renderingManager, "maintainStateBetweenFrames", false);
    if (!hasFrozenActiveMeshes(scene)) return;
    scene.freeActiveMeshes();
    // What was in view when the scene was frozen may not be now, and has to stay in the list.
    overrides.set(scene, "skipFrustumClipping", true);
  });
}
