import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../../core/behavior.js";
import { booleanOption, describeValue, numberOption, type IOptionRule } from "../../core/optionRules.js";
import { OptionStore } from "../../core/optionStore.js";
import { canHostPlugin, materialKindOf, type MaterialKind } from "../../engine/materials/materialKinds.js";
import { ensurePlugin, requireNormals } from "../../engine/materials/materialPlugins.js";
import { discardShadersOf } from "../../engine/materials/recompile.js";
import { bindTexture } from "../../render/shader/bindTexture.js";
import { hasInflateField } from "./fieldMeshes.js";
import { FIELD_SAMPLER, FIELD_UNIFORMS, INSTANCE_ATTRIBUTE } from "./inflateChunks.js";
import { fragmentCode, vertexCode } from "./pluginCode.js";

const CLASS_NAME = "InflateMaterialPlugin";

export type IInflateMaterialPluginOptions = OptionsOf<InflateMaterialPlugin, "amount" | "isEnabled">;

export function amountOption(): IOptionRule<number> {
  return numberOption(0, -1e6, 1e6);
}

function checkHost(material: Material): void {
  if (typeof material?.getClassName !== "function" || !("shaderLanguage" in material)) {
    throw new TypeError(`${CLASS_NAME}: the first argument must be a material, not ${describeValue(material)}.`);
  }
  if (canHostPlugin(material)) return;
  const remedies: Partial<Record<MaterialKind, string>> = {
    node: "Put an InflateBlock in its graph",
    multi: "Give a plugin to each of its subMaterials",
  };
  const remedy = remedies[materialKindOf(material)] ?? "Use a Standard, PBR or OpenPBR material";
  const problem = `the ${material.getClassName()} "${material.name}" cannot host it`;
  throw new TypeError(`${CLASS_NAME}: ${problem}. ${remedy}, or put an InflateBehavior on the mesh.`);
}

/**
 * Moves every mesh of a Standard, PBR or OpenPBR material along its vertex normals. Hard edges open, and shadows keep
 * the shape at rest: `InflateBehavior` mends both. A material has one of these, so constructing a second returns the
 * first, with the new options.
 * @example
 * const plugin = new InflateMaterialPlugin(material, { amount: 0.1 });
 */
export class InflateMaterialPlugin extends MaterialPluginBase {
  declare private readonly options: OptionStore;

  public constructor(material: Material, options?: IInflateMaterialPluginOptions) {
    const rules = { amount: amountOption(), isEnabled: booleanOption(true) };
    checkHost(material);
    const store = new OptionStore(CLASS_NAME, rules, options, () => {});
    const existing = material.pluginManager?.getPlugin<InflateMaterialPlugin>(CLASS_NAME);
    if (existing) return Object.assign(existing, { amount: store.get("amount"), isEnabled: store.get("isEnabled") });
    registerInflatePlugin();
    super(material, CLASS_NAME, 100, { CB_INFLATE_RAW: false, CB_INFLATE_FIELD: false });
    this.options = store;
    this.registerForExtraEvents = true;
    this._enable(true);
    if (this.isEnabled) discardShadersOf(this._material);
  }

  /** How far the surface moves outward, in world units, within ±1,000,000. Negative shrinks. Default 0. */
  public get amount(): number {
    return this.options.get("amount");
  }

  public set amount(amount: number) {
    this.options.set("amount", amount);
  }

  /** False takes the step out of the shader. It has no bearing on an `InflateBehavior`. Default true. */
  public get isEnabled(): boolean {
    return this.options.get("isEnabled");
  }

  public set isEnabled(isEnabled: boolean) {
    const before = this.isEnabled;
    this.options.set("isEnabled", isEnabled);
    if (this.isEnabled === before) return;
    this.doNotSerialize = false;
    discardShadersOf(this._material);
  }

  public override getClassName(): string {
    return CLASS_NAME;
  }

  public override isCompatible(): boolean {
    return true;
  }

  public override prepareDefinesBeforeAttributes(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    defines.CB_INFLATE_RAW = this.isEnabled;
    defines.CB_INFLATE_FIELD = hasInflateField(mesh);
    if (this.isEnabled) requireNormals(defines);
  }

  // None is in the material's uniform buffer, which its meshes share and which freezing stops.
  public override getUniforms(): { ubo: { name: string }[] } {
    return { ubo: ["cbInflateAmount", ...FIELD_UNIFORMS].map((name) => ({ name })) };
  }

  public override getSamplers(samplers: string[]): void {
    samplers.push(FIELD_SAMPLER);
  }

  public override getAttributes(attributes: string[], _scene: Scene, mesh: AbstractMesh): void {
    if (hasInflateField(mesh)) attributes.push(INSTANCE_ATTRIBUTE);
  }

  public override hardBindForSubMesh(
    _buffer: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const { effect, materialDefines: defines } = subMesh;
    if (this.isEnabled) effect?.setFloat("cbInflateAmount", this.amount);
    // An inflating shader outlasts its behavior while the plain one compiles.
    if (!effect || !defines?.isDirty || hasInflateField(subMesh.getRenderingMesh())) return;
    effect.setFloat4("cbInflate", 0, 0, 0, 0);
    if (effect.defines.includes("CB_INFLATE_FIELD")) bindTexture(effect, FIELD_SAMPLER, null);
  }

  public override getCustomCode(stage: string, language = ShaderLanguage.GLSL): Record<string, string> {
    return (stage === "vertex" ? vertexCode : fragmentCode)(language);
  }

  public override copyTo(plugin: MaterialPluginBase): void {
    Object.assign(plugin, { amount: this.amount, isEnabled: this.isEnabled });
  }

  public override serialize(): object {
    return { name: this.name, amount: this.amount, isEnabled: this.isEnabled };
  }

  public override parse(source: IInflateMaterialPluginOptions): void {
    Object.assign(this, { amount: source.amount, isEnabled: source.isEnabled });
  }
}

export function registerInflatePlugin(): void {
  RegisterClass(`BABYLON.${CLASS_NAME}`, InflateMaterialPlugin);
}

/** Gives a material the plugin for a behavior's sake. It cannot be removed, but does nothing to other meshes. */
export function hostPlugin(material: Material): void {
  ensurePlugin(material, CLASS_NAME, () => new InflateMaterialPlugin(material, { isEnabled: false }), true);
}
