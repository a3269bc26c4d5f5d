import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Anything faster, in m/s, is taken for a jump. */
const TELEPORT_SPEED = 200;

/** Follows one camera's velocity in m/s, and is blind to teleports. */
export class EyeVelocity {
  public readonly value = new Vector3();

  private readonly position = new Vector3();
  private readonly step = new Vector3();
  private readonly lastStep = new Vector3();
  private frame = NaN;

  /** `seconds` is the length of the frame, or 0 while the rain's clock stands still. */
  public update(eye: Vector3, frame: number, seconds: number): Vector3 {
    if (frame === this.frame) return this.value;
    const { step, lastStep } = this;
    eye.subtractToRef(this.position, step).scaleInPlace(frame === this.frame + 1 && seconds > 0 ? 1 / seconds : 0);
    if (step.length() > TELEPORT_SPEED) step.setAll(0);
    // A jump lasts one frame, so the slower of two frames never shows it.
    this.value.copyFrom(step.lengthSquared() < lastStep.lengthSquared() ? step : lastStep);
    lastStep.copyFrom(step);
    this.position.copyFrom(eye);
    this.frame = frame;
    return this.value;
  }
}
