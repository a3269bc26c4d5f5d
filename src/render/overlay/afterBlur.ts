import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { drawnCamerasOf } from "../../engine/cameras.js";
import { bindFirstColor } from "../../engine/frameCopy.js";
import { boundTargetOf, lastBlurOf } from "../../engine/postProcesses.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import { afterGraphBlurOf } from "./afterGraphBlur.js";
import { CLEAR, OverlayPass } from "./overlayPass.js";

/**
 * Has a premultiplied, see-through mesh drawn after a camera's TAA and depth of field, which would wipe out what is thin,
 * fast and without a depth. By then the scene's own target is free but still has its depth buffer: the mesh is drawn
 * there on nothing, and laid over the picture.
 */
export class AfterBlur {
  private readonly scene: Scene;
  private readonly followed = new WeakSet<PostProcess>();
  private overlay: OverlayPass | null = null;
  /** What the camera that is being drawn has put off, and the target that it would have gone into. */
  private readonly waiting: SubMesh[] = [];
  private sceneTarget: RenderTargetWrapper | null = null;
  private drawNow!: Mesh["render"];

  public constructor(
    private readonly mesh: Mesh,
    private readonly cleanup: Cleanup,
  ) {
    const scene = (this.scene = mesh.getScene());
    cleanup.add(afterGraphBlurOf(scene).hold());
    cleanup.observe(scene.onBeforeDrawPhaseObservable, () => (this.waiting.length = 0));
    wrapMethod(mesh, "render", (render) => {
      this.drawNow = render;
      return (subMesh, blends, replacement) => (this.putOff(subMesh) ? mesh : render(subMesh, blends, replacement));
    });
  }

  /** Starts the compile, if a camera needs it. */
  public isReady(): boolean {
    if (this.scene.frameGraph) return afterGraphBlurOf(this.scene).isReady();
    return !drawnCamerasOf(this.scene).some(lastBlurOf) || this.isOverlayReady();
  }

  private isOverlayReady(): boolean {
    return (this.overlay ??= new OverlayPass(this.scene, this.cleanup)).isReady();
  }

  private putOff(subMesh: SubMesh): boolean {
    const { scene } = this;
    if (scene.frameGraph)
      return afterGraphBlurOf(scene).putOff(this.mesh.renderingGroupId, () => this.drawNow(subMesh, true));
    const engine = scene.getEngine();
    const camera = scene.activeCamera;
    const blur = camera && engine.currentRenderPassId === camera.renderPassId && lastBlurOf(camera);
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
      const setup = scene.getAutoClearDepthStencilSetup(group);
      if (setup?.autoClear && setup.depth) return true;
    }
    return false;
  }

  private draw(after: PostProcess): void {
    const { scene, waiting } = this;
    const camera = scene.activeCamera!;
    if (waiting.length === 0 || after !== lastBlurOf(camera)) return;
    const engine = scene.getEngine();
    const [output, target] = [boundTargetOf(engine), this.sceneTarget!];
    const viewport = engine.currentViewport;
    const testsDepth = engine.getDepthBuffer();
    engine.bindFramebuffer(target, 0, undefined, undefined, true);
    bindFirstColor(engine, target);
    engine.clear(CLEAR, true, false, false);
    engine.setDepthBuffer(true);
    for (const subMesh of waiting.splice(0)) this.drawNow(subMesh, true);
    engine.unBindFramebuffer(target, true);

    if (output) engine.bindFramebuffer(output, 0, undefined, undefined, true);
    else engine.restoreDefaultFramebuffer();
    if (viewport) engine.setViewport(viewport);
    engine.setDepthBuffer(testsDepth);
    this.overlay!.draw(target.texture);
  }
}
