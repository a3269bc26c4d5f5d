import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { groundWaterOf } from "../../weather/groundWater.js";

const FRAMES_KEPT = 30;

/** The wet ground that a level sheet lies on. It has no host to go by, and would otherwise darken that ground again. */
export class SheetBed {
  private mesh: AbstractMesh | null = null;
  private readonly found = { frame: -Infinity, origin: new Vector3() };

  public constructor(private readonly scene: Scene) {}

  public at(origin: Vector3): AbstractMesh | null {
    const { scene, found } = this;
    const water = groundWaterOf(scene);
    if (water.isEmpty) return null;
    if (scene.getFrameId() - found.frame >= FRAMES_KEPT || !found.origin.equals(origin) || this.mesh?.isDisposed()) {
      this.mesh = water.groundAt(origin);
      found.frame = scene.getFrameId();
      found.origin.copyFrom(origin);
    }
    return this.mesh;
  }
}
