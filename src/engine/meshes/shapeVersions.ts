import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { perScene } from "../../core/perScene.js";
import { recordSlotOf } from "./changes/recordSlot.js";

const shapeVersionsOf = /* @__PURE__ */ perScene(() => new WeakMap<AbstractMesh, number>());

/** Says that a shader now draws the mesh in another shape, so that maps drawn of it are out of date. */
export function markShapeChanged(mesh: AbstractMesh): void {
  shapeVersionsOf(mesh.getScene()).set(mesh, shapeVersionOf(mesh) + 1);
  recordSlotOf(mesh.getScene()).record?.suspect(mesh);
}

export function shapeVersionOf(mesh: AbstractMesh): number {
  return shapeVersionsOf(mesh.getScene()).get(mesh) ?? 0;
}
