import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../core/quality.js";
import type { ShelterReader } from "../weather/shelter.js";
import type { RainLights } from "./rainLights.js";
import type { RainMotion } from "./rainMotion.js";
import type { RainSystem } from "./rainSystem.js";
import type { RainView } from "./rainView.js";

/** What each quality level draws. */
export const RAIN_QUALITY = {
  low: { maxDrops: 8000, lamps: 4, mistShells: 2, glow: false },
  medium: { maxDrops: 30_000, lamps: 8, mistShells: 3, glow: true },
  high: { maxDrops: 100_000, lamps: 12, mistShells: 5, glow: true },
} as const satisfies Record<Quality, object>;

/** The rate in mm/h at which all of `maxDrops` are drawn. */
export const FULL_RATE = 50;

/** The share of `maxDrops` that falls at `rate` mm/h. Light rain keeps many, since its drops are small. */
export function shareOfDrops(rate: number): number {
  return Math.min(1, (rate / FULL_RATE) ** 0.35 * Math.min(1, Math.sqrt(rate)));
}

/** How thick the haze is: 1 at `mist` 1 and 50 mm/h. */
export function hazeOf({ mist, opacity, rate }: RainSystem): number {
  return mist * opacity * Math.max(shareOfDrops(rate), Math.sqrt(rate / FULL_RATE));
}

/** What the drops and the mist of one attached rain share. The last three hold the view that is being drawn. */
export interface IRainContext {
  readonly scene: Scene;
  readonly rain: RainSystem;
  readonly motion: RainMotion;
  readonly view: RainView;
  readonly lights: RainLights;
  readonly shelter: ShelterReader;
  onError(message: string): void;
}
