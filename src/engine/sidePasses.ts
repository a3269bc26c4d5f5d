import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { hasPixels } from "./capabilities.js";
import { overridesOf } from "./overrides.js";
import { wrapMethod } from "./wrapMethod.js";

/** Makes a node that the scene neither lists nor announces. */
export function createUnlisted<T>(scene: Scene, create: () => T): T {
  const overrides = overridesOf(scene);
  return overrides.during(() => {
    overrides.set(scene, "_blockEntityCollection", true);
    return create();
  });
}

interface ISceneInternals {
  _intermediateRendering: boolean;
  _activeCamera: Camera | null;
  _useOrderIndependentTransparency?: boolean;
  prePassRenderer?: { _enabled: boolean } | null;
}

function noteRenderState(scene: Scene): () => void {
  const engine = scene.getEngine();
  const internals = scene as unknown as ISceneInternals;
  const { currentRenderPassId } = engine;
  const { activeCamera, imageProcessingConfiguration: imageProcessing } = scene;
  const { applyByPostProcess } = imageProcessing;
  const uniforms = scene.getSceneUniformBuffer();
  return () => {
    engine.currentRenderPassId = currentRenderPassId;
    engine.restoreDefaultFramebuffer();
    internals._activeCamera = activeCamera;
    internals._intermediateRendering = false;
    imageProcessing._applyByPostProcess = applyByPostProcess;
    scene.setSceneUniformBuffer(uniforms);
    scene.resetCachedMaterial();
  };
}

/** A frame graph leaves the depth test and depth writes as its last task had them, and a render target sets neither. */
function overrideDepthState(scene: Scene): void {
  const { depthCullingState } = scene.getEngine();
  overridesOf(scene).set(depthCullingState, "depthTest", true);
  overridesOf(scene).set(depthCullingState, "depthMask", true);
}

/**
 * Has a render target of ours leave nothing behind if the user's code throws while it is drawn: neither overrides, nor
 * what Babylon changes in the scene and the engine for the pass.
 */
export function guardRenderTarget(scene: Scene, target: RenderTargetTexture): void {
  const guarded = <T>(work: () => T): T => {
    const recover = noteRenderState(scene);
    try {
      return overridesOf(scene).during(work);
    } catch (error) {
      recover();
      throw error;
    }
  };
  wrapMethod(
    target,
    "render",
    (render) => (postProcess, dump) =>
      guarded(() => {
        overrideDepthState(scene);
        render(postProcess, dump);
      }),
  );
  wrapMethod(target, "isReadyForRendering", (isReady) => () => guarded(isReady));
}

/** Draws a render target now, as the scene draws its own: instances are then batched apart from the cameras'. */
export function renderSidePass(scene: Scene, target: RenderTargetTexture): void {
  const overrides = overridesOf(scene);
  overrides.during(() => {
    overrides.set(scene as unknown as ISceneInternals, "_intermediateRendering", true);
    scene.incrementRenderId();
    target.render();
    scene.incrementRenderId();
  });
}

/** Overrides a render target to draw into another of the same size and format, with its own pass and shaders. */
export function overrideOutput(scene: Scene, target: RenderTargetTexture, into: RenderTargetTexture): void {
  overridesOf(scene).set(target as unknown as { _renderTarget: unknown }, "_renderTarget", into.renderTarget);
}

/** Overrides a material to draw both faces. Unlike the property, this does not make it check its shaders again. */
export function overrideCulling(material: Material): void {
  overridesOf(material.getScene()).set(material as unknown as { _backFaceCulling: boolean }, "_backFaceCulling", false);
}

/** Overrides the engine to draw only within a rectangle of pixels. */
export function overrideScissor(scene: Scene, left: number, bottom: number, width: number, height: number): void {
  const engine = scene.getEngine() as Engine;
  if (!hasPixels(engine)) return;
  engine.enableScissor(left, bottom, width, height);
  overridesOf(scene).onRestore(() => engine.disableScissor());
}

const waterMirrorOf = /* @__PURE__ */ perScene(() => ({ isDrawing: false }));

/** Overrides the scene for a mirror's pass, seen from `eye`: materials flip their faces, and draw one plain colour. */
export function overrideForMirror(scene: Scene, eye: Vector3): void {
  const overrides = overridesOf(scene);
  const internals = scene as unknown as ISceneInternals;
  overrides.set(waterMirrorOf(scene), "isDrawing", true);
  overrides.set(scene, "_mirroredCameraPosition", eye);
  overrides.set(scene, "_forcedViewPosition", eye);
  // Their public switches would dirty every material.
  if (internals._useOrderIndependentTransparency) overrides.set(internals, "_useOrderIndependentTransparency", false);
  if (internals.prePassRenderer) overrides.set(internals.prePassRenderer, "_enabled", false);
}

/** Whether what is being drawn is seen in a mirror, ours or the user's. */
export function isMirrorPass(scene: Scene): boolean {
  return Boolean(scene._mirroredCameraPosition);
}

/** Whether that mirror is ours. */
export function isWaterMirrorPass(scene: Scene): boolean {
  return waterMirrorOf(scene).isDrawing;
}

/** Lets `overrideToStandStill` leave no trace on the engine, once the returned function has been called. */
export function allowStandingStill(scene: Scene): () => void {
  return wrapMethod(scene.getEngine(), "getDeltaTime", (getDeltaTime) => getDeltaTime);
}

/** Overrides sprites and GPU particles to stand still. Each would take a step in every pass that draws it. */
export function overrideToStandStill(scene: Scene): void {
  const overrides = overridesOf(scene);
  overrides.set(scene.getEngine(), "getDeltaTime", () => 0);
  for (const system of scene.particleSystems) {
    if (!("updateInAnimate" in system)) continue;
    const simulated = system as unknown as { updateInAnimate: boolean; _timeDelta: number };
    overrides.set(simulated, "updateInAnimate", true);
    overrides.set(simulated, "_timeDelta", 0);
  }
}
