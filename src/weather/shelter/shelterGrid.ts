import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import type { ValueOf } from "../../render/shader/packed.js";
import { Footprint } from "./map/footprint.js";
import type { ShelterFrame } from "./shelterChunk.js";
import type { IFocus } from "./viewFocus.js";

/** The rain's slope is a whole number of cells over this many, so that the grid is the same at all such heights. */
const SLOPE_STEPS = 256;
const DEPTH_METERS = 4000;
/** How far ahead of the eye the map is centred, as a share of its radius. */
const LEAD = 0.35;
/** The window moves in steps of this share of its side. */
const STEP_SHARE = 1 / 16;
/** A grid serves until the view has climbed or sunk by this share of its depth. */
const CLIMB_SHARE = 1 / 32;

/** The level distance that rain covers for each unit of height, rounded as the map has it. */
export function slopeOf(level: number, vertical: number): number {
  return Math.round((level / vertical) * SLOPE_STEPS) / SLOPE_STEPS;
}

/** Of the circle that may be read of a map of `size` cells a side. */
export function radiusInCells(size: number): number {
  return (size * (1 - STEP_SHARE)) / 2 - 4;
}

/** What sets one grid apart from another. */
export interface IGridShape {
  /** In scene units. */
  readonly cell: number;
  readonly slopeX: number;
  readonly slopeZ: number;
}

/**
 * A level grid that is fixed in the world and sheared along the rain, and a window on it. The window moves by whole cells,
 * so nothing crawls. Its texture wraps around, so a cell keeps its texel for as long as it is in the window.
 */
export class ShelterGrid implements IGridShape {
  public readonly cell: number;
  public readonly slopeX: number;
  public readonly slopeZ: number;
  /** Its depths span this height, about that level. */
  public readonly depth: number;
  public readonly level: number;
  public window: Footprint;

  /** The unsnapped centre, about which the map fades. */
  private readonly focus = new Vector3();
  private readonly firstWindow: Footprint;

  public constructor(
    public readonly size: number,
    usualCellMeters: number,
    { cell, slopeX, slopeZ }: IGridShape,
    private readonly camera: Camera,
    focus: IFocus,
  ) {
    this.cell = cell;
    this.slopeX = slopeX;
    this.slopeZ = slopeZ;
    this.depth = (DEPTH_METERS * cell) / usualCellMeters;
    this.window = this.firstWindow = this.windowFor(focus);
    this.level = Math.round(this.focus.y / (SLOPE_STEPS * cell)) * SLOPE_STEPS * cell;
  }

  public get isOffLevel(): boolean {
    return !(Math.abs(this.focus.y - this.level) < CLIMB_SHARE * this.depth);
  }

  /** Puts the window where the camera needs it. It stays the same object unless it moves. */
  public follow(focus: IFocus): void {
    const window = this.windowFor(focus);
    if (window.left !== this.window.left || window.bottom !== this.window.bottom) this.window = window;
  }

  /** The cells of the window that a world box may cover, or null if there are none. A null box covers all. */
  public footprintOf(box: readonly number[] | null): Footprint | null {
    const { cell, slopeX, slopeZ, window } = this;
    if (!box) return window;
    const left = (box[0] - Math.max(slopeX * box[1], slopeX * box[4])) / cell - 1;
    const right = (box[3] - Math.min(slopeX * box[1], slopeX * box[4])) / cell + 1;
    if (left >= window.right || right <= window.left) return null;
    const bottom = (box[2] - Math.max(slopeZ * box[1], slopeZ * box[4])) / cell - 1;
    const top = (box[5] - Math.min(slopeZ * box[1], slopeZ * box[4])) / cell + 1;
    return bottom < window.top && top > window.bottom ? new Footprint(left, bottom, right, top).within(window) : null;
  }

  /** The four squares of cells that the texture stands for in turn, from the one with the window's first cell. */
  public laps(): Footprint[] {
    const { size } = this;
    const left = this.lapStart("left");
    const bottom = this.lapStart("bottom");
    return [0, 1, 2, 3].map((corner) => {
      const column = left + (corner & 1) * size;
      const row = bottom + (corner >> 1) * size;
      return new Footprint(column, row, column + size, row + size);
    });
  }

  /** Sets `result` for offsets from `origin`. */
  public frameToRef(origin: Vector3, result: ValueOf<typeof ShelterFrame>): void {
    const { cell, focus } = this;
    const left = this.lapStart("left");
    const bottom = this.lapStart("bottom");
    result.set({
      cellsPerUnit: 1 / cell,
      shear: [-this.slopeX / cell, -this.slopeZ / cell],
      origin: [this.columnOf(origin) - left, this.rowOf(origin) - bottom, origin.y - this.level],
      fadeColumn: this.columnOf(focus) - left,
      fadeRow: this.rowOf(focus) - bottom,
      inverseFadeRadius: 1 / radiusInCells(this.size),
      depthRange: this.depth,
    });
  }

  private lapStart(edge: "left" | "bottom"): number {
    const { size, window, firstWindow } = this;
    return firstWindow[edge] + Math.floor((window[edge] - firstWindow[edge]) / size) * size;
  }

  private windowFor({ depth, farAbove }: IFocus): Footprint {
    const { camera, focus, size } = this;
    const scene = camera.getScene();
    const view = camera.getViewMatrix().m;
    const ahead = new Vector3(view[2], view[6], view[10]).normalize().scaleInPlace(scene.useRightHandedSystem ? -1 : 1);
    const { m } = camera.getProjectionMatrix();
    // From high up, and in parallel rays, the map lies about what the camera looks at.
    const share = depth === Infinity ? 0 : m[11] === 0 ? 1 : farAbove;
    ahead.scaleToRef((1 - share) * LEAD * radiusInCells(size) * this.cell, focus).y = 0;
    if (share > 0) ahead.scaleAndAddToRef(share * depth * unitsPerMeter(scene), focus);
    focus.addInPlace(camera.globalPosition);
    const step = STEP_SHARE * size;
    const left = Math.round(this.columnOf(focus) / step) * step - size / 2;
    const bottom = Math.round(this.rowOf(focus) / step) * step - size / 2;
    return new Footprint(left, bottom, left + size, bottom + size);
  }

  private columnOf(point: Vector3): number {
    return (point.x - this.slopeX * point.y) / this.cell;
  }

  private rowOf(point: Vector3): number {
    return (point.z - this.slopeZ * point.y) / this.cell;
  }
}

/** A `frame` for which every point is off the map. */
export function openFrameToRef(scene: Scene, result: ValueOf<typeof ShelterFrame>): void {
  const depthRange = DEPTH_METERS * unitsPerMeter(scene);
  result.set({ cellsPerUnit: 1, shear: [0, 0], origin: [0, 0, 0], fadeColumn: 1e9, inverseFadeRadius: 1, depthRange });
}
