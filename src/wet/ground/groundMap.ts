import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { clamp, lerp } from "../../core/math.js";
import { toHalfFloat } from "../../render/textures.js";
import { flood } from "./flood.js";
import type { GroundSurvey } from "./groundSurvey.js";
import { TILE_CELLS } from "./heightTile.js";
import { hollowsOf } from "./hollows.js";

/** A square window on a level grid that is fixed in the world. */
export interface IGroundWindow {
  /** Those of its first cell, and its side, in cells. */
  readonly column: number;
  readonly row: number;
  readonly size: number;
  /** In metres. */
  readonly cell: number;
}

/** What half floats stand for where there is no ground, in metres over the map's base. */
export const NO_GROUND = -2000;

/** The ground and its hollows, in one window. */
export class GroundMap {
  public readonly heights: Float32Array;
  public readonly meshes: (AbstractMesh | undefined)[] = [];
  public readonly submerged: Uint8Array;
  /** See `hollowsOf`. */
  public hollows: Float32Array = new Float32Array(0);
  /** For the GPU: the hollow, and the height over `base`. */
  public readonly texels: Uint16Array;
  public base = 0;

  public constructor(public readonly window: IGroundWindow) {
    this.heights = new Float32Array(window.size ** 2);
    this.submerged = new Uint8Array(window.size ** 2);
    this.texels = new Uint16Array(2 * window.size ** 2);
  }

  /** Fills it in, and yields after each millisecond or so. No hollow holds more than `maxDepth` metres. */
  public *build(survey: GroundSurvey, maxDepth: number): Generator<void, this> {
    const { heights, meshes, submerged, texels } = this;
    const { column, row, size, cell } = this.window;
    meshes.length = heights.length;
    for (let top = 0; top < size; top += TILE_CELLS) {
      for (let left = 0; left < size; left += TILE_CELLS) {
        if (!survey.has(column + left, row + top, cell)) yield;
        const tile = survey.tileAt(column + left, row + top, cell);
        for (let from = 0; from < TILE_CELLS ** 2; from++) {
          const to = (top + Math.floor(from / TILE_CELLS)) * size + left + (from % TILE_CELLS);
          heights[to] = tile.heights[from];
          meshes[to] = tile.meshes[from];
          submerged[to] = tile.submerged[from];
        }
      }
    }
    // Water runs off into a sea.
    const land = heights.map((height, at) => (submerged[at] ? NaN : height));
    const hollows = (this.hollows = yield* hollowsOf(land, yield* flood(land, size, maxDepth), size, cell));
    const middle = heights[(size * size + size) / 2];
    this.base = Math.round(Number.isNaN(middle) ? (heights.find((height) => !Number.isNaN(height)) ?? 0) : middle);
    for (let at = 0; at < heights.length; at++) {
      if (at % (128 * size) === 0) yield;
      texels[2 * at] = toHalfFloat(hollows[at]);
      texels[2 * at + 1] = toHalfFloat(
        Number.isNaN(heights[at]) ? NO_GROUND : clamp(heights[at] - this.base, NO_GROUND, -NO_GROUND),
      );
    }
    return this;
  }

  /** The cell under a point in metres, or -1 outside the window or within `margin` cells of its edge. */
  public cellAt(x: number, z: number, margin = 1): number {
    const { column, row, size, cell } = this.window;
    const across = Math.floor(x / cell) - column;
    const along = Math.floor(z / cell) - row;
    return Math.min(across, along) < margin || Math.max(across, along) >= size - margin ? -1 : along * size + across;
  }

  /** The ground in the middle of a cell, in metres. */
  public pointOf(at: number): Vector3 {
    const { column, row, size, cell } = this.window;
    return new Vector3(
      (column + (at % size) + 0.5) * cell,
      this.heights[at],
      (row + Math.floor(at / size) + 0.5) * cell,
    );
  }

  /** For a cell that `cellAt` has found. At an edge or a kerb, the gentler side counts. */
  public normalOf(at: number): Vector3 {
    const { heights } = this;
    const { size, cell } = this.window;
    const fallAlong = (step: number): number => {
      const [before, after] = [heights[at - step] - heights[at], heights[at] - heights[at + step]];
      return (Math.abs(before) < Math.abs(after) || Number.isNaN(after) ? before : after) || 0;
    };
    return new Vector3(fallAlong(1), cell, fallAlong(size)).normalize();
  }

  /** Filters a value of the cells as the GPU does, for a point that `cellAt` has found. */
  public sample(valueOf: (cell: number) => number, x: number, z: number): number {
    const { column, row, size, cell } = this.window;
    const [u, v] = [x / cell - column - 0.5, z / cell - row - 0.5];
    const first = Math.floor(v) * size + Math.floor(u);
    const inRow = (start: number): number => lerp(valueOf(start), valueOf(start + 1), u - Math.floor(u));
    return lerp(inRow(first), inRow(first + size), v - Math.floor(v));
  }
}

/** A surface within this many metres of a map's height is its ground. */
export function groundTolerance(cell: number): number {
  return 0.1 + 0.6 * cell;
}
