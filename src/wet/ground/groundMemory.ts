import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { haveSameItems } from "../../core/lists.js";
import { unitsPerMeter } from "../../core/units.js";
import { readBackAsync } from "../../engine/readBack.js";
import { bindTexture } from "../../render/shader/bindTexture.js";
import type { FullPass } from "../../render/shader/fullPass.js";
import { createDataTexture } from "../../render/textures.js";
import type { ShelterReader } from "../../weather/shelter/shelterReader.js";
import type { GroundMap } from "./groundMap.js";
import type { Lee } from "./lee.js";
import { GroundTexel, MAX_TRACKS, MemoryStep } from "./memoryShader.js";

/** Half floats cannot take smaller steps than this many seconds give. */
const STEP_SECONDS = 0.1;
/** The time in which a track closes to a third. */
const TRACK_SECONDS = 1.1;
/** The state is read back for this many frames after a game has asked for it. */
const READ_FRAMES = 120;

/** How the ground's wetness has changed in one frame. */
export interface IWeathering {
  readonly wetness: number;
  readonly seconds: number;
  /** Each second, in the rain and out of it. */
  readonly soakRate: number;
  readonly dryRate: number;
  /** False where only the state that steady weather would have made is wanted. */
  readonly remembers: boolean;
}

/** What each spot of a `GroundMap` remembers of the rain, on the GPU. Its texture holds `GroundTexel`s. */
export class GroundMemory {
  private readonly targets: RenderTargetTexture[];
  private readonly shape: RawTexture;
  private readonly change = MemoryStep.create();
  private readonly lines = [Matrix.Zero(), Matrix.Zero()];
  private tracks: number[][] = [];
  private shown: GroundMap | null = null;
  private seconds = 0;
  private wetness = 0;
  private forgets = true;
  private trackSeconds = Infinity;
  /** What the last step knew of the shelter. */
  private cover: number[] = [];
  private askedFrame = -Infinity;
  private reading = false;
  private read: { readonly map: GroundMap; readonly texels: Float32Array } | null = null;

  public constructor(
    private readonly scene: Scene,
    private readonly pass: FullPass,
    size: number,
    cleanup: Cleanup,
  ) {
    const options = {
      generateDepthBuffer: false,
      type: Constants.TEXTURETYPE_HALF_FLOAT,
      samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    };
    this.targets = [0, 1].map(() =>
      cleanup.own(
        Object.assign(new RenderTargetTexture("cloudburstGround", size, scene, options), {
          anisotropicFilteringLevel: 1,
        }),
      ),
    );
    const format = Constants.TEXTUREFORMAT_RG;
    this.shape = cleanup.own(
      createDataTexture("cloudburstHollows", scene, new Uint16Array(2 * size * size), size, size, { format }),
    );
    cleanup.observe(scene.getEngine().onContextRestoredObservable, () => (this.shown = null));
  }

  /** The state, and the map that it is of. */
  public get current(): { texture: RenderTargetTexture; map: GroundMap } | null {
    return this.shown && { texture: this.targets[0], map: this.shown };
  }

  /** Between two points, in metres. */
  public addTrack(from: Vector3, to: Vector3): void {
    if (this.tracks.length < MAX_TRACKS) this.tracks.push([from.x, from.z, to.x, to.z]);
  }

  /** A spot's `soaked` and `track` as they were a few frames ago, or null while that is not known. */
  public recall(x: number, z: number): [soaked: number, track: number] | null {
    const { read } = this;
    this.askedFrame = this.scene.getFrameId();
    if (!read || read.map.cellAt(x, z) < 0) return null;
    const channel = (offset: number): number => read.map.sample((cell) => read.texels[4 * cell + offset], x, z);
    return [channel(GroundTexel.offsets.soaked), channel(GroundTexel.offsets.track)];
  }

