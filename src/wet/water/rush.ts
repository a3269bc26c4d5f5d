import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { LONGEST_STEP_SECONDS, secondsTicked } from "../../core/frameLoop.js";
import { ramp, wrap } from "../../core/math.js";
import { rigRootOf } from "../../engine/cameras.js";
import { definePacked, type ValueOf } from "../../render/shader/packed.js";
import type { View } from "../../render/view.js";
import { EyeVelocity } from "../../weather/precipitation/eyeVelocity.js";

export const GRAIN_TILES_PER_M = 0.75;
/** Between these speeds in m/s the grain is drawn out. From the first on it passes too fast to be followed. */
const SPEEDS = [7, 18];
/** Tiles in a metre at full speed. */
const DRAWN_OUT = { across: 0.3, along: 0.012 };
const EASE_SECONDS = 0.06;
const LEAST_AMOUNT = 0.01;

/** How the grain of a film of water is drawn out along the way of a fast camera. */
export const WetRush = /* @__PURE__ */ definePacked("WetRush", "Matrix", {
  /** From metres from the eye to the grain's texture. */
  across: "0.xyzw",
  along: "1.xyzw",
  /** From 0, where the grain lies still on the ground, to 1. */
  amount: "2.x",
});

/** One camera's travel over the ground. A grain that kept its shape would flicker by, and look like frost in a still. */
class Rush {
  public amount = 0;
  /** In tiles for each metre, and where the eye is in the texture. */
  public readonly axes = [new Vector3(), new Vector3()];
  public readonly offsets = [0, 0];
  public readonly eye = new Vector3();

  private readonly velocity = new EyeVelocity();
  private readonly heading = new Vector3(0, 0, 1);
  private steps = 0;
  private time = -Infinity;

  public constructor(private readonly camera: Camera) {}

  public update({ unitsPerMeter }: View): this {
    const { camera, heading, axes, offsets, eye } = this;
    // A frame's own length reads as nothing in a mirror's pass.
    const time = secondsTicked(camera.getScene());
    const seconds = time - this.time;
    const place = camera.globalPosition.scale(1 / unitsPerMeter);
    if (seconds <= 0 || (seconds < LONGEST_STEP_SECONDS && place.equals(eye))) return this;
    const move = place.subtract(eye);
    this.time = time;
    const { x, z } = this.velocity.update(eye.copyFrom(place), ++this.steps, seconds);
    const way = new Vector3(x, 0, z);
    // Only travel along the view counts: what a camera circles stands still in its picture.
    const speed = Math.abs(way.dot(camera.getDirection(Vector3.LeftHandedForwardReadOnly as Vector3).normalize()));
    const share = 1 - Math.exp(-seconds / EASE_SECONDS);
    if (speed > SPEEDS[0])
      Vector3.LerpToRef(heading, way.normalize(), this.amount < LEAST_AMOUNT ? 1 : share, heading).normalize();
    this.amount += share * (ramp(SPEEDS, speed) - this.amount);
    const tiles = (last: number): number => GRAIN_TILES_PER_M * (last / GRAIN_TILES_PER_M) ** this.amount;
    axes[0].set(heading.z, 0, -heading.x).scaleInPlace(tiles(DRAWN_OUT.across));
    heading.scaleToRef(tiles(DRAWN_OUT.along), axes[1]);
    axes.forEach((axis, index) => (offsets[index] = wrap(offsets[index] + axis.dot(move), 1)));
    return this;
  }
}

const rushes = /* @__PURE__ */ new WeakMap<Camera, Rush>();

/** Both eyes of a rig see the same grain. */
export function rushToRef(view: View, farAbove: number, result: ValueOf<typeof WetRush>): void {
  const camera = rigRootOf(view.camera);
  if (!rushes.has(camera)) rushes.set(camera, new Rush(camera));
  const { amount, axes, offsets, eye } = rushes.get(camera)!.update(view);
  const shown = view.orthographic ? 0 : amount * (1 - farAbove);
  result.setField("amount", shown < LEAST_AMOUNT ? 0 : shown);
  if (shown < LEAST_AMOUNT) return;
  const [across, along] = axes.map((axis, index) => [
    ...axis.asArray(),
    offsets[index] + axis.dot(view.eye.subtract(eye)),
  ]);
  result.set({ across, along });
}
