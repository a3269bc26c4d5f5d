import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp, lerp, smoothstep } from "../../core/math.js";
import { randomAt } from "../../core/random.js";
import type { IChunk } from "../solid/chunks.js";

/** How a chunk leaves. */
export interface ILaunch {
  readonly heading: Vector3;
  /** Whether it keeps to its heading and delay whatever `origin` says. */
  readonly aimed: boolean;
  /** Shares of `speed` (1 at most), of `spin`, and of the time that the blast takes to cross the model. */
  readonly speed: number;
  readonly spin: number;
  readonly delay: number;
}

export type Launcher = (chunk: IChunk, index: number) => ILaunch;

/** Away from the centre of mass. Crumbs spin faster than blocks. */
export function launchStone(chunks: readonly IChunk[]): Launcher {
  const volume = chunks.reduce((sum, chunk) => sum + chunk.volume, 0);
  const middle = chunks[0].centre.scale(0);
  for (const chunk of chunks) chunk.centre.scaleAndAddToRef(chunk.volume / volume, middle);
  return (chunk) => ({
    heading: chunk.centre.subtract(middle).normalize(),
    aimed: false,
    speed: 1,
    spin: clamp(0.7 * Math.cbrt(volume / chunks.length / chunk.volume), 0.4, 1.5),
    delay: 0,
  });
}

/** What lies within `reach` of the hit bursts out in a cone. The plates beyond hang for a moment, and drop. */
export function launchGlass(hit: Vector3, push: Vector3, reach: number): Launcher {
  return ({ centre }, index) => {
    const aside = centre.subtract(hit);
    aside.subtractInPlace(push.scale(aside.dot(push)));
    const distance = aside.length() / reach;
    const force = 1 / (1 + distance ** 3);
    const spread = Math.min(0.7, 0.25 + distance / 2);
    return {
      heading: aside.normalize().scaleInPlace(spread).addInPlace(push).normalize(),
      aimed: true,
      speed: lerp(0.08, 1, force),
      spin: lerp(0.1, 1.6, force),
      delay: smoothstep((distance - 0.8) / 2) * lerp(0.45, 1, randomAt(1, index)),
    };
  };
}
