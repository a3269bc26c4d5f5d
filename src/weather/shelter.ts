import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { perScene } from "../core/perScene.js";
import type { Quality } from "../core/quality.js";
import { fallDirectionToRef } from "./dropPhysics.js";
import { packDryVolumes } from "./dryVolumes.js";
import { openFrameToRef } from "./shelterGrid.js";
import { ShelterMap } from "./shelterMap.js";
import { weatherOf, type IRainSource } from "./weather.js";

/** A rain, as the shelter sees it. */
export interface IShelteredRain extends IRainSource {
  readonly dryVolumes?: readonly AbstractMesh[];
}

const NONE: readonly never[] = [];
/** The layers that meshes are in unless told otherwise. A camera that sees none of them draws a user interface. */
export const WORLD_LAYERS = 0x0fffffff;

/** The maps of one scene, for each camera that is drawn, kept while any reader is active. */
class Shelter {
  public readonly readers: ShelterReader[] = [];

  private readonly maps: ShelterMap[] = [];
  private readonly hooks = new Cleanup();
  /** Cameras in unusual layers for which a reader has drawn. */
  private readonly asked = new WeakSet<Camera>();
  private readonly fall = new Vector3();
  private refreshedFrame = -1;
  private complete = true;
  private kept = 0;
  private wanted = false;
  // The scene's last rain decides what stays dry while things dry off.
  private readonly lastFall = new Vector3(0, -1, 0);
  private lastRain: IShelteredRain | null = null;

  public constructor(private readonly scene: Scene) {}

  public add(reader: ShelterReader): void {
    if (this.readers.push(reader) > 1) return;
    // Added after the frame loop's observer, so that every effect has been updated.
    this.hooks.observe(this.scene.onBeforeRenderTargetsRenderObservable, () => {
      if (this.refreshedFrame !== this.scene.getFrameId()) this.refresh(false);
      this.refreshedFrame = this.scene.getFrameId();
    });
  }

  public remove(reader: ShelterReader): void {
    this.readers.splice(this.readers.indexOf(reader), 1);
    if (this.readers.length > 0) return;
    this.hooks.run();
    this.refresh(false);
    this.lastRain = null;
    this.lastFall.set(0, -1, 0);
  }

  /** The rain that falls for `camera`, or that fell last. */
  public rainFor(camera: Camera): IShelteredRain | null {
    for (let index = 0; index < this.readers.length; index++) {
      const reader = this.readers[index];
      if (reader.rain && reader.active && reader.serves(camera)) return reader.rain;
    }
    return weatherOf(this.scene).rain ?? this.lastRain;
  }

  /** The camera's own map. A reflection probe's or a portal's camera borrows the first. */
  public mapFor(camera: Camera, lasting: boolean): ShelterMap | undefined {
    let first: ShelterMap | undefined;
    for (let index = 0; index < this.maps.length; index++) {
      const map = this.maps[index];
      if (map.lasting !== lasting) continue;
      if (map.camera === camera) return map;
      first ??= map;
    }
    this.asked.add(camera);
    return first;
  }

  /** Makes, draws and frees maps, and says whether all are complete. */
  public refresh(rehearsal: boolean): boolean {
    const { scene, maps } = this;
    const { rain } = weatherOf(scene);
    if (rain) this.lastRain = rain;
    if (rain && rain.rate > 0) fallDirectionToRef(rain.rate, rain.wind, this.lastFall);
    this.kept = 0;
    this.complete = true;
    const tasks = (scene.frameGraph?.tasks ?? NONE) as readonly { camera?: Camera; objectList?: unknown }[];
    for (let index = 0; index < tasks.length; index++) {
      if (tasks[index].objectList) this.refreshCamera(tasks[index].camera, rehearsal);
    }
    const cameras = scene.activeCameras ?? NONE;
    for (let index = 0; index < cameras.length; index++) this.refreshCamera(cameras[index], rehearsal);
    if (cameras.length === 0 && this.kept === 0) this.refreshCamera(scene.activeCamera, rehearsal);
    while (maps.length > this.kept) maps.pop()!.dispose();
    return this.complete;
  }

  private refreshCamera(eye: Camera | null | undefined, rehearsal: boolean): void {
    if (!eye) return;
    this.refreshMap(eye.rigParent ?? eye, false, rehearsal);
    this.refreshMap(eye.rigParent ?? eye, true, rehearsal);
  }

