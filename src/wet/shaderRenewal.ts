import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Observer } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { skipsReadyCheck } from "../core/engineInternals.js";

/** Makes materials choose their shaders again, frozen or not, and knows when the new ones are in use. */
export class ShaderRenewal {
  private readonly materials = new Set<Material>();
  private readonly waiting = new Set<AbstractMesh>();
  private poll: Observer<Scene> | null = null;

  public constructor(private readonly scene: Scene) {}

  public add(material: Material): void {
    this.materials.add(material);
  }

  public start(): void {
    // Apart, because V8 allocates for a function's closures as soon as it is entered.
    if (this.materials.size > 0) this.renew();
  }

  private renew(): void {
    const { scene, materials, waiting } = this;
    for (const material of materials) material.markDirty(true);
    for (const mesh of waiting) if (mesh.isDisposed()) waiting.delete(mesh);
    for (const mesh of scene.meshes) {
      if (mesh.isAnInstance || !mesh.subMeshes?.some((part) => materials.has(part.getMaterial()!))) continue;
      if (scene.blockMaterialDirtyMechanism) mesh.resetDrawCache();
      waiting.add(mesh);
    }
    materials.clear();
    scene.incrementRenderId();
    // Frozen meshes would vanish unless someone else prepared their shaders.
    if (!scene.meshes.some(skipsReadyCheck) || this.isDone()) return;
    this.poll ??= scene.onBeforeRenderObservable.add(() => {
      if (!this.isDone()) return;
      scene.onBeforeRenderObservable.remove(this.poll);
      this.poll = null;
    });
  }

  /** Starts the compiles that are due. */
  public isDone(): boolean {
    const { scene, waiting } = this;
    if (waiting.size === 0) return true;
    const engine = scene.getEngine();
    const pass = engine.currentRenderPassId;
    const cameras = scene.activeCameras?.length ? scene.activeCameras : [scene.activeCamera];
    scene.incrementRenderId();
    for (const mesh of waiting) {
      const late = cameras.filter((camera) => {
        engine.currentRenderPassId = camera?.renderPassId ?? pass;
        // A material also calls itself ready while it draws with its previous shader.
        return (
          !mesh.isDisposed() && (!mesh.isReady(true) || mesh.subMeshes?.some((part) => part.materialDefines?.isDirty))
        );
      });
      if (late.length === 0) waiting.delete(mesh);
    }
    engine.currentRenderPassId = pass;
    return waiting.size === 0;
  }
}
