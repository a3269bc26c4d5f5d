import type { Quality } from "../../core/quality.js";

export interface IWaterQuality {
  /** Mirror passes a camera, and their size as a share of its pixels. */
  readonly mirrors: number;
  readonly mirrorScale: number;
  /** The draw calls that one may make. */
  readonly mirrorDraws: number;
  /** The samples that make its short streaks, and its long ones. */
  readonly streakSamples: readonly [number, number];
  /** The largest side of the texture of waves. */
  readonly waveSide: number;
  /** The most layers of the rain's rings on wet ground, and on the puddles of a scene that has any. */
  readonly poolRingLayers: number;
}

export const WATER_QUALITY: Readonly<Record<Quality, IWaterQuality>> = {
  low: { mirrors: 1, mirrorScale: 0.35, mirrorDraws: 24, streakSamples: [4, 16], waveSide: 256, poolRingLayers: 1 },
  medium: { mirrors: 2, mirrorScale: 0.5, mirrorDraws: 64, streakSamples: [6, 28], waveSide: 512, poolRingLayers: 3 },
  high: { mirrors: 4, mirrorScale: 0.75, mirrorDraws: 160, streakSamples: [12, 48], waveSide: 1024, poolRingLayers: 8 },
};
