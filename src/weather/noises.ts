import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { perScene } from "../core/perScene.js";

/** Thunder, as it reaches the camera. */
export interface IThunderNoise {
  /** The world point that was struck. */
  readonly position: Vector3;
  /** Metres. */
  readonly distance: number;
  /** 0 to 1. */
  readonly loudness: number;
}

/** A contact with wet ground or water. */
export interface IStepNoise {
  readonly point: Vector3;
  /** 1 is a firm step. */
  readonly strength: number;
  /** 0 to 1 each. */
  readonly wetness: number;
  readonly depth: number;
  /** m/s, for what moves on along the ground. 0 for what has just landed on it or entered water. */
  readonly rollingSpeed: number;
}

/** What the effects of one scene give to be heard. */
export const noisesOf = /* @__PURE__ */ perScene(() => ({
  onThunder: new Observable<IThunderNoise>(),
  onStep: new Observable<IStepNoise>(),
}));
