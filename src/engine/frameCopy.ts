import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";

/** The format of a texture that the canvas can be copied into. */
export function canvasFormatOf(engine: AbstractEngine): number {
  if (!engine.isWebGPU) return Constants.TEXTUREFORMAT_RGB;
  const isSwapped = (engine as WebGPUEngine)._options.swapChainFormat === "bgra8unorm";
  return isSwapped ? Constants.TEXTUREFORMAT_BGRA : Constants.TEXTUREFORMAT_RGBA;
}

/** Copies the canvas, in the middle of its pass, into a texture of its size. On WebGPU the copy is upside down. */
export function copyCanvas(engine: AbstractEngine, texture: InternalTexture): void {
  const { width, height } = texture;
  if (engine.isWebGPU) {
    const gpu = engine as WebGPUEngine;
    gpu._endCurrentRenderPass();
    const canvas = (gpu as unknown as { _context: GPUCanvasContext })._context.getCurrentTexture();
    const copy = texture._hardwareTexture!.underlyingResource as GPUTexture;
    gpu._renderEncoder.copyTextureToTexture({ texture: canvas }, { texture: copy }, { width, height });
  } else {
    const thin = engine as ThinEngine;
    const gl = thin._gl;
    thin._bindTextureDirectly(gl.TEXTURE_2D, texture, true, true);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
    thin._bindTextureDirectly(gl.TEXTURE_2D, null, true);
  }
}

/** Brings a multisampled target's texture up to date, even if a frame graph has put that off. */
export function resolveColors(engine: AbstractEngine, target: RenderTargetWrapper): void {
  const { resolveMSAAColors } = target;
  if (target.samples <= 1 || (resolveMSAAColors && !target.disableAutomaticMSAAResolve)) return;
  target.resolveMSAAColors = true;
  (engine as ThinEngine).resolveFramebuffer(target);
  target.resolveMSAAColors = resolveMSAAColors;
}

/** Lets a shader with one output draw into the bound target. A prepass keeps its depths and normals there too. */
export function bindFirstColor(engine: AbstractEngine, target: RenderTargetWrapper | null): void {
  if (!target?.isMulti) return;
  const colors = target.textures!.filter((texture) => texture.format < Constants.TEXTUREFORMAT_DEPTH24_STENCIL8);
  engine.bindAttachments(engine.buildTextureLayout(colors.map((_, index) => index === 0)));
}

/** Grows with each draw. */
export function drawCountOf(engine: AbstractEngine): number {
  return engine._drawCalls.current;
}
