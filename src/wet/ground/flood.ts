/** A unit of work is this many cells. */
const CELLS_PER_SLICE = 4096;

/** Cells by their level, lowest first. */
class CellHeap {
  private readonly cells: number[] = [];
  private readonly levels: number[] = [];

  public get size(): number {
    return this.cells.length;
  }

  public push(cell: number, level: number): void {
    const { cells, levels } = this;
    let at = cells.length;
    for (let parent = (at - 1) >> 1; at > 0 && levels[parent] > level; at = parent, parent = (at - 1) >> 1) {
      cells[at] = cells[parent];
      levels[at] = levels[parent];
    }
    cells[at] = cell;
    levels[at] = level;
  }

  public pop(): number {
    const { cells, levels } = this;
    const first = cells[0];
    const cell = cells.pop()!;
    const level = levels.pop()!;
    let at = 0;
    for (let child = 1; child < cells.length; at = child, child = 2 * at + 1) {
      if (levels[child + 1] < levels[child]) child++;
      if (levels[child] >= level) break;
      cells[at] = cells[child];
      levels[at] = levels[child];
    }
    if (at < cells.length) {
      cells[at] = cell;
      levels[at] = level;
    }
    return first;
  }
}

/** The steps from a cell of a square grid to its eight neighbours. */
export function neighbourSteps(size: number): number[] {
  return [-1, 1, -size, size, -size - 1, -size + 1, size - 1, size + 1];
}

/**
 * The level of the water on each cell of a square grid of heights, by Priority-Flood (Barnes, Lehman and Mulla 2014).
 * Water leaves at the grid's edge and at cells that are NaN, and no hollow holds more than `maxDepth`. It yields often.
 */
export function* flood(heights: Float32Array, size: number, maxDepth: number): Generator<void, Float32Array> {
  const levels = new Float32Array(heights.length).fill(Infinity);
  const done = new Uint8Array(heights.length);
  const heap = new CellHeap();
  const steps = neighbourSteps(size);
  for (let cell = 0; cell < heights.length; cell++) {
    if (cell % (2 * CELLS_PER_SLICE) === 0) yield;
    const height = heights[cell];
    const column = cell % size;
    let drains = cell < size || cell >= heights.length - size || column === 0 || column === size - 1;
    let isPit = true;
    for (let step = 0; step < 8 && !drains; step++) {
      const other = heights[cell + steps[step]];
      drains = Number.isNaN(other);
      // Of equal cells the first stands for all.
      isPit &&= steps[step] < 0 ? other > height : other >= height;
    }
    if (Number.isNaN(height)) levels[cell] = NaN;
    else if (drains || isPit) heap.push(cell, (levels[cell] = drains ? height : height + maxDepth));
  }
  // A cell that is no higher than the one just taken can be taken next, so pools and flat ground need no heap.
  const even: number[] = [];
  for (let taken = 1; even.length + heap.size > 0; taken++) {
    if (taken % CELLS_PER_SLICE === 0) yield;
    const cell = even.pop() ?? heap.pop();
    if (done[cell]) continue;
    done[cell] = 1;
    // A step past the end of a row lands on an edge cell, whose level is its height already.
    const own = levels[cell];
    for (let step = 0; step < 8; step++) {
      const next = cell + steps[step];
      if (next < 0 || next >= levels.length || !(own < levels[next] && heights[next] < levels[next])) continue;
      levels[next] = Math.max(own, heights[next]);
      if (levels[next] > own) heap.push(next, levels[next]);
      else even.push(next);
    }
  }
  return levels;
}
