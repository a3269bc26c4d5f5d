import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ramp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { exposureAt } from "../../weather/shelter/exposure.js";
import { ShelterReader } from "../../weather/shelter/shelterReader.js";
import { weatherOf } from "../../weather/weather.js";

/** In mm/h: below the first the lee stays dry, and from the second it is soaked. */
const RATES = [3, 12];
/** In m/s. A weaker wind leaves no lee to speak of. */
const LEAST_WIND = 0.5;
/** The lee is wet from this many metres downwind of a roof, so that none of its water gets in under a wall. */
export const EAVE_M = 0.5;

/**
 * The ground that a wall keeps slanting rain off, but that has no roof over it. Eddies, splashes and run-off wet it in heavy
 * rain. It takes an upright shelter map to tell it from a floor.
 */
export class Lee extends ShelterReader {
  public override readonly upright = true;
  /** How wet it gets, as a share of how wet open ground does. */
  public share = 0;

  /** `shelter` is the slanting map's reader. */
  public constructor(
    scene: Scene,
    private readonly shelter: ShelterReader,
  ) {
    super(scene, shelter.quality);
  }

  public update(): void {
    const { rate, wind } = weatherOf(this.scene);
    const { active, idle, quality } = this.shelter;
    const hasLee = active && !idle && quality !== "low" && Math.hypot(wind.x, wind.z) > LEAST_WIND;
    this.share = hasLee ? ramp(RATES, rate) : 0;
    this.idle = this.share === 0;
    // The map is kept through a lull.
    this.active = active && (this.active || !this.idle);
  }

  /** As `exposureAt`, with the lee's share, for a point just over the ground. */
  public exposureAt(point: Vector3, ignores: (mesh: AbstractMesh) => boolean): number {
    const { scene, share } = this;
    if (exposureAt(scene, point, null, { ignores }) > 0) return 1;
    const { x, z } = weatherOf(scene).wind;
    const upwind = new Vector3(x, 0, z).normalize().scaleInPlace(-EAVE_M * unitsPerMeter(scene));
    const isUnroofed = (place: Vector3): boolean => exposureAt(scene, place, null, { ignores, upright: true }) > 0;
    return share > 0 && isUnroofed(point) && isUnroofed(point.add(upwind)) ? share : 0;
  }
}
