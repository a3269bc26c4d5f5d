import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Mesa's llvmpipe reads black from an anisotropically filtered cube wherever neighbouring pixels differ in roughness,
 * which would outline every pool. On that driver alone, the environment goes without the filter while things are wet.
 */
export class CubeFilterFix {
  private readonly needed: boolean;
  private texture: BaseTexture | null = null;
  private level = 1;

  public constructor(private readonly scene: Scene) {
    this.needed = /llvmpipe/.test(
      (scene.getEngine() as Partial<Pick<ThinEngine, "getGlInfo">>).getGlInfo?.().renderer ?? "",
    );
  }

  public update(wet: boolean): void {
    const texture = wet && this.needed ? this.scene.environmentTexture : null;
    if (texture === this.texture) return;
    if (this.texture?.anisotropicFilteringLevel === 1) this.texture.anisotropicFilteringLevel = this.level;
    this.texture = texture;
    if (!texture) return;
    this.level = texture.anisotropicFilteringLevel;
    texture.anisotropicFilteringLevel = 1;
  }
}
