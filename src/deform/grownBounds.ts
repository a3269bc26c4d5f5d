import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";

/** One box at rest, and as it was last written, by which a box that the user has refreshed since is told. */
class SavedBox {
  private readonly restMin = new Vector3();
  private readonly restMax = new Vector3();
  private readonly min = new Vector3(NaN);
  private readonly max = new Vector3(NaN);

  public grow(mesh: AbstractMesh, info: BoundingInfo, minDelta: Vector3, maxDelta: Vector3): void {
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

/** Keeps the bounds of a mesh and of its submeshes around a shape that a shader gives it. */
export class GrownBounds {
  private readonly boxes: SavedBox[] = [];

  public constructor(private readonly mesh: AbstractMesh) {}

  /** Moves the lowest and highest corners this far from their rest, in local space. Cheap enough for every frame. */
  public grow(minDelta: Vector3, maxDelta: Vector3): void {
    const { mesh, boxes } = this;
    const whole = mesh.getBoundingInfo();
    (boxes[0] ??= new SavedBox()).grow(mesh, whole, minDelta, maxDelta);
    for (let index = 0; mesh.subMeshes && index < mesh.subMeshes.length; index++) {
      const part = mesh.subMeshes[index].getBoundingInfo();
      if (part && part !== whole) (boxes[index + 1] ??= new SavedBox()).grow(mesh, part, minDelta, maxDelta);
    }
  }

  public restore(): void {
    if (this.boxes.length > 0 && !this.mesh.isDisposed()) this.grow(Vector3.Zero(), Vector3.Zero());
  }
}
