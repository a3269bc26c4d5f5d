/** `value` brought into [0, `period`), in double precision, so that a shader gets a small number. */
export function wrap(value: number, period: number): number {
  return value - Math.floor(value / period) * period;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Eases from 0 at or below a `share` of 0, to 1 at or above 1. */
export function smoothstep(share: number): number {
  const clamped = clamp(share, 0, 1);
  return clamped * clamped * (3 - 2 * clamped);
}

/** GLSL's `smoothstep`, between a pair of edges. */
export function ramp(range: readonly number[], value: number): number {
  return smoothstep((value - range[0]) / (range[1] - range[0]));
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
