/** The seed point of one cell of an endless Voronoi pattern that has one cell for each unit cube. */
export interface ISite {
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A corner of a piece of the triangle ABC, at A + u·AB + v·AC. */
export interface IPieceCorner {
  readonly u: number;
  readonly v: number;
  /** The cell beyond the edge that starts here, or null where that edge is the triangle's own. */
  readonly beyond: ISite | null;
}

/** Sites keep this far from their cube's faces, so that the nearest one is among the 27 cubes around a point. */
const MARGIN = 0.1;
const TOLERANCE = 1e-9;
/** A cell has about 15 faces. Coordinates too large to tell cells apart must not clip for ever. */
const MAX_CLIPS = 200;
const WHOLE: readonly IPieceCorner[] = [
  { u: 0, v: 0, beyond: null },
  { u: 1, v: 0, beyond: null },
  { u: 0, v: 1, beyond: null },
];

const cubeId = (x: number, y: number, z: number): number =>
  ((x & 0x1ffff) * 0x20000 + (y & 0x1ffff)) * 0x20000 + (z & 0x1ffff);

/** Finds cells, and the pieces into which they cut triangles. */
export class Voronoi {
  private readonly around: ISite[] = [];
  private aroundId = -1;

  public nearest(x: number, y: number, z: number): ISite {
    const { around } = this;
    const cubeX = Math.floor(x);
    const cubeY = Math.floor(y);
    const cubeZ = Math.floor(z);
    const id = cubeId(cubeX, cubeY, cubeZ);
    if (id !== this.aroundId) {
      this.aroundId = id;
      for (let index = 0; index < 27; index++) {
        around[index] = siteOf(
          cubeX + (index % 3) - 1,
          cubeY + (((index / 3) | 0) % 3) - 1,
          cubeZ + ((index / 9) | 0) - 1,
        );
      }
    }
    let best = around[13];
    let least = Infinity;
    for (let index = 0; index < 27; index++) {
      const site = around[index];
      const distance = (site.x - x) ** 2 + (site.y - y) ** 2 + (site.z - z) ** 2;
      if (distance < least) {
        least = distance;
        best = site;
      }
    }
    return best;
  }

  /** Calls `visit` with each convex piece of the triangle whose corners are at these offsets in `points`. */
  public cut(
    points: Float64Array,
    a: number,
    b: number,
    c: number,
    visit: (site: ISite, corners: readonly IPieceCorner[]) => void,
  ): void {
    const at = (u: number, v: number, axis: number): number =>
      points[a + axis] * (1 - u - v) + points[b + axis] * u + points[c + axis] * v;
    const nearestTo = (u: number, v: number): ISite => this.nearest(at(u, v, 0), at(u, v, 1), at(u, v, 2));
    const first = nearestTo(1 / 3, 1 / 3);
    const queue = new Map([[first.id, first]]);
    for (const site of queue.values()) {
      // Cells are convex, so the piece is done once each of its corners is in the cell.
      let corners = WHOLE;
      for (let index = 0, clips = 0; index < corners.length && clips < MAX_CLIPS; index++) {
        const rival = nearestTo(corners[index].u, corners[index].v);
        if (rival.id === site.id) continue;
        const excess = ({ u, v }: IPieceCorner): number =>
          (rival.x - site.x) * (2 * at(u, v, 0) - site.x - rival.x) +
          (rival.y - site.y) * (2 * at(u, v, 1) - site.y - rival.y) +
          (rival.z - site.z) * (2 * at(u, v, 2) - site.z - rival.z);
        if (excess(corners[index]) <= TOLERANCE) continue;
        corners = clip(corners, excess, rival);
        clips++;
        // The corners before this one are inside, and the clip has kept them in their places.
        index--;
      }
      if (corners.length > 2) visit(site, corners);
      for (const { beyond } of corners) if (beyond) queue.set(beyond.id, beyond);
    }
  }
}

function siteOf(x: number, y: number, z: number): ISite {
  let bits = Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x7feb352d) + Math.imul(z, 0x2c1b3c6d) + 0x51ed270b;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  bits ^= bits >>> 16;
  const step = (1 - 2 * MARGIN) / 1023;
  return {
    id: cubeId(x, y, z),
    x: x + MARGIN + (bits & 1023) * step,
    y: y + MARGIN + ((bits >>> 10) & 1023) * step,
    z: z + MARGIN + ((bits >>> 20) & 1023) * step,
  };
}

/** The part of a convex polygon on which the linear function `excess` is not positive. */
function clip(
  corners: readonly IPieceCorner[],
  excess: (corner: IPieceCorner) => number,
  rival: ISite,
): IPieceCorner[] {
  const kept: IPieceCorner[] = [];
  const excesses = corners.map(excess);
  for (let index = 0; index < corners.length; index++) {
    const next = (index + 1) % corners.length;
    const from = corners[index];
    const inside = excesses[index] <= TOLERANCE;
    if (inside) kept.push(from);
    if (inside === excesses[next] <= TOLERANCE) continue;
    const share = Math.max(0, Math.min(1, excesses[index] / (excesses[index] - excesses[next])));
    kept.push({
      u: from.u + (corners[next].u - from.u) * share,
      v: from.v + (corners[next].v - from.v) * share,
      beyond: inside ? rival : from.beyond,
    });
  }
  return kept;
}
