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
import { canHostPlugin, isUnlit, materialKindOf, type PluginHostKind } from "../engine/materials/materialKinds.js";
import { ensurePlugin } from "../engine/materials/materialPlugins.js";
import { bindingsOf, chunkSource, expandCode } from "../render/shader/shaderChunk.js";
import { languageName } from "../render/shader/shaderTypes.js";
import type { ShaderDefines } from "../render/shader/shaderVariant.js";
import { WET_FEATURES, wetChunk } from "./wetChunk.js";
import { HOOK_SCOPE, wetHooks } from "./wetHooks.js";

const NAME = "WetMaterialPlugin";

export interface IWetMeshes {
  /** Null for a dry mesh. */
  definesOf(mesh: AbstractMesh): ShaderDefines | null;
  bind(effect: Effect, mesh: AbstractMesh): void;
}

/** So that a dry mesh has one shader, whatever the wet ones have. */
const DRY = /* @__PURE__ */ Object.fromEntries(
  /* @__PURE__ */ WET_FEATURES.map((feature) => [`CB_NO_${feature}`, false]),
);

export function registerWetPlugin(): void {
  RegisterClass(`BABYLON.${NAME}`, WetMaterialPlugin);
}

/** Gives a material the plugin, or takes over the one that it was cloned with. False if it cannot host one. */
export function hostWetPlugin(material: Material, meshes: IWetMeshes): boolean {
  if (!canHostPlugin(material)) return false;
  ensurePlugin(material, NAME, () => new WetMaterialPlugin(material)).meshes = meshes;
  return true;
}

/** Puts `wetChunk` into a material's shader, for those of its meshes that are wet. */
class WetMaterialPlugin extends MaterialPluginBase {
  public meshes: IWetMeshes | null = null;

  public constructor(material: Material) {
    super(material, NAME, 400, { CLOUDBURST_WET: false, ...DRY });
    registerWetPlugin();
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
    const wet = isUnlit(this._material) ? null : this.meshes?.definesOf(mesh);
    Object.assign(defines, wet ?? DRY, { CLOUDBURST_WET: Boolean(wet) });
  }

  public override getUniforms(): { externalUniforms: string[] } {
    return { externalUniforms: bindingsOf(wetChunk).uniforms };
  }

  public override getSamplers(samplers: string[]): void {
    samplers.push(...bindingsOf(wetChunk).samplers);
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
    const ifWet = (code: string): string => `\n#ifdef CLOUDBURST_WET\n${code}\n#endif\n`;
    const code: Record<string, string> = { CUSTOM_FRAGMENT_DEFINITIONS: ifWet(chunkSource(wetChunk, language)) };
    for (const [hook, text] of Object.entries(wetHooks(materialKindOf(this._material) as PluginHostKind, language))) {
      // A hook that starts with "!" replaces what it matches, which "$0" puts back.
      code[hook] = ifWet(expandCode(text, languageName(language), HOOK_SCOPE)) + (hook[0] === "!" ? "$0" : "");
    }
    return code;
  }
}
