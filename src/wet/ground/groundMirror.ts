import type { Camera } from "@babylonjs/core/Cameras/camera.js";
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
import type { IMirrorSurface } from "../../weather/water/mirror/mirrorPass.js";
import type { GroundMap } from "./groundMap.js";
import { holdsWater, isGrass, motionOf } from "./groundMeshes.js";

/** The places on the screen, across and up, whose ground votes for the mirror's height. */
const COLUMNS = [-0.7, -0.35, 0, 0.35, 0.7];
const ROWS = [-0.9, -0.7, -0.5, -0.3, -0.1, 0.3];
/** Ground within this many metres counts as one height, and a pass keeps its height until another has more votes by this. */
const SAME_HEIGHT = 0.06;
const SLACK_PER_RANGE = 0.01;
const HYSTERESIS = 1.25;
/** The rays are cast again after this many frames, or once the camera has moved or turned this much. */
const POLL = { frames: 12, deckFrames: 6, metres: 0.6, cosine: 0.995 };
const MARCH_STEPS = 48;
const EASE_SECONDS = 0.15;
/** A change of more metres than this is made at once. */
const JUMP = 1.5;

/** Where a ray has met the ground, in scene units. */
interface IVote {
  readonly height: number;
  readonly range: number;
}

export interface IGroundMirrorSettings {
  readonly quality: Quality;
  readonly wantsMirror: boolean;
  /** Whether the mesh is one of those that get wet. */
  readonly covers: (mesh: AbstractMesh) => boolean;
}

/** The level at which the wet ground in one camera's view mirrors the scene: that of most of it. */
export class GroundMirror implements IMirrorSurface {
  public readonly bounds = { minimumWorld: new Vector3(), maximumWorld: new Vector3() };
  public readonly reflectionExclude = null;
  public readonly lookup = new MirrorLookup(this);
  public height = NaN;
  public seen = false;
  public usesLogarithmicDepth = false;

  private polled: { frame: number; map: GroundMap | null; eye: Vector3; ahead: Vector3; height: number } | null = null;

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
    const { camera, bounds } = this;
    if (!this.settings.wantsMirror) return;
    const scene = camera.getScene();
    const meter = unitsPerMeter(scene);
    const wanted = this.wantedHeight(meter);
    const gap = Math.abs(wanted - this.height) / meter;
    this.height =
      gap < JUMP && gap > 0.005 ? lerp(this.height, wanted, 1 - Math.exp(-frameSeconds(scene) / EASE_SECONDS)) : wanted;
    const reach = Math.min(camera.maxZ || Infinity, 2000 * meter);
    const { x, z } = camera.globalPosition;
    bounds.minimumWorld.set(x - reach, this.height, z - reach);
    bounds.maximumWorld.set(x + reach, this.height, z + reach);
  }

  private wantedHeight(meter: number): number {
    const { camera, polled } = this;
    const [frame, map, eye] = [camera.getScene().getFrameId(), this.mapOf(), camera.globalPosition];
    const ahead = camera.getDirection(Vector3.LeftHandedForwardReadOnly as Vector3);
    const isSameView =
      polled && Vector3.Distance(polled.eye, eye) < POLL.metres * meter && polled.ahead.dot(ahead) > POLL.cosine;
    const pause = this.hasDecks() ? POLL.deckFrames : POLL.frames;
    if (isSameView && polled.map === map && frame - polled.frame < pause) return polled.height;
    return (this.polled = { frame, map, eye: eye.clone(), ahead, height: this.elect(this.findGround(meter), meter) })
      .height;
  }

  private elect(votes: readonly IVote[], meter: number): number {
    const isAt = (height: number, vote: IVote): boolean =>
      Math.abs(vote.height - height) < SAME_HEIGHT * meter + SLACK_PER_RANGE * vote.range;
    // Near ground counts for more, since far ground may lie further off the plane.
    const support = (height: number): number =>
      votes.reduce((sum, vote) => sum + (isAt(height, vote) ? 1 / (vote.range + meter) : 0), 0);
    const isHeld = (height: number): boolean => Math.abs(height - this.height) < SAME_HEIGHT * meter;
    const score = (height: number): number => support(height) * (isHeld(height) ? HYSTERESIS : 1);
    const heights = votes.map(({ height }) => height);
    const best = heights.reduce(
      (leader, height) => (score(height) > score(leader) ? height : leader),
      heights[0] ?? NaN,
    );
    // The lowest of them, so that the feet of things on any of that ground are mirrored.
    return Math.min(best, ...heights.filter((height) => Math.abs(height - best) < SAME_HEIGHT * meter));
  }

  private findGround(meter: number): IVote[] {
    const { camera } = this;
    const scene = camera.getScene();
    const map = this.mapOf();
    const votes: IVote[] = [];
    for (const [x, y] of map ? ROWS.flatMap((up) => COLUMNS.map((across) => [across, up])) : []) {
      const { origin, direction } = screenRayOf(camera, x, y);
      const height = this.march(map!, origin.scale(1 / meter), direction);
      if (!Number.isNaN(height))
        votes.push({ height: height * meter, range: Math.abs((origin.y - height * meter) / (direction.y || 1e-3)) });
    }
    const eye = camera.globalPosition;
    if (!this.hasDecks() && (votes.length > 0 || !map)) return votes;
    const { distance, mesh } = castRayInScene(scene, eye, Vector3.DownReadOnly, (each) =>
      shelters(each, null, eye, camera.layerMask),
    );
    return mesh && this.settings.covers(mesh) && (votes.length === 0 || (holdsWater(mesh) && motionOf(mesh).isMoving))
      ? [{ height: eye.y - distance, range: distance }]
      : votes;
  }

  private march(map: GroundMap, origin: Vector3, direction: Vector3): number {
    const { column, row, size, cell } = map.window;
    const middle = new Vector3((column + size / 2) * cell, map.base, (row + size / 2) * cell);
    const farthest = Vector3.Distance(origin, middle) + (size * cell) / 2;
    for (let step = 0, range = 0; step < MARCH_STEPS && range < farthest; step++) {
      const at = map.cellAt(origin.x + direction.x * range, origin.z + direction.z * range);
      const height = at < 0 ? NaN : map.heights[at];
      const above = origin.y + direction.y * range - (Number.isNaN(height) ? map.base : height);
      if (above <= 0.02 * range && above > -1 - 0.1 * range && !Number.isNaN(height)) {
        this.usesLogarithmicDepth = map.meshes[at]?.material?.useLogarithmicDepth ?? false;
        return map.submerged[at] || isGrass(map.meshes[at]!) ? NaN : height;
      }
      range += Math.max(0.1 * range + 0.02, Math.min(above, farthest / 8));
    }
    return NaN;
  }
}
