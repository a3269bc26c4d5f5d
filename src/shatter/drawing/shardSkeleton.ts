import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";
import { hasBoneTextureRows, setBoneTextureWidth } from "../../engine/meshes/meshBuffers.js";

const rowsOf = /* @__PURE__ */ perScene((scene) => hasBoneTextureRows(new ShardSkeleton(scene)));

/** Early versions of Babylon 9 read only the first row of a texture of bones. */
export function readsBoneRows(scene: Scene): boolean {
  return rowsOf(scene);
}

/** How many bones one texture holds. */
export function bonesPerPageOf(scene: Scene): number {
  return readsBoneRows(scene) ? 2 ** 24 : scene.getEngine().getCaps().maxTextureSize / 4;
}

/**
 * A skeleton whose matrices exist only on the GPU. Every material and pass of Babylon moves vertices by bones, so one
 * bone for each shard moves it in all of them.
 */
export class ShardSkeleton extends Skeleton {
  private texture: ThinTexture | null = null;
  private readonly identity = new Float32Array(Matrix.IdentityReadOnly.m);

  public constructor(scene: Scene) {
    super("shards", "shards", scene);
    scene.removeSkeleton(this);
    this.doNotSerialize = true;
  }

  /** For the next draw. */
  public readFrom(texture: ThinTexture): void {
    this.texture = texture;
    setBoneTextureWidth(this, texture.getSize().width);
  }

  public override get isUsingTextureForMatrices(): boolean {
    return true;
  }

  public override getTransformMatrixTexture(): RawTexture {
    return this.texture as RawTexture;
  }

  public override getTransformMatrices(): Float32Array {
    return this.identity;
  }

  public override prepare(): void {}
}
