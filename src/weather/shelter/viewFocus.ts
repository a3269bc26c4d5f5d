import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { clamp, lerp, smoothstep } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { rigRootOf, screenRayOf } from "../../engine/cameras.js";
import { isSeeThrough } from "../../engine/materials/seeThrough.js";
import { castRayInScene } from "../../render/sceneRays.js";
import type { IRainSource } from "../weather.js";
import { shelters } from "./shelterCasters.js";

/** Between these distances, in metres, a view is that of someone on foot, for which all is tuned. */
export const ON_FOOT = { nearest: 4, farthest: 10 } as const;
const LIMITS = { nearest: 0.3, farthest: 600 };
/** Half the height of a usual view, for each metre of depth. */
const USUAL_SLOPE = 0.423;
/** Where rays are cast, as shares of the way from the view's middle to its edges. The median of their lengths counts. */
const RAYS = [
  [0, 0],
  [-0.25, 0],
  [0.25, 0],
  [0, -0.25],
  [0, 0.25],
];
/** Frames between two measurements of a moving camera, and of a still one. */
const PAUSE = { moving: 5, still: 40 };
const EASE_SECONDS = 0.4;
/** A camera has cut to another shot if, within a frame, it moves by this share of its focus or turns to this cosine. */
const CUT = { move: 0.2, turn: 0.9 };

/** What a camera looks at. */
export interface IFocus {
  /** How far away that is, in metres. For an orthographic view, from how far a usual lens would show as much. */
  readonly distance: number;
  /** How far along the camera's axis it lies, in metres. Infinity for an orthographic view of nothing. */
  readonly depth: number;
  /** From 0 on foot to 1 for a camera high above its subject. */
  readonly farAbove: number;
  /** From 0 under the open sky to 1 under a roof. */
  readonly cover: number;
}

export const FIXED_FOCUS: IFocus = { distance: ON_FOOT.farthest, depth: Infinity, farAbove: 0, cover: 0 };

interface IMeasurement {
  distance: number;
  depth: number;
  /** Whether that is the way to a surface, which shortens as the camera moves on. */
  readonly isSurface: boolean;
}

class ViewFocus implements IFocus {
  public distance = NaN;
  public depth = NaN;
  public cover = 0;

  private isCovered = false;
  private target: IMeasurement = { distance: NaN, depth: NaN, isSurface: false };
  private readonly eye = new Vector3();
  private readonly forward = new Vector3();
  private frame = NaN;
  private measuredFrame = NaN;
  private moved = false;
  private shape = "";

  public constructor(private readonly camera: Camera) {}

  public get farAbove(): number {
    return smoothstep((this.distance - ON_FOOT.farthest) / (3 * ON_FOOT.farthest));
  }

  /** Follows the camera smoothly, and at once across a cut. */
  public update(): this {
    const { camera, eye, forward } = this;
    const scene = camera.getScene();
    const frame = scene.getFrameId();
    if (frame === this.frame) return this;
    const meter = unitsPerMeter(scene);
    const pose = camera.getWorldMatrix();
    const place = pose.getTranslation();
    const ahead = Vector3.TransformNormal(Vector3.Forward(scene.useRightHandedSystem), pose).normalize();
    const step = Vector3.Distance(place, eye) / meter;
    const shape = `${camera.mode} ${scene.meshes.length > 0}`;
    const isCut =
      frame !== this.frame + 1 ||
      shape !== this.shape ||
      step > CUT.move * this.distance ||
      ahead.dot(forward) < CUT.turn;
    if (this.target.isSurface && !isCut) {
      // Easing alone would lag behind a fast zoom.
      const growth = 1 + eye.subtract(place).dot(ahead) / (meter * this.target.distance);
      for (const focus of [this, this.target])
        focus.depth = focus.distance = clamp(focus.distance * growth, LIMITS.nearest, LIMITS.farthest);
    }
    this.moved ||= step > 0 || !ahead.equals(forward);
    Object.assign(this, { frame, shape });
    eye.copyFrom(place);
    forward.copyFrom(ahead);
    if (isCut || frame - this.measuredFrame >= PAUSE[this.moved ? "moving" : "still"]) {
      this.target = this.measure(meter);
      this.measuredFrame = frame;
      this.moved = false;
    }
    const share = isCut ? 1 : 1 - Math.exp(-frameSeconds(scene) / EASE_SECONDS);
    for (const name of ["distance", "depth"] as const) {
      const eased = this[name] * (this.target[name] / this[name]) ** share;
      this[name] = share < 1 && Math.abs(Math.log(eased / this.target[name])) > 1e-3 ? eased : this.target[name];
    }
    this.cover = lerp(this.cover, Number(this.isCovered), share);
    // Its zoom is known exactly.
    const { m } = camera.getProjectionMatrix();
    if (m[11] === 0)
      this.distance = clamp(1 / Math.abs(m[5] * USUAL_SLOPE * meter), LIMITS.nearest, 10 * LIMITS.farthest);
    return this;
  }

  private measure(meter: number): IMeasurement {
    const { camera, eye } = this;
    const scene = camera.getScene();
    const { m } = camera.getProjectionMatrix();
    const orthographic = m[11] === 0;
    const isSolid = (mesh: AbstractMesh): boolean => shelters(mesh, null, eye, camera.layerMask);
    const isOpaque = (mesh: AbstractMesh): boolean =>
      isSolid(mesh) && !(mesh.material && isSeeThrough(mesh.material, mesh));
    const depths = RAYS.map(([x, y]) => {
      const { origin: from, direction: along } = screenRayOf(camera, x, y);
      return castRayInScene(scene, from, along, isOpaque).distance / meter;
    }).sort((first, second) => (first < second ? -1 : 1));
    const median = depths[RAYS.length >> 1];
    this.isCovered = !orthographic && castRayInScene(scene, eye, Vector3.UpReadOnly, isSolid).mesh !== null;
    if (orthographic) return { distance: 1, depth: median < Infinity ? median : depths[0], isSurface: false };
    let distance = median;
    // From a room or a cabin, the rain that matters is outside.
    if (this.isCovered) distance = Math.max(distance, ON_FOOT.nearest);
    if (distance > ON_FOOT.farthest) {
      // A long view from the ground is still on foot.
      distance = Math.min(
        distance,
        Math.max(ON_FOOT.farthest, (2 * castRayInScene(scene, eye, Vector3.DownReadOnly, isSolid).distance) / meter),
      );
    }
    distance = distance < Infinity ? clamp(distance, LIMITS.nearest, LIMITS.farthest) : ON_FOOT.farthest;
    return { distance, depth: distance, isSurface: distance === median };
  }
}

const known = /* @__PURE__ */ new WeakMap<Camera, ViewFocus>();

/** What `camera` looks at in this frame, if `rain` suits itself to that. */
export function focusFor(rain: IRainSource | null, eye: Camera): IFocus {
  if (!rain?.adaptToView) return FIXED_FOCUS;
  const camera = rigRootOf(eye);
  if (!known.has(camera)) known.set(camera, new ViewFocus(camera));
  return known.get(camera)!.update();
}
