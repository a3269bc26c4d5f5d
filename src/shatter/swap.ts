import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import type { BoundingSphere } from "@babylonjs/core/Culling/boundingSphere.js";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { hasFrozenActiveMeshes, leaveInstanceBatch, thawMesh } from "../core/engineInternals.js";
import { markShapeChanged } from "../core/meshShape.js";
import { standInsOf } from "../core/standIn.js";
import { sourceOf } from "../core/sourceMesh.js";
import type { StandIn } from "./standIn.js";

function override<T extends object, Name extends keyof T>(host: T, name: Name, method: T[Name], undo: Cleanup): void {
  const own = Object.hasOwn(host, name) ? host[name] : undefined;
  host[name] = method;
  undo.add(() => (own ? (host[name] = own) : Reflect.deleteProperty(host, name)));
}

/** Makes every pass draw the stand-in for its original, within `bounds`, until `undo` is run. */
export function swapIn(standIn: StandIn, bounds: BoundingInfo, undo: Cleanup): void {
  const { original } = standIn;
  const { replaced } = standInsOf(original.getScene());
  const { getLOD, createInstance } = original as Mesh;
  const announce = (): void => {
    markShapeChanged(original);
    thawMesh(standIn);
    thawMesh(sourceOf(original));
    refreshKeptLists(original.getScene());
  };
  undo.add(announce);
  // A sphere is given by an instance that asks its source on its own behalf.
  const choose = (camera: Camera, sphere?: BoundingSphere): AbstractMesh | null =>
    sphere ? getLOD.call(original, camera, sphere) : standIn;
  override(original, "getLOD", choose, undo);
  override(original, "getBoundingInfo", () => bounds, undo);
  // A new instance copies its source's bounds, which are now the shards'.
  override(
    original as Mesh,
    "createInstance",
    (name) => createInstance.call(original, name).refreshBoundingInfo(),
    undo,
  );
  const unplaced = original.getScene().selectionOctree?.dynamicContent;
  if (unplaced && !unplaced.includes(original)) {
    unplaced.push(original);
    undo.add(() => unplaced.includes(original) && unplaced.splice(unplaced.indexOf(original), 1));
  }
  if (original.isAnInstance) undo.add(leaveInstanceBatch(original));
  override(original, "intersects", () => new PickingInfo(), undo);
  replaced.add(original);
  undo.add(() => replaced.delete(original));
  announce();
}

/** A frozen or aggressively optimised scene keeps its lists of what to draw, so has it make them once more. */
function refreshKeptLists(scene: Scene): void {
  if (scene.isDisposed) return;
  const engine = scene.getEngine() as WebGPUEngine;
  if (engine.snapshotRendering) engine.snapshotRenderingReset();
  const { renderingManager, performancePriority } = scene;
  if (renderingManager.maintainStateBetweenFrames) {
    // It takes a whole frame, because any side pass that runs first marks the meshes as being in the lists already.
    renderingManager.maintainStateBetweenFrames = false;
    scene.onAfterRenderObservable.addOnce(() => {
      if (scene.performancePriority === performancePriority) renderingManager.maintainStateBetweenFrames = true;
    });
  }
  if (!hasFrozenActiveMeshes(scene)) return;
  scene.freeActiveMeshes();
  if (scene.skipFrustumClipping) return;
  // What was in view when the scene was frozen may not be now, and has to stay in the list.
  scene.skipFrustumClipping = true;
  scene.onAfterRenderObservable.addOnce(() => (scene.skipFrustumClipping = false));
}