  /** Once a frame, after the shelter is drawn. */
  public update(map: GroundMap, camera: Camera, shelter: ShelterReader, lee: Lee, weathering: IWeathering): void {
    const { remembers, seconds } = weathering;
    const { column, row, cell } = map.window;
    const corner = new Vector3(column * cell, map.base, row * cell).scaleInPlace(unitsPerMeter(this.scene));
    for (const reader of [shelter, lee]) reader.prepare(camera, corner);
    const cover = lee.share > 0 ? [shelter.mapVersion, lee.mapVersion, lee.share] : [];
    // Only this state knows of the lee, so there it is read even while nothing is remembered.
    const isStale = map !== this.shown || (remembers ? this.forgets : !haveSameItems(cover, this.cover));
    this.seconds += seconds;
    this.trackSeconds = this.tracks.length > 0 ? 0 : this.trackSeconds + seconds;
    const isDue = this.seconds >= STEP_SECONDS && (remembers || this.trackSeconds < 6 * TRACK_SECONDS);
    if (!remembers) Object.assign(this, { forgets: true, read: null });
    // A snapshot replays passes by their order, so one that comes and goes would get another's draws.
    const canDraw = this.pass.isReady() && !this.scene.getEngine().snapshotRendering;
    if (canDraw && (isDue || isStale || this.tracks.length > 0)) {
      this.step(map, shelter, lee, weathering, this.seconds >= STEP_SECONDS ? this.seconds : 0);
      Object.assign(this, { forgets: !remembers, cover });
    }
    this.tracks = [];
    if (remembers && this.shown && !this.reading && this.scene.getFrameId() - this.askedFrame < READ_FRAMES)
      void this.readAsync(this.shown);
  }

  private step(map: GroundMap, shelter: ShelterReader, lee: Lee, weathering: IWeathering, seconds: number): void {
    const { column, row, size, cell } = map.window;
    const last = this.shown ?? map;
    const meter = unitsPerMeter(this.scene);
    if (map !== this.shown) this.shape.update(map.texels);
    const isNew = !this.shown || last.window.cell !== cell;
    const wetness = seconds > 0 || this.forgets ? weathering.wetness : this.wetness;
    this.change.set({
      shift: isNew ? [2, 2] : [(column - last.window.column) / size, (row - last.window.row) / size],
      rise: map.base - last.base,
      side: size * cell,
      // A spot lags open ground by a difference that the rain wears down, and that counts for less as both get wetter.
      soaking: 1 - Math.exp(-weathering.soakRate * seconds) * Math.min(1, this.wetness / (wetness || 1)),
      drying: weathering.soakRate > 0 ? 1 - Math.exp(-weathering.dryRate * seconds) : 0,
      wetnessRatio: wetness > 0 ? this.wetness / wetness : 0,
      trackKept: Math.exp(-seconds / TRACK_SECONDS),
      unitsPerMeter: meter,
      tracks: this.tracks.length,
      frameSeconds: frameSeconds(this.scene),
      // A floor that got wet would take long to dry.
      lee: lee.hasCompleteMap ? lee.share : 0,
      forgets: this.forgets || wetness === 0,
    });
    this.tracks.forEach((line, index) => {
      const [x, y, z, w] = line.map((metres, axis) => metres - (axis % 2 ? row : column) * cell);
      this.lines[index >> 2].setRowFromFloats(index & 3, x, y, z, w);
    });
    this.targets.reverse();
    this.pass.draw(this.targets[0].renderTarget!, (effect) => {
      effect.setMatrix("change", this.change.value);
      effect.setMatrix("frame", shelter.frame.value);
      effect.setMatrix("roofFrame", lee.frame.value);
      effect.setMatrix("firstTracks", this.lines[0]);
      effect.setMatrix("lastTracks", this.lines[1]);
      bindTexture(effect, "ground", this.shape);
      bindTexture(effect, "previous", this.targets[1]);
      bindTexture(effect, "shelter", shelter.map);
      bindTexture(effect, "roofs", lee.map);
    });
    Object.assign(this, { shown: map, wetness, seconds: this.seconds - seconds });
  }

  private async readAsync(map: GroundMap): Promise<void> {
    this.reading = true;
    // The engine may be gone by then.
    const texels = await readBackAsync(this.targets[0], Float32Array).catch(() => null);
    this.read = texels && !this.forgets ? { map, texels } : null;
    this.reading = false;
  }
}
