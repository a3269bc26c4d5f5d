import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { RainLatticeBlock } from "./latticeBlock.js";

// Software rasterisers and some phones pay for code that a branch skips. So the drops have two shaders, one for each
// submesh: a lean one with only what the rain needed at first, and a full one that takes over, with no compile and no
// lost frame, whenever it needs more.

export const NEEDS_SPLASHES = 1;
export const NEEDS_PICTURE = 2;
export const NEEDS_DRY_VOLUMES = 4;
export const NEEDS_LAMPS = 8;
export const NEEDS_MANY_LAMPS = 16;

const DEFINES = ["RAIN_NO_SPLASHES", "RAIN_NO_PICTURE", "RAIN_NO_DRY_VOLUMES", "RAIN_NO_LAMPS", "RAIN_FEW_LAMPS"];

/** A lattice block that leaves out of the first submesh's shader whatever `leanNeeds` does not ask for. */
export function createLatticeBlock(leanNeeds: () => number): InstanceType<typeof RainLatticeBlock> {
  return new (class extends RainLatticeBlock {
    public override prepareDefines(
      defines: NodeMaterialDefines,
      _material: NodeMaterial,
      mesh?: AbstractMesh,
      _instanced?: boolean,
      subMesh?: SubMesh,
    ): void {
      const needs = subMesh === mesh?.subMeshes[0] ? leanNeeds() : ~0;
      for (let bit = 0; bit < DEFINES.length; bit++) defines.setValue(DEFINES[bit], !(needs & (1 << bit)), true);
      defines.setValue("RAIN_TINTED", (needs & NEEDS_PICTURE) > 0, true);
    }

    protected override _buildBlock(state: NodeMaterialBuildState): this {
      state.sharedData.blocksWithDefines.push(this);
      return super._buildBlock(state);
    }
  })();
}
