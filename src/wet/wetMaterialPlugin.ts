import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { chunkSource } from "../core/shaderChunk.js";
import { isUnlit } from "../weather/shelterCasters.js";
import { WET_SAMPLERS, WET_UNIFORMS, wetChunk } from "./wetChunk.js";
import { wetHooks, type HostKind } from "./wetHooks.js";

const NAME = "WetMaterialPlugin";

/** The bits of a shader variant. */
export const WET = 1;
export const LOW = 2;
export const NO_VOLUMES = 4;

export interface IWetMeshes {
  variantOf(mesh: AbstractMesh): number;
  bind(effect: Effect, mesh: AbstractMesh): void;
}

// By their members, since importing the classes would put all three into every bundle.
function kindOf(material: Material): HostKind | null {
  if ("baseMetalness" in material) return "openPbr";
  if ("clearCoat" in material && "subSurface" in material) return "pbr";
  return "detailMap" in material && "specularPower" in material ? "standard" : null;
}

export function registerWetPlugin(): void {
  RegisterClass(`BABYLON.${NAME}`, WetMaterialPlugin);
}

/** Gives a material the plugin, or takes over the one that it was cloned with. False if it cannot host one. */
export function hostWetPlugin(material: Material, meshes: IWetMeshes): boolean {
  if (!kindOf(material)) return false;
  (material.pluginManager?.getPlugin<WetMaterialPlugin>(NAME) ?? new WetMaterialPlugin(material)).meshes = meshes;
  return true;
}

/** Puts `wetChunk` into a material's shader, for those of its meshes that are wet. */
class WetMaterialPlugin extends MaterialPluginBase {
  public meshes: IWetMeshes | null = null;

  public constructor(material: Material) {
    // It has nothing to save, but cloning throws if the original has plugins and the copy ends up with none.
    const mayGoUnsaved = material.pluginManager !== undefined;
    super(material, NAME, 400, { CLOUDBURST_WET: false, CLOUDBURST_WET_LOW: false, CLOUDBURST_WET_NO_VOLUMES: false });
    registerWetPlugin();
    this.doNotSerialize = mayGoUnsaved;
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  public override getClassName(): string {
    return NAME;
  }

  public override isCompatible(): boolean {
    return true;
  }

  public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    const variant = isUnlit(this._material) ? 0 : (this.meshes?.variantOf(mesh) ?? 0);
    defines.CLOUDBURST_WET = (variant & WET) > 0;
    defines.CLOUDBURST_WET_LOW = (variant & LOW) > 0;
    defines.CLOUDBURST_WET_NO_VOLUMES = (variant & NO_VOLUMES) > 0;
  }

  public override getUniforms(): { externalUniforms: string[] } {
    return { externalUniforms: WET_UNIFORMS };
  }

  public override getSamplers(samplers: string[]): void {
    samplers.push(...WET_SAMPLERS);
  }

  public override hardBindForSubMesh(
    _buffer: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const { effect, materialDefines: defines } = subMesh;
    // Dirty defines mean that the previous shader, which may be a wet one, is still drawing.
    if (effect && (defines?.CLOUDBURST_WET || (defines?.isDirty && effect.defines.includes("CLOUDBURST_WET")))) {
      this.meshes?.bind(effect, subMesh.getRenderingMesh());
    }
  }

  public override getCustomCode(stage: string, language = ShaderLanguage.GLSL): Record<string, string> | null {
    if (stage !== "fragment") return null;
    const hooks = {
      CUSTOM_FRAGMENT_DEFINITIONS: chunkSource(wetChunk, language),
      ...wetHooks(kindOf(this._material)!, language),
    };
    // A hook that starts with "!" replaces what it matches, which "$0" puts back.
    const guarded = Object.entries(hooks).map(([hook, code]) => [
      hook,
      `\n#ifdef CLOUDBURST_WET\n${code}\n#endif\n${hook[0] === "!" ? "$0" : ""}`,
    ]);
    return Object.fromEntries(guarded) as Record<string, string>;
  }
}
