import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp, lerp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { isInDryVolume } from "../../weather/shelter/dryVolumes.js";
import { weatherOf } from "../../weather/weather.js";
import type { Steps } from "../synthesis/clip.js";
import { BEARING_ANGLE, BEARINGS, FloorPlan } from "./floorPlan.js";
import { Neighbourhood } from "./neighbourhood.js";

/** Rain is looked for along one bearing of this many. */
const SECTOR = 6;
/** A search halves its range this often. */
const HALVINGS = 3;
/** Rain this far away is heard at half its power, and so is a roof this high. */
const RAIN_HALF_METERS = 1.5;
const ROOF_HALF_METERS = 2.2;
/** A door is louder than its size says, since the room keeps what comes in. */
const DOOR_EXPONENT = 0.7;
const HIGHEST_ROOF_METERS = 10;
/** Keeps a ray clear of a wall, and of the body of a car around its dry volume. */
const WALL_GAP_METERS = 0.1;
const BODY_METERS = 0.5;
/** Seconds from one survey to the next, for a listener who has moved by `STILL_METERS` and for one who has not. */
const MOVING_REST = 0.1;
const STILL_REST = 0.5;
const STILL_METERS = 0.15;
/** A step is one ray. A long frame takes more of them, so that a slow machine does not hear a door late. */
const STEPS_A_SECOND = 120;
const MOST_STEPS_A_FRAME = 6;

/** What stands between the listener and the weather. Rays are costly, so a survey is spread over frames. */
export class Surroundings {
  /** The share of the open air's power that comes straight to the ear. */
  public openness = 1;
  /** The level direction that it comes from. Its length is 0 where it comes from all round, and 1 from one door. */
  public readonly opening = new Vector3();
  /** How loudly the roof drums, from 0 to 1. */
  public roof = 0;
  /** Whether the listener is in a dry volume. */
  public inCabin = false;

  private readonly plan = new FloorPlan();
  private readonly origin = new Vector3();
  private readonly point = new Vector3();
  private readonly direction = new Vector3();
  private nearby!: Neighbourhood;
  private survey: Steps | null = null;
  private rested = Infinity;

  public constructor(private readonly scene: Scene) {}

  /** Once a frame. */
  public update(ear: Vector3, seconds: number): void {
    if (!this.survey) {
      const moved = Vector3.Distance(ear, this.origin) > STILL_METERS * unitsPerMeter(this.scene);
      const isFirst = this.rested === Infinity;
      this.rested += seconds;
      if (this.rested < (moved ? MOVING_REST : STILL_REST)) return;
      this.rested = 0;
      this.origin.copyFrom(ear);
      this.survey = this.look(isFirst);
    }
    const steps = clamp(Math.round(STEPS_A_SECOND * seconds), 1, MOST_STEPS_A_FRAME);
    for (let step = 0; step < steps && this.survey; step++) {
      if (this.survey.next().done) this.survey = null;
    }
  }

  private *look(isFirst: boolean): Steps {
    const { scene, origin, direction } = this;
    const { rain } = weatherOf(scene);
    const nearby = (this.nearby = new Neighbourhood(scene, origin));
    const cabin = rain?.dryVolumes?.find((volume) => isInDryVolume([volume], origin));
    this.inCabin = cabin !== undefined;
    if (cabin) return this.settle(0, Vector3.ZeroReadOnly, this.isRainedOn(cabin) ? 1 : 0);
    if (nearby.isRainedOn(origin)) return this.settle(1, Vector3.ZeroReadOnly, 0);
    // A level that opens indoors must not start with a burst of the outside.
    if (isFirst) this.openness = 0;
    yield;
    direction.copyFrom(nearby.skyward);
    const roofHeight = (yield* this.distanceToRain(HIGHEST_ROOF_METERS / direction.y)) * direction.y;
    yield* this.plan.draw(nearby.meshes, origin, unitsPerMeter(scene));
    const opening = new Vector3();
    let power = 0;
    for (let first = 0; first < BEARINGS; first += SECTOR) power += yield* this.hearSector(first, opening);
    opening.scaleInPlace(1 / (power || 1));
    const openness = (power / BEARINGS) ** lerp(1, DOOR_EXPONENT, opening.length());
    this.settle(openness, opening, (1 - openness) * nearness(roofHeight, ROOF_HALF_METERS));
  }

  /** The power that comes along the sector's bearings. Adds their directions, so weighted, to `opening`. */
  private *hearSector(first: number, opening: Vector3): Steps<number> {
    const { distances } = this.plan;
    let longest = first + SECTOR / 2;
    for (let bearing = first; bearing < first + SECTOR; bearing++) {
      if (distances[bearing] > distances[longest]) longest = bearing;
    }
    const toRain = yield* this.distanceToRain(distances[longest] - WALL_GAP_METERS, longest);
    let power = 0;
    for (let bearing = first; bearing < first + SECTOR; bearing++) {
      // A wall at about that distance is the one that the door is in.
      if (distances[bearing] < Math.min(distances[longest], 1.3 * toRain) || toRain === Infinity) continue;
      power += nearness(toRain, RAIN_HALF_METERS);
      opening.addInPlace(this.aim(bearing).scaleInPlace(nearness(toRain, RAIN_HALF_METERS)));
    }
    return power;
  }

  /** Metres to where rain falls, along a bearing or else along `direction`. Infinite if none falls at `reach`. */
  private *distanceToRain(reach: number, bearing?: number): Steps<number> {
    if (bearing !== undefined) this.aim(bearing);
    if (reach <= 0 || !(yield* this.rainsAt(reach))) return Infinity;
    // The search runs over the square root of the distance, since the first metres matter most.
    let [dry, wet] = [0, 1];
    for (let round = 0; round < HALVINGS; round++) {
      const middle = (dry + wet) / 2;
      if (yield* this.rainsAt(reach * middle ** 2)) wet = middle;
      else dry = middle;
    }
    return reach * ((dry + wet) / 2) ** 2;
  }

  private *rainsAt(meters: number): Steps<boolean> {
    const { scene, point } = this;
    this.direction.scaleToRef(meters * unitsPerMeter(scene), point).addInPlace(this.origin);
    const rains = this.nearby.isRainedOn(point);
    yield;
    return rains;
  }

  private aim(bearing: number): Vector3 {
    return this.direction.set(Math.sin(bearing * BEARING_ANGLE), 0, Math.cos(bearing * BEARING_ANGLE));
  }

  /** A car in a tunnel is not. */
  private isRainedOn(cabin: AbstractMesh): boolean {
    const { scene, point } = this;
    point.copyFrom(this.origin).y = cabin.getBoundingInfo().boundingBox.maximumWorld.y;
    point.y += BODY_METERS * unitsPerMeter(scene);
    return this.nearby.isRainedOn(point);
  }

  private settle(openness: number, opening: Vector3, roof: number): void {
    this.openness = openness;
    this.opening.copyFrom(opening);
    this.roof = roof;
  }
}

function nearness(meters: number, halfMeters: number): number {
  return 1 / (1 + (meters / halfMeters) ** 2);
}
