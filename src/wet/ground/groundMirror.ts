import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { lerp } from "../../core/math.js";
import type { Quality } from "../../core/quality.js";
import { unitsPerMeter } from "../../core/units.js";
import { rigRootOf, screenRayOf } from "../../engine/cameras.js";
import { castRayInScene } from "../../render/sceneRays.js";
import { shelters } from "../../weather/shelter/shelterCasters.js";
import { MirrorLookup } from "../../weather/water/mirror/mirrorLookup.js";
import type { IMirrorSurface } from "../../weather/water/mirror/mirrorSurface.js";
import type { GroundMap } from "./groundMap.js";
import { holdsWater, isGrass, motionOf } from "./groundMeshes.js";
import { electPlane, heightOn, type IVote } from "./planeVote.js";

/** The places on the screen, across and up, whose ground votes for the mirror's plane. */
const COLUMNS = [-0.7, -0.35, 0, 0.35, 0.7];
const ROWS = [-0.9, -0.7, -0.5, -0.3, -0.1, 0.3];
/** The rays are cast again after this many frames, or once the camera has moved or turned this much. */
const POLL = { frames: 12, deckFrames: 6, metres: 0.6, cosine: 0.995 };
const MARCH_STEPS = 48;
const EASE_SECONDS = 0.15;
/** A change of more metres than the first, or fewer than the second, is made at once. A tilt counts this far out. */
const JUMP = 1.5;
const SETTLED = 0.005;
const LEVER = 3;

export interface IGroundMirrorSettings {
  readonly quality: Quality;
  readonly wantsMirror: boolean;
  /** Whether the mesh is one of those that get wet. */
  readonly covers: (mesh: AbstractMesh) => boolean;
}

/** The plane in which the wet ground in one camera's view mirrors the scene: that of most of it. */
export class GroundMirror implements IMirrorSurface {
  public readonly bounds = { minimumWorld: new Vector3(), maximumWorld: new Vector3() };
  public readonly reflectionExclude = null;
  public readonly lookup = new MirrorLookup(this);
  public readonly normal = Vector3.Up();
  public readonly isRough = true;
  public height = NaN;
  public seen = false;
  public usesLogarithmicDepth = false;

  /** In metres. */
  private plane: Plane | null = null;
  private polled: { frame: number; map: GroundMap | null; eye: Vector3; ahead: Vector3; plane: Plane | null } | null =
    null;

  public constructor(
    private readonly camera: Camera,
    private readonly settings: IGroundMirrorSettings,
    private readonly mapOf: () => GroundMap | null,
    private readonly hasDecks: () => boolean,
  ) {}

  public get quality(): Quality {
    return this.settings.quality;
  }

  public get shown(): boolean {
    return this.settings.wantsMirror && !Number.isNaN(this.height);
  }

  public get wantsMirror(): boolean {
    return this.shown;
  }

  public isSeenBy(eye: Camera): boolean {
    return rigRootOf(eye) === this.camera;
  }

  public place(): void {
    const { camera, bounds, normal } = this;
    const eye = camera.globalPosition;
    if (!this.settings.wantsMirror) return;
    const scene = camera.getScene();
    const meter = unitsPerMeter(scene);
    this.ease(this.wantedPlane(meter), eye.scale(1 / meter), 1 - Math.exp(-frameSeconds(scene) / EASE_SECONDS));
    this.height = this.plane ? meter * heightOn(this.plane, eye.scale(1 / meter)) : NaN;
    const reach = Math.min(camera.maxZ || Infinity, 2000 * meter);
    const rise = (reach * (Math.abs(normal.x) + Math.abs(normal.z))) / normal.y;
    bounds.minimumWorld.set(eye.x - reach, this.height - rise, eye.z - reach);
    bounds.maximumWorld.set(eye.x + reach, this.height + rise, eye.z + reach);
  }

  /** Takes the plane a `share` of the way to the wanted one, or all of it if that is very near or very far. */
  private ease(wanted: Plane | null, eye: Vector3, share: number): void {
    const { plane, normal } = this;
    this.plane = wanted;
    if (!wanted) return;
    const [from, to] = [heightOn(plane ?? wanted, eye), heightOn(wanted, eye)];
    const gap = Math.abs(to - from) + LEVER * Vector3.Distance(normal, wanted.normal);
    if (!plane || gap > JUMP || gap < SETTLED) return void normal.copyFrom(wanted.normal);
    Vector3.LerpToRef(normal, wanted.normal, share, normal).normalize();
    this.plane = Plane.FromPositionAndNormal(new Vector3(eye.x, lerp(from, to, share), eye.z), normal);
  }

  private wantedPlane(meter: number): Plane | null {
    const { camera, polled } = this;
    const [frame, map, eye] = [camera.getScene().getFrameId(), this.mapOf(), camera.globalPosition];
    const ahead = camera.getDirection(Vector3.LeftHandedForwardReadOnly as Vector3);
    const isSameView =
      polled && Vector3.Distance(polled.eye, eye) < POLL.metres * meter && polled.ahead.dot(ahead) > POLL.cosine;
    const pause = this.hasDecks() ? POLL.deckFrames : POLL.frames;
    if (isSameView && polled.map === map && frame - polled.frame < pause) return polled.plane;
    this.polled = {
      frame,
      map,
      eye: eye.clone(),
      ahead,
      plane: electPlane(this.findGround(meter), polled?.plane ?? null),
    };
    return this.polled.plane;
  }

  private findGround(meter: number): IVote[] {
    const { camera } = this;
    const scene = camera.getScene();
    const map = this.mapOf();
    const votes: IVote[] = [];
    for (const [x, y] of map ? ROWS.flatMap((up) => COLUMNS.map((across) => [across, up])) : []) {
      const { origin, direction } = screenRayOf(camera, x, y);
      const vote = this.march(map!, origin.scale(1 / meter), direction);
      if (vote) votes.push(vote);
    }
    const eye = camera.globalPosition;
    if (!this.hasDecks() && (votes.length > 0 || !map)) return votes;
    const { distance, mesh } = castRayInScene(scene, eye, Vector3.DownReadOnly, (each) =>
      shelters(each, null, eye, camera.layerMask),
    );
    const point = eye.subtractFromFloats(0, distance, 0).scaleInPlace(1 / meter);
    return mesh && this.settings.covers(mesh) && (votes.length === 0 || (holdsWater(mesh) && motionOf(mesh).isMoving))
      ? [{ point, normal: Vector3.Up(), range: distance / meter }]
      : votes;
  }

  private march(map: GroundMap, origin: Vector3, direction: Vector3): IVote | null {
    const { column, row, size, cell } = map.window;
    const middle = new Vector3((column + size / 2) * cell, map.base, (row + size / 2) * cell);
    const farthest = Vector3.Distance(origin, middle) + (size * cell) / 2;
    for (let step = 0, range = 0; step < MARCH_STEPS && range < farthest; step++) {
      const at = map.cellAt(origin.x + direction.x * range, origin.z + direction.z * range);
      const height = at < 0 ? NaN : map.heights[at];
      const above = origin.y + direction.y * range - (Number.isNaN(height) ? map.base : height);
      if (above <= 0.02 * range && above > -1 - 0.1 * range && !Number.isNaN(height)) {
        this.usesLogarithmicDepth = map.meshes[at]?.material?.useLogarithmicDepth ?? false;
        if (map.submerged[at] || isGrass(map.meshes[at]!)) return null;
        return { point: map.pointOf(at), normal: map.normalOf(at), range };
      }
      range += Math.max(0.1 * range + 0.02, Math.min(above, farthest / 8));
    }
    return null;
  }
}
