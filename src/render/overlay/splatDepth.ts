import type { GaussianSplattingMaterial } from "@babylonjs/core/Materials/GaussianSplatting/gaussianSplattingMaterial.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { shaderLanguageOf } from "../../engine/capabilities.js";
import { perMeshRecord } from "../../engine/meshes/changes/meshRecord.js";
import { selectMeshes } from "../../engine/meshes/changes/meshTable.js";
import { overridesOf } from "../../engine/overrides.js";

function hasSplatMaterial({ material }: AbstractMesh): boolean {
  return (material as Partial<GaussianSplattingMaterial> | null)?.makeDepthRenderingMaterial !== undefined;
}

const splatsOf = /* @__PURE__ */ perMeshRecord((scene) => selectMeshes(scene, hasSplatMaterial));

function isSplats(mesh: AbstractMesh): mesh is Mesh {
  return hasSplatMaterial(mesh) && mesh.isVisible && mesh.isEnabled() && mesh.subMeshes?.length > 0;
}

/** Gaussian splats write no depth. This adds that of their cores, so that they hide what is drawn after them. */
export class SplatDepth {
  private readonly materials = new Map<Mesh, Material>();
  private passId: number | null = null;

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
  ) {
    cleanup.add(() => {
      for (const material of this.materials.values()) material.dispose();
      if (this.passId !== null) scene.getEngine().releaseRenderPassId(this.passId);
    });
  }

  /** Starts the compiles. */
  public isReady(): boolean {
    return this.scene.meshes
      .filter(isSplats)
      .map((mesh) => this.inOwnPass(mesh, false))
      .every(Boolean);
  }

  /** Into the target that is being drawn. */
  public draw(layers: number, group: number): void {
    for (const [mesh, material] of this.materials) {
      if (mesh.isDisposed() && this.materials.delete(mesh)) material.dispose();
    }
    for (const mesh of splatsOf(this.scene).update().rows.keys()) {
      if (isSplats(mesh) && mesh.layerMask & layers && mesh.renderingGroupId === group) this.inOwnPass(mesh, true);
    }
  }

  private inOwnPass(mesh: Mesh, draws: boolean): boolean {
    const { scene } = this;
    const engine = scene.getEngine();
    const overrides = overridesOf(scene);
    const material = this.materials.get(mesh) ?? this.createMaterial(mesh);
    const passId = (this.passId ??= engine.createRenderPassId("cloudburstSplatDepth"));
    return overrides.during(() => {
      overrides.set(engine, "currentRenderPassId", passId);
      mesh.setMaterialForRenderPass(passId, material);
      const ready = material.isReadyForSubMesh(mesh, mesh.subMeshes[0], mesh.hasThinInstances);
      if (ready && draws) mesh.render(mesh.subMeshes[0], false);
      return ready;
    });
  }

  private createMaterial(mesh: Mesh): Material {
    const { scene } = this;
    const { isCompound } = mesh as { isCompound?: boolean };
    const material = (mesh.material as GaussianSplattingMaterial).makeDepthRenderingMaterial(
      scene,
      shaderLanguageOf(scene),
      false,
      isCompound,
    );
    material.disableColorWrite = material.forceDepthWrite = true;
    this.materials.set(mesh, material);
    return material;
  }
}
