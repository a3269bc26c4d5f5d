import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../core/quality.js";
import { unitsPerMeter } from "../core/units.js";
import { wrap } from "../core/wrap.js";
import { cloudCoverOf } from "../weather/cloudCover.js";
import { RING_PERIOD, ringsUniformToRef } from "../weather/rings.js";
import { ShelterReader, type IShelteredRain } from "../weather/shelter.js";
import { weatherOf } from "../weather/weather.js";
import { FLOW_PERIOD } from "./wetChunk.js";
import { LOW, NO_VOLUMES, WET } from "./wetMaterialPlugin.js";

const RING_LAYERS: Readonly<Record<Quality, number>> = { low: 1, medium: 2, high: 8 };

export interface IWetSettings {
  readonly wetness: number;
  readonly porosity: number | null;
  readonly pooling: number;
  readonly time: number;
  readonly quality: Quality;
}

/** Sets the uniforms of `wetChunk` for the meshes of one `WetSurfaces`. */
export class WetInputs {
  public readonly shelter: ShelterReader;

  private readonly state = new Matrix();
  private readonly ofMesh = Matrix.Zero();
  private readonly rings = new Vector4();
  private readonly sky = new Color3();
  private readonly eye = new Vector3();
  private meter = 1;
  private hadVolumes = false;
  private preparedRender = -1;
  private preparedCamera: Camera | null = null;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: IWetSettings,
  ) {
    this.shelter = new ShelterReader(scene, settings.quality);
  }

  /** Which shader its meshes need. */
  public get variant(): number {
    const rain: IShelteredRain | null = weatherOf(this.scene).rain;
    // Once there has been a dry volume the shader stays, so that a car's coming and going compiles nothing.
    this.hadVolumes ||= this.shelter.dryVolumeCount > 0 || Boolean(rain?.dryVolumes?.length);
    return WET | (this.settings.quality === "low" ? LOW : 0) | (this.hadVolumes ? 0 : NO_VOLUMES);
  }

  public dispose(): void {
    this.shelter.dispose();
  }

  public bind(effect: Effect, mesh: AbstractMesh, camera: Camera, blank: ThinTexture): void {
    const { scene, shelter, eye } = this;
    if (this.preparedRender !== scene.getRenderId() || this.preparedCamera !== camera) this.prepare(camera);
    effect.setMatrix("cbWetState", this.state);
    effect.setMatrix("cbWetFrame", shelter.frame);
    if (shelter.dryVolumeCount > 0) {
      effect.setMatrix("cbWetDryX", shelter.dryX);
      effect.setMatrix("cbWetDryY", shelter.dryY);
      effect.setMatrix("cbWetDryZ", shelter.dryZ);
    }
    effect.setTexture("cbWetShelter", shelter.map ?? blank);

    // Written in place: V8 would box each number that is passed to the engine.
    const own = this.ofMesh.asArray() as number[];
    const { m } = mesh.getWorldMatrix();
    const length = Math.sqrt(m[0] * m[0] + m[2] * m[2]);
    const cos = (own[0] = own[6] = length > 0 ? m[0] / length : 1);
    const sin = (own[4] = length > 0 ? -m[2] / length : 0);
    const x = (eye.x - m[12]) / this.meter;
    const z = (eye.z - m[14]) / this.meter;
    own[2] = -sin;
    own[3] = (cos * x - sin * z) % RING_PERIOD;
    own[7] = (sin * x + cos * z) % RING_PERIOD;
    this.ofMesh.markAsUpdated();
    effect.setMatrix("cbWetMesh", this.ofMesh);
  }

  private prepare(camera: Camera): void {
    const { scene, eye, rings, shelter } = this;
    const { wetness, porosity, pooling, time, quality } = this.settings;
    this.preparedRender = scene.getRenderId();
    this.preparedCamera = camera;
    const { x, y, z } = scene.bindEyePosition(null);
    shelter.aim(camera, eye.set(x, y, z));
    const weather = weatherOf(scene);
    ringsUniformToRef(weather, rings);
    const meter = (this.meter = unitsPerMeter(scene));
    const origin = scene.floatingOriginOffset;
    // prettier-ignore
    Matrix.FromValuesToRef(
      x - origin.x, y - origin.y, z - origin.z, 1 / meter,
      wrap(x / meter, RING_PERIOD), wrap(y / meter, RING_PERIOD), wrap(z / meter, RING_PERIOD), wrap(time, FLOW_PERIOD),
      wetness, porosity ?? -1, pooling * wetness * wetness, shelter.dryVolumeCount,
      rings.x, Math.min(rings.y, RING_LAYERS[quality]), rings.z, rings.w,
      this.state,
    );
    const { r, g, b } = scene.clearColor;
    this.sky.set(r, g, b).toLinearSpaceToRef(this.sky);
    weather.flash.color.scaleAndAddToRef(0.2, this.sky);
    const own = this.ofMesh.asArray() as number[];
    this.sky.toArray(own, 8);
    own[11] = cloudCoverOf(scene).share;
  }
}
