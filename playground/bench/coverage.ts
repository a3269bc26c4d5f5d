import { HEIGHT, WIDTH } from "./rig.js";

const VISIBLE = 2;

/** How much rain frames on black show: the share of their pixels, and the mean size of a streak in pixels. */
export interface ICoverage {
  readonly share: number;
  readonly length: number;
  readonly width: number;
}

/** A streak's length and width are taken as the mean run of covered pixels down and across the picture. */
export function measureCoverage(frames: readonly Uint8ClampedArray[]): ICoverage {
  let [pixels, runsDown, runsAcross] = [0, 0, 0];
  for (const rgba of frames) {
    const covered = (x: number, y: number): boolean => x >= 0 && y >= 0 && rgba[(y * WIDTH + x) * 4 + 1] > VISIBLE;
    for (let y = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x++) {
        if (!covered(x, y)) continue;
        pixels++;
        if (!covered(x, y - 1)) runsDown++;
        if (!covered(x - 1, y)) runsAcross++;
      }
    }
  }
  return { share: pixels / (WIDTH * HEIGHT * frames.length), length: pixels / runsDown, width: pixels / runsAcross };
}

export function describeCoverage({ share, length, width }: ICoverage): string {
  return `covers ${(share * 100).toFixed(1)}% with streaks of ${length.toFixed(1)} × ${width.toFixed(2)} px`;
}

/** The largest relative difference between two coverages. */
export function mismatch(a: ICoverage, b: ICoverage): number {
  return Math.max(...(["share", "length", "width"] as const).map((key) => Math.abs(a[key] / b[key] - 1)));
}
