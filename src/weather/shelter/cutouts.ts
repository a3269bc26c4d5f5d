import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { hasPixels } from "../../engine/capabilities.js";

/** Where Babylon's depth shader cuts. */
const CUTOFF = 0.4 * 255;

/** Null while the texels are on their way, or if they cannot be read. */
const texelsOf = /* @__PURE__ */ new WeakMap<BaseTexture, Uint8Array | null>();

function readLater(texture: BaseTexture): void {
  texelsOf.set(texture, null);
  // Later, so that the caller never waits for the GPU.
  setTimeout(() => {
    const scene = texture.getScene();
    if (!texture.isReady() || !scene || !hasPixels(scene.getEngine())) return;
    texture.readPixels()?.then(
      (texels) => texels instanceof Uint8Array && texelsOf.set(texture, texels),
      () => null,
    );
  });
}

function texelAlong(coordinate: number, count: number, wrap: number): number {
  const index = Math.floor(coordinate * count);
  if (wrap === Texture.CLAMP_ADDRESSMODE) return Math.min(Math.max(index, 0), count - 1);
  const repeat = Math.floor(coordinate);
  const within = index - repeat * count;
  return wrap === Texture.MIRROR_ADDRESSMODE && repeat % 2 ? count - 1 - within : within;
}

/** Whether an alpha-tested texture has a hole at (u, v). It has none until its texels have been fetched, once. */
export function isCutOut(texture: BaseTexture, u: number, v: number): boolean {
  const texels = texelsOf.get(texture);
  if (texels === undefined && texture.isReady()) readLater(texture);
  if (!texels) return false;
  const { width, height } = texture.getSize();
  const { m } = texture.getTextureMatrix();
  const column = texelAlong(u * m[0] + v * m[4] + m[8], width, texture.wrapU);
  const row = texelAlong(u * m[1] + v * m[5] + m[9], height, texture.wrapV);
  return texels[(row * width + column) * 4 + 3] < CUTOFF;
}
