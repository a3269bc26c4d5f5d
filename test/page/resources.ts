import type { Scene } from "@babylonjs/core/scene.js";

/** Counts what a leak would leave in a scene and its engine. */
export async function countResources(scene: Scene) {
  // Babylon removes observers after a timeout.
  await new Promise((resolve) => setTimeout(resolve, 5));
  const engine = scene.getEngine();
  // Babylon leaves observers of its own on these two for every effect that it compiles or frees.
  const { onReleaseEffectsObservable: _release, onEndFrameObservable: _endFrame, ...engineMembers } = engine;
  const owners = [scene, engineMembers, scene.imageProcessingConfiguration, ...scene.getNodes(), ...scene.materials];
  const observers = owners.flatMap((owner) => Object.values(owner)).map((member) => member?.observers?.length ?? 0);
  return {
    meshes: scene.meshes.length,
    transformNodes: scene.transformNodes.length,
    geometries: scene.geometries.length,
    materials: scene.materials.length + scene.multiMaterials.length,
    textures: scene.textures.length,
    // NullEngine never takes a texture off this list.
    gpuTextures: engine.getRenderingCanvas() ? engine.getLoadedTexturesCache().length : 0,
    renderTargets: scene.customRenderTargets.length + engine._renderTargetWrapperCache.length,
    lights: scene.lights.length,
    cameras: scene.cameras.length,
    skeletons: scene.skeletons.length,
    morphTargetManagers: scene.morphTargetManagers.length,
    observers: observers.reduce((sum, count) => sum + count, 0),
  };
}

/** The names of the engine's compiled effects. */
export function compiledEffects(scene: Scene): string[] {
  return Object.keys(scene.getEngine()._compiledEffects);
}

/** The draw calls that `render` makes. */
export function countDrawCalls(scene: Scene, render: () => void): number {
  const counter = scene.getEngine()._drawCalls;
  counter.fetchNewFrame();
  render();
  return counter.current;
}
