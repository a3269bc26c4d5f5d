import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { CopyTextureToTexture } from "@babylonjs/core/Misc/copyTextureToTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { perScene } from "../../core/perScene.js";
import { hasPixels } from "../../engine/capabilities.js";
import { MASK_SIDE, naturalDepthMap, paintedDepthMap, type IDepthMap } from "./depthMap.js";

const POLL_MS = 8;

const readingsOf = /* @__PURE__ */ perScene(() => new Map<BaseTexture, Promise<IDepthMap>>());

// Drawing the mask is the one way to read every size and format, the right way up.
async function read(mask: BaseTexture, scene: Scene, cleanup: Cleanup): Promise<IDepthMap> {
  const engine = scene.getEngine();
  if (!hasPixels(engine)) return naturalDepthMap(1);
  const copier = cleanup.own(new CopyTextureToTexture(engine));
  const target = cleanup.own(new RenderTargetTexture("puddleMask", MASK_SIDE, scene, { generateDepthBuffer: false }));
  while (!copier.isReady()) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (scene.isDisposed) throw new Error("the scene is disposed");
  }
  const { width, height } = mask.getSize();
  copier.copy(mask, target, undefined, Math.max(0, Math.log2(Math.min(width, height) / MASK_SIDE)));
  const pixels = await target.readPixels();
  if (!pixels) throw new Error("its pixels cannot be read");
  return paintedDepthMap(new Uint8Array(pixels.buffer, pixels.byteOffset, MASK_SIDE * MASK_SIDE * 4));
}

/** The depth map that a loaded mask paints. Puddles that ask at the same time share one reading. */
export function readMaskAsync(mask: BaseTexture, scene: Scene): Promise<IDepthMap> {
  const readings = readingsOf(scene);
  const cleanup = new Cleanup();
  cleanup.add(() => readings.delete(mask));
  if (!readings.has(mask))
    readings.set(
      mask,
      read(mask, scene, cleanup).finally(() => cleanup.run()),
    );
  return readings.get(mask)!;
}
