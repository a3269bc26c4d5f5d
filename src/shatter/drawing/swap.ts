import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Cleanup } from "../../core/cleanup.js";
import { hideFromPicks } from "../../engine/meshes/drawHooks.js";
import { keepInSelectionOctree, refreshDrawLists } from "../../engine/meshes/drawLists.js";
import { unfreezeMesh } from "../../engine/meshes/meshState.js";
import { proxiesOf } from "../../engine/meshes/proxies.js";
import { markShapeChanged } from "../../engine/meshes/shapeVersions.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import type { ShardMesh } from "./shardMesh.js";

/** Makes every pass draw the shard mesh for its original, within `bounds`, until `undo` is run. */
export function swapIn(original: AbstractMesh, shardMesh: ShardMesh, bounds: BoundingInfo, undo: Cleanup): void {
  const { replaced } = proxiesOf(original.getScene());
  const announce = (): void => {
    markShapeChanged(original);
    unfreezeMesh(shardMesh);
    unfreezeMesh(sourceOf(original));
    refreshDrawLists(original.getScene());
  };
  undo.add(announce);
  // A sphere is given by an instance that asks its source on its own behalf.
  undo.add(
    wrapMethod(
      original as Mesh,
      "getLOD",
      (getLOD) => (camera, sphere) => (sphere ? getLOD(camera, sphere) : shardMesh),
    ),
  );
  undo.add(wrapMethod(original, "getBoundingInfo", () => () => bounds));
  // A new instance copies its source's bounds, which are now the shards'.
  if (!original.isAnInstance)
    undo.add(wrapMethod(original as Mesh, "createInstance", (create) => (name) => create(name).refreshBoundingInfo()));
  undo.add(keepInSelectionOctree(original));
  undo.add(hideFromPicks(original));
  replaced.add(original);
  undo.add(() => replaced.delete(original));
  announce();
}
