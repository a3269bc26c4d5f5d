import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { removeFrom } from "../../core/lists.js";
import { perScene } from "../../core/perScene.js";
import type { Quality } from "../../core/quality.js";
import { drawnCamerasOf, WORLD_LAYERS } from "../../engine/cameras.js";
import { meshRecordOf } from "../../engine/meshes/changes/meshRecord.js";
import { fallDirectionToRef } from "../dropPhysics.js";
import { weatherOf, type IRainSource } from "../weather.js";
import { CasterTable } from "./map/casterTable.js";
import { ShelterMap, type ShelterMapKind } from "./map/shelterMap.js";
import { focusFor } from "./viewFocus.js";

/** What an effect asks of the scene's shelter. */
export interface IShelterClient {
  readonly quality: Quality;
  /** A rain gives itself. Other effects read the surface map of each camera's rain. */
  readonly rain: IRainSource | null;
  /** The direction in which a flash's light falls, for a client that reads its shadows. */
  readonly light: Vector3 | null;
  /** It asks what lies straight overhead, whatever the wind. */
  readonly upright: boolean;
  /** The maps are kept up while any client is active. */
  readonly active: boolean;
  /** It needs the maps ready, but does not read them for now. */
  readonly idle: boolean;
  serves(camera: Camera): boolean;
}

const QUALITIES: readonly Quality[] = ["low", "medium", "high"];

/** The maps of one scene, for each camera that is drawn. */
class Shelter {
  private readonly clients: IShelterClient[] = [];
  private maps: ShelterMap[] = [];
  private readonly casters = new Map<Camera, CasterTable>();
  private readonly hooks = new Cleanup();
  /** Cameras in unusual layers for which a client has drawn. */
  private readonly asked = new WeakSet<Camera>();
  private readonly fall = new Vector3();
  private refreshedFrame = -1;
  // The scene's last rain decides what stays dry while things dry off.
  private readonly lastFall = new Vector3(0, -1, 0);
  private lastRain: IRainSource | null = null;

  public constructor(private readonly scene: Scene) {}

  /** Counts `client` in, until the returned function is called. */
  public add(client: IShelterClient): () => void {
    if (this.clients.push(client) === 1) {
      // Added after the frame loop's observer, so that every effect has been updated.
      this.hooks.observe(this.scene.onBeforeRenderTargetsRenderObservable, () => {
        if (this.refreshedFrame !== this.scene.getFrameId()) this.refresh(false);
        this.refreshedFrame = this.scene.getFrameId();
      });
    }
    return () => {
      removeFrom(this.clients, client);
      if (this.clients.length > 0) return;
      this.hooks.run();
      this.refresh(false);
      this.lastRain = null;
      this.lastFall.set(0, -1, 0);
    };
  }

  /** The rain that falls for `camera`, or that fell last. */
  public rainFor(camera: Camera): IRainSource | null {
    const own = this.clients.find((client) => client.rain && client.active && client.serves(camera));
    return own?.rain ?? weatherOf(this.scene).rain ?? this.lastRain;
  }

  /** The camera's own map. A reflection probe's or a portal's camera borrows the first. */
  public mapFor(camera: Camera, kind: ShelterMapKind): ShelterMap | undefined {
    const own = this.maps.find((map) => map.kind === kind && map.camera === camera);
    if (!own) this.asked.add(camera);
    return own ?? this.maps.find((map) => map.kind === kind);
  }

  /** Makes, draws and frees maps. With `warmUp` it says whether they can be drawn. */
  public refresh(warmUp: boolean): boolean {
    const { rain } = weatherOf(this.scene);
    if (rain) this.lastRain = rain;
    if (rain && rain.rate > 0) fallDirectionToRef(rain, this.lastFall);
    const kept: ShelterMap[] = [];
    const current = new Set<CasterTable>();
    let complete = true;
    if (warmUp) meshRecordOf(this.scene).update().reportAll();
    for (const camera of drawnCamerasOf(this.scene)) {
      for (const kind of ["drops", "surfaces", "roofs", "flash"] as const)
        complete = this.refreshMap(camera, kind, warmUp, kept, current) && complete;
    }
    for (const map of this.maps) if (!kept.includes(map)) map.dispose();
    this.maps = kept;
    for (const camera of this.casters.keys())
      if (!kept.some((map) => map.camera === camera)) this.casters.delete(camera);
    return complete;
  }

  /** Brings a map up to date if anyone reads it, and then lists it in `kept`. The `current` tables are up to date already. */
  private refreshMap(
    camera: Camera,
    kind: ShelterMapKind,
    warmUp: boolean,
    kept: ShelterMap[],
    current: Set<CasterTable>,
  ): boolean {
    const readers = this.clients.filter(
      (client) => client.active && mapKindFor(client) === kind && client.serves(camera),
    );
    const rain = this.rainFor(camera);
    const seesWorld = camera.layerMask & WORLD_LAYERS || this.asked.has(camera);
    if (readers.length === 0 || rain?.shelter === false || !seesWorld) return true;
    const quality = QUALITIES[Math.max(...readers.map((reader) => QUALITIES.indexOf(reader.quality)))];
    const known = this.maps.find((map) => map.camera === camera && map.quality === quality && map.kind === kind);
    // A new map has no place on the grid until it is first refreshed.
    if (known && !warmUp && readers.every((reader) => reader.idle)) {
      kept.push(known);
      return true;
    }
    const casters = this.castersOf(camera);
    if (!current.has(casters)) casters.update(rain?.shelterExclude ?? null);
    current.add(casters);
    const focus = focusFor(rain, camera);
    const map = known ?? new ShelterMap(camera, quality, kind, casters);
    if (!known) this.maps.push(map);
    kept.push(map);
    const slant = rain && rain.rate > 0 ? fallDirectionToRef(rain, this.fall) : this.lastFall;
    const fall = readers[0].light ?? (kind === "roofs" ? Vector3.DownReadOnly : slant);
    if (warmUp) return map.warmUp(fall, focus);
    map.refresh(fall, focus);
    return true;
  }

  private castersOf(camera: Camera): CasterTable {
    const casters =
      this.casters.get(camera) ??
      new CasterTable(camera, (before, caster) => {
        for (const map of this.maps) if (map.camera === camera) map.replace(before, caster);
      });
    this.casters.set(camera, casters);
    return casters;
  }
}

export function mapKindFor(client: IShelterClient): ShelterMapKind {
  return client.rain ? "drops" : client.light ? "flash" : client.upright ? "roofs" : "surfaces";
}

export const shelterOf = /* @__PURE__ */ perScene((scene) => new Shelter(scene));
