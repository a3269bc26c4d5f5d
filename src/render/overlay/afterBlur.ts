import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import { EffectRenderer, type EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { drawnCamerasOf } from "../../engine/cameras.js";
import { bindFirstColor } from "../../engine/frameCopy.js";
import { boundTargetOf, lastBlurOf } from "../../engine/postProcesses.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import { createPassShader } from "../shader/passShader.js";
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

const CLEAR = /* @__PURE__ */ new Color4(0, 0, 0, 0);

/**
 * Has a premultiplied, see-through mesh drawn after a camera's TAA and depth of field, which would wipe out what is thin,
 * fast and without a depth. By then the scene's own target is free but still has its depth buffer: the mesh is drawn
 * there on nothing, and laid over the picture.
 */
export class AfterBlur {
  private readonly scene: Scene;
  private readonly followed = new WeakSet<PostProcess>();
  private overlay: { readonly shader: EffectWrapper; readonly renderer: EffectRenderer } | null = null;
  /** What the camera that is being drawn has put off, and the target that it would have gone into. */
  private readonly waiting: SubMesh[] = [];
  private sceneTarget: RenderTargetWrapper | null = null;
  private drawNow!: Mesh["render"];

  public constructor(
    private readonly mesh: Mesh,
    private readonly cleanup: Cleanup,
  ) {
    const scene = (this.scene = mesh.getScene());
    cleanup.observe(scene.onBeforeDrawPhaseObservable, () => (this.waiting.length = 0));
    wrapMethod(mesh, "render", (render) => {
      this.drawNow = render;
      return (subMesh, blends, replacement) => (this.putOff(subMesh) ? mesh : render(subMesh, blends, replacement));
    });
  }

  /** Starts the compile, if a camera needs it. */
  public isReady(): boolean {
    return !drawnCamerasOf(this.scene).some(lastBlurOf) || this.isOverlayReady();
  }

  private isOverlayReady(): boolean {
    const { scene, cleanup } = this;
    this.overlay ??= {
      shader: createPassShader(scene, { fragment: overlayShader }, cleanup),
      renderer: cleanup.own(new EffectRenderer(scene.getEngine())),
    };
    return this.overlay.shader.isReady();
  }

  private putOff(subMesh: SubMesh): boolean {
    const { scene } = this;
    const engine = scene.getEngine();
    const camera = scene.activeCamera;
    const blur =
      camera && !scene.frameGraph && engine.currentRenderPassId === camera.renderPassId && lastBlurOf(camera);
    if (!blur || !boundTargetOf(engine) || this.isDepthClearedLater() || !this.isOverlayReady()) return false;
    if (!this.followed.has(blur)) this.cleanup.observe(blur.onAfterRenderObservable, () => this.draw(blur));
    this.followed.add(blur);
    this.sceneTarget = boundTargetOf(engine);
    this.waiting.push(subMesh);
    return true;
  }

  private isDepthClearedLater(): boolean {
    const { scene, mesh } = this;
    const { data, length } = scene.getActiveMeshes();
    for (let index = 0; index < length; index++) {
      const group = data[index].renderingGroupId;
      if (group <= mesh.renderingGroupId) continue;
      const { autoClear, depth } = scene.getAutoClearDepthStencilSetup(group);
      if (autoClear && depth) return true;
    }
    return false;
  }

  private draw(after: PostProcess): void {
    const { scene, waiting } = this;
    const camera = scene.activeCamera!;
    if (waiting.length === 0 || after !== lastBlurOf(camera)) return;
    const engine = scene.getEngine();
    const { shader, renderer } = this.overlay!;
    const [output, target] = [boundTargetOf(engine), this.sceneTarget!];
    const viewport = engine.currentViewport;
    renderer.saveStates();
    engine.bindFramebuffer(target, 0, undefined, undefined, true);
    bindFirstColor(engine, target);
    engine.clear(CLEAR, true, false, false);
    engine.setDepthBuffer(true);
    for (const subMesh of waiting.splice(0)) this.drawNow(subMesh, true);
    engine.unBindFramebuffer(target, true);

    if (output) engine.bindFramebuffer(output, 0, undefined, undefined, true);
    else engine.restoreDefaultFramebuffer();
    if (viewport) engine.setViewport(viewport);
    renderer.applyEffectWrapper(shader);
    engine.setState(false);
    engine.setAlphaMode(Constants.ALPHA_PREMULTIPLIED_PORTERDUFF);
    // Some drivers blur an anisotropic lookup even at one texel a pixel.
    shader.effect.setTexture(
      "overlay",
      Object.assign(new ThinTexture(target.texture), { anisotropicFilteringLevel: 1 }),
    );
    renderer.draw();
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    renderer.restoreStates();
  }
}
