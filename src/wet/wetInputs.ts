import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { wrap } from "../core/math.js";
import type { Quality } from "../core/quality.js";
import type { ISurfaceMaterial } from "../engine/materials/materialKinds.js";
import { originalOf } from "../engine/meshes/proxies.js";
import { bindTexture } from "../render/shader/bindTexture.js";
import { ShaderVariant, type ShaderDefines } from "../render/shader/shaderVariant.js";
import { skyOf } from "../render/sky/sky.js";
import type { View } from "../render/view.js";
import { ShelterReader } from "../weather/shelter/shelterReader.js";
import { RING_PERIOD, Rings, ringsToRef } from "../weather/water/rings.js";
import { weatherOf } from "../weather/weather.js";
import { FLOW_PERIOD } from "./trickleChunk.js";
import { WET_FEATURES, WetDraw, WetState } from "./wetChunk.js";

const RING_LAYERS: Readonly<Record<Quality, number>> = { low: 1, medium: 2, high: 8 };
const FLASH_IN_SKY = 0.45;

export interface IWetSettings {
  readonly wetness: number;
  readonly porosity: number | null;
  readonly pooling: number;
  readonly time: number;
  readonly quality: Quality;
}

/** Figures have bones, cloth has sheen, and leaves are cut out of cards that are seen from both sides. */
function isSoft(mesh: AbstractMesh, material: ISurfaceMaterial): boolean {
  const isLeaves = !material.backFaceCulling && material.needAlphaTestingForMesh(mesh);
  return Boolean(originalOf(mesh).skeleton || material.sheen?.isEnabled || material.fuzzWeight || isLeaves);
}

/** Sets the uniforms of `wetChunk` for the meshes of one `WetSurfaces`. */
export class WetInputs {
  public readonly shelter: ShelterReader;

  private readonly variant: ShaderVariant<(typeof WET_FEATURES)[number]>;
  private readonly state = WetState.create();
  private readonly draw = WetDraw.create();
  private readonly rings = Rings.create();
  private readonly sky = new Color3();
  private preparedView = NaN;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: IWetSettings,
  ) {
    this.shelter = new ShelterReader(scene, settings.quality);
    this.variant = new ShaderVariant(WET_FEATURES, { DETAIL: settings.quality !== "low" });
  }

  /** Those of the shader that its meshes need. */
  public get defines(): ShaderDefines {
    const hasVolumes = this.shelter.dryVolumeCount > 0 || Boolean(weatherOf(this.scene).rain?.dryVolumes?.length);
    return this.variant.add({ DRY_VOLUMES: hasVolumes }).defines;
  }

  public dispose(): void {
    this.shelter.dispose();
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material, view: View): void {
    const { shelter } = this;
    if (view.version !== this.preparedView) this.prepare(view);
    effect.setMatrix("cbWetState", this.state.value);
    effect.setVector4("cbWetRings", this.rings.value);
    effect.setMatrix("cbWetFrame", shelter.frame.value);
    if (shelter.dryVolumeCount > 0) {
      effect.setMatrix("cbWetDryX", shelter.dryX);
      effect.setMatrix("cbWetDryY", shelter.dryY);
      effect.setMatrix("cbWetDryZ", shelter.dryZ);
    }
    bindTexture(effect, "cbWetShelter", shelter.map);

    const { m } = mesh.getWorldMatrix();
    const length = Math.hypot(m[0], m[2]);
    const cos = length > 0 ? m[0] / length : 1;
    const sin = length > 0 ? -m[2] / length : 0;
    const x = (view.origin.x - m[12]) / view.unitsPerMeter;
    const z = (view.origin.z - m[14]) / view.unitsPerMeter;
    this.draw.set({
      alongX: [cos, 0, -sin, (cos * x - sin * z) % RING_PERIOD],
      alongZ: [sin, 0, cos, (sin * x + cos * z) % RING_PERIOD],
      soft: isSoft(mesh, material),
    });
    effect.setMatrix("cbWetDraw", this.draw.value);
  }

  private prepare({ version, camera, origin, eye, unitsPerMeter }: View): void {
    const { scene, shelter, sky } = this;
    const { wetness, porosity, pooling, time, quality } = this.settings;
    const weather = weatherOf(scene);
    this.preparedView = version;
    shelter.prepare(camera, origin);
    ringsToRef(weather, this.rings, RING_LAYERS[quality]);
    skyOf(scene).color.toLinearSpaceToRef(sky);
    this.draw.set({
      sunHidden: skyOf(scene).sunHidden,
      farAbove: shelter.focusOf(camera).farAbove,
      flash: weather.flash.color.scale(FLASH_IN_SKY),
    });
    this.state.set({
      eye: origin.subtract(scene.floatingOriginOffset),
      metresPerUnit: 1 / unitsPerMeter,
      eyeInMetres: eye.asArray().map((metres) => wrap(metres, RING_PERIOD)),
      time: wrap(time, FLOW_PERIOD),
      wetness,
      porosity: porosity ?? -1,
      pooling: pooling * wetness * wetness,
      dryVolumes: shelter.dryVolumeCount,
      sky,
      cloudCover: scene.environmentTexture ? skyOf(scene).unmirroredCover : 0,
    });
  }
}
