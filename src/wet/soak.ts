/** A time is up when 5% of the change remains. */
const TIME_CONSTANTS = 3;
/** mm/h. `soakTime` holds at this rate. */
const REFERENCE_RATE = 10;
/** mm/h. Nothing dries in more rain than this. */
const DAMP_AIR_RATE = 0.5;

/** How fast things soak and dry in steady rain, each second. */
export function weatheringRates(
  rate: number,
  soakTime: number,
  dryTime: number,
): { soakRate: number; dryRate: number } {
  return {
    soakRate: (TIME_CONSTANTS * Math.sqrt(rate / REFERENCE_RATE)) / soakTime,
    dryRate: TIME_CONSTANTS / dryTime,
  };
}

/** The wetness after `seconds` of steady rain. It is exact, so the frame rate does not matter. */
export function wetnessAfter(
  wetness: number,
  seconds: number,
  rate: number,
  soakTime: number,
  dryTime: number,
): number {
  const { soakRate: soaking, dryRate } = weatheringRates(rate, soakTime, dryTime);
  const drying = dryRate * Math.max(0, 1 - rate / DAMP_AIR_RATE);
  const balance = soaking / (soaking + drying);
  const next = balance + (wetness - balance) * Math.exp(-(soaking + drying) * seconds);
  return seconds > 0 && Math.abs(next - balance) < 0.002 ? balance : next;
}
