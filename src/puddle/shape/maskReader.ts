import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";
import { hasPixels } from "../../engine/capabilities.js";
import { readTextureAsync } from "../../render/readTexture.js";
import { MASK_SIDE, naturalDepthMap, paintedDepthMap, type IDepthMap } from "./depthMap.js";

const readingsOf = /* @__PURE__ */ perScene(() => new Map<BaseTexture, Promise<IDepthMap>>());

async function read(mask: BaseTexture, scene: Scene): Promise<IDepthMap> {
  if (!hasPixels(scene.getEngine())) return naturalDepthMap(1);
  const depthMap = paintedDepthMap(await readTextureAsync(mask, scene, MASK_SIDE, MASK_SIDE));
  // A canvas may be painted on later, but a file stays as it is.
  if ((mask as Texture).url && !depthMap.cells.some((depth) => depth > 0))
    throw new Error("it is blank. If it is an SVG, give its <svg> element a width and a height.");
  return depthMap;
}

/** The depth map that a loaded mask paints. Puddles that ask at the same time share one reading. */
export function readMaskAsync(mask: BaseTexture, scene: Scene): Promise<IDepthMap> {
  const readings = readingsOf(scene);
  if (!readings.has(mask))
    readings.set(
      mask,
      read(mask, scene).finally(() => readings.delete(mask)),
    );
  return readings.get(mask)!;
}
