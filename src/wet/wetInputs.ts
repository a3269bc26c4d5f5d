import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { wrap } from "../core/math.js";
import type { Quality } from "../core/quality.js";
import { isMirrorPass } from "../engine/sidePasses.js";
import { bindTexture } from "../render/shader/bindTexture.js";
import { ShaderVariant, type ShaderDefines } from "../render/shader/shaderVariant.js";
import { skyOf } from "../render/sky/sky.js";
import type { View } from "../render/view.js";
import { ShelterReader } from "../weather/shelter/shelterReader.js";
import { RING_PERIOD, Rings, ringsToRef } from "../weather/water/rings.js";
import { WATER_QUALITY } from "../weather/water/waterQuality.js";
import { weatherOf } from "../weather/weather.js";
import { groundTolerance } from "./ground/groundMap.js";
import { Grounds } from "./ground/grounds.js";
import { MeshInputs } from "./meshInputs.js";
import { sunbreakToRef } from "./sunbreak.js";
import { FLOW_PERIOD } from "./trickleChunk.js";
import { WetMirror } from "./water/groundMirrorChunk.js";
import { PoolWaves } from "./water/poolWaves.js";
import { rushToRef, WetRush } from "./water/rush.js";
import { WET_FEATURES, WetState } from "./wetUniforms.js";

const FLASH_IN_SKY = 0.45;
/** As a decal has it by default. */
const WATER_REFLECTANCE = 0.06;

export interface IWetSettings {
  readonly wetness: number;
  readonly porosity: number | null;
  readonly pooling: number;
  readonly time: number;
  readonly quality: Quality;
  readonly reflection: "scene" | "environment";
}

/** Sets the uniforms of `wetChunk` for the meshes of one `WetSurfaces`. */
export class WetInputs {
  public readonly shelter: ShelterReader;
  public readonly grounds: Grounds;
  public readonly waves = new PoolWaves();
  public readonly meshes = new MeshInputs();
  /** Whether spots keep what the rain has done to them. */
  public remembers = false;

