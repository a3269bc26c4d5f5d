import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";

export type ShaderDefines = Readonly<Record<string, boolean>>;

export type FeatureNeeds<Feature extends string> = Readonly<Partial<Record<Feature, boolean>>>;

/**
 * The features that a shader has. Software rasterisers and some phones pay for code that a branch skips, so each of the
 * others is compiled out by `CB_NO_<feature>`. Features are only ever added: what comes and goes compiles once.
 */
export class ShaderVariant<Feature extends string> {
  /** A new object whenever a feature is added. */
  public defines: ShaderDefines;

  public constructor(features: readonly Feature[], needs: FeatureNeeds<Feature> = {} as FeatureNeeds<Feature>) {
    this.defines = Object.fromEntries(features.map((feature) => [`CB_NO_${feature}`, !needs[feature]]));
  }

  public covers(needs: FeatureNeeds<Feature>): boolean {
    for (const feature in needs) if (needs[feature] && this.defines[`CB_NO_${feature}`]) return false;
    return true;
  }

  public add(needs: FeatureNeeds<Feature>): this {
    if (this.covers(needs)) return this;
    const defines = { ...this.defines };
    for (const feature in needs) if (needs[feature]) defines[`CB_NO_${feature}`] = false;
    this.defines = defines;
    return this;
  }
}

/** The defines for each submesh of an effect's mesh. They belong to the mesh, so any graph that draws it gets them. */
export const meshVariants = /* @__PURE__ */ new WeakMap<AbstractMesh, (subMesh: SubMesh) => ShaderDefines>();
