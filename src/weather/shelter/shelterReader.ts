import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../../core/quality.js";
import { rigRootOf } from "../../engine/cameras.js";
import { uniforms, type Source } from "../../render/graph/nodeGraph.js";
import type { IRainSource } from "../weather.js";
import { packDryVolumes } from "./dryVolumes.js";
import { mapKindFor, shelterOf, type IShelterClient } from "./shelter.js";
import { ShelterFrame } from "./shelterChunk.js";
import { openFrameToRef } from "./shelterGrid.js";
import { focusFor, type IFocus } from "./viewFocus.js";

/** An effect's hold on the scene's shelter, and the inputs that `shelterChunk` needs. */
export class ShelterReader implements IShelterClient {
  public active = false;
  public idle = false;
  public light: Vector3 | null = null;
  public readonly upright: boolean = false;
  public readonly frame = ShelterFrame.create();
  public readonly dryX = new Matrix();
  public readonly dryY = new Matrix();
  public readonly dryZ = new Matrix();
  public dryVolumeCount = 0;
  public map: BaseTexture | null = null;
  /** Changes with what that map shows. */
  public mapVersion = 0;
  /** See `ShelterMap.isComplete`. */
  public hasCompleteMap = false;
  public readonly dispose: () => void;

  private readonly dryAxes = [this.dryX, this.dryY, this.dryZ];

  /** A rain gives itself, and its camera if it has one. */
  public constructor(
    protected readonly scene: Scene,
    public quality: Quality,
    public readonly rain: IRainSource | null = null,
    private readonly camera: Camera | null = null,
  ) {
    this.dispose = shelterOf(scene).add(this);
    openFrameToRef(scene, this.frame);
    packDryVolumes([], Vector3.ZeroReadOnly, Vector3.ZeroReadOnly, this.dryAxes);
  }

  public serves(eye: Camera): boolean {
    return this.camera === null || rigRootOf(this.camera) === rigRootOf(eye);
  }

  /** Whether the maps can be drawn. It starts their shaders' compiles, so it needs no frame. */
  public isReady(): boolean {
    return !this.active || shelterOf(this.scene).refresh(true);
  }

  public focusOf(eye: Camera): IFocus {
    return focusFor(this.rain ?? shelterOf(this.scene).rainFor(rigRootOf(eye)), eye);
  }

  /** Inputs for a block that tests the dry volumes. */
  public dryVolumeInputs(): Record<"dryX" | "dryY" | "dryZ", Source> {
    return uniforms({ dryX: this.dryX, dryY: this.dryY, dryZ: this.dryZ });
  }

  /** Fills the inputs for a draw by `eye`, whose shader measures its offsets from `origin`. */
  public prepare(eye: Camera, origin: Vector3): void {
    const shelter = shelterOf(this.scene);
    const camera = rigRootOf(eye);
    const rain = this.rain ?? shelter.rainFor(camera);
    const map = rain?.shelter === false ? undefined : shelter.mapFor(camera, mapKindFor(this));
    this.map = map?.texture ?? null;
    this.mapVersion = map?.version ?? 0;
    this.hasCompleteMap = map?.isComplete ?? false;
    if (map) map.grid.frameToRef(origin, this.frame);
    else openFrameToRef(this.scene, this.frame);
    this.dryVolumeCount = packDryVolumes(rain?.dryVolumes ?? [], camera.globalPosition, origin, this.dryAxes);
  }
}
