import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { ThinRenderTargetTexture } from "@babylonjs/core/Materials/Textures/thinRenderTargetTexture.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hasBoneTextureRows, setBoneTextureWidth } from "../engine/meshes/meshBuffers.js";

const BONES_PER_ROW = 256;

/** How many bones one texture holds. Early versions of Babylon 9 read only its first row. */
export function bonesPerPageOf(scene: Scene): number {
  const probe = new ShardSkeleton(scene);
  return hasBoneTextureRows(probe) ? 2 ** 24 : scene.getEngine().getCaps().maxTextureSize / 4;
}

/**
 * A skeleton whose matrices exist only on the GPU. Every material and pass of Babylon moves vertices by bones, so one
 * bone for each shard moves it in all of them.
 */
export class ShardSkeleton extends Skeleton {
  public pages: ThinRenderTargetTexture[] = [];
  /** The page that the next draw reads. */
  public page = 0;

  private boneCount = 0;
  private readonly identity = new Float32Array(Matrix.IdentityReadOnly.m);

  public constructor(scene: Scene) {
    super("shards", "shards", scene);
    scene.removeSkeleton(this);
    this.doNotSerialize = true;
  }

  public resize(boneCount: number, bonesPerPage: number): void {
    if (boneCount === this.boneCount) return;
    for (const page of this.pages) page.dispose();
    const engine = this.getScene().getEngine();
    const rows = engine.getCaps().maxTextureSize;
    const perRow = hasBoneTextureRows(this) ? Math.max(BONES_PER_ROW, boneCount / rows) : bonesPerPage;
    const width = 4 * Math.ceil(Math.min(boneCount, perRow));
    const height = Math.ceil((4 * Math.min(boneCount, bonesPerPage)) / width);
    const options = {
      type: Constants.TEXTURETYPE_FLOAT,
      samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
      generateDepthBuffer: false,
    };
    this.boneCount = boneCount;
    this.pages = Array.from(
      { length: Math.ceil(boneCount / bonesPerPage) },
      () => new ThinRenderTargetTexture(engine, { width, height }, options),
    );
    setBoneTextureWidth(this, width);
  }

  public override get isUsingTextureForMatrices(): boolean {
    return true;
  }

  public override getTransformMatrixTexture(): RawTexture {
    return this.pages[this.page] as unknown as RawTexture;
  }

  public override getTransformMatrices(): Float32Array {
    return this.identity;
  }

  public override prepare(): void {}

  public override dispose(): void {
    this.resize(0, 1);
    super.dispose();
  }
}
