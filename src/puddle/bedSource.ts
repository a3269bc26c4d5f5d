import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { naturalBed, type IBed } from "./bed.js";
import { readMaskAsync } from "./maskReader.js";
import { createBedTexture } from "./textures.js";

/** Keeps a bed and its texture in step with a puddle's `mask` and `seed`. The last bed stays while a mask loads. */
export class BedSource {
  public bed: IBed | null = null;
  public texture: RawTexture | null = null;
  public loading = true;

  private reading: Promise<IBed> | null = null;
  private failed = false;

  public constructor(
    private readonly options: { readonly mask: BaseTexture | null; readonly seed: number },
    private readonly scene: Scene,
    private readonly setFailure: (cause: string | null) => void,
  ) {}

  public invalidate(): void {
    if (this.failed) this.setFailure(null);
    this.failed = false;
    this.loading = true;
    this.reading = null;
  }

  public update(): void {
    if (!this.loading || this.reading) return;
    const { mask, seed } = this.options;
    if (!mask) return this.finish(naturalBed(seed));
    if (mask.loadingError) return this.fail(mask, mask.errorObject?.message ?? "it failed to load");
    if (!mask.getScene() && !mask.getInternalTexture()) return this.fail(mask, "it is disposed");
    if (mask.isReady()) this.read(mask);
  }

  private read(mask: BaseTexture): void {
    const reading = (this.reading = readMaskAsync(mask, this.scene));
    reading.then(
      (bed) => this.reading === reading && this.finish(bed),
      (error: Error) => this.reading === reading && this.fail(mask, error.message),
    );
  }

  public dispose(): void {
    this.finish(null);
  }

  private fail(mask: BaseTexture, reason: string): void {
    this.finish(null);
    this.failed = true;
    this.setFailure(`the mask "${mask.name}" cannot be used: ${reason}`);
  }

  private finish(bed: IBed | null): void {
    this.texture?.dispose();
    this.texture = bed && createBedTexture(bed, this.scene);
    this.bed = bed;
    this.loading = false;
    this.reading = null;
  }
}
