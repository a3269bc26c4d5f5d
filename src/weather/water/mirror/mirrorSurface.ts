import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { MeshFilter } from "../../../core/meshFilter.js";
import type { Quality } from "../../../core/quality.js";

export interface IMirrorPlane {
  /** Its world height under the camera. */
  readonly height: number;
  readonly normal: Vector3;
}

/** Flat water that may mirror the scene. */
export interface IMirrorSurface extends IMirrorPlane {
  /** The world box that it lies in. */
  readonly bounds: { readonly minimumWorld: Vector3; readonly maximumWorld: Vector3 };
  readonly usesLogarithmicDepth: boolean;
  isSeenBy(camera: Camera): boolean;
  readonly quality: Quality;
  /** Whether it draws the image out into streaks. */
  readonly isRough: boolean;
  /** Whether it has anything to draw, and whether that includes a mirror. */
  readonly shown: boolean;
  readonly wantsMirror: boolean;
  readonly reflectionExclude: MeshFilter | null;
  /** Set to whether a drawn camera has it in view. */
  seen: boolean;
  /** Brings all of that up to date. */
  place(): void;
}

/** A surface as one camera sees it. */
export interface IVisibleSurface<Pass = IMirrorPlane> {
  readonly surface: IMirrorSurface;
  /** What it covers of the screen, and the area of that. */
  readonly rect: Vector4;
  area: number;
  pass: Pass | null;
  /** How much of the pass shows, from 0 to 1. */
  weight: number;
}
