/** One line of the benchmark's result. */
export interface IRow {
  readonly what: string;
  readonly figures: string;
  /** A ratio to a peer of the same run, and the least (or with `atMost`, the most) that the project accepts. */
  readonly ratio?: { readonly value: number; readonly target?: number; readonly atMost?: boolean };
}

export function milliseconds(value: number): string {
  return `${value.toFixed(value < 1 ? 3 : value < 100 ? 1 : 0)} ms`;
}

export function describeRatio({ ratio }: IRow): string {
  if (!ratio) return "";
  const value = `${ratio.value.toFixed(ratio.value < 10 ? 2 : 0)}×`;
  if (ratio.target === undefined) return value;
  const met = ratio.atMost ? ratio.value <= ratio.target : ratio.value >= ratio.target;
  return `${value} (${met ? "meets" : "MISSES"} ${ratio.atMost ? "≤" : "≥"} ${ratio.target}×)`;
}

export function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The milliseconds that `work` takes, and what it gives. */
export function timeOf<Result>(work: () => Result): [number, Result] {
  const start = performance.now();
  const result = work();
  return [performance.now() - start, result];
}
