import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { frameSeconds, LONGEST_STEP_SECONDS } from "../../core/frameLoop.js";
import { sum } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { meshRecordOf } from "../../engine/meshes/changes/meshRecord.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { hasSurface } from "../../weather/shelter/shelterCasters.js";
import { sprayOf } from "../../weather/water/spray.js";
import { hasOwnWake, rootOf, Wake } from "../../weather/water/wake.js";
import { weatherOf } from "../../weather/weather.js";
import type { Grounds } from "../ground/grounds.js";
import { isGrass, motionOf } from "../ground/groundMeshes.js";

/** Between these speeds in m/s, something rolls and has not been teleported. */
const SPEEDS = [5, 120];
/** In metres: the widths of a wheel and of a lorry, and that from which something has a wheel on each side. */
const WIDTHS = { least: 0.08, axle: 0.8, most: 4 };
const SHORTEST = 0.3;
/** Its box ends between these heights over the ground, in metres. That of a turning wheel reaches into it. */
const CLEARANCE = [-0.45, 0.15];
/** Wheels stand this far out, as a share of the way to the side. */
const WHEEL_TRACK = 0.8;
/** A `Wader` this many metres beyond a mesh's end is on the same vehicle. */
const WADER_REACH = 5;
/** A rear wheel is this many metres behind a front one, and in a drift up to this share of that to its side. */
const WHEELBASE = [0.8, 4.5];
const SLIP = 0.4;
const MAX_MESHES = 12;
const GRASS_SHARE = 0.3;
/** The shelter is asked this many metres over the ground. */
const LIFT = 0.2;

interface IMover {
  readonly place: Vector3;
  readonly time: number;
  readonly wasFast: boolean;
  wakes?: readonly Wake[];
}

interface IMove {
  readonly way: Vector3;
  readonly seconds: number;
}

interface IRoll extends IMove {
  readonly root: Node;
  readonly contact: Vector3;
  readonly amount: number;
  readonly wheels: readonly { readonly wake: Wake; readonly point: Vector3 }[];
}

/** Whether the second is of the same model and runs in the track of the first, as rear wheels do. */
function isFollowedBy({ root, contact, way }: IRoll, other: IRoll, meter: number): boolean {
  if (other.root !== root || other.way.dot(way) <= 0) return false;
  const ahead = way.normalizeToNew();
  const gap = contact.subtract(other.contact).scaleInPlace(1 / meter);
  const along = gap.dot(ahead);
  return along > WHEELBASE[0] && along < WHEELBASE[1] && gap.cross(ahead).length() < SLIP * along;
}

function isMoving(mesh: AbstractMesh): boolean {
  return motionOf(mesh).isMoving;
}

/** Babylon's world box stays behind a mesh that does not sync it. */
function middleOf(mesh: AbstractMesh): Vector3 {
  return Vector3.TransformCoordinates(
    sourceOf(mesh).getRawBoundingInfo().boundingBox.center,
    mesh.worldMatrixFromCache,
  );
}

/** That of a mesh's own box along a direction, in scene units. */
function extentAlong(mesh: AbstractMesh, { x, y, z }: Vector3): number {
  const { m } = mesh.worldMatrixFromCache;
  const halves = sourceOf(mesh).getRawBoundingInfo().boundingBox.extendSize.asArray();
  return (
    2 * sum(halves.map((half, axis) => half * Math.abs(m[4 * axis] * x + m[4 * axis + 1] * y + m[4 * axis + 2] * z)))
  );
}

