/** A time is up when 5% of the change remains. */
const TIME_CONSTANTS = 3;
/** mm/h. `soakTime` holds at this rate. */
const REFERENCE_RATE = 10;
/** mm/h. Nothing dries in more rain than this. */
const DAMP_AIR_RATE = 0.5;

/** The wetness after `seconds` of steady rain. It is exact, so the frame rate does not matter. */
export function wetnessAfter(
  wetness: number,
  seconds: number,
  rate: number,
  soakTime: number,
  dryTime: number,
): number {
  const soaking = (TIME_CONSTANTS * Math.sqrt(rate / REFERENCE_RATE)) / soakTime;
  const drying = (TIME_CONSTANTS * Math.max(0, 1 - rate / DAMP_AIR_RATE)) / dryTime;
  const balance = soaking / (soaking + drying);
  const next = balance + (wetness - balance) * Math.exp(-(soaking + drying) * seconds);
  return seconds > 0 && Math.abs(next - balance) < 0.002 ? balance : next;
}
