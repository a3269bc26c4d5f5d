import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import { mainCameraOf } from "../../engine/cameras.js";

/** What is nearer than this is underfoot, and on neither side. */
const HEAD_METERS = 0.5;

/** The ears of the active camera. */
export class Listener {
  public readonly position = new Vector3();
  /** A unit vector. */
  public readonly right = new Vector3(1, 0, 0);

  private readonly offset = new Vector3();

  public constructor(private readonly scene: Scene) {}

  /** Without a camera it stays where it was. */
  public follow(): void {
    const world = mainCameraOf(this.scene)?.getWorldMatrix();
    if (!world || !Number.isFinite(world.determinant() + world.m[12] + world.m[13] + world.m[14])) return;
    world.getTranslationToRef(this.position);
    Vector3.FromArrayToRef(world.m, 0, this.right).normalize();
  }

  public metersTo(point: Vector3): number {
    return Vector3.Distance(point, this.position) / unitsPerMeter(this.scene);
  }

  /** From -1, for a world point on the left, to 1. */
  public sideOf(point: Vector3): number {
    const across = Vector3.Dot(point.subtractToRef(this.position, this.offset), this.right);
    return across / unitsPerMeter(this.scene) / Math.max(HEAD_METERS, this.metersTo(point));
  }
}
