import { Constants } from "@babylonjs/core/Engines/constants.js";
import { EffectRenderer, type EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { createPassShader } from "../shader/passShader.js";
import { plainTexture } from "../shader/plainTexture.js";
import type { IShaderChunk } from "../shader/shaderChunk.js";

const overlayShader: IShaderChunk = {
  name: "overlay",
  samplers: { overlay: "2d" },
  glsl: /* glsl */ `
varying vec2 vUV;
void main() { gl_FragColor = texture2D(overlay, vUV); }`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  fragmentOutputs.color = textureSample(overlay, overlaySampler, input.vUV);
}`,
};

export const CLEAR = /* @__PURE__ */ new Color4(0, 0, 0, 0);

/** Lays a premultiplied texture over the bound target. */
export class OverlayPass {
  private readonly shader: EffectWrapper;
  private readonly renderer: EffectRenderer;

  public constructor(scene: Scene, cleanup: Cleanup) {
    this.shader = createPassShader(scene, { fragment: overlayShader }, cleanup);
    this.renderer = cleanup.own(new EffectRenderer(scene.getEngine()));
  }

  public isReady(): boolean {
    return this.shader.isReady();
  }

  public draw(texture: InternalTexture | null, alphaMode: number = Constants.ALPHA_PREMULTIPLIED_PORTERDUFF): void {
    const { shader, renderer } = this;
    const { engine } = renderer;
    renderer.saveStates();
    renderer.applyEffectWrapper(shader);
    engine.setState(false);
    engine.setAlphaMode(alphaMode);
    shader.effect.setTexture("overlay", plainTexture(texture));
    renderer.draw();
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    renderer.restoreStates();
  }
}
