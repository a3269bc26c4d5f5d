import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createDataTexture, toHalfFloat } from "../../render/textures.js";
import type { IDepthMap } from "./depthMap.js";

/** The depth and the puddle's share of each cell. Half floats, since eight bits would show as steps in a moving shore. */
export function depthTexels({ cells }: IDepthMap, shareOf: (cell: number) => number = () => 1): Uint16Array {
  const texels = new Uint16Array(cells.length * 2);
  for (let cell = 0; cell < cells.length; cell++) {
    texels[2 * cell] = toHalfFloat(cells[cell]);
    texels[2 * cell + 1] = toHalfFloat(shareOf(cell));
  }
  return texels;
}

export function createDepthTexture(depthMap: IDepthMap, scene: Scene): RawTexture {
  const { side } = depthMap;
  return createDataTexture("puddleDepth", scene, depthTexels(depthMap), side, side, {
    format: Constants.TEXTUREFORMAT_RG,
  });
}
