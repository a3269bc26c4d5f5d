import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { CopyTextureToTexture } from "@babylonjs/core/Misc/copyTextureToTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { readBackAsync } from "../engine/readBack.js";

const POLL_MS = 8;

/**
 * A loaded texture as RGBA bytes of the given size, from v = 0 up, without a stall. Drawing it is the one way to read
 * every format, the compressed ones too.
 */
export async function readTextureAsync(
  texture: BaseTexture,
  scene: Scene,
  width: number,
  height: number,
): Promise<Uint8Array> {
  const cleanup = new Cleanup();
  try {
    const copier = cleanup.own(new CopyTextureToTexture(scene.getEngine()));
    do {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (scene.isDisposed) throw new Error("the scene is disposed");
    } while (!copier.isReady());
    if (!texture.isReady()) throw new Error("it is disposed");
    const target = cleanup.own(
      new RenderTargetTexture("readBack", { width, height }, scene, { generateDepthBuffer: false }),
    );
    const size = texture.getSize();
    copier.copy(texture, target, undefined, Math.max(0, Math.log2(Math.min(size.width / width, size.height / height))));
    return await readBackAsync(target);
  } finally {
    cleanup.run();
  }
}
