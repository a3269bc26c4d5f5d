import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { groundWaterOf } from "../../weather/groundWater.js";

const FRAMES_KEPT = 30;

/** The wet ground that a level sheet lies on. It has no host to go by, and would otherwise darken that ground again. */
export class SheetBed {
  private mesh: AbstractMesh | null = null;
  private readonly found = { frame: -Infinity, meshes: 0, origin: new Vector3() };

  public constructor(private readonly scene: Scene) {}

  public at(origin: Vector3): AbstractMesh | null {
    const { scene, found } = this;
    const water = groundWaterOf(scene);
    const [frame, meshes] = [scene.getFrameId(), water.isEmpty ? 0 : scene.meshes.length];
    const hasChanged = meshes !== found.meshes || !found.origin.equals(origin) || this.mesh?.isDisposed();
    if (hasChanged || frame - found.frame >= FRAMES_KEPT) {
      this.mesh = water.groundAt(origin);
      Object.assign(found, { frame, meshes });
      found.origin.copyFrom(origin);
    }
    return this.mesh;
  }
}
