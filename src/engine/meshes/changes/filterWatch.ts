import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { haveSameItems } from "../../../core/lists.js";
import type { MeshFilter } from "../../../core/meshFilter.js";
import { meshRecordOf } from "./meshRecord.js";

/** Reports the meshes that a filter has begun or ceased to pick out. */
export class FilterWatch {
  /** The nodes of a list, or the meshes that pass a predicate. */
  private picked: readonly Node[] = [];

  /** The user's predicate sees only the meshes that are `eligible`. */
  public constructor(
    private readonly scene: Scene,
    private readonly eligible: (mesh: AbstractMesh) => boolean,
  ) {}

  /** A predicate may go by anything, so it is asked about every mesh. */
  public update(filter: MeshFilter | null): void {
    const { picked: before, scene } = this;
    const isPredicate = typeof filter === "function";
    const picked = isPredicate ? scene.meshes.filter((mesh) => this.eligible(mesh) && filter(mesh)) : (filter ?? []);
    if (haveSameItems(picked, before)) return;
    this.picked = [...picked];
    const flipped = new Set(before);
    for (const node of new Set(picked)) if (!flipped.delete(node)) flipped.add(node);
    const record = meshRecordOf(scene);
    for (const node of flipped) {
      for (const mesh of [node as AbstractMesh, ...node.getChildMeshes()]) {
        record.report(mesh);
        for (const level of (mesh as Mesh).getLODLevels?.() ?? []) if (level.mesh) record.report(level.mesh);
      }
    }
  }
}
