import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { randomAt } from "../../core/random.js";
import { createDataTexture } from "../../render/textures.js";

const NOISE_SIDE = 128;

/** The same for every scene, and never changed once made. */
let noiseTexels: Uint8Array | undefined;

/**
 * A tile of noise around 0.5: the slopes of a choppy surface along X and Z, a broad cloudy pattern, and a fine grain.
 * It is a sum of waves that fit the tile, so it has neither a seam nor the grain of a grid.
 */
function makeNoise(): Uint8Array {
  const sums = new Float32Array(NOISE_SIDE * NOISE_SIDE * 4);
  const sines = Float32Array.from({ length: NOISE_SIDE }, (_, step) => Math.sin((2 * Math.PI * step) / NOISE_SIDE));
  for (let wave = 0; wave < 96; wave++) {
    const isChop = wave % 2 === 0;
    const turns = isChop ? 5 + 11 * randomAt(1, wave) : 1.4 * 9 ** randomAt(1, wave);
    const [cos, sin] = [Math.cos(wave * 1.2), Math.sin(wave * 1.2)];
    const [alongX, alongZ] = [Math.round(turns * cos), Math.round(turns * sin)];
    const phase = Math.floor(randomAt(2, wave) * NOISE_SIDE);
    for (let index = 0; index < NOISE_SIDE * NOISE_SIDE; index++) {
      const value = sines[(alongX * index + alongZ * ((index / NOISE_SIDE) | 0) + phase) & (NOISE_SIDE - 1)];
      if (isChop) {
        sums[index * 4] += 0.05 * cos * value;
        sums[index * 4 + 1] += 0.05 * sin * value;
      } else sums[index * 4 + 2] += (0.11 * value) / turns;
    }
  }
  return new Uint8Array(
    new Uint8ClampedArray(sums.map((sum, at) => 255 * (at % 4 === 3 ? randomAt(3, at) : sum + 0.5))),
  );
}

export function createWaterNoise(scene: Scene): RawTexture {
  return createDataTexture("puddleNoise", scene, (noiseTexels ??= makeNoise()), NOISE_SIDE, NOISE_SIDE, {
    tiles: true,
  });
}
