const LEAF_TRIANGLES = 8;

/**
 * Boxes around runs of a mesh's triangles, in their own order, and around pairs of those. Meshes keep neighbours
 * together, so this culls well, and it is built in one pass.
 */
export class TriangleTree {
  private readonly triangles: number;
  private readonly leaves: number;
  /** The lowest and the highest corner of each node. Node 1 is the root, and node n has the children 2n and 2n + 1. */
  private readonly boxes: Float32Array;

  public constructor(
    private readonly positions: ArrayLike<number>,
    private readonly indices: ArrayLike<number> | null,
  ) {
    this.triangles = Math.floor((indices?.length ?? positions.length / 3) / 3);
    const leaves = (this.leaves = 2 ** Math.ceil(Math.log2(Math.max(1, this.triangles / LEAF_TRIANGLES))));
    const boxes = (this.boxes = new Float32Array(12 * leaves).map((_, at) => (at % 6 < 3 ? Infinity : -Infinity)));
    for (let corner = 0; corner < 3 * this.triangles; corner++) {
      const box = 6 * (leaves + Math.floor(corner / (3 * LEAF_TRIANGLES)));
      const vertex = this.vertexAt(corner);
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[vertex + axis];
        if (value < boxes[box + axis]) boxes[box + axis] = value;
        if (value > boxes[box + 3 + axis]) boxes[box + 3 + axis] = value;
      }
    }
    for (let at = 6 * leaves - 1; at >= 6; at--) {
      const child = 2 * at - (at % 6);
      boxes[at] = at % 6 < 3 ? Math.min(boxes[child], boxes[child + 6]) : Math.max(boxes[child], boxes[child + 6]);
    }
  }

  /** How many lengths of `direction` it is from `origin` to the first triangle, from either side, or else `limit`. */
  public cast(origin: readonly number[], direction: readonly number[], limit: number, node = 1): number {
    if (entryOf(this.boxes, 6 * node, origin, direction) >= limit) return limit;
    if (node < this.leaves)
      return this.cast(origin, direction, this.cast(origin, direction, limit, 2 * node), 2 * node + 1);
    const first = (node - this.leaves) * LEAF_TRIANGLES;
    for (let triangle = first; triangle < Math.min(first + LEAF_TRIANGLES, this.triangles); triangle++)
      limit = Math.min(limit, this.hit(triangle, origin, direction));
    return limit;
  }

  private vertexAt(corner: number): number {
    return 3 * (this.indices ? this.indices[corner] : corner);
  }

  /** By the signed volumes that the ray spans with each edge. */
  private hit(triangle: number, [x, y, z]: readonly number[], direction: readonly number[]): number {
    const [a, b, c] = [0, 1, 2].map((corner) => {
      const at = this.vertexAt(3 * triangle + corner);
      return [this.positions[at] - x, this.positions[at + 1] - y, this.positions[at + 2] - z];
    });
    const weights = [volume(direction, b, c), volume(direction, c, a), volume(direction, a, b)];
    if (Math.min(...weights) < 0 && Math.max(...weights) > 0) return Infinity;
    const distance = volume(a, b, c) / (weights[0] + weights[1] + weights[2]);
    return distance > 0 ? distance : Infinity;
  }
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
