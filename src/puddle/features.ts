import { Light } from "@babylonjs/core/Lights/light.js";
import type { NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import type { IShelteredRain } from "../weather/shelter.js";
import { weatherOf } from "../weather/weather.js";
import { PuddlePlaceBlock } from "./shoreBlocks.js";

// Software rasterisers and some phones pay for code that a branch skips, so what a scene has never had is compiled out.
// Features are only ever added, and for all puddles at once: they share one shader, and no number changes it.

const [ENVIRONMENT, RAIN, DRY_VOLUMES, CONES, FIRST_GLINT] = [1, 2, 4, 8, 16];
const DEFINES = /* @__PURE__ */ [
  "ENVIRONMENT",
  "RAIN",
  "DRY_VOLUMES",
  "CONES",
  "GLINT0",
  "GLINT1",
  "GLINT2",
  "GLINT3",
].map((name) => `PUDDLE_NO_${name}`);

const featuresOf = /* @__PURE__ */ perScene(() => ({ bits: 0 }));

/** Adds what a puddle that is lit like `lit` needs now, and returns all the scene's features as bits. */
export function noteFeatures(scene: Scene, lit: AbstractMesh): number {
  const rain: IShelteredRain | null = weatherOf(scene).rain;
  let bits = (scene.environmentTexture?.isCube ? ENVIRONMENT : 0) | (rain ? RAIN : 0);
  if (rain?.dryVolumes?.length) bits |= DRY_VOLUMES;
  for (let index = 0, glints = 0; index < lit.lightSources.length; index++) {
    const type = lit.lightSources[index].getTypeID();
    if (type === Light.LIGHTTYPEID_SPOTLIGHT) bits |= CONES;
    if (type < Light.LIGHTTYPEID_HEMISPHERICLIGHT && glints < 4) bits |= FIRST_GLINT << glints++;
  }
  return (featuresOf(scene).bits |= bits);
}

/** A place block that also leaves the missing features out of the shader. */
export function createPlaceBlock(scene: Scene): InstanceType<typeof PuddlePlaceBlock> {
  return new (class extends PuddlePlaceBlock {
    public override prepareDefines(defines: NodeMaterialDefines): void {
      const { bits } = featuresOf(scene);
      for (let bit = 0; bit < DEFINES.length; bit++) defines.setValue(DEFINES[bit], !(bits & (1 << bit)), true);
    }

    protected override _buildBlock(state: NodeMaterialBuildState): this {
      state.sharedData.blocksWithDefines.push(this);
      return super._buildBlock(state);
    }
  })("place");
}
