/** Changes are drawn in whole tiles of this many cells a side. */
const TILE_CELLS = 16;
/** Each patch is a pass of its own. */
const MAX_PATCHES = 8;

/** A rectangle of a grid's cells, without its right and top edges. */
export class Footprint {
  public constructor(
    public readonly left: number,
    public readonly bottom: number,
    public readonly right: number,
    public readonly top: number,
  ) {}

  public get area(): number {
    return Math.max(0, this.right - this.left) * Math.max(0, this.top - this.bottom);
  }

  public overlaps(other: Footprint): boolean {
    return this.left < other.right && other.left < this.right && this.bottom < other.top && other.bottom < this.top;
  }

  public contains(other: Footprint): boolean {
    return this.left <= other.left && other.right <= this.right && this.bottom <= other.bottom && other.top <= this.top;
  }

  public within({ left, bottom, right, top }: Footprint): Footprint {
    const { min, max } = Math;
    return new Footprint(max(this.left, left), max(this.bottom, bottom), min(this.right, right), min(this.top, top));
  }

  public joined({ left, bottom, right, top }: Footprint): Footprint {
    const { min, max } = Math;
    return new Footprint(min(this.left, left), min(this.bottom, bottom), max(this.right, right), max(this.top, top));
  }

  /** The parts of it that `other` leaves uncovered. */
  public without({ left, bottom, right, top }: Footprint): Footprint[] {
    return [
      new Footprint(-Infinity, -Infinity, left, Infinity),
      new Footprint(right, -Infinity, Infinity, Infinity),
      new Footprint(left, -Infinity, right, bottom),
      new Footprint(left, top, right, Infinity),
    ]
      .map((side) => side.within(this))
      .filter(({ area }) => area > 0);
  }
}

function down(cell: number): number {
  return Math.floor(cell / TILE_CELLS) * TILE_CELLS;
}

/** The tiles of a map that are out of date, gathered into a few rectangles. */
export class StaleTiles {
  public patches: Footprint[] = [];

  public add({ left, bottom, right, top }: Footprint): void {
    const added = new Footprint(down(left), down(bottom), -down(-right), -down(-top));
    const { patches } = this;
    if (patches.some((patch) => patch.contains(added))) return;
    const wastes = patches.map((patch) => patch.joined(added).area - patch.area - added.area);
    const least = Math.min(...wastes);
    if (least > 0 && patches.length < MAX_PATCHES) patches.push(added);
    else this.add(patches.splice(wastes.indexOf(least), 1)[0].joined(added));
  }
}
