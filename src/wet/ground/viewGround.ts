import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Cleanup } from "../../core/cleanup.js";
import { lerp } from "../../core/math.js";
import type { Quality } from "../../core/quality.js";
import { unitsPerMeter } from "../../core/units.js";
import { screenRayOf } from "../../engine/cameras.js";
import type { FullPass } from "../../render/shader/fullPass.js";
import type { IFocus } from "../../weather/shelter/viewFocus.js";
import { mirrorsOf } from "../../weather/water/mirror/mirrors.js";
import { GroundMap, type IGroundWindow } from "./groundMap.js";
import { GroundMemory } from "./groundMemory.js";
import { GroundMirror, type IGroundMirrorSettings } from "./groundMirror.js";
import { GroundSurvey } from "./groundSurvey.js";
import { TILE_CELLS } from "./heightTile.js";

const GRIDS: Readonly<Record<Quality, readonly [cells: number, cellMeters: number]>> = {
  low: [128, 3 / 8],
  medium: [256, 1 / 4],
  high: [384, 1 / 4],
};
/** The window lies ahead of the eye by this share of its side, and is moved when it is this many tiles off. */
const LEAD = 0.15;
const SLACK_TILES = 0.75;
const SLICES = { frame: 3, wait: 40 };
const FRAMES_BETWEEN_SURVEYS = 10;
/** A hollow fills to at most this many metres at a `pooling` of a half, and at 1 to its spill point. */
const HALF_POOLING_DEPTH = 0.4;

export interface IGroundSettings extends IGroundMirrorSettings {
  readonly pooling: number;
  /** Whether it will want a mirror once it is wet. */
  readonly mayMirror: boolean;
}

/** The ground about one camera: its hollows, what it remembers of the rain, and its mirror. */
export class ViewGround {
  public readonly survey: GroundSurvey;
  public readonly mirror: GroundMirror;
  /** Null until there is ground, and on an engine that cannot draw into half floats. */
  public memory: GroundMemory | null = null;
  /** The latest that is complete. */
  public map: GroundMap | null = null;

  private readonly cleanup = new Cleanup();
  private building: Generator<void, GroundMap> | null = null;
  private window: IGroundWindow | null = null;
  private built = "";
  private surveyed = { frame: -Infinity, meshes: 0, window: this.window };

  public constructor(
    public readonly camera: Camera,
    public readonly settings: IGroundSettings,
    private readonly pass: FullPass,
  ) {
    const scene = camera.getScene();
    const survey = (this.survey = new GroundSurvey(camera, settings.covers));
    this.mirror = new GroundMirror(
      camera,
      settings,
      () => this.map,
      () => survey.hasDecks,
    );
    this.cleanup.add(mirrorsOf(scene).add(this.mirror));
  }

  public dispose(): void {
    this.cleanup.run();
  }

  /** Works on the next map for a little, or for longer while someone is `waiting`. Says whether the map is up to date. */
  public update(focus: IFocus, waiting: boolean): boolean {
    const { survey, surveyed } = this;
    const scene = this.camera.getScene();
    if (!this.building) {
      const window = this.placeWindow(focus);
      const [frame, meshes] = [scene.getFrameId(), scene.meshes.length];
      if (
        waiting ||
        window !== surveyed.window ||
        meshes !== surveyed.meshes ||
        frame - surveyed.frame >= FRAMES_BETWEEN_SURVEYS
      ) {
        const { column, row, size, cell } = window;
        survey.update([column, row, column + size, row + size].map((cells) => cells * cell * unitsPerMeter(scene)));
        this.surveyed = { frame, meshes, window };
      }
      const { pooling } = this.settings;
      // In steps, so that a slider does not have it flood the map without end.
      const maxDepth = 1.25 ** Math.round(Math.log((HALF_POOLING_DEPTH * pooling) / (1 - pooling)) / Math.log(1.25));
      const wanted = [window.column, window.row, window.cell, survey.version, maxDepth].join();
      if (wanted !== this.built && (this.map || !survey.isEmpty))
        this.building = new GroundMap(window).build(survey, maxDepth);
      this.built = wanted;
    }
    for (let slice = 0; this.building && slice < SLICES[waiting ? "wait" : "frame"]; slice++) {
      const { done, value } = this.building.next();
      if (done) Object.assign(this, { map: value, building: null });
    }
    if (this.map && scene.getEngine().getCaps().textureHalfFloatRender)
      this.memory ??= new GroundMemory(scene, this.pass, this.map.window.size, this.cleanup);
    return !this.building;
  }

  private placeWindow({ distance, depth, farAbove }: IFocus): IGroundWindow {
    const { camera, window } = this;
    const [size, finest] = GRIDS[this.settings.quality];
    const cell = finest * 2 ** Math.max(0, Math.ceil(Math.log2((1.6 * distance) / (size * finest))));
    const { origin, direction } = screenRayOf(camera, 0, 0);
    const share = depth === Infinity ? 0 : camera.mode === Camera.ORTHOGRAPHIC_CAMERA ? 1 : farAbove;
    const ahead = share > 0 ? lerp(LEAD * size * cell, depth, share) : LEAD * size * cell;
    const middle = origin.scale(1 / unitsPerMeter(camera.getScene())).addInPlace(direction.scale(ahead));
    const [column, row] = [middle.x, middle.z].map((metres) => metres / cell - size / 2);
    const isNear =
      window?.cell === cell &&
      Math.max(Math.abs(column - window.column), Math.abs(row - window.row)) < SLACK_TILES * TILE_CELLS;
    const snap = (cells: number): number => Math.round(cells / TILE_CELLS) * TILE_CELLS;
    return (this.window = isNear ? window : { column: snap(column), row: snap(row), size, cell });
  }
}
