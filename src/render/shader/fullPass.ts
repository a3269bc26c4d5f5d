import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { EffectRenderer, type EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { createPassShader } from "./passShader.js";
import type { IShaderChunk } from "./shaderChunk.js";

/** A fragment shader that is drawn over the whole of a target, outside any camera's pass. */
export class FullPass {
  private readonly engine: AbstractEngine;
  private readonly renderer: EffectRenderer;
  private readonly wrapper: EffectWrapper;

  /** A `vertex` stage may narrow it down. Its `position` spans -1 to 1. */
  public constructor(scene: Scene, fragment: IShaderChunk, cleanup: Cleanup, vertex?: IShaderChunk) {
    this.engine = scene.getEngine();
    this.renderer = cleanup.own(new EffectRenderer(this.engine));
    this.wrapper = createPassShader(scene, { fragment, ...(vertex && { vertex, attributes: ["position"] }) }, cleanup);
  }

  public isReady(): boolean {
    return this.wrapper.isReady();
  }

  public draw(target: RenderTargetWrapper, bind: (effect: Effect) => void, face = 0, mip = 0): void {
    const { engine, renderer, wrapper } = this;
    renderer.saveStates();
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    engine.bindFramebuffer(target, face, undefined, undefined, true, mip);
    renderer.applyEffectWrapper(wrapper);
    engine.setState(false);
    bind(wrapper.effect);
    renderer.draw();
    engine.unBindFramebuffer(target, true);
    renderer.restoreStates();
  }
}
