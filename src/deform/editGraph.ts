import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";

/** Changes a user's node graph and builds it again. Babylon drops a build during another, so the edit may have to wait. */
export function editGraph(material: NodeMaterial, edit: () => void): void {
  // A graph that has no blocks has yet to be built, or is disposed and never will be.
  if (material.buildIsInProgress || material.attachedBlocks.length === 0) {
    // Babylon still has work to do after it has told its observers.
    material.onBuildObservable.addOnce(() => queueMicrotask(() => editGraph(material, edit)));
    return;
  }
  edit();
  if (!material.getScene().isDisposed) material.build();
}
