import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Drift, RunningTotal, type SavedTotal } from "../../core/runningTotal.js";
import { descentSpeed, SIZE_CLASSES } from "../dropPhysics.js";

/** How much the strongest gust adds to the wind. */
const GUST_SHARE = 0.35;

export type SavedFall = Record<"fall" | "wind" | "gusts", SavedTotal[]>;

/** How far precipitation has travelled, in metres and double precision. No change of speed, wind or gusts makes it jump. */
export class FallMotion {
  /** For each class of size: its downward speed, and how far it has fallen. */
  public readonly speeds = new Array<number>(SIZE_CLASSES).fill(0);
  public readonly fallen = new Array<number>(SIZE_CLASSES).fill(0);
  /** The level part of the wind in this instant, gust included, and how far it has carried the particles. */
  public readonly breeze = new Vector3();
  public readonly drift = new Vector3();

  private readonly falls = Array.from({ length: SIZE_CLASSES }, () => new RunningTotal());
  private readonly steady = new Drift();
  private readonly gusty = new Drift();

  public get saved(): SavedFall {
    return { fall: this.falls.map((total) => total.saved), wind: this.steady.saved, gusts: this.gusty.saved };
  }

  public set saved({ fall, wind, gusts }: SavedFall) {
    this.falls.forEach((total, size) => (total.saved = fall[size]));
    this.steady.saved = wind;
    this.gusty.saved = gusts;
  }

  /** `fallSpeeds` are those of the classes through still air. */
  public update(time: number, fallSpeeds: readonly number[], wind: Vector3, gusts: number): void {
    for (let size = 0; size < SIZE_CLASSES; size++) {
      this.speeds[size] = descentSpeed(fallSpeeds[size], wind.y);
      this.fallen[size] = this.falls[size].at(time, this.speeds[size]);
    }
    // The gusts' drift runs on the integral of their waveform, as the steady wind's runs on time.
    const surge = 0.6 * Math.cos(0.9 * time) + 0.4 * Math.cos(2.3 * time + 1);
    const surged = (0.6 / 0.9) * Math.sin(0.9 * time) + (0.4 / 2.3) * Math.sin(2.3 * time + 1);
    const share = GUST_SHARE * gusts;
    const steady = this.steady.update(time, wind.x, wind.z);
    const gusty = this.gusty.update(surged, wind.x * share, wind.z * share);
    this.breeze.set(wind.x * (1 + share * surge), 0, wind.z * (1 + share * surge));
    this.drift.set(steady.x + gusty.x, 0, steady.z + gusty.z);
  }

  /** Forgets earlier changes. */
  public reset(): void {
    for (const total of [...this.falls, this.steady, this.gusty]) total.reset();
  }
}
