/** Cutting takes time and memory in proportion to these. */
export const MAX_CELL_SHARDS = 100_000;
export const MAX_CHUNKS = 10_000;

/** The least size, to within 1%, that `fits`. It has to hold for all greater ones. */
export function leastSizeThat(fits: (size: number) => boolean): number {
  let [low, high] = [1e-30, 1e30];
  while (high > low * 1.01) {
    const middle = Math.sqrt(low * high);
    if (fits(middle)) high = middle;
    else low = middle;
  }
  return high;
}

export function countText(count: number): string {
  return count < 1e15 ? Number(count.toPrecision(2)).toLocaleString("en-US") : "countless";
}

/** Throws unless `size` fits, and names one that does. Sizes are in scene units, of which `units` make a metre. */
export function checkShardSize(
  owner: string,
  size: number,
  units: number,
  fits: (size: number) => boolean,
  describeExcess: () => string,
): void {
  if (fits(size)) return;
  // With room for rounding to two digits, and for the estimate's error.
  const enough = Number(((1.15 * leastSizeThat(fits)) / units).toPrecision(2));
  const given = Number((size / units).toPrecision(6));
  const advice = enough <= 1e6 ? `Use a shardSize of ${enough} or more.` : "Use a simpler model.";
  throw new RangeError(`${owner}: a shardSize of ${given} would make ${describeExcess()}. ${advice}`);
}
