import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { unitsPerMeter } from "../../core/units.js";
import { meshRecordOf } from "../../engine/meshes/changes/meshRecord.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { exposureAt } from "../../weather/shelter/exposure.js";
import { hasSurface } from "../../weather/shelter/shelterCasters.js";
import { sprayOf } from "../../weather/water/spray.js";
import { hasOwnWake, Wake } from "../../weather/water/wake.js";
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
const MAX_MESHES = 12;
const GRASS_SHARE = 0.3;
/** The shelter is asked this many metres over the ground. */
const LIFT = 0.2;

interface IMover {
  readonly place: Vector3;
  readonly wakes: readonly Wake[];
  frame: number;
  wasFast: boolean;
}

function isMoving(mesh: AbstractMesh): boolean {
  return motionOf(mesh).isMoving;
}

/** Half the extent of a mesh's own box along a level direction, in scene units. */
function reachAlong(mesh: AbstractMesh, way: Vector3): number {
  const { extendSize, directions } = mesh.getBoundingInfo().boundingBox;
  const [a, b, c] = directions;
  return (
    extendSize.x * Math.abs(a.dot(way)) + extendSize.y * Math.abs(b.dot(way)) + extendSize.z * Math.abs(c.dot(way))
  );
}

/** Finds the meshes that run fast over wet ground with no `Wader`, and gives them spray and tracks. */
export class Vehicles {
  private readonly movers = new WeakMap<AbstractMesh, IMover>();
  private readonly held = new Cleanup();
  private isHeld = false;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: { readonly spray: number; readonly wetness: number },
    private readonly grounds: Grounds,
    private readonly onError: (message: string) => void,
  ) {}

  public dispose(): void {
    this.held.run();
  }

  public isReady(): boolean {
    return !this.hold() || sprayOf(this.scene).isReady();
  }

  /** Once a frame. */
  public update(): void {
    if (!this.hold() || this.settings.wetness === 0) return;
    const { scene } = this;
    let left = MAX_MESHES;
    for (const mesh of meshRecordOf(scene).update().changesFor(this) ?? []) {
      const move = left > 0 && this.fastMoveOf(mesh);
      if (move && this.roll(mesh, move)) left--;
    }
  }

  /** Has the spray compiled before the first vehicle comes, and says whether there is to be any. */
  private hold(): boolean {
    const isWanted = this.settings.spray > 0;
    if (isWanted && !this.isHeld) this.held.add(sprayOf(this.scene).hold(this.onError));
    this.isHeld ||= isWanted;
    return isWanted;
  }

  /** Its move in this frame, if it was fast in the last one too. */
  private fastMoveOf(mesh: AbstractMesh): Vector3 | null {
    const { scene, movers } = this;
    if (mesh.isDisposed() || !mesh.subMeshes?.length || mesh.skeleton || mesh.hasThinInstances) return null;
    const frame = scene.getFrameId();
    const { centerWorld } = mesh.getBoundingInfo().boundingBox;
    const mover = movers.get(mesh);
    if (!mover) {
      movers.set(mesh, {
        place: centerWorld.clone(),
        wakes: [new Wake(scene), new Wake(scene)],
        frame,
        wasFast: false,
      });
      return null;
    }
    const { place, wasFast } = mover;
    const speed =
      Math.hypot(centerWorld.x - place.x, centerWorld.z - place.z) / (unitsPerMeter(scene) * frameSeconds(scene));
    mover.wasFast = mover.frame === frame - 1 && speed > SPEEDS[0] && speed < SPEEDS[1];
    mover.frame = frame;
    const move = wasFast && mover.wasFast ? centerWorld.subtract(place) : null;
    place.copyFrom(centerWorld);
    return move;
  }

  /** Says whether it is on the ground. */
  private roll(mesh: AbstractMesh, move: Vector3): boolean {
    const { scene } = this;
    const meter = unitsPerMeter(scene);
    const { centerWorld } = mesh.getBoundingInfo().boundingBox;
    const ahead = move.normalizeToNew();
    const side = Vector3.UpReadOnly.cross(ahead).normalize();
    const [length, width, height] = [ahead, side, ahead.cross(side)].map((way) => (2 * reachAlong(mesh, way)) / meter);
    if (length < SHORTEST || width < WIDTHS.least || width > WIDTHS.most) return false;
    // A wheel touches the ground under its middle, and a whole car near its end.
    const contact = centerWorld.add(ahead.scale((-meter * Math.max(0, length - height)) / 2));
    const ground = this.groundUnder(contact.scale(1 / meter));
    const clearance = contact.y / meter - height / 2 - (ground?.height ?? Infinity);
    if (!ground || clearance < CLEARANCE[0] || clearance > CLEARANCE[1]) return false;
    if (!mesh.isVisible || !mesh.isEnabled() || isEffectMesh(mesh) || !hasSurface(mesh) || hasOwnWake(mesh))
      return false;
    contact.y = ground.height * meter;
    // Asking for the spot's own wetness would read the ground's memory back in every frame.
    const open = exposureAt(scene, contact.add(new Vector3(0, LIFT * meter, 0)), null, { ignores: isMoving });
    const amount = this.settings.spray * this.settings.wetness * open * (isGrass(ground.mesh) ? GRASS_SHARE : 1);
    const { wakes } = this.movers.get(mesh)!;
    (width < WIDTHS.axle ? [0] : [-WHEEL_TRACK, WHEEL_TRACK]).forEach((offset, wheel) =>
      wakes[wheel].add(contact.add(side.scale((offset * width * meter) / 2)), move, amount),
    );
    return true;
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
