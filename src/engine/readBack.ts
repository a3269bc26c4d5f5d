import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";

const [GL_RGBA, GL_UNSIGNED_BYTE] = [0x1908, 0x1401];

/** The texels of an RGBA byte target. Babylon's `readPixels` also gives a promise, but on WebGL it waits for the GPU first. */
export async function readBackAsync(target: RenderTargetTexture): Promise<Uint8Array> {
  const engine = target.getScene()!.getEngine() as Engine;
  const { width, height } = target.getSize();
  const length = width * height * 4;
  const readBehindFence = (): Promise<ArrayBufferView> | null => {
    engine.bindFramebuffer(target.renderTarget!);
    const reading = engine._readPixelsAsync(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, new Uint8Array(length));
    engine.unBindFramebuffer(target.renderTarget!, true);
    return reading;
  };
  const texels = await (engine.isWebGPU ? target.readPixels() : readBehindFence());
  if (!texels) throw new Error("its pixels cannot be read");
  return new Uint8Array(texels.buffer, texels.byteOffset, length);
}
