import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp, wrap } from "../../core/math.js";
import { edgeOf, type TriangleTree } from "../../render/triangleTree.js";

const RAYS_PER_RADIUS = 8;
/** The rows of rays are turned by this many radians, so that they do not all cross the edge of a roof at once. */
const TURN = 0.55;
/** Closes the seams between triangles. */
const OVERLAP = 1e-6;
/** A smaller disc, in scene units, is a point. */
const MIN_RADIUS = 1e-6;
/** Heights within this share of the bank are those of one surface, such as a road that is laid on a hill. */
const SAME_SURFACE = 0.06;

const corners = /* @__PURE__ */ [0, 1, 2].map(() => new Vector3());

/**
 * Rays up the rain from a level disc, or one from a point. They stand on a lattice that is fixed in the world, and count
 * for less at the rim, so that the open share never jumps as the disc moves.
 */
export class RayBundle {
  /** Takes offsets from the centre to a space in which the rays start at whole X and Y, and rise along Z. */
  public readonly fromOffsets: Matrix;
  /** No ray is further than this from the origin of that space, along X or Y. */
  public readonly reach: number;

  private readonly side: number;
  private readonly weights: number[] = [];
  /** For each ray: how far it starts from the centre, and the height at which it has met something. */
  private readonly distances: number[] = [];
  private readonly tops: number[] = [];
  private open = 0;

  /** What a ray meets no higher than `bank` may be the ground that the disc lies on. */
  public constructor(
    private readonly centre: Vector3,
    radius: number,
    slopeX: number,
    slopeZ: number,
    private readonly bank: number,
  ) {
    const isDisc = radius > MIN_RADIUS;
    const scale = isDisc ? RAYS_PER_RADIUS / radius : 1;
    const [cos, sin] = isDisc ? [scale * Math.cos(TURN), scale * Math.sin(TURN)] : [1, 0];
    const [leanX, leanY] = [-slopeX * cos - slopeZ * sin, slopeX * sin - slopeZ * cos];
    const x = isDisc ? wrap(centre.x * cos + centre.z * sin + centre.y * leanX, 1) - 0.5 : 0;
    const y = isDisc ? wrap(centre.z * cos - centre.x * sin + centre.y * leanY, 1) - 0.5 : 0;
    this.fromOffsets = Matrix.FromValues(cos, -sin, 0, 0, leanX, leanY, 1, 0, sin, cos, 0, 0, x, y, 0, 1);
    const reach = (this.reach = isDisc ? RAYS_PER_RADIUS : 0);
    this.side = 2 * reach + 1;
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const distance = Math.sqrt((column - x) ** 2 + (row - y) ** 2);
        const weight = clamp(RAYS_PER_RADIUS + 0.5 - distance, 0, 1);
        this.weights.push(weight);
        this.distances.push(distance / scale);
        this.tops.push(weight > 0 ? 0 : Infinity);
        if (weight > 0) this.open++;
      }
    }
  }

  public get isClosed(): boolean {
    return this.open === 0;
  }

  public closeWhere(isCovered: (start: Vector3) => boolean): void {
    const { side, reach, tops } = this;
    const toOffsets = Matrix.Invert(this.fromOffsets);
    const start = new Vector3();
    tops.forEach((top, ray) => {
      Vector3.TransformCoordinatesToRef(
        start.set((ray % side) - reach, Math.floor(ray / side) - reach, 0),
        toOffsets,
        start,
      );
      if (top <= this.bank && isCovered(start.addInPlace(this.centre))) this.meet(ray, Infinity);
    });
  }

  /** `isSolid` is asked about a point of a triangle, by its shares of the first two corners. */
  public cast(
    tree: TriangleTree,
    toRays: Matrix,
    isSolid: (corner: number, ofA: number, ofB: number) => boolean,
  ): void {
    const { reach, side, tops, bank } = this;
    const { m } = toRays;
    const first = (low: number): number => Math.max(-reach, Math.ceil(low - OVERLAP));
    const last = (high: number): number => Math.min(reach, high + OVERLAP);
    const spans = (boxes: Float32Array, at: number, axis: number): boolean =>
      first(edgeOf(boxes, at, m, axis, -1)) <= last(edgeOf(boxes, at, m, axis, 1));
    const [a, b, c] = corners;
    tree.search(
      (boxes, at) => this.open > 0 && spans(boxes, at, 0) && spans(boxes, at, 1) && edgeOf(boxes, at, m, 2, 1) > 0,
      (corner) => {
        for (let index = 0; index < 3; index++) {
          Vector3.FromArrayToRef(tree.positions, tree.vertexAt(corner + index), corners[index]);
          Vector3.TransformCoordinatesToRef(corners[index], toRays, corners[index]);
        }
        const area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        for (let y = first(Math.min(a.y, b.y, c.y)); y <= last(Math.max(a.y, b.y, c.y)); y++) {
          for (let x = first(Math.min(a.x, b.x, c.x)); x <= last(Math.max(a.x, b.x, c.x)); x++) {
            const ray = (y + reach) * side + x + reach;
            const ofA = ((b.x - x) * (c.y - y) - (b.y - y) * (c.x - x)) / area;
            const ofB = ((c.x - x) * (a.y - y) - (c.y - y) * (a.x - x)) / area;
            const ofC = 1 - ofA - ofB;
            const height = ofA * a.z + ofB * b.z + ofC * c.z;
            const isMet = Math.min(ofA, ofB, ofC) > -OVERLAP && height > 0 && tops[ray] <= bank;
            if (isMet && isSolid(corner, ofA, ofB)) this.meet(ray, height);
          }
        }
      },
    );
  }

  /** `depthOfGround` gives how far the ground lies under the centre, or Infinity if that is covered. It is asked once at most. */
  public openShare(depthOfGround: () => number): number {
    let depth: number | undefined;
    let [open, all] = [0, 0];
    this.tops.forEach((top, ray) => {
      const room = Math.min(this.bank, this.distances[ray]);
      if (top === 0 || (top < room && top + (depth ??= depthOfGround()) < room)) open += this.weights[ray];
      all += this.weights[ray];
    });
    return open / all;
  }

  private meet(ray: number, height: number): void {
    const { tops, bank } = this;
    // Ground has no underside, as a bench or a car has.
    tops[ray] = tops[ray] > 0 && Math.abs(height - tops[ray]) > SAME_SURFACE * bank ? Infinity : height;
    if (tops[ray] > bank) this.open--;
  }
}