/** Finds the meshes that run fast over wet ground with no `Wader`, and gives them spray and tracks. */
export class Vehicles {
  private readonly movers = new WeakMap<AbstractMesh, IMover>();
  private readonly held = new Cleanup();
  private isHeld = false;
  private time = 0;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: { readonly spray: number; readonly wetness: number },
    private readonly grounds: Grounds,
    private readonly covers: (mesh: AbstractMesh) => boolean,
    private readonly onError: (message: string) => void,
  ) {}

  public dispose(): void {
    this.held.run();
  }

  public isReady(): boolean {
    this.prepare();
    return sprayOf(this.scene).isReady();
  }

  /** Once a frame. */
  public update(): void {
    this.prepare();
    if (this.settings.spray === 0 || this.settings.wetness === 0) return;
    const { scene } = this;
    this.time += frameSeconds(scene);
    const rolls: IRoll[] = [];
    for (const mesh of meshRecordOf(scene).update().changesFor(this) ?? []) {
      const move = rolls.length < MAX_MESHES && this.fastMoveOf(mesh);
      const roll = move && this.rollOf(mesh, move);
      if (roll) rolls.push(roll);
    }
    for (const roll of rolls) {
      // The body catches what front wheels throw.
      if (rolls.some((other) => isFollowedBy(roll, other, unitsPerMeter(scene)))) continue;
      for (const { wake, point } of roll.wheels) wake.add(point, roll.way, roll.amount, roll.seconds);
    }
  }

  /** In rain the spray is compiled before the first vehicle comes. Otherwise the scene gets no mesh until then. */
  private prepare(isNeeded = weatherOf(this.scene).rain !== null): void {
    if (this.isHeld || !isNeeded || this.settings.spray === 0) return;
    this.isHeld = true;
    this.held.add(sprayOf(this.scene).hold(this.onError));
  }

  /** Its move since the last, if that was fast too. */
  private fastMoveOf(mesh: AbstractMesh): IMove | null {
    const { scene, movers, time } = this;
    if (mesh.isDisposed() || !mesh.subMeshes?.length || mesh.skeleton || mesh.hasThinInstances) return null;
    const place = middleOf(mesh);
    const mover = movers.get(mesh);
    if (!mover) movers.set(mesh, { place, time, wasFast: false });
    if (!mover || place.equals(mover.place)) return null;
    const [way, seconds] = [place.subtract(mover.place), time - mover.time];
    const speed = Math.hypot(way.x, way.z) / (unitsPerMeter(scene) * seconds);
    const isFast = seconds < frameSeconds(scene) + LONGEST_STEP_SECONDS && speed > SPEEDS[0] && speed < SPEEDS[1];
    const move = isFast && mover.wasFast ? { way, seconds } : null;
    Object.assign(mover, { place, time, wasFast: isFast });
    return move;
  }

  /** Null unless it is on the ground. */
  private rollOf(mesh: AbstractMesh, { way, seconds }: IMove): IRoll | null {
    const { scene } = this;
    const meter = unitsPerMeter(scene);
    const mover = this.movers.get(mesh)!;
    const ahead = way.normalizeToNew();
    const side = Vector3.UpReadOnly.cross(ahead).normalize();
    const [length, width, height] = [ahead, side, ahead.cross(side)].map((axis) => extentAlong(mesh, axis) / meter);
    if (length < SHORTEST || width < WIDTHS.least || width > WIDTHS.most) return null;
    // A wheel touches the ground under its middle, and a whole car near its end.
    const contact = mover.place.add(ahead.scale((-meter * Math.max(0, length - height)) / 2));
    const ground = this.groundUnder(contact.scale(1 / meter));
    const clearance = contact.y / meter - height / 2 - (ground?.height ?? Infinity);
    if (!ground || clearance < CLEARANCE[0] || clearance > CLEARANCE[1]) return null;
    if (!mesh.isVisible || !mesh.isEnabled() || isEffectMesh(mesh) || !hasSurface(mesh) || !this.covers(mesh))
      return null;
    if (hasOwnWake(mesh, mover.place, (length / 2 + WADER_REACH) * meter)) return null;
    contact.y = ground.height * meter;
    // Asking for the spot's own wetness would read the ground's memory back in every frame.
    const open = this.grounds.lee.exposureAt(contact.add(new Vector3(0, LIFT * meter, 0)), isMoving);
    const amount = this.settings.spray * this.settings.wetness * open * (isGrass(ground.mesh) ? GRASS_SHARE : 1);
    this.prepare(true);
    const wakes = (mover.wakes ??= [-1, 0, 1].map((towards) => new Wake(scene, towards)));
    const wheels = (width < WIDTHS.axle ? [0] : [-1, 1]).map((towards) => ({
      wake: wakes[towards + 1],
      point: contact.add(side.scale((towards * WHEEL_TRACK * width * meter) / 2)),
    }));
    return { way, seconds, root: rootOf(mesh), contact, amount, wheels };
  }

  /** In metres. Null away from all cameras. */
  private groundUnder({ x, z }: Vector3): { mesh: AbstractMesh; height: number } | null {
    for (const { map } of this.grounds.all) {
      const at = map?.cellAt(x, z) ?? -1;
      const mesh = map?.meshes[at];
      if (mesh) return { mesh, height: map.heights[at] };
    }
    return null;
  }
}
