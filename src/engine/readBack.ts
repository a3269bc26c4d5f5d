import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";

const [GL_RGBA, GL_UNSIGNED_BYTE, GL_FLOAT] = [0x1908, 0x1401, 0x1406];

/**
 * The texels of an RGBA target, as bytes or as floats. Babylon's `readPixels` also gives a promise, but on WebGL it waits
 * for the GPU first.
 */
export async function readBackAsync<Texels extends Uint8Array | Float32Array>(
  target: RenderTargetTexture,
  Texels: { new (length: number): Texels; new (buffer: ArrayBufferLike, offset: number, length: number): Texels },
): Promise<Texels> {
  const engine = target.getScene()!.getEngine() as Engine;
  const { width, height } = target.getSize();
  const length = width * height * 4;
  const readBehindFence = (): Promise<ArrayBufferView> | null => {
    const texels = new Texels(length);
    engine.bindFramebuffer(target.renderTarget!);
    const reading = engine._readPixelsAsync(
      0,
      0,
      width,
      height,
      GL_RGBA,
      texels.BYTES_PER_ELEMENT === 1 ? GL_UNSIGNED_BYTE : GL_FLOAT,
      texels,
    );
    engine.unBindFramebuffer(target.renderTarget!, true);
    return reading;
  };
  const texels = await (engine.isWebGPU ? target.readPixels() : readBehindFence());
  if (!texels) throw new Error("its pixels cannot be read");
  return new Texels(texels.buffer, texels.byteOffset, length);
}
