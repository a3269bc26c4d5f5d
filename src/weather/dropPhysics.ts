import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** The smallest drop that is drawn, in mm. Below it the fit of `fallSpeed` no longer holds. */
export const MIN_DIAMETER = 0.5;

/** Terminal speed in m/s of a drop of `diameter` mm: the fit of Atlas et al. (1973). */
export function fallSpeed(diameter: number): number {
  return 9.65 - 10.3 * Math.exp(-0.6 * diameter);
}

/** Marshall and Palmer's Λ, per mm: drops of diameter D are as common as exp(−Λ·D) at `rate` mm/h. */
export function sizeSlope(rate: number): number {
  return 4.1 * Math.max(rate, 0.01) ** -0.21;
}

/** The diameter in mm that halves the rain's water. */
export function medianDiameter(rate: number): number {
  return Math.max(MIN_DIAMETER, 3.67 / sizeSlope(rate));
}

/** The unit vector along which the median drop travels. It always points down, whatever the wind. */
export function fallDirectionToRef(rate: number, wind: Vector3, result: Vector3): Vector3 {
  const speed = fallSpeed(medianDiameter(rate));
  return result.set(wind.x, Math.min(wind.y - speed, -0.25 * speed), wind.z).normalize();
}
