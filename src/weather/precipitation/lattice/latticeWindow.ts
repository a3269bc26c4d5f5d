import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp } from "../../../core/math.js";
import { definePacked } from "../../../render/shader/packed.js";
import type { IViewShape } from "../../../render/view.js";

/** The lattice repeats after this many cells, which keeps the shader's numbers small. */
export const LATTICE_PERIOD = 1024;

/** Cells kept around the view, for the drops' jitter and the rounding of the turn. */
const MARGIN_CELLS = 1.25;
const MAX_TRAIL_CELLS = 2.5;
/** A thinner pyramid has its apex too far back for the shader's 32-bit numbers. */
const MAX_APEX_CELLS = 300;

/**
 * A pyramid of lattice cells around a view, numbered layer by layer from the eye. The shader turns a cell's number into
 * its place with one cube root, so a static buffer of numbers serves every view.
 */
export class CellPyramid {
  /** The first k layers hold `growth * ((apex + k)³ - apex³)` cells. */
  public growth = 0;
  public apex = 0;
  /** Layer k is `baseWidth + widthSlope * k` cells wide. */
  public widthSlope = 0;
  public baseWidth = 0;

  /** Fits the view and the `trail` (metres, in the view's axes) that a drop covers while some of it still shows. */
  public fit(view: IViewShape, cell: number, trail: Vector3, budget: number): this {
    // A handful of drops cannot afford the whole margin.
    const marginShare = Math.min(1, Math.cbrt(budget) / 9);
    const padX = view.halfX / cell + marginShare * (MARGIN_CELLS + Math.abs(trailCells(trail.x, cell)) / 2);
    const padY = view.halfY / cell + marginShare * (MARGIN_CELLS + Math.abs(trailCells(trail.y, cell)) / 2);
    const slopeX = Math.max(view.slopeX, padX / MAX_APEX_CELLS);
    const slopeY = Math.max(view.slopeY, padY / MAX_APEX_CELLS);
    this.growth = (4 * slopeX * slopeY) / 3;
    this.apex = Math.max(0, (padX / slopeX + padY / slopeY) / 2 - 0.5);
    this.widthSlope = 2 * slopeX;
    this.baseWidth = 2 * padX;
    return this;
  }

  /** The cells needed to fill the view to `depth` cells. */
  public cellsTo(depth: number): number {
    return Math.ceil(this.growth * ((this.apex + depth + 0.75) ** 3 - this.apex ** 3));
  }

  /** How many cells deep `cells` fill the view. */
  public depthOf(cells: number): number {
    return Math.max(0.25, Math.cbrt(cells / this.growth + this.apex ** 3) - this.apex - 0.75);
  }
}

export function trailCells(metres: number, cell: number): number {
  return clamp(metres / cell, -MAX_TRAIL_CELLS, MAX_TRAIL_CELLS);
}

/** Sets `result` to the signed world axis nearest to `direction`, other than the axis of `taken`. */
function nearestAxis(direction: Vector3, taken: Vector3, result: Vector3): void {
  const x = taken.x === 0 ? Math.abs(direction.x) : -1;
  const y = taken.y === 0 ? Math.abs(direction.y) : -1;
  const z = taken.z === 0 ? Math.abs(direction.z) : -1;
  if (x >= y && x >= z) result.set(direction.x < 0 ? -1 : 1, 0, 0);
  else if (y >= z) result.set(0, direction.y < 0 ? -1 : 1, 0);
  else result.set(0, 0, direction.z < 0 ? -1 : 1);
}

export const Turn = /* @__PURE__ */ definePacked("Turn", "Matrix", {
  /** The world's axes that are nearest to the view's. */
  right: "0.xyz",
  up: "1.xyz",
  forward: "2.xyz",
  /** The rotations that are left. */
  rollSine: "0.w",
  pitchSine: "1.w",
  yawSine: "2.w",
  halfTangents: "3.xyz",
});

/**
 * Turns the pyramid to face the view without moving a drop: quarter turns, and three small rotations that the shader
 * does as shears rounded to whole cells. Each such shear maps the lattice onto itself, so no cell is lost or drawn twice.
 */
export class LatticeTurn {
  public readonly uniform = Turn.create();

  private readonly x = new Vector3();
  private readonly y = new Vector3();
  private readonly z = new Vector3();

  /** `right` must be `up × forward`. */
  public face(right: Vector3, up: Vector3, forward: Vector3): void {
    const { x, y, z } = this;
    nearestAxis(forward, x.setAll(0), z);
    nearestAxis(up, z, y);
    Vector3.CrossToRef(y, z, x);
    const roll = Math.atan2(y.dot(right), y.dot(up));
    const pitch = Math.asin(-y.dot(forward));
    const yaw = Math.atan2(x.dot(forward), z.dot(forward));
    this.uniform.set({
      right: x,
      up: y,
      forward: z,
      rollSine: Math.sin(roll),
      pitchSine: Math.sin(pitch),
      yawSine: Math.sin(yaw),
      halfTangents: [Math.tan(roll / 2), Math.tan(pitch / 2), Math.tan(yaw / 2)],
    });
  }
}
