import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Quality } from "../core/quality.js";
import type { IPrecipitationSettings } from "../weather/precipitation/precipitation.js";

/** What the layers read of their rain. */
export interface IRainSettings extends IPrecipitationSettings {
  readonly maxDrops: number;
  readonly activeDrops: number;
  readonly streakLength: number;
  readonly streakWidth: number;
  readonly texture: BaseTexture | null;
  readonly splashes: boolean;
  readonly drips: boolean;
  readonly mist: number;
  readonly dryVolumes: readonly AbstractMesh[];
}

/** What each quality level draws. */
export const RAIN_QUALITY = {
  low: { maxDrops: 8000, lamps: 4, curtains: false, glow: false, bounce: false },
  medium: { maxDrops: 30_000, lamps: 8, curtains: true, glow: true, bounce: true },
  high: { maxDrops: 100_000, lamps: 12, curtains: true, glow: true, bounce: true },
} as const satisfies Record<Quality, object>;

/** The rate in mm/h at which all of `maxDrops` are drawn. */
export const FULL_RATE = 50;

/** The share of `maxDrops` that falls at `rate` mm/h. Light rain keeps many, since its drops are small. */
export function shareOfDrops(rate: number): number {
  return Math.min(1, (rate / FULL_RATE) ** 0.35 * Math.min(1, Math.sqrt(rate)));
}

/** How thick the haze is: 1 at `mist` 1 and 50 mm/h. */
export function hazeOf({ mist, opacity, rate }: IRainSettings): number {
  return mist * opacity * Math.max(shareOfDrops(rate), Math.sqrt(rate / FULL_RATE));
}
