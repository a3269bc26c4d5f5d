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
const MIN_LAYERS = 6;

/** One of the two nested lattices: a coarse one out to `radius`, and a fine one that makes near rain dense. */
export class LatticeTier {
  public readonly window = LatticeWindow.create();
  /** How many cells each class of drop has fallen. */
  public readonly fallen = new Vector4();
  /** The cells that the current view needs: at most `budget`. */
  public count = 0;

  private depth = 0;
  private cell = 0;
  private readonly pyramid = new CellPyramid();
  private readonly trail = new Vector3();
  private readonly inCell = new Vector3();

  /** A particle may go on showing for `lingerSeconds` after it has landed, as a splash does. */
  public constructor(
    private readonly budget: number,
    private readonly lingerSeconds: number,
  ) {}

  /** Chooses the cells for a view. The lattice itself depends on `depth` and the budget alone. */
  public prepare(view: View, motion: FallMotion, depth: number, radius: number, lingers: boolean, salt: number): void {
    const { pyramid, trail, inCell, window, budget } = this;
    if (depth !== this.depth) this.fitCell(depth);
    let { cell } = this;
    inCell.set(motion.breeze.x, -motion.speeds[2], motion.breeze.z).scaleInPlace(this.lingerSeconds);
    trail.set(inCell.dot(view.right), inCell.dot(view.up), 0);
    while (
      pyramid.fit(view, cell, trail, budget).depthOf(budget) < MIN_LAYERS &&
      cell < Math.max(view.halfX, view.halfY)
    ) {
      cell *= 2;
    }
    const reach = Math.min(pyramid.depthOf(budget) * cell, view.orthographic ? Math.max(radius, 4 * cell) : radius);
    if (!lingers) pyramid.fit(view, cell, trail.scaleInPlace(STREAK_SECONDS / this.lingerSeconds), budget);
    this.count = Math.min(budget, pyramid.cellsTo(reach / cell));

    const x = (view.eye.x - motion.drift.x) / cell;
    const y = view.eye.y / cell;
    const z = (view.eye.z - motion.drift.z) / cell;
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
    this.fallen.fromArray(motion.fallen.map((metres) => inPeriod(metres / cell)));
  }

  /** Finds the size of cell with which the budget fills the usual view to `depth`. */
  private fitCell(depth: number): void {
    const { pyramid, budget } = this;
    const trail = this.trail.set(0, USUAL_SPEED * this.lingerSeconds, 0);
    const guess = depth / pyramid.fit(USUAL_VIEW, depth / 16, trail, budget).depthOf(budget);
    this.cell = depth / pyramid.fit(USUAL_VIEW, guess, trail, budget).depthOf(budget);
    this.depth = depth;
  }
}

function inPeriod(cells: number): number {
  return wrap(cells, LATTICE_PERIOD);
}
