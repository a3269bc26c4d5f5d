import type { Scene } from "@babylonjs/core/scene.js";

/** Makes an accessor for state that each scene owns: created on first use, and collected with the scene. */
export function perScene<T>(create: (scene: Scene) => T): (scene: Scene) => T {
  const states = new WeakMap<Scene, T>();
  return (scene) => {
    let state = states.get(scene);
    if (state === undefined) {
      state = create(scene);
      states.set(scene, state);
    }
    return state;
  };
}
