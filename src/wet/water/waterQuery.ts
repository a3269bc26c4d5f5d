import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp, ramp, smoothstep } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import type { IGroundWaterSource, IPoolLook } from "../../weather/groundWater.js";
import { isInDryVolume } from "../../weather/shelter/dryVolumes.js";
import { exposureAt } from "../../weather/shelter/exposure.js";
import { leavesNoDrySpot } from "../../weather/shelter/shelterCasters.js";
import { weatherOf } from "../../weather/weather.js";
import { groundTolerance } from "../ground/groundMap.js";
import { motionOf } from "../ground/groundMeshes.js";
import { GroundProbe } from "../ground/groundProbe.js";
import { SLOPING } from "../ground/hollows.js";
import type { IWetSettings, WetInputs } from "../wetInputs.js";
import { POOL_RULES } from "./poolChunk.js";
import { lieOn, poolDepthOf } from "./poolDepth.js";

/** The ground's slope is measured over this many metres. */
const SLOPE_BASE = 0.05;
/** What is less than this over the ground lies on it. */
const LYING_M = 0.2;
/** Shelter is looked up once a frame for each square of this many metres, within a map and beyond. */
const SHELTER_CELL = { near: 0.25, far: 2 };

interface ISpot {
  /** In scene units. */
  readonly height: number;
  readonly wetness: number;
  readonly depth: number;
}

/** Works out on the CPU what `cbWetSurface` draws on the ground under a point. */
export class WaterQuery implements IGroundWaterSource {
  private last: { readonly point: Vector3; readonly stamp: string; readonly spot: ISpot | null } | null = null;
  private readonly exposures = new Map<string, number>();
  private readonly probe: GroundProbe;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: IWetSettings,
    private readonly inputs: WetInputs,
    private readonly covers: (mesh: AbstractMesh) => boolean,
  ) {
    this.probe = new GroundProbe(scene);
  }

  public get poolLook(): IPoolLook {
    return { hasDetail: this.settings.quality !== "low", hasMirror: this.settings.reflection === "scene" };
  }

  public wetnessAt(point: Vector3): number {
    return this.spotUnder(point)?.wetness ?? 0;
  }

  public depthAt(point: Vector3): number {
    return this.spotUnder(point)?.depth ?? 0;
  }

  public heightAt(point: Vector3): number | null {
    return this.spotUnder(point)?.height ?? null;
  }

  public groundAt(point: Vector3): AbstractMesh | null {
    const { mesh, height } = this.probe.under(point);
    return mesh && this.covers(mesh) && point.y - height < LYING_M * unitsPerMeter(this.scene) ? mesh : null;
  }

  public wetnessOf(mesh: AbstractMesh): number {
    return this.covers(mesh) ? this.settings.wetness : 0;
  }

  public splash(point: Vector3, strength: number): void {
    const meter = unitsPerMeter(this.scene);
    if (strength > 0 && this.depthAt(point) > 0)
      this.inputs.waves.add(point.x / meter, point.z / meter, this.settings.time, strength);
  }

  public track(from: Vector3, to: Vector3): void {
    const metres = 1 / unitsPerMeter(this.scene);
    for (const { memory } of this.inputs.grounds.all) memory?.addTrack(from.scale(metres), to.scale(metres));
  }

  private spotUnder(point: Vector3): ISpot | null {
    const { wetness, pooling } = this.settings;
    const stamp = [this.scene.getFrameId(), this.scene.meshes.length, wetness, pooling].join();
    if (this.last?.stamp !== stamp) this.exposures.clear();
    if (this.last?.stamp !== stamp || !this.last.point.equals(point))
      this.last = { point: point.clone(), stamp, spot: wetness > 0 ? this.find(point) : null };
    return this.last.spot;
  }

  private find(point: Vector3): ISpot | null {
    const { scene, inputs } = this;
    const { wetness } = this.settings;
    const meter = unitsPerMeter(scene);
    const { x, z } = point.scale(1 / meter);
    const ground = [...inputs.grounds.all].find(
      ({ map }) => map && map.cellAt(x, z, (0.5 - POOL_RULES.MAP_EDGE[1]) * map.window.size + 1) >= 0,
    );
    const map = ground?.map;
    const cell = map?.cellAt(x, z) ?? -1;
    const mapHeight = map
      ? map.sample((at) => (Number.isNaN(map.heights[at]) ? map.heights[cell] : map.heights[at]), x, z)
      : NaN;
    const { mesh, height } = this.probe.under(point);
    if (!mesh || !this.covers(mesh)) return null;

    const isKnown = Boolean(map) && !motionOf(mesh).isMoving;
    const onGround = isKnown && Math.abs(height / meter - mapHeight) < groundTolerance(map!.window.cell);
    if (onGround && map!.submerged[cell]) return { height, wetness, depth: 1 };
    const place = new Vector3(point.x, height, point.z);
    const [soaked, trace] = (onGround && inputs.remembers && ground!.memory?.recall(x, z)) || [
      this.exposureOf(place, map ? SHELTER_CELL.near : SHELTER_CELL.far, onGround),
      0,
    ];
    const track = clamp(POOL_RULES.TRACK_GAIN * trace, 0, 1);
    const open = isInDryVolume(weatherOf(scene).rain?.dryVolumes ?? [], place) ? 0 : soaked;
    const lie = lieOn(mesh, place);
    const hollow = onGround ? map!.sample((at) => map!.hollows[at], x, z) : SLOPING;
    const flatness = isKnown ? undefined : this.flatnessOf(mesh, place);
    const depth = poolDepthOf(mesh, this.settings, { lie, hollow, flatness }) - 1 + open * open * (1 - track);
    const rise = lie * (1 - clamp(0.5 + hollow, 0, 1));
    const { SOAK_LAG, TRACK_DRYING } = POOL_RULES;
    const film = smoothstep(wetness * (1 + SOAK_LAG) - rise * SOAK_LAG) * open * (1 - TRACK_DRYING * track);
    return { height, wetness: depth > 0 ? 1 : clamp(film, 0, 1), depth: clamp(depth, 0, 1) };
  }

  private flatnessOf(mesh: AbstractMesh, place: Vector3): number {
    const base = SLOPE_BASE * unitsPerMeter(this.scene);
    const [alongX, alongZ] = [new Vector3(base, 0, 0), new Vector3(0, 0, base)].map(
      (step) => this.probe.on([mesh], place.add(step)).height - place.y,
    );
    const normal = new Vector3(-alongX, base, -alongZ).normalize();
    const motion = motionOf(mesh);
    const up = motion.isMoving ? Vector3.TransformNormal(normal, motion.toRest).y : normal.y;
    return ramp(POOL_RULES.FLAT_UP, up) * ramp(POOL_RULES.DECK_UP, normal.y) || 0;
  }

  private exposureOf(place: Vector3, cell: number, onGround: boolean): number {
    const { scene, exposures } = this;
    const meter = unitsPerMeter(scene);
    const key = place
      .asArray()
      .map((units) => Math.round(units / (cell * meter)))
      .join();
    const ignores = (mesh: AbstractMesh): boolean => leavesNoDrySpot(mesh, motionOf(mesh).isMoving);
    if (!exposures.has(key)) {
      const point = place.add(new Vector3(0, 0.1 * meter, 0));
      exposures.set(
        key,
        onGround ? this.inputs.grounds.lee.exposureAt(point, ignores) : exposureAt(scene, point, null, { ignores }),
      );
    }
    return exposures.get(key)!;
  }
}
