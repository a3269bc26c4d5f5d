const TRIANGLES_PER_CELL = 4;
const MAX_BITS = 18;
const SAMPLED_VERTICES = 1000;

/** For each axis: where a grid starts, its cells per unit, and each cell's part of a code that follows a Z curve. */
function gridOver(positions: ArrayLike<number>, bits: number): { low: number; scale: number; codes: number[] }[] {
  const step = 3 * (Math.ceil(positions.length / 3 / SAMPLED_VERTICES) | 1);
  const axes = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < positions.length; at += step) {
      if (positions[at] < low) low = positions[at];
      if (positions[at] > high) high = positions[at];
    }
    return { low, cell: high - low, codes: [0] };
  });
  for (let bit = bits - 1; bit >= 0; bit--) {
    const longest = axes.reduce((best, axis) => (axis.cell > best.cell ? axis : best));
    longest.cell /= 2;
    longest.codes = longest.codes.flatMap((code) => [code, code | (1 << bit)]);
  }
  return axes.map(({ low, cell, codes }) => ({ low, scale: 1 / cell, codes }));
}

/** The first corner of each triangle, sorted so that neighbours stand together. Those in one cell keep their order. */
export function spatialOrder(
  positions: ArrayLike<number>,
  indices: ArrayLike<number> | null,
  stride: number,
): Uint32Array {
  const count = Math.max(0, Math.floor(((indices?.length ?? positions.length / 3) - 3) / stride) + 1);
  const bits = Math.min(MAX_BITS, Math.ceil(Math.log2(1 + count / TRIANGLES_PER_CELL)));
  const cells = new Uint32Array(count);
  gridOver(positions, bits).forEach(({ low, scale, codes }, axis) => {
    const last = codes.length - 1;
    for (let triangle = 0; last > 0 && triangle < count; triangle++) {
      const vertex = indices ? indices[triangle * stride] : triangle * stride;
      cells[triangle] |= codes[Math.min(last, Math.max(0, (positions[3 * vertex + axis] - low) * scale)) | 0];
    }
  });
  const starts = new Uint32Array(2 ** bits + 1);
  for (let triangle = 0; triangle < count; triangle++) starts[cells[triangle] + 1]++;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  const order = new Uint32Array(count);
  for (let triangle = 0; triangle < count; triangle++) order[starts[cells[triangle]]++] = triangle * stride;
  return order;
}
