import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { EffectRenderer, type EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { bindFirstColor } from "../engine/frameCopy.js";
import { pictureTasksOf } from "../engine/frameGraphs.js";
import { boundTargetOf } from "../engine/postProcesses.js";
import { backdropOf, isPicturePass } from "../render/backdrop/backdrop.js";
import { createPassShader } from "../render/shader/passShader.js";
import { skyOf } from "../render/sky/sky.js";
import { viewOf } from "../render/view.js";
import { Glints } from "../weather/water/drops/glints.js";
import { lensShader, LensState } from "./lensShader.js";

/** The shares of the sky's light and of the lamps' glints that a drop spreads over its disc. */
const SKY_GLOW = 0.12;
const LAMP_GLOW = 0.005;

/**
 * Draws drops over a camera's picture once its meshes are drawn. So they come before its post-processes, whatever those
 * are, and before any user interface.
 */
export class LensPass {
  public readonly state = LensState.create();

  private readonly shader: EffectWrapper;
  private readonly renderer: EffectRenderer;
  private readonly glints = new Glints();
  private readonly hook = new Cleanup();
  private hooked: object | null = null;

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
  ) {
    this.shader = createPassShader(scene, { fragment: lensShader }, cleanup);
    this.renderer = cleanup.own(new EffectRenderer(scene.getEngine()));
    cleanup.add(backdropOf(scene).hold());
    cleanup.add(() => this.drawFor(null));
  }

  public isReady(): boolean {
    return [this.shader.isReady(), backdropOf(this.scene).isReady()].every(Boolean);
  }

  /** Null draws nothing. */
  public drawFor(camera: Camera | null): void {
    const { scene, hook } = this;
    const task = pictureTasksOf(scene)
      .filter((each) => each.camera === camera)
      .at(-1);
    if ((task ?? camera) === this.hooked) return;
    this.hooked = task ?? camera;
    hook.run();
    const draw = (): void => {
      if (scene.activeCamera === camera && isPicturePass(scene) && this.isReady())
        backdropOf(scene).during(() => this.draw());
    };
    if (task) hook.observe(task.objectRenderer.onAfterRenderingManagerRenderObservable, draw);
    else if (camera) hook.observe(scene.onAfterDrawPhaseObservable, draw);
  }

  private draw(): void {
    const { scene, shader, renderer, glints, state } = this;
    const engine = scene.getEngine();
    const linear = scene.imageProcessingConfiguration.applyByPostProcess;
    glints.read(scene, viewOf(scene)!);
    const glow = skyOf(scene).color.toLinearSpace().scale(SKY_GLOW).add(glints.ahead.scale(LAMP_GLOW));
    state.set({ glow, linear });
    bindFirstColor(engine, boundTargetOf(engine));
    renderer.saveStates();
    renderer.applyEffectWrapper(shader);
    engine.setState(false);
    engine.setAlphaMode(Constants.ALPHA_PREMULTIPLIED_PORTERDUFF, true);
    shader.effect.setMatrix("cbLens", state.value);
    backdropOf(scene).bind(shader.effect);
    renderer.draw();
    engine.setAlphaMode(Constants.ALPHA_DISABLE, true);
    renderer.restoreStates();
    scene.resetCachedMaterial();
  }
}
