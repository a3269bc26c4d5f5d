import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../../core/perScene.js";

/** What can be told to a `MeshRecord`, by effects that have no other use for one and should not bundle it. */
export interface IMeshRecord {
  /** The mesh and its instances may have moved or changed shape. */
  suspect(mesh: AbstractMesh): void;
  /** Readers have to look at the mesh again. */
  report(mesh: AbstractMesh): void;
  dispose(): void;
}

export const recordSlotOf = /* @__PURE__ */ perScene(() => ({ holders: 0, record: null as IMeshRecord | null }));

/** Keeps the scene's record of changed meshes, if one is made, until the returned function is called. */
export function holdMeshRecord(scene: Scene): () => void {
  const slot = recordSlotOf(scene);
  slot.holders++;
  return () => {
    if (--slot.holders > 0) return;
    slot.record?.dispose();
    slot.record = null;
  };
}
