import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** The seed point of one cell of an endless Voronoi pattern that has one cell for each unit cube. */
export interface ISite {
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A corner of a piece of the triangle ABC, at A + u·AB + v·AC, which is x, y, z. */
export interface IPieceCorner {
  readonly u: number;
  readonly v: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** The nearest site, once it is known. */
  site: ISite | null;
  /** The cell beyond the edge that starts here, or null where that edge is the triangle's own. */
  readonly beyond: ISite | null;
}

interface INeighbourhood {
  readonly cubeX: number;
  readonly cubeY: number;
  readonly cubeZ: number;
  readonly places: number[];
  /** Made when they are first the nearest. */
  readonly sites: (ISite | null)[];
}

/** Sites keep this far from their cube's faces, so that the nearest one is among the 27 cubes around a point. */
const MARGIN = 0.1;
/** No point of a cell is further from its site. */
const CELL_REACH = 1.6;
const TOLERANCE = 1e-9;
/** A cell has about 15 faces. Coordinates too large to tell cells apart must not clip for ever. */
const MAX_CLIPS = 200;

/** Finds cells, and the pieces into which they cut triangles. */
export class Voronoi {
  /** The 27 sites around each of the last cubes that were asked about, in a block of 16³ that wraps. */
  private readonly neighbourhoods = new Array<INeighbourhood | undefined>(4096).fill(undefined);

  public nearest(x: number, y: number, z: number): ISite {
    const cubeX = Math.floor(x);
    const cubeY = Math.floor(y);
    const cubeZ = Math.floor(z);
    const slot = ((cubeX & 15) << 8) | ((cubeY & 15) << 4) | (cubeZ & 15);
    let around = this.neighbourhoods[slot];
    if (!around || around.cubeX !== cubeX || around.cubeY !== cubeY || around.cubeZ !== cubeZ) {
      around = this.neighbourhoods[slot] = { cubeX, cubeY, cubeZ, places: [], sites: [] };
      for (let at = 0; at < 27; at++) {
        addSite(around.places, cubeX + (at % 3) - 1, cubeY + (((at / 3) | 0) % 3) - 1, cubeZ + ((at / 9) | 0) - 1);
        around.sites.push(null);
      }
    }
    const { places } = around;
    let best = 39;
    let least = Infinity;
    for (let at = 0; at < 81; at += 3) {
      const toX = places[at] - x;
      const toY = places[at + 1] - y;
      const toZ = places[at + 2] - z;
      const distance = toX * toX + toY * toY + toZ * toZ;
      if (distance < least) {
        least = distance;
        best = at;
      }
    }
    return (around.sites[best / 3] ??= siteAt(places[best], places[best + 1], places[best + 2]));
  }

  /** Calls `visit` with each convex piece of a triangle. */
  public cut(triangle: readonly IPieceCorner[], visit: (site: ISite, piece: readonly IPieceCorner[]) => void): void {
    const queue = new Map<number, ISite>();
    for (const { site } of triangle) queue.set(site!.id, site!);
    for (const site of queue.values()) {
      const piece = this.trim(triangle, site);
      if (piece.length > 2) visit(site, piece);
      for (const { beyond } of piece) if (beyond) queue.set(beyond.id, beyond);
    }
  }

  /** The face between two cells, anticlockwise as seen from `far`. It has no corners if they do not meet. */
  public wall(near: ISite, far: ISite): readonly IPieceCorner[] {
    const normal = new Vector3(far.x - near.x, far.y - near.y, far.z - near.z);
    const across = normal.cross(Math.abs(normal.x) < Math.abs(normal.y) ? Vector3.Right() : Vector3.Up()).normalize();
    const up = normal.cross(across).normalize();
    const square = [0, 1, 2, 3].map((corner) => {
      const [u, v] = [corner % 3 ? CELL_REACH : -CELL_REACH, corner > 1 ? CELL_REACH : -CELL_REACH];
      const x = (near.x + far.x) / 2 + across.x * u + up.x * v;
      const y = (near.y + far.y) / 2 + across.y * u + up.y * v;
      const z = (near.z + far.z) / 2 + across.z * u + up.z * v;
      return { u, v, x, y, z, site: null, beyond: null };
    });
    return this.trim(square, near);
  }

  /** The part of a convex polygon that is in a cell. Cells are convex, so it is done once each of its corners is. */
  private trim(polygon: readonly IPieceCorner[], site: ISite): readonly IPieceCorner[] {
    let piece = polygon;
    for (let index = 0, clips = 0; index < piece.length && clips < MAX_CLIPS; index++) {
      const corner = piece[index];
      const rival = (corner.site ??= this.nearest(corner.x, corner.y, corner.z));
      if (excess(corner, site, rival) <= TOLERANCE) continue;
      piece = clip(piece, site, rival);
      clips++;
      // The corners before this one are inside, and the clip has kept them in their places.
      index--;
    }
    return piece;
  }
}

/** Adds the place of a cube's site. */
function addSite(places: number[], x: number, y: number, z: number): void {
  let bits = Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x7feb352d) + Math.imul(z, 0x2c1b3c6d) + 0x51ed270b;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  bits ^= bits >>> 16;
  const step = (1 - 2 * MARGIN) / 1023;
  places.push(
    x + MARGIN + (bits & 1023) * step,
    y + MARGIN + ((bits >>> 10) & 1023) * step,
    z + MARGIN + ((bits >>> 20) & 1023) * step,
  );
}

function siteAt(x: number, y: number, z: number): ISite {
  const id = ((Math.floor(x) & 0x1ffff) * 0x20000 + (Math.floor(y) & 0x1ffff)) * 0x20000 + (Math.floor(z) & 0x1ffff);
  return { id, x, y, z };
}

/** The squared distance to `site` less that to `rival`, which is linear in the point. */
function excess({ x, y, z }: IPieceCorner, site: ISite, rival: ISite): number {
  return (
    (rival.x - site.x) * (2 * x - site.x - rival.x) +
    (rival.y - site.y) * (2 * y - site.y - rival.y) +
    (rival.z - site.z) * (2 * z - site.z - rival.z)
  );
}

/** The part of a convex polygon that is no nearer to `rival` than to `site`. */
function clip(piece: readonly IPieceCorner[], site: ISite, rival: ISite): IPieceCorner[] {
  const kept: IPieceCorner[] = [];
  for (let index = 0; index < piece.length; index++) {
    const from = piece[index];
    const to = piece[(index + 1) % piece.length];
    const before = excess(from, site, rival);
    const after = excess(to, site, rival);
    const inside = before <= TOLERANCE;
    if (inside) kept.push(from);
    if (inside === after <= TOLERANCE) continue;
    const share = Math.max(0, Math.min(1, before / (before - after)));
    kept.push({
      u: from.u + (to.u - from.u) * share,
      v: from.v + (to.v - from.v) * share,
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      z: from.z + (to.z - from.z) * share,
      site: null,
      beyond: inside ? rival : from.beyond,
    });
  }
  return kept;
}
