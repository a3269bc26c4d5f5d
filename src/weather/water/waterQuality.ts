import type { Quality } from "../../core/quality.js";

export interface IWaterQuality {
  /** Mirror passes a camera, and their size as a share of its pixels. */
  readonly mirrors: number;
  readonly mirrorScale: number;
  /** The draw calls that one may make. */
  readonly mirrorDraws: number;
  /** Samples of the mirror on rough water. */
  readonly samples: number;
  /** The largest side of the texture of waves. */
  readonly waveSide: number;
}

export const WATER_QUALITY: Readonly<Record<Quality, IWaterQuality>> = {
  low: { mirrors: 1, mirrorScale: 0.35, mirrorDraws: 24, samples: 3, waveSide: 256 },
  medium: { mirrors: 2, mirrorScale: 0.5, mirrorDraws: 64, samples: 6, waveSide: 512 },
  high: { mirrors: 4, mirrorScale: 0.75, mirrorDraws: 160, samples: 12, waveSide: 1024 },
};
