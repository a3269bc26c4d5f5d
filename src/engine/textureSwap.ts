import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { SphericalPolynomial } from "@babylonjs/core/Maths/sphericalPolynomial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "./overrides.js";
import "@babylonjs/core/Engines/Extensions/engine.renderTargetCube.js";
/** A cube to draw into, with mipmaps, to stand in for one of the user's. */
export function createCubeTarget(scene: Scene, size: number): RenderTargetWrapper {
  const engine = scene.getEngine();
  const { textureHalfFloatRender, textureHalfFloatLinearFiltering } = engine.getCaps();
  const cube = engine.createRenderTargetCubeTexture(size, {
    format: Constants.TEXTUREFORMAT_RGBA,
    type:
      textureHalfFloatRender && textureHalfFloatLinearFiltering
        ? Constants.TEXTURETYPE_HALF_FLOAT
        : Constants.TEXTURETYPE_UNSIGNED_BYTE,
    createMipMaps: true,
    generateMipMaps: false,
    generateDepthBuffer: false,
    samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
    label: "cloudburstSky",
  });
  const { TEXTURE_CLAMP_ADDRESSMODE: clamp } = Constants;
  engine.updateTextureWrappingMode(cube.texture!, clamp, clamp, clamp);
  engine.updateTextureSamplingMode(Constants.TEXTURE_TRILINEAR_SAMPLINGMODE, cube.texture!, true);
  return cube;
}

/** For this frame, whatever reads `original` gets the texels of `cube`, and `irradiance`. No material compiles for it. */
export function overrideTexels(
  scene: Scene,
  original: BaseTexture,
  cube: RenderTargetWrapper,
  irradiance: SphericalPolynomial | null,
): void {
  const overrides = overridesOf(scene);
  const stand = cube.texture!;
  Object.assign(stand, {
    _gammaSpace: original.gammaSpace,
    _isRGBD: original.isRGBD,
    _linearSpecularLOD: original.linearSpecularLOD,
    _lodGenerationScale: original.lodGenerationScale,
    _lodGenerationOffset: original.lodGenerationOffset,
    _irradianceTexture: original.irradianceTexture,
    _sphericalPolynomial: irradiance,
    _sphericalPolynomialComputed: true,
  });
  // Or disposing of the cube would take it along.
  overrides.onRestore(() => (stand._irradianceTexture = null));
  overrides.set(original, "_texture", stand);
}
