import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { frameSeconds } from "../core/frameLoop.js";
import { ramp } from "../core/math.js";
import { unitsPerMeter } from "../core/units.js";
import { groundWaterOf } from "../weather/groundWater.js";
import { sprayOf } from "../weather/water/spray.js";

/** Spray begins at the first speed, in m/s, and is at its fullest from the second. */
const SPEEDS = { first: 3, full: 16 };
const PUFF_SPACING_M = 0.35;
const MAX_PUFFS_A_FRAME = 3;
const PUFF_ALPHA = { faintest: 0.05, added: 0.11, most: 0.6 };

/** What one fast wader leaves behind it on wet ground: spray in the air, and a track in the water. */
export class Wake {
  /** Metres since the last puff. */
  private travelled = 0;

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    cleanup.add(sprayOf(scene).hold(onError));
  }

  public isReady(): boolean {
    return sprayOf(this.scene).isReady();
  }

  /** For a frame in which it made the `move` that ended at `point`. `amount` is 1 on soaked ground. */
  public add(point: Vector3, move: Vector3, amount: number): void {
    const { scene } = this;
    const velocity = new Vector3(move.x, 0, move.z).scaleInPlace(1 / (unitsPerMeter(scene) * frameSeconds(scene)));
    const speed = velocity.length();
    if (speed < SPEEDS.first || amount === 0) return;
    groundWaterOf(scene).track(point.subtract(move), point);
    this.travelled += speed * frameSeconds(scene);
    const puffs = Math.min(MAX_PUFFS_A_FRAME, Math.floor(this.travelled / PUFF_SPACING_M));
    this.travelled %= PUFF_SPACING_M;
    const alpha = amount * (PUFF_ALPHA.faintest + PUFF_ALPHA.added * ramp([SPEEDS.first, SPEEDS.full], speed));
    for (let puff = 0; puff < puffs; puff++)
      sprayOf(scene).add(point.subtract(move.scale(puff / puffs)), velocity, Math.min(alpha, PUFF_ALPHA.most));
  }
}
