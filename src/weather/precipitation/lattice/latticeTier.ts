import { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { wrap } from "../../../core/math.js";
import type { IViewShape, View } from "../../../render/view.js";
import type { FallMotion } from "../fallMotion.js";
import { LatticeWindow } from "./latticeBlock.js";
import { CellPyramid, LATTICE_PERIOD, trailCells } from "./latticeWindow.js";

/** Babylon's default lens on a 16:9 screen. A wider view gets the same drops, less far out. */
const USUAL_VIEW: IViewShape = { slopeX: 0.752, slopeY: 0.423, halfX: 0, halfY: 0 };
/** m/s. */
const USUAL_SPEED = 6.5;
/** How long a particle that does not linger trails behind its cell. */
const STREAK_SECONDS = 0.03;
/** An orthographic view that is too large for this many layers of cells gets a coarser lattice. */
const MIN_LAYERS = 3;

/** What fixes a lattice: equal values give the same particles in the same places. */
export interface ITierShape {
  /** To which its budget fills the usual view, in metres. */
  readonly depth: number;
  /** Multiplies the particles' velocity. */
  readonly speed: number;
  /** How long a particle may go on showing after it has landed, as a splash does. */
  readonly lingerSeconds: number;
  readonly salt: number;
}

/** One of the two nested lattices: a coarse one that reaches far, and a fine one that makes near rain dense. */
export class LatticeTier {
  public readonly window = LatticeWindow.create();
  /** How many cells each class of drop has fallen. */
  public readonly fallen = new Vector4();
  /** The cells that the current view needs: at most `budget`. */
  public count = 0;

  private readonly pyramid = new CellPyramid();
  private readonly trail = new Vector3();
  private readonly inCell = new Vector3();

  public constructor(private readonly budget: number) {}

  /** Chooses the cells for a view, to `radius` metres at most. */
  public prepare(view: View, motion: FallMotion, shape: ITierShape, radius: number, lingers: boolean): void {
    const { speed, lingerSeconds, salt } = shape;
    const { pyramid, trail, inCell, window, budget } = this;
    let cell = this.cellFor(shape);
    inCell.set(motion.breeze.x, -motion.speeds[2], motion.breeze.z).scaleInPlace(speed * lingerSeconds);
    trail.set(inCell.dot(view.right), inCell.dot(view.up), 0);
    while (
      pyramid.fit(view, cell, trail, budget).depthOf(budget) < MIN_LAYERS &&
      cell < Math.max(view.halfX, view.halfY)
    ) {
      cell *= 2;
    }
    const reach = Math.min(pyramid.depthOf(budget) * cell, view.orthographic ? Math.max(radius, 4 * cell) : radius);
    if (!lingers) pyramid.fit(view, cell, trail.scaleInPlace(STREAK_SECONDS / lingerSeconds), budget);
    this.count = Math.min(budget, pyramid.cellsTo(reach / cell));

    const x = (view.eye.x - speed * motion.drift.x) / cell;
    const y = view.eye.y / cell;
    const z = (view.eye.z - speed * motion.drift.z) / cell;
    inCell.set(x - Math.round(x), y - Math.round(y), z - Math.round(z));
    const middleX = inCell.dot(view.right) + trailCells(trail.x, cell) / 2;
    const middleY = inCell.dot(view.up) + trailCells(trail.y, cell) / 2;
    const { growth, apex, widthSlope, baseWidth } = pyramid;
    window.set({ growth, apex, widthSlope, baseWidth, middle: [middleX, middleY], cellCount: this.count, reach });
    window.set({
      eyeInCell: inCell,
      cellSize: cell,
      eyeCell: [x, y, z].map((cells) => inPeriod(Math.round(cells))),
      salt,
    });
    this.fallen.fromArray(motion.fallen.map((metres) => inPeriod((speed * metres) / cell)));
  }

  /** The size of cell with which the budget fills the usual view to `depth`. */
  private cellFor({ depth, speed, lingerSeconds }: ITierShape): number {
    const { pyramid, budget } = this;
    const trail = this.trail.set(0, USUAL_SPEED * speed * lingerSeconds, 0);
    const guess = depth / pyramid.fit(USUAL_VIEW, depth / 16, trail, budget).depthOf(budget);
    return depth / pyramid.fit(USUAL_VIEW, guess, trail, budget).depthOf(budget);
  }
}

function inPeriod(cells: number): number {
  return wrap(cells, LATTICE_PERIOD);
}
