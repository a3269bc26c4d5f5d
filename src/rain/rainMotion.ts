import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { RunningTotal } from "../core/runningTotal.js";
import { drawnDiameter, descentSpeed, SIZE_CLASSES } from "../weather/dropPhysics.js";

/** How much the strongest gust adds to the wind. */
const GUST_SHARE = 0.35;

/** How far the rain has travelled, in metres and double precision. No change of rate, wind or gusts makes it jump. */
export class RainMotion {
  /** For each class of drop: its diameter in mm, its downward speed, and how far it has fallen. */
  public readonly diameters = new Array<number>(SIZE_CLASSES).fill(0);
  public readonly speeds = new Array<number>(SIZE_CLASSES).fill(0);
  public readonly fallen = new Array<number>(SIZE_CLASSES).fill(0);
  /** The level part of the wind in this instant, gust included, and how far it has carried the rain. */
  public readonly breeze = new Vector3();
  public readonly drift = new Vector3();

  private readonly totals = Array.from({ length: SIZE_CLASSES + 4 }, () => new RunningTotal());

  public update(time: number, rate: number, wind: Vector3, gusts: number): void {
    const { totals } = this;
    for (let size = 0; size < SIZE_CLASSES; size++) {
      this.diameters[size] = drawnDiameter(rate, size);
      this.speeds[size] = descentSpeed(this.diameters[size], wind.y);
      this.fallen[size] = totals[size + 4].at(time, this.speeds[size]);
    }
    // The gusts' own totals run on the integral of their waveform, as the steady wind's run on time.
    const surge = 0.6 * Math.cos(0.9 * time) + 0.4 * Math.cos(2.3 * time + 1);
    const surged = (0.6 / 0.9) * Math.sin(0.9 * time) + (0.4 / 2.3) * Math.sin(2.3 * time + 1);
    const share = GUST_SHARE * gusts;
    this.breeze.set(wind.x * (1 + share * surge), 0, wind.z * (1 + share * surge));
    this.drift.x = totals[0].at(time, wind.x) + totals[1].at(surged, wind.x * share);
    this.drift.z = totals[2].at(time, wind.z) + totals[3].at(surged, wind.z * share);
  }

  /** Forgets earlier changes. */
  public reset(): void {
    for (let index = 0; index < this.totals.length; index++) this.totals[index].reset();
  }
}
