import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Quality } from "../../src/index.js";
import { element } from "./page.js";

export type BackEnd = "webgl2" | "webgpu";

const MAX_PIXELS: Record<Quality, number> = { low: 1280 * 720, medium: 1920 * 1080, high: 3840 * 2160 };

export function hasWebGpuAsync(): Promise<boolean> {
  return WebGPUEngine.IsSupportedAsync;
}

/** An engine on a new canvas, since a canvas keeps the first kind of context that it was given. */
export async function createEngineAsync(backEnd: BackEnd): Promise<AbstractEngine> {
  const canvas = document.createElement("canvas");
  element("canvas").replaceWith(canvas);
  if (backEnd === "webgl2") return new Engine(canvas, true, { stencil: true, loseContextOnDispose: true });
  const engine = new WebGPUEngine(canvas, { antialias: true, stencil: true });
  await engine.initAsync();
  return engine;
}

/** Draws at the screen's own resolution, up to the number of pixels that the quality allows. */
export function fitToPage(engine: AbstractEngine, quality: Quality): void {
  const { clientWidth, clientHeight } = element("main");
  engine.setHardwareScalingLevel(
    Math.max(1 / devicePixelRatio, Math.sqrt((clientWidth * clientHeight) / MAX_PIXELS[quality])),
  );
}
