import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { removeFrom } from "../core/lists.js";
import type { MeshFilter } from "../core/meshFilter.js";
import { perScene } from "../core/perScene.js";
import type { Quality } from "../core/quality.js";
import type { IFalling } from "./dropPhysics.js";

/** What a rain tells the other effects of its scene. */
export interface IRainSource extends IFalling {
  readonly enabled: boolean;
  /** Seconds. */
  readonly time: number;
  readonly timeScale?: number;
  readonly gusts?: number;
  readonly seed: number;
  readonly quality: Quality;
  readonly adaptToView?: boolean;
  readonly shelter: boolean;
  readonly shelterExclude: MeshFilter | null;
  readonly dryVolumes?: readonly AbstractMesh[];
}

/** The light of lightning in this frame. */
export interface IFlash {
  /** Linear, in the units of a directional light's colour times its intensity. Black between flashes. */
  readonly color: Color3;
  /** A unit vector towards the flash. */
  readonly direction: Vector3;
}

/** What the effects of one scene share. */
export class Weather {
  /** Written in a frame's advance step, to be read from its update step on. */
  public readonly flash: IFlash = { color: new Color3(0, 0, 0), direction: new Vector3(0, 1, 0) };

  /** The storm that sets the pace of all water. */
  public storm: { readonly enabled: boolean; readonly timeScale: number } | null = null;

  /** How often that storm's clock has been set, after which things are as steady weather would have left them. */
  public jumps = 0;

  /** The last frame in which the camera looked out from cover through refracting glass. */
  public windowFrame = -Infinity;

  private readonly rains: IRainSource[] = [];
  private readonly calm = new Vector3(0, 0, 0);

  /** The first enabled rain, which sets the weather. */
  public get rain(): IRainSource | null {
    for (const rain of this.rains) {
      if (rain.enabled) return rain;
    }
    return null;
  }

  /** mm/h. */
  public get rate(): number {
    return this.rain?.rate ?? 0;
  }

  /** m/s. */
  public get wind(): Vector3 {
    return this.rain?.wind ?? this.calm;
  }

  /** How fast a storm lets time run. */
  public get pace(): number {
    return this.storm?.enabled ? this.storm.timeScale : 1;
  }

  /** Counts `rain` in, until the returned function is called. */
  public addRain(rain: IRainSource): () => void {
    this.rains.push(rain);
    return () => removeFrom(this.rains, rain);
  }
}

export const weatherOf = /* @__PURE__ */ perScene(() => new Weather());
