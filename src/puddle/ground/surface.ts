const BUCKETS = 16;

/** The height over (x, z) of the triangle whose corners start at `a`, `b` and `c`. NaN beside it. */
export function heightOn(p: ArrayLike<number>, a: number, b: number, c: number, x: number, z: number): number {
  const area = (p[b] - p[a]) * (p[c + 2] - p[a + 2]) - (p[c] - p[a]) * (p[b + 2] - p[a + 2]);
  const second = ((x - p[a]) * (p[c + 2] - p[a + 2]) - (p[c] - p[a]) * (z - p[a + 2])) / area;
  const third = ((p[b] - p[a]) * (z - p[a + 2]) - (x - p[a]) * (p[b + 2] - p[a + 2])) / area;
  if (!(Math.min(second, third, 1 - second - third) > -1e-6)) return NaN;
  return p[a + 1] + second * (p[b + 1] - p[a + 1]) + third * (p[c + 1] - p[a + 1]);
}

/** Of two heights, either of which may be NaN. */
export function nearerHeight(first: number, second: number, near: number): number {
  return Number.isNaN(second) || Math.abs(first - near) < Math.abs(second - near) ? first : second;
}

/** Triangles seen from above, for asking how high they are at a point. */
export class Surface {
  private readonly buckets = Array.from({ length: BUCKETS * BUCKETS }, (): number[] => []);
  private readonly bounds = [Infinity, -Infinity, Infinity, -Infinity];

  /** `positions` holds nine numbers a triangle. */
  public constructor(public readonly positions: readonly number[]) {
    const { bounds } = this;
    for (let at = 0; at < positions.length; at += 3) {
      bounds[0] = Math.min(bounds[0], positions[at]);
      bounds[1] = Math.max(bounds[1], positions[at]);
      bounds[2] = Math.min(bounds[2], positions[at + 2]);
      bounds[3] = Math.max(bounds[3], positions[at + 2]);
    }
    for (let at = 0; at < positions.length; at += 9) {
      const columns = [0, 3, 6].map((corner) => this.bucketOf(positions[at + corner], 0));
      const rows = [2, 5, 8].map((corner) => this.bucketOf(positions[at + corner], 2));
      for (let row = Math.min(...rows); row <= Math.max(...rows); row++) {
        for (let column = Math.min(...columns); column <= Math.max(...columns); column++) {
          this.buckets[row * BUCKETS + column].push(at);
        }
      }
    }
  }

  /** Of the triangles over or under (x, z), the height that is nearest to `near`. NaN where there is none. */
  public heightAt(x: number, z: number, near: number): number {
    const p = this.positions;
    const bucket = this.buckets[this.bucketOf(z, 2) * BUCKETS + this.bucketOf(x, 0)];
    let best = NaN;
    for (const a of bucket) best = nearerHeight(best, heightOn(p, a, a + 3, a + 6, x, z), near);
    return best;
  }

  private bucketOf(value: number, axis: 0 | 2): number {
    const share = (value - this.bounds[axis]) / (this.bounds[axis + 1] - this.bounds[axis]);
    return Math.max(0, Math.min(BUCKETS - 1, Math.floor(share * BUCKETS) || 0));
  }
}