  /** Brings a map up to date, and moves it into the first `kept` of `maps`. */
  private refreshMap(camera: Camera, lasting: boolean, rehearsal: boolean): void {
    const { maps } = this;
    const quality = this.qualityFor(camera, lasting);
    const rain = this.rainFor(camera);
    if (!quality || rain?.shelter === false || !(camera.layerMask & WORLD_LAYERS || this.asked.has(camera))) return;
    let index = 0;
    for (; index < maps.length; index++) {
      if (maps[index].camera === camera && maps[index].quality === quality && maps[index].lasting === lasting) break;
    }
    if (index < this.kept) return;
    const isNew = index === maps.length;
    const map = maps[index] ?? new ShelterMap(camera, quality, lasting);
    maps[index] = maps[this.kept];
    maps[this.kept++] = map;
    const fall = rain && rain.rate > 0 ? fallDirectionToRef(rain.rate, rain.wind, this.fall) : this.lastFall;
    // A new map has no place on the grid until it is first refreshed.
    if (!rehearsal && !this.wanted && !isNew) return;
    if (!map.refresh(fall, rain?.shelterExclude ?? null, rehearsal)) this.complete = false;
  }

  /** The best that any reader asks for, or null if none reads for this camera. `wanted`: whether one is awake. */
  private qualityFor(camera: Camera, lasting: boolean): Quality | null {
    let best: Quality | null = null;
    this.wanted = false;
    for (let index = 0; index < this.readers.length; index++) {
      const reader = this.readers[index];
      if (!reader.active || !reader.rain !== lasting || !reader.serves(camera)) continue;
      this.wanted ||= !reader.resting;
      if (!best || best === "low" || reader.quality === "high") best = reader.quality;
    }
    return best;
  }
}

const shelterOf = /* @__PURE__ */ perScene((scene) => new Shelter(scene));

/** An effect's hold on the scene's shelter, and the inputs that `shelterChunk` needs. */
export class ShelterReader {
  /** The maps are kept up while any reader is active. */
  public active = false;
  /** It needs the maps ready, but does not read them for now. */
  public resting = false;
  public readonly frame = new Matrix();
  public readonly dryX = new Matrix();
  public readonly dryY = new Matrix();
  public readonly dryZ = new Matrix();
  public dryVolumeCount = 0;
  public map: BaseTexture | null = null;

  private readonly shelter: Shelter;
  private readonly dryAxes = [this.dryX, this.dryY, this.dryZ];

  /** A rain gives itself, and its camera if it has one. Other effects read the lasting map of each camera's rain. */
  public constructor(
    private readonly scene: Scene,
    public readonly quality: Quality,
    public readonly rain: IShelteredRain | null = null,
    private readonly camera: Camera | null = null,
  ) {
    this.shelter = shelterOf(scene);
    this.shelter.add(this);
    openFrameToRef(scene, this.frame);
    packDryVolumes(NONE, Vector3.ZeroReadOnly, Vector3.ZeroReadOnly, this.dryAxes);
  }

  public dispose(): void {
    if (this.shelter.readers.includes(this)) this.shelter.remove(this);
  }

  public serves(camera: Camera): boolean {
    return this.camera === null || (this.camera.rigParent ?? this.camera) === camera;
  }

  /** Whether the maps can be drawn. It starts their shaders' compiles, so it needs no frame. */
  public isReady(): boolean {
    return !this.active || this.shelter.refresh(true);
  }

  /** Fills the inputs for a draw by `eye`, whose shader measures its offsets from `origin`. */
  public aim(eye: Camera, origin: Vector3 = eye.globalPosition): void {
    const camera = eye.rigParent ?? eye;
    const rain = this.rain ?? this.shelter.rainFor(camera);
    const map = rain?.shelter === false ? undefined : this.shelter.mapFor(camera, !this.rain);
    this.map = map?.texture ?? null;
    if (map) map.grid.frameToRef(origin, this.frame);
    else openFrameToRef(this.scene, this.frame);
    this.dryVolumeCount = packDryVolumes(rain?.dryVolumes ?? NONE, camera.globalPosition, origin, this.dryAxes);
  }
}
