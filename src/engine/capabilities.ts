import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** False for `NullEngine`, which has no pixels to read, no scissor and no cube textures. */
export function hasPixels(engine: AbstractEngine): boolean {
  return engine.isWebGPU || Boolean(engine.getRenderingCanvas());
}

/** The engine's own language. Any other makes WebGPU download a compiler. */
export function shaderLanguageOf(scene: Scene): ShaderLanguage {
  return scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
}

/** The clip depth, over w, just inside the far plane. */
export function farDepthOf(scene: Scene): number {
  const engine = scene.getEngine();
  if (!engine.useReverseDepthBuffer) return 1 - 1e-7;
  return engine.isNDCHalfZRange ? 1e-9 : 1e-7 - 1;
}

/** False on the WebGL2 devices that lack `EXT_color_buffer_float`. */
export function canDrawFloats(engine: AbstractEngine): boolean {
  return !hasPixels(engine) || engine.getCaps().colorBufferFloat;
}
