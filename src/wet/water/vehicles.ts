import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { frameSeconds, LONGEST_STEP_SECONDS } from "../../core/frameLoop.js";
import { clamp, ramp, sum } from "../../core/math.js";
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
import { isFront, rightOf, sideOf, WHEELBASE, type IContact } from "./axles.js";
import { lieOn, poolDepthOf } from "./poolDepth.js";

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
/** Between these rates in mm/h the rain lays a film for a front wheel to part, which is this share of a pool. */
const FLOODING_RATES = [4, 30] as const;
const FILM_FLOOD = 0.6;
/** A pool counts fully from this share of its depth. */
const FLOODING_DEPTH = 0.33;
const MAX_MESHES = 12;
const GRASS_SHARE = 0.3;
/** The shelter is asked this many metres over the ground. */
const LIFT = 0.2;

interface IMover {
  readonly place: Vector3;
  readonly time: number;
  readonly wasFast: boolean;
  /** For each axle, those of its wheels. */
  readonly wakes: Wake[][];
}

interface IMove {
  readonly way: Vector3;
  readonly seconds: number;
}

interface IGroundCell {
  readonly mesh: AbstractMesh;
  /** In metres. */
  readonly height: number;
  readonly hollow: number;
  /** Whether it lies under a sea or a lake. */
  readonly isSunk: boolean;
}

interface IAxle extends IMove, IContact {
  readonly amount: number;
  readonly ground: IGroundCell;
  readonly wheels: readonly { readonly side: number; readonly wake: Wake; readonly point: Vector3 }[];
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
    private readonly settings: { readonly spray: number; readonly wetness: number; readonly pooling: number },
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
    const rolling: IAxle[][] = [];
    for (const mesh of meshRecordOf(scene).update().changesFor(this) ?? []) {
      const move = rolling.length < MAX_MESHES && this.fastMoveOf(mesh);
      const axles = move ? this.axlesOf(mesh, move) : [];
      if (axles.length > 0) rolling.push(axles);
    }
    const axles = rolling.flat();
    for (const axle of axles) {
      // The body catches the plume of a front wheel, but not the water that it pushes aside.
      const isBow = isFront(axle, axles);
      const amount = axle.amount * (isBow ? this.floodAt(axle) : 1);
      for (const { side, wake, point } of axle.wheels)
        wake.add(point, axle.way, amount, { isBow, side: side || sideOf(axle, axles) }, axle.seconds);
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
    if (!mover) movers.set(mesh, { place, time, wasFast: false, wakes: [] });
    if (!mover || place.equals(mover.place)) return null;
    const [way, seconds] = [place.subtract(mover.place), time - mover.time];
    const speed = Math.hypot(way.x, way.z) / (unitsPerMeter(scene) * seconds);
    const isFast = seconds < frameSeconds(scene) + LONGEST_STEP_SECONDS && speed > SPEEDS[0] && speed < SPEEDS[1];
    const move = isFast && mover.wasFast ? { way, seconds } : null;
    Object.assign(mover, { place, time, wasFast: isFast });
    return move;
  }

  /** Its ends that are on the ground. A wheel touches it under its middle, and a whole car near each end. */
  private axlesOf(mesh: AbstractMesh, move: IMove): IAxle[] {
    const { scene } = this;
    const meter = unitsPerMeter(scene);
    const mover = this.movers.get(mesh)!;
    const ahead = move.way.normalizeToNew();
    const right = rightOf(ahead);
    const [length, width, height] = [ahead, right, ahead.cross(right)].map((axis) => extentAlong(mesh, axis) / meter);
    if (length < SHORTEST || width < WIDTHS.least || width > WIDTHS.most) return [];
    const wheelbase = Math.max(0, length - height);
    return (wheelbase > WHEELBASE[0] ? [-0.5, 0.5] : [-0.5]).flatMap((end, index) => {
      const middle = mover.place.scale(1 / meter).addInPlace(ahead.scale(end * wheelbase));
      const ground = this.groundUnder(middle);
      const clearance = middle.y - height / 2 - (ground?.height ?? Infinity);
      if (!ground || clearance < CLEARANCE[0] || clearance > CLEARANCE[1] || !this.canSpray(mesh, length)) return [];
      middle.y = ground.height;
      // Asking for the spot's own wetness would read the ground's memory back in every frame.
      const open = this.grounds.lee.exposureAt(middle.add(new Vector3(0, LIFT, 0)).scaleInPlace(meter), isMoving);
      const amount = this.settings.spray * this.settings.wetness * open * (isGrass(ground.mesh) ? GRASS_SHARE : 1);
      this.prepare(true);
      const wakes = (mover.wakes[index] ??= [new Wake(scene), new Wake(scene)]);
      const wheels = (width < WIDTHS.axle ? [0] : [-1, 1]).map((side, wheel) => ({
        side,
        wake: wakes[wheel],
        point: middle.add(right.scale((side * WHEEL_TRACK * width) / 2)).scaleInPlace(meter),
      }));
      return { ...move, root: rootOf(mesh), middle, ahead, isNose: end > 0, amount, ground, wheels };
    });
  }

  private canSpray(mesh: AbstractMesh, length: number): boolean {
    if (!mesh.isVisible || !mesh.isEnabled() || isEffectMesh(mesh) || !hasSurface(mesh) || !this.covers(mesh))
      return false;
    return !hasOwnWake(mesh, this.movers.get(mesh)!.place, (length / 2 + WADER_REACH) * unitsPerMeter(this.scene));
  }

  /** In metres. Null away from all cameras. */
  private groundUnder({ x, z }: Vector3): IGroundCell | null {
    for (const { map } of this.grounds.all) {
      const at = map?.cellAt(x, z) ?? -1;
      const mesh = map?.meshes[at];
      if (mesh) return { mesh, height: map.heights[at], hollow: map.hollows[at], isSunk: Boolean(map.submerged[at]) };
    }
    return null;
  }

  /** How much water stands in an axle's way, from 0 to 1. */
  private floodAt({ ground: { mesh, hollow, isSunk }, middle }: IAxle): number {
    const meter = unitsPerMeter(this.scene);
    const depth = isSunk ? 1 : poolDepthOf(mesh, this.settings, { lie: lieOn(mesh, middle.scale(meter)), hollow });
    return clamp(depth / FLOODING_DEPTH, FILM_FLOOD * ramp(FLOODING_RATES, weatherOf(this.scene).rate), 1);
  }
}
