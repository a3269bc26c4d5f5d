import { spatialOrder } from "./spatialOrder.js";

const LEAF_TRIANGLES = 8;
/** Where the box around all triangles starts in `boxes`. */
export const ROOT_BOX = 6;

/** Whether to look into the box whose lowest and highest corners are the six numbers from `at` on. */
export type BoxTest = (boxes: Float32Array, at: number) => boolean;

/**
 * Boxes around runs of neighbouring triangles, and around pairs of those. A triangle is known by its first corner, which
 * is a place in `indices`.
 */
export class TriangleTree {
  private readonly leaves: number;
  /** Node 1 is the root, and node n has the children 2n and 2n + 1. */
  public readonly boxes: Float32Array;

  /** `stride` is 1 for a strip. The `order` of a tree of the same triangles in another shape saves sorting them. */
  public constructor(
    public readonly positions: ArrayLike<number>,
    public readonly indices: ArrayLike<number> | null,
    public readonly stride = 3,
    public readonly order = spatialOrder(positions, indices, stride),
  ) {
    this.leaves = 2 ** Math.ceil(Math.log2(Math.max(1, order.length / LEAF_TRIANGLES)));
    this.boxes = fitBoxes(positions, indices, order, this.leaves);
  }

  /** How many lengths of `direction` it is from `origin` to the first triangle, from either side, or else `limit`. */
  public cast(origin: readonly number[], direction: readonly number[], limit: number): number {
    this.search(
      (boxes, at) => entryOf(boxes, at, origin, direction) < limit,
      (corner) => (limit = Math.min(limit, this.hit(corner, origin, direction))),
    );
    return limit;
  }

  /** Calls `visit` with each triangle in a leaf whose box passes the `test`. */
  public search(test: BoxTest, visit: (corner: number) => void, node = 1): void {
    const { boxes, leaves, order } = this;
    if (boxes[6 * node] > boxes[6 * node + 3] || !test(boxes, 6 * node)) return;
    if (node < leaves) {
      this.search(test, visit, 2 * node);
      this.search(test, visit, 2 * node + 1);
      return;
    }
    const first = (node - leaves) * LEAF_TRIANGLES;
    for (let at = first; at < Math.min(first + LEAF_TRIANGLES, order.length); at++) visit(order[at]);
  }

  /** As `search`, for the boxes over or under (x, z). It is several times as fast. */
  public searchColumn(x: number, z: number, visit: (corner: number) => void): void {
    const { boxes, leaves, order } = this;
    for (let node = 1; node > 0;) {
      const at = 6 * node;
      if (boxes[at] <= x && x <= boxes[at + 3] && boxes[at + 2] <= z && z <= boxes[at + 5]) {
        if (node < leaves) {
          node *= 2;
          continue;
        }
        const first = (node - leaves) * LEAF_TRIANGLES;
        for (let next = first; next < Math.min(first + LEAF_TRIANGLES, order.length); next++) visit(order[next]);
      }
      // On to the nearest right sibling, of this node or of one above it.
      while (node & 1) node >>= 1;
      if (node > 0) node++;
    }
  }

  /** As `search`, with the triangle's three vertices. */
  public visit(test: BoxTest, visit: (a: number, b: number, c: number) => void): void {
    this.search(test, (corner) => visit(this.vertexAt(corner), this.vertexAt(corner + 1), this.vertexAt(corner + 2)));
  }

  /** Where its numbers start in `positions`. */
  public vertexAt(corner: number): number {
    return 3 * (this.indices ? this.indices[corner] : corner);
  }

  /** By the signed volumes that the ray spans with each edge. */
  private hit(first: number, [x, y, z]: readonly number[], direction: readonly number[]): number {
    const [a, b, c] = [0, 1, 2].map((corner) => {
      const at = this.vertexAt(first + corner);
      return [this.positions[at] - x, this.positions[at + 1] - y, this.positions[at + 2] - z];
    });
    const weights = [volume(direction, b, c), volume(direction, c, a), volume(direction, a, b)];
    if (Math.min(...weights) < 0 && Math.max(...weights) > 0) return Infinity;
    const distance = volume(a, b, c) / (weights[0] + weights[1] + weights[2]);
    return distance > 0 ? distance : Infinity;
  }
}

function fitBoxes(
  positions: ArrayLike<number>,
  indices: ArrayLike<number> | null,
  order: Uint32Array,
  leaves: number,
): Float32Array {
  const boxes = new Float32Array(12 * leaves);
  for (let leaf = 0; leaf < leaves; leaf++) {
    let [lowX, lowY, lowZ, highX, highY, highZ] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let at = leaf * LEAF_TRIANGLES, end = Math.min(at + LEAF_TRIANGLES, order.length); at < end; at++) {
      for (let corner = order[at], last = corner + 2; corner <= last; corner++) {
        const vertex = 3 * (indices ? indices[corner] : corner);
        const x = positions[vertex];
        const y = positions[vertex + 1];
        const z = positions[vertex + 2];
        // Unlike Math.min, this passes over a NaN.
        if (x < lowX) lowX = x;
        if (y < lowY) lowY = y;
        if (z < lowZ) lowZ = z;
        if (x > highX) highX = x;
        if (y > highY) highY = y;
        if (z > highZ) highZ = z;
      }
    }
    boxes.set([lowX, lowY, lowZ, highX, highY, highZ], 6 * (leaves + leaf));
  }
  for (let at = 6 * leaves - 1; at >= 6; at--) {
    const child = 2 * at - (at % 6);
    boxes[at] = at % 6 < 3 ? Math.min(boxes[child], boxes[child + 6]) : Math.max(boxes[child], boxes[child + 6]);
  }
  return boxes;
}

/** The least coordinate along `axis` of a box that the matrix `m` has moved, or with a `side` of 1 the greatest. */
export function edgeOf(boxes: Float32Array, at: number, m: ArrayLike<number>, axis: number, side: -1 | 1): number {
  let edge = m[12 + axis];
  for (let part = 0; part < 3; part++) {
    const factor = m[4 * part + axis];
    edge += factor * boxes[at + part + (factor * side > 0 ? 3 : 0)];
  }
  return edge;
}

function volume(a: readonly number[], b: readonly number[], c: readonly number[]): number {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/** Where a ray enters the box whose six numbers start at `at`: 0 from inside, and infinity for a miss. */
export function entryOf(
  boxes: ArrayLike<number>,
  at: number,
  origin: readonly number[],
  direction: readonly number[],
): number {
  let entry = 0;
  let exit = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const backwards = direction[axis] < 0 || Object.is(direction[axis], -0) ? 3 : 0;
    // A ray that lies in a face gives NaN, which fails both tests.
    const near = (boxes[at + axis + backwards] - origin[axis]) / direction[axis];
    const far = (boxes[at + axis + 3 - backwards] - origin[axis]) / direction[axis];
    if (near > entry) entry = near;
    if (far < exit) exit = far;
  }
  return entry <= exit ? entry : Infinity;
}
