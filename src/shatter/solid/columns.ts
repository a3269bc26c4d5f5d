import type { IBody } from "./body.js";

/** Long, slanting triangles lie over many columns. Columns are widened until there are this many entries a triangle. */
const MAX_ENTRIES = 8;

/** Also widens `low` and `high`, which are x and y, to hold them all. */
function boxesOf({ points, corners }: IBody, low: number[], high: number[]): Float64Array {
  const boxes = new Float64Array(corners.length * 2);
  for (let at = 0; at < corners.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const a = points[corners[at] * 3 + axis];
      const b = points[corners[at + 1] * 3 + axis];
      const c = points[corners[at + 2] * 3 + axis];
      const least = (boxes[at * 2 + axis] = Math.min(a, b, c));
      const most = (boxes[at * 2 + axis + 3] = Math.max(a, b, c));
      if (axis < 2 && least < low[axis]) low[axis] = least;
      if (axis < 2 && most > high[axis]) high[axis] = most;
    }
  }
  return boxes;
}

/** A body's triangles, sorted into columns along z, to find those near a triangle or above a point. */
export class Columns {
  /** Each triangle's least x, y and z, then its greatest. */
  private readonly boxes: Float64Array;
  private readonly low = [Infinity, Infinity];
  private readonly width: number;
  private side: number;
  private readonly starts: Int32Array;
  private readonly entries: Int32Array;

  public constructor(private readonly body: IBody) {
    const count = body.shells.length;
    const high = [-Infinity, -Infinity];
    this.boxes = boxesOf(body, this.low, high);
    this.width = Math.max(high[0] - this.low[0], high[1] - this.low[1]) || 1;
    this.side = Math.ceil(Math.sqrt(count / 8)) || 1;
    while (this.countEntries() > MAX_ENTRIES * count) this.side = Math.ceil(this.side / 2);
    const starts = (this.starts = new Int32Array(this.side ** 2 + 1));
    const tally = (column: number): number => starts[column]++;
    for (let triangle = 0; triangle < count; triangle++) this.visitColumns(triangle, tally);
    for (let column = 1; column < starts.length; column++) starts[column] += starts[column - 1];
    const entries = (this.entries = new Int32Array(starts[starts.length - 1]));
    const enter = (column: number, triangle: number): number => (entries[--starts[column]] = triangle);
    for (let triangle = 0; triangle < count; triangle++) this.visitColumns(triangle, enter);
  }

  /** How many surfaces enclose a point, less the cavities that do. Up to two shells may be left out. */
  public windingAt(x: number, y: number, z: number, without = -1, alsoWithout = -1): number {
    const { points, corners, shells } = this.body;
    const { boxes, entries, starts } = this;
    const column = this.indexOf(y, 1) * this.side + this.indexOf(x, 0);
    let winding = 0;
    for (let at = starts[column]; at < starts[column + 1]; at++) {
      const triangle = entries[at];
      const box = triangle * 6;
      if (boxes[box] > x || boxes[box + 3] < x || boxes[box + 1] > y || boxes[box + 4] < y) continue;
      if (shells[triangle] === without || shells[triangle] === alsoWithout) continue;
      const a = corners[triangle * 3] * 3;
      const b = corners[triangle * 3 + 1] * 3;
      const c = corners[triangle * 3 + 2] * 3;
      const shareA = (points[b] - x) * (points[c + 1] - y) - (points[b + 1] - y) * (points[c] - x);
      const shareB = (points[c] - x) * (points[a + 1] - y) - (points[c + 1] - y) * (points[a] - x);
      const shareC = (points[a] - x) * (points[b + 1] - y) - (points[a + 1] - y) * (points[b] - x);
      if (shareA > 0 !== shareB > 0 || shareA > 0 !== shareC > 0) continue;
      const side = shareA > 0 ? 1 : -1;
      const height = shareA * (points[a + 2] - z) + shareB * (points[b + 2] - z) + shareC * (points[c + 2] - z);
      if (height * side > 0) winding += side;
    }
    return winding;
  }

  /** Visits, once each, the pairs of triangles of different shells whose boxes meet. */
  public visitPairs(visit: (first: number, second: number) => void): void {
    const { boxes, entries, starts } = this;
    const { shells } = this.body;
    const lastMet = new Int32Array(shells.length).fill(-1);
    const mixed = new Uint8Array(starts.length);
    for (let column = 0; column + 1 < starts.length; column++) {
      for (let at = starts[column] + 1; at < starts[column + 1]; at++) {
        if (shells[entries[at]] !== shells[entries[at - 1]]) mixed[column] = 1;
      }
    }
    const search = (column: number, first: number): void => {
      for (let at = starts[column]; mixed[column] && at < starts[column + 1]; at++) {
        const second = entries[at];
        if (shells[second] <= shells[first] || lastMet[second] === first) continue;
        lastMet[second] = first;
        let meet = true;
        for (let a = first * 6, b = second * 6; meet && a < first * 6 + 3; a++, b++) {
          meet = boxes[a] <= boxes[b + 3] && boxes[b] <= boxes[a + 3];
        }
        if (meet) visit(first, second);
      }
    };
    for (let triangle = 0; triangle < shells.length; triangle++) this.visitColumns(triangle, search);
  }

  private indexOf(coordinate: number, axis: number): number {
    return Math.max(0, Math.min(this.side - 1, Math.floor(((coordinate - this.low[axis]) / this.width) * this.side)));
  }

  private countEntries(): number {
    const { boxes } = this;
    let count = 0;
    for (let box = 0; box < boxes.length; box += 6) {
      const across = this.indexOf(boxes[box + 3], 0) - this.indexOf(boxes[box], 0) + 1;
      count += across * (this.indexOf(boxes[box + 4], 1) - this.indexOf(boxes[box + 1], 1) + 1);
    }
    return count;
  }

  private visitColumns(triangle: number, visit: (column: number, triangle: number) => unknown): void {
    const { boxes, side } = this;
    const left = this.indexOf(boxes[triangle * 6], 0);
    const right = this.indexOf(boxes[triangle * 6 + 3], 0);
    const top = this.indexOf(boxes[triangle * 6 + 4], 1);
    for (let row = this.indexOf(boxes[triangle * 6 + 1], 1); row <= top; row++) {
      for (let column = left; column <= right; column++) visit(row * side + column, triangle);
    }
  }
}
