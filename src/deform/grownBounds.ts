import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { perScene } from "../core/perScene.js";

/** One box at rest, and as it was last written, by which a box that the user has refreshed since is told. */
class SavedBox {
  private readonly restMin = new Vector3();
  private readonly restMax = new Vector3();
  private readonly min = new Vector3(NaN);
  private readonly max = new Vector3(NaN);

  public grow(mesh: AbstractMesh, info: BoundingInfo, minDelta: Vector3, maxDelta: Vector3): void {
    // A box with a NaN in it would never be known again, and would grow for ever.
    if (!Number.isFinite(info.diagonalLength)) return;
    if (!info.minimum.equals(this.min) || !info.maximum.equals(this.max)) {
      this.restMin.copyFrom(info.minimum);
      this.restMax.copyFrom(info.maximum);
    }
    this.restMin.addToRef(minDelta, this.min);
    this.restMax.addToRef(maxDelta, this.max);
    if (info.minimum.equals(this.min) && info.maximum.equals(this.max)) return;
    info.reConstruct(this.min, this.max, mesh.getWorldMatrix());
  }
}

// Kept by the box, which a mesh shares with its levels of detail, so that none takes another's growth for the rest.
const savedBoxesOf = /* @__PURE__ */ perScene(() => new WeakMap<BoundingInfo, SavedBox>());

function growBox(mesh: AbstractMesh, info: BoundingInfo, minDelta: Vector3, maxDelta: Vector3): void {
  const boxes = savedBoxesOf(mesh.getScene());
  if (!boxes.has(info)) boxes.set(info, new SavedBox());
  boxes.get(info)!.grow(mesh, info, minDelta, maxDelta);
}

/**
 * Keeps the bounds of a mesh and of its submeshes around a shape that a shader gives it, by moving their lowest and
 * highest corners this far from their rest, in local space. Zero restores them. Cheap enough for every frame.
 */
export function growBounds(mesh: AbstractMesh, minDelta: Vector3, maxDelta: Vector3): void {
  // A shattered mesh answers with the bounds of its shards.
  growBox(mesh, AbstractMesh.prototype.getBoundingInfo.call(mesh), minDelta, maxDelta);
  for (let index = 0; mesh.subMeshes && index < mesh.subMeshes.length; index++) {
    const subMesh = mesh.subMeshes[index];
    const info = subMesh.IsGlobal || mesh.hasThinInstances ? null : subMesh.getBoundingInfo();
    if (info) growBox(mesh, info, minDelta, maxDelta);
  }
}
