import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { TOP_SPEED } from "./flightChunk.js";

/** Where and how one mesh broke. */
export interface IBreak {
  /** The mesh's world matrix at the time. */
  readonly world: Matrix;
  /** Takes the radii of the `ShardSet` to scene units. */
  readonly radiusScale: number;
  /** Tells this mesh's random numbers from that of others with the same shards. */
  readonly salt: number;
}

/** One moment of a model's burst, in scene units and seconds. */
export class Flight {
  public seconds = 0;
  public progress = 0;
  public fade = 0;
  public seed = 0;
  public speed = 0;
  /** Radians a second. */
  public spin = 0;
  public thickness = 0;
  public readonly gravity = new Vector3();
  public floor: number | null = null;
  public origin: Vector3 | null = null;
  /** From `origin` to the nearest shard; from there to the farthest; and how long the blast takes between them. */
  public nearest = 0;
  public waveLength = 1;
  public waveSeconds = 0;

  /** Grows a world box around shards' centres at the start into one that holds the shards now. */
  public enclose(min: Vector3, max: Vector3, shardRadius: number): void {
    const { seconds, gravity, floor } = this;
    const speed = this.speed * TOP_SPEED;
    const pull = -gravity.y;
    const margin = shardRadius + this.thickness;
    // The last shard to leave has fallen least. One that lands stops short of any free fall.
    const least = floor === null ? Math.max(0, seconds - this.waveSeconds) ** 2 / 2 : 0;
    const most = seconds ** 2 / 2;
    let travel = speed * seconds;
    let rise = travel;
    if (floor !== null && pull > 0) {
      const landing = (speed + Math.sqrt(speed ** 2 + 2 * pull * Math.max(0, max.y - floor))) / pull;
      travel = speed * Math.min(seconds, 1.6 * landing + 0.1);
      rise = Math.min(rise, speed ** 2 / (2 * pull));
    }
    const bottom = min.y;
    min.x += Math.min(gravity.x * least, gravity.x * most) - travel - margin;
    max.x += Math.max(gravity.x * least, gravity.x * most) + travel + margin;
    min.z += Math.min(gravity.z * least, gravity.z * most) - travel - margin;
    max.z += Math.max(gravity.z * least, gravity.z * most) + travel + margin;
    min.y += Math.min(gravity.y * least, gravity.y * most) - speed * seconds - margin;
    max.y += Math.max(gravity.y * least, gravity.y * most) + rise + margin;
    if (floor === null) return;
    min.y = Math.max(min.y, Math.min(floor, bottom) - margin);
    max.y = Math.max(max.y, floor + 3 * margin);
  }
}
