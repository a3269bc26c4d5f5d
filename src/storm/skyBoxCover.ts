import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { loansOf } from "../lightning/frameLoans.js";
import { isBackdrop } from "../lightning/skyBoxes.js";
import { mainCameraOf } from "../lightning/skyMesh.js";

/** Puts the user's sky boxes behind the clouds, and saves drawing them while the clouds hide all of them. */
export class SkyBoxCover {
  public cover = 0;

  private readonly skyBoxes: (AbstractMesh | null)[] = [];
  private count = 0;
  private hiding = false;

  public constructor(
    private readonly scene: Scene,
    private readonly clouds: AbstractMesh,
    cleanup: Cleanup,
  ) {
    // Hidden from a camera's own list only, so that a reflection probe still sees its sky.
    cleanup.observe(scene.onBeforeActiveMeshesEvaluationObservable, () => {
      this.hiding = this.cover === 1 && (scene.activeCamera!.layerMask & clouds.layerMask) !== 0;
      this.setVisible(false);
    });
    cleanup.observe(scene.onAfterActiveMeshesEvaluationObservable, () => this.setVisible(true));
    cleanup.observe(scene.onAfterRenderObservable, () => (this.count = 0));
  }

  public update(): void {
    const { scene } = this;
    this.count = 0;
    if (this.cover === 0 || this.clouds.isDisposed()) return;
    const eye = mainCameraOf(scene)?.globalPosition ?? Vector3.ZeroReadOnly;
    for (let index = 0; index < scene.meshes.length; index++) {
      const mesh = scene.meshes[index];
      if (!mesh.isVisible || !isBackdrop(mesh, eye)) continue;
      loansOf(scene).set(mesh.material!, "disableDepthWrite", true);
      this.skyBoxes[this.count++] = mesh;
    }
  }

  private setVisible(visible: boolean): void {
    for (let index = 0; this.hiding && index < this.count; index++) this.skyBoxes[index]!.isVisible = visible;
  }
}