  private readonly variant: ShaderVariant<(typeof WET_FEATURES)[number]>;
  private readonly state = WetState.create();
  private readonly draw = this.meshes.draw;
  private readonly ground = this.meshes.ground;
  private readonly mirror = WetMirror.create();
  private readonly toMirror = Matrix.Zero();
  private groundMap: BaseTexture | null = null;
  private mirrorMap: BaseTexture | null = null;
  private readonly rings = Rings.create();
  private readonly rush = WetRush.create();
  private readonly sunbreak = new Vector3();
  private readonly sky = new Color3();
  private preparedView = NaN;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: IWetSettings,
    covers: (mesh: AbstractMesh) => boolean,
    cleanup: Cleanup,
  ) {
    this.shelter = cleanup.own(new ShelterReader(scene, settings.quality));
    const groundSettings = {
      quality: settings.quality,
      covers,
      get pooling(): number {
        return settings.pooling;
      },
      get mayMirror(): boolean {
        return settings.reflection === "scene";
      },
      get wantsMirror(): boolean {
        return this.mayMirror && settings.wetness > 0;
      },
    };
    this.grounds = new Grounds(scene, groundSettings, this.shelter, cleanup);
    const isRich = settings.quality !== "low";
    this.variant = new ShaderVariant(WET_FEATURES, { DETAIL: isRich, SWATHES: isRich });
  }

  /** Those of the shader that its meshes need. */
  public get defines(): ShaderDefines {
    return this.variant.add({ MIRROR: this.settings.reflection === "scene" }).defines;
  }

  /** What is the same for all the meshes of a view. */
  public bind(effect: Effect, view: View): void {
    const { shelter } = this;
    if (view.version !== this.preparedView) this.prepare(view);
    effect.setMatrix("cbWetState", this.state.value);
    effect.setVector4("cbWetRings", this.rings.value);
    effect.setMatrix("cbWetRush", this.rush.value);
    effect.setVector3("cbWetSunbreak", this.sunbreak);
    effect.setMatrix("cbWetFrame", shelter.frame.value);
    if (shelter.dryVolumeCount > 0) {
      effect.setMatrix("cbWetDryX", shelter.dryX);
      effect.setMatrix("cbWetDryY", shelter.dryY);
      effect.setMatrix("cbWetDryZ", shelter.dryZ);
    }
    bindTexture(effect, "cbWetShelter", shelter.map);
    bindTexture(effect, "cbWetGroundMap", this.groundMap);
    bindTexture(effect, "cbWetMirrorMap", this.mirrorMap);
    effect.setMatrix("cbWetMirror", this.mirror.value);
    effect.setMatrix("cbWetToMirror", this.toMirror);
    if (this.draw.get("waves") > 0)
      this.waves.matrices.forEach((waves, index) => effect.setMatrix(`cbWetWaves${index}`, waves));
  }

  private prepareGround(view: View): void {
    const { eye, origin, camera } = view;
    const ground = this.grounds.of(camera);
    const state = ground?.memory?.current;
    this.groundMap = state?.texture ?? null;
    this.ground.set({ tolerance: 1 });
    if (state) {
      const { column, row, size, cell } = state.map.window;
      const eyeUv = [(eye.x / cell - column) / size, (eye.z / cell - row) / size];
      this.ground.set({
        eyeUv,
        uvPerMetre: 1 / (size * cell),
        eyeHeight: eye.y - state.map.base,
        remembers: this.remembers || this.grounds.lee.share > 0,
        tolerance: groundTolerance(cell),
      });
    }
    // The image is for the camera's own eye: not for a probe's, a user's mirror's, or that of the pass itself.
    const isOwnView =
      !isMirrorPass(this.scene) &&
      (view.orthographic || origin.equalsWithEpsilon(camera.globalPosition, 0.01 * view.unitsPerMeter));
    const lookup = isOwnView ? ground?.mirror.lookup : undefined;
    lookup?.prepare(view, origin);
    this.mirrorMap = lookup?.texture ?? null;
    if (!lookup?.texture) return void this.mirror.set({ bendU: [0, 0, 0, 0], bendV: [0, 0, 0, 0] });
    this.toMirror.copyFrom(lookup.toMirror);
    this.mirror.set({
      bendU: lookup.bendU.value,
      bendV: lookup.bendV.value,
      area: lookup.area,
      eyeOverPlane: lookup.plane.dotCoordinate(origin),
      normal: lookup.plane.normal,
    });
  }

  private prepare(view: View): void {
    const { version, camera, origin, eye, unitsPerMeter } = view;
    this.prepareGround(view);
    this.meshes.prepare(view, this.groundMap !== null);
    const { scene, shelter, sky } = this;
    const { wetness, porosity, pooling, time, quality } = this.settings;
    const weather = weatherOf(scene);
    this.preparedView = version;
    shelter.prepare(camera, origin);
    ringsToRef(weather, this.rings, WATER_QUALITY[quality].poolRingLayers);
    skyOf(scene).color.toLinearSpaceToRef(sky);
    const { farAbove } = shelter.focusOf(camera);
    if (quality !== "low") {
      rushToRef(view, farAbove, this.rush);
      sunbreakToRef(skyOf(scene), farAbove, this.sunbreak);
    }
    this.draw.set({
      sunHidden: skyOf(scene).sunHidden,
      reflectance: skyOf(scene).reflectanceOf(WATER_REFLECTANCE, farAbove),
      farAbove,
      waves: this.waves.prepare(eye, time),
      flash: weather.flash.color.scale(FLASH_IN_SKY),
    });
    this.state.set({
      eye: origin.subtract(scene.floatingOriginOffset),
      metresPerUnit: 1 / unitsPerMeter,
      eyeInMetres: eye.asArray().map((metres) => wrap(metres, RING_PERIOD)),
      time: wrap(time, FLOW_PERIOD),
      wetness,
      porosity: porosity ?? -1,
      pooling,
      dryVolumes: shelter.dryVolumeCount,
      sky,
      cloudCover: scene.environmentTexture ? skyOf(scene).unmirroredCover : 0,
    });
  }
}
