import { Matrix, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { wrap } from "../core/wrap.js";
import { CellPyramid, LATTICE_PERIOD, trailCells, type IViewShape } from "./latticeWindow.js";
import type { RainMotion } from "./rainMotion.js";
import type { RainView } from "./rainView.js";

/** Babylon's default lens on a 16:9 screen. A wider view gets the same drops, less far out. */
const USUAL_VIEW: IViewShape = { slopeX: 0.752, slopeY: 0.423, halfX: 0, halfY: 0 };
const USUAL_SPEED = 6.5;
/** An orthographic view that is too large for this many layers of cells gets a coarser lattice. */
const MIN_LAYERS = 6;

/** One of the two nested lattices: a coarse one out to `radius`, and a fine one that makes near rain dense. */
export class LatticeTier {
  /** For the shader: the pyramid; its middle, size and reach; the eye's place in its cell; that cell's name. */
  public readonly window = new Matrix();
  /** How many cells each class of drop has fallen. */
  public readonly fallen = new Vector4();
  /** The cells that the current view needs: at most `budget`. */
  public count = 0;

  private depth = 0;
  private cell = 0;
  private readonly pyramid = new CellPyramid();
  private readonly trail = new Vector3();
  private readonly inCell = new Vector3();
  private readonly row = new Vector4();

  /** A drop shows, as a splash, for `splashSeconds` after it has landed. */
  public constructor(
    private readonly budget: number,
    private readonly splashSeconds: number,
  ) {}

  /** Chooses the cells for a view. The lattice itself depends on `depth` and the budget alone. */
  public aim(view: RainView, motion: RainMotion, depth: number, radius: number, splashes: boolean, salt: number): void {
    const { pyramid, trail, inCell, row, window, budget } = this;
    if (depth !== this.depth) this.fitCell(depth);
    let { cell } = this;
    inCell.set(motion.breeze.x, -motion.speeds[2], motion.breeze.z).scaleInPlace(this.splashSeconds);
    trail.set(inCell.dot(view.right), inCell.dot(view.up), 0);
    while (
      pyramid.fit(view, cell, trail, budget).depthOf(budget) < MIN_LAYERS &&
      cell < Math.max(view.halfX, view.halfY)
    ) {
      cell *= 2;
    }
    const reach = Math.min(pyramid.depthOf(budget) * cell, view.orthographic ? Math.max(radius, 4 * cell) : radius);
    if (!splashes) pyramid.fit(view, cell, trail.scaleInPlace(0.03 / this.splashSeconds), budget);
    this.count = Math.min(budget, pyramid.cellsTo(reach / cell));

    const x = (view.eye.x - motion.drift.x) / cell;
    const y = view.eye.y / cell;
    const z = (view.eye.z - motion.drift.z) / cell;
    inCell.set(x - Math.round(x), y - Math.round(y), z - Math.round(z));
    const middleX = inCell.dot(view.right) + trailCells(trail.x, cell) / 2;
    const middleY = inCell.dot(view.up) + trailCells(trail.y, cell) / 2;
    window.setRow(0, row.set(pyramid.growth, pyramid.apex, pyramid.widthSlope, pyramid.baseWidth));
    window.setRow(1, row.set(middleX, middleY, this.count, reach));
    window.setRow(2, row.set(inCell.x, inCell.y, inCell.z, cell));
    window.setRow(3, row.set(inPeriod(Math.round(x)), inPeriod(Math.round(y)), inPeriod(Math.round(z)), salt));
    const { fallen } = motion;
    this.fallen.set(
      inPeriod(fallen[0] / cell),
      inPeriod(fallen[1] / cell),
      inPeriod(fallen[2] / cell),
      inPeriod(fallen[3] / cell),
    );
  }

  /** Finds the size of cell with which the budget fills the usual view to `depth`. */
  private fitCell(depth: number): void {
    const { pyramid, budget } = this;
    const trail = this.trail.set(0, USUAL_SPEED * this.splashSeconds, 0);
    const guess = depth / pyramid.fit(USUAL_VIEW, depth / 16, trail, budget).depthOf(budget);
    this.cell = depth / pyramid.fit(USUAL_VIEW, guess, trail, budget).depthOf(budget);
    this.depth = depth;
  }
}

function inPeriod(cells: number): number {
  return wrap(cells, LATTICE_PERIOD);
}
