/** `value` brought into [0, `period`), in double precision, so that a shader gets a small number. */
export function wrap(value: number, period: number): number {
  return value - Math.floor(value / period) * period;
}
