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

/** Λ·D at which 25, 42, 58 and 75% of the rain's water is in smaller drops: quantiles of D³·exp(−Λ·D). */
const SIZE_QUANTILES = [2.535, 3.3, 4.07, 5.11];

/** How many sizes of drop are drawn at one rate. */
export const SIZE_CLASSES = 4;

/** The diameter in mm of the drops of class `size`, from 0 (smallest) to `SIZE_CLASSES - 1`. */
export function drawnDiameter(rate: number, size: number): number {
  return Math.max(MIN_DIAMETER, SIZE_QUANTILES[size] / sizeSlope(rate));
}

/** How fast something of that fall speed sinks, in m/s, in air that rises at `updraft`. No updraft stops it. */
export function descentSpeed(speed: number, updraft: number): number {
  return Math.max(speed - updraft, 0.25 * speed);
}

/** Something that falls through the air. */
export interface IFalling {
  /** mm/h. */
  readonly rate: number;
  /** m/s. */
  readonly wind: Vector3;
  /** In m/s through still air, for what does not fall as drops of that rate do. */
  readonly fallSpeed?: number;
}

/** The unit vector along which the median drop travels. It always points down, whatever the wind. */
export function fallDirectionToRef(falling: IFalling, result: Vector3): Vector3 {
  const { wind } = falling;
  const speed = falling.fallSpeed ?? fallSpeed(medianDiameter(falling.rate));
  return result.set(wind.x, -descentSpeed(speed, wind.y), wind.z).normalize();
}
