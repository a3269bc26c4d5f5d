import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { naturalDepthMap, type IDepthMap } from "./depthMap.js";
import { createDepthTexture } from "./depthMapTexture.js";
import { readMaskAsync } from "./maskReader.js";

interface IShapeOptions {
  readonly mask: BaseTexture | null;
  readonly seed: number;
}

/** Keeps a depth map and its texture in step with a puddle's `mask` and `seed`. The last depth map stays while a mask loads. */
export class DepthMapSource {
  public loading = true;

  private shape: { readonly depthMap: IDepthMap; readonly texture: RawTexture } | null = null;
  private reading: Promise<IDepthMap> | null = null;
  private failed = false;

  public constructor(
    private readonly options: IShapeOptions,
    private readonly scene: Scene,
    private readonly setFailure: (cause: string | null) => void,
  ) {}

  public get depthMap(): IDepthMap | null {
    return this.shape?.depthMap ?? null;
  }

  public get texture(): RawTexture | null {
    return this.shape?.texture ?? null;
  }

  public invalidate(): void {
    if (this.failed) this.setFailure(null);
    this.failed = false;
    this.loading = true;
    this.reading = null;
  }

  public update(): void {
    const { mask, seed } = this.options;
    if (!this.loading || this.reading) return;
    if (!mask) return this.show(naturalDepthMap(seed));
    if (mask.loadingError) return this.fail(mask, mask.errorObject?.message ?? "it failed to load");
    if (!mask.getScene() && !mask.getInternalTexture()) return this.fail(mask, "it is disposed");
    if (mask.isReady()) this.read(mask);
  }

  private read(mask: BaseTexture): void {
    const reading = (this.reading = readMaskAsync(mask, this.scene));
    reading.then(
      (depthMap) => this.reading === reading && this.show(depthMap),
      (error: Error) => this.reading === reading && this.fail(mask, error.message),
    );
  }

  public dispose(): void {
    this.show(null);
  }

  private fail(mask: BaseTexture, reason: string): void {
    this.show(null);
    this.failed = true;
    this.setFailure(`the mask "${mask.name}" cannot be used: ${reason}`);
  }

  private show(depthMap: IDepthMap | null): void {
    this.shape?.texture.dispose();
    this.shape = depthMap && { depthMap, texture: createDepthTexture(depthMap, this.scene) };
    this.loading = false;
    this.reading = null;
  }
}
