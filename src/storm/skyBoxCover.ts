import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { hasGeometryPass } from "../engine/materials/renderModes.js";
import { overridesOf } from "../engine/overrides.js";
import { skyOf } from "../render/sky/sky.js";
import { sendBackdropsBack } from "../render/sky/skyBoxes.js";

/** Puts the user's sky boxes behind the clouds, and saves drawing them while the clouds hide all of them. */
export class SkyBoxCover {
  public cover = 0;

  public constructor(
    private readonly scene: Scene,
    private readonly clouds: AbstractMesh,
    cleanup: Cleanup,
  ) {
    const overrides = overridesOf(scene);
    let shown = Infinity;
    // Hidden from a camera's own list only, so that a reflection probe still sees its sky.
    cleanup.observe(scene.onBeforeActiveMeshesEvaluationObservable, () => {
      shown = overrides.mark;
      // Where nothing wrote a depth, SSAO2 divides by zero, which some GPUs show as black.
      if (hasGeometryPass(scene)) return;
      for (const mesh of skyOf(scene).hiddenFrom(scene.activeCamera!)) overrides.set(mesh, "isVisible", false);
    });
    cleanup.observe(scene.onAfterActiveMeshesEvaluationObservable, () => overrides.restore(shown));
  }

  public update(): void {
    const { scene } = this;
    if (this.cover === 0 || this.clouds.isDisposed()) return;
    const boxes = sendBackdropsBack(scene);
    if (this.cover === 1) overridesOf(scene).set(skyOf(scene), "hidden", { boxes, layerMask: this.clouds.layerMask });
  }
}
