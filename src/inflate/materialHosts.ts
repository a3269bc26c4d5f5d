import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { GraphSplice } from "./graphSplice.js";
import { canHostPlugin, hostPlugin } from "./inflateMaterialPlugin.js";

/** Keeps the plugin or the block in whichever materials a mesh has now. */
export class MaterialHosts {
  private readonly materials: (Material | null)[] = [];
  private readonly splices: (GraphSplice | undefined)[] = [];
  private readonly refused = new WeakSet<Material>();

  public constructor(private readonly mesh: Mesh) {}

  /** Returns a material of the mesh whose shader cannot be made to inflate, if it has one. */
  public update(): Material | null {
    const { subMeshes } = this.mesh;
    let unfit: Material | null = null;
    for (let index = 0; index < Math.max(subMeshes?.length ?? 0, this.materials.length); index++) {
      // The scene's default material is left without a plugin. It gets a patched shader, as the passes do.
      const material = subMeshes?.[index]?.getMaterial(false) ?? null;
      if (material !== this.materials[index]) this.host(index, material);
      if (material && (this.refused.has(material) || this.splices[index]?.fits === false)) unfit = material;
    }
    return unfit;
  }

  /** Notes that the patch did not fit a material's shader. */
  public refuse(material: Material): void {
    // Then it was the shader of a pass, since these have the step by other means.
    if (!canHostPlugin(material) && material.getClassName() !== "NodeMaterial") this.refused.add(material);
  }

  public dispose(): void {
    for (const splice of this.splices.splice(0)) splice?.release();
  }

  private host(index: number, material: Material | null): void {
    const previous = this.splices[index];
    const isGraph = material?.getClassName() === "NodeMaterial";
    this.materials[index] = material;
    this.splices[index] = isGraph ? GraphSplice.acquire(material as NodeMaterial) : undefined;
    previous?.release();
    if (material && canHostPlugin(material)) hostPlugin(material);
  }
}
