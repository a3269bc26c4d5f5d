import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ramp } from "../core/math.js";
import { createCubeTarget } from "../engine/textureSwap.js";
import type { FullPass } from "../render/shader/fullPass.js";
import { CubeFace } from "./environmentShader.js";

// prettier-ignore
const FACES = [
  [[0, 0, -1], [0, -1, 0], [1, 0, 0]], [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
  [[1, 0, 0], [0, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
  [[1, 0, 0], [0, -1, 0], [0, 0, 1]], [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
];
/** The clouds' pattern fades out between these widths of a reflection's lobe, which is its roughness squared. */
const DETAIL_FADE = [0.02, 0.1];
const DIFFUSE_BLUR = 2;

/** What stands in for one of the user's cubes: their environment, or the map of its `diffuse` light. */
export class SkyCube {
  public readonly target: RenderTargetWrapper;

  private readonly texels: InternalTexture | null;
  private readonly face = CubeFace.create();

  public constructor(
    scene: Scene,
    public readonly original: BaseTexture,
    maxSize: number,
    private readonly diffuse: boolean,
  ) {
    this.texels = original.getInternalTexture();
    this.target = createCubeTarget(
      scene,
      Math.min(maxSize, 2 ** Math.ceil(Math.log2(Math.max(16, original.getSize().width)))),
    );
  }

  public standsFor(texture: BaseTexture | null): boolean {
    return texture === this.original && texture.getInternalTexture() === this.texels;
  }

  /** Draws all mipmaps, or only those in which the clouds' pattern shows. */
  public draw(pass: FullPass, all: boolean, bind: (effect: Effect) => void): void {
    const { original, target, face } = this;
    const { lodGenerationOffset: offset, linearSpecularLOD } = original;
    const scale = original.lodGenerationScale || 1;
    const mips = Math.log2(target.width);
    const ownMips = Math.log2(original.getSize().width);
    for (let mip = 0; mip <= mips; mip++) {
      const level = (mip - offset) / scale;
      const lobe = mip === 0 ? 0 : Math.min(1, linearSpecularLOD ? (level / mips) ** 2 : 2 ** (level - mips));
      const detail = this.diffuse ? 0 : 1 - ramp(DETAIL_FADE, lobe);
      if (!all && detail === 0) return;
      face.set({
        ownMip: this.diffuse
          ? 0
          : linearSpecularLOD
            ? (mip * ownMips) / mips
            : mip + scale * Math.max(0, ownMips - mips),
        blur: this.diffuse ? DIFFUSE_BLUR : lobe,
        detail,
        gamma: 2.2 ** (Number(original.gammaSpace) + Number(original.isRGBD)),
        divided: original.isRGBD,
      });
      FACES.forEach(([across, along, front], index) => {
        const bindFace = (effect: Effect): void => {
          bind(effect);
          effect.setMatrix("face", face.set({ across, along, front }).value);
          effect.setTexture("own", original);
        };
        pass.draw(target, bindFace, index, mip);
      });
    }
  }

  public dispose(): void {
    this.target.dispose();
  }
}
