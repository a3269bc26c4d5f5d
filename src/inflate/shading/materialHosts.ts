import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { spliceGraph, type ISplice } from "../../engine/materials/graphSplice.js";
import { canHostPlugin, isNodeMaterial } from "../../engine/materials/materialKinds.js";
import { recompile } from "../../engine/materials/recompile.js";
import { hostPlugin } from "./inflateMaterialPlugin.js";
import { spliceInflation } from "./inflateSplice.js";

/** Keeps the plugin or the block in whichever materials a mesh has now. */
export class MaterialHosts {
  private readonly materials: (Material | null)[] = [];
  private readonly splices: (ISplice | undefined)[] = [];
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
    if (!canHostPlugin(material) && !isNodeMaterial(material)) this.refused.add(material);
  }

  public dispose(): void {
    for (const splice of this.splices.splice(0)) splice?.release();
  }

  private host(index: number, material: Material | null): void {
    const previous = this.splices[index];
    this.materials[index] = material;
    this.splices[index] = isNodeMaterial(material) ? spliceGraph(material, spliceInflation) : undefined;
    previous?.release();
    if (!material || !canHostPlugin(material)) return;
    hostPlugin(material);
    recompile(this.mesh.getScene(), new Set([material]), [this.mesh]);
  }
}
