import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isPhysical } from "../../engine/materials/materialKinds.js";
import { recompile } from "../../engine/materials/recompile.js";
import { isWaterMirrorPass } from "../../engine/sidePasses.js";
import { isEffectMesh } from "../effectMesh.js";
import type { ShaderDefines } from "../shader/shaderVariant.js";
import type { IPluginSource, ISurfacePlugin } from "./surfacePlugin.js";

/** Keeps a plugin on all the materials of a scene, as they come. */
export class PluginCoverage implements IPluginSource {
  private defines: ShaderDefines | null = null;
  /** What each material was last compiled with. */
  private readonly applied = new WeakMap<Material, ShaderDefines | null>();
  /** The last set of materials. */
  private covered = new WeakSet<object>();

  public constructor(
    private readonly scene: Scene,
    private readonly plugin: ISurfacePlugin,
    public readonly bind: IPluginSource["bind"],
    /** Laid over the defines in water's small mirror, for which a wet physical material is compiled apart in any case. */
    private readonly mirrored?: ShaderDefines,
  ) {}

  public definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null {
    if (!this.defines || isEffectMesh(mesh)) return null;
    const isMirrored = this.mirrored && isWaterMirrorPass(this.scene) && isPhysical(material);
    return isMirrored ? { ...this.defines, ...this.mirrored } : this.defines;
  }

  /** Null switches the plugin off. */
  public update(defines: ShaderDefines | null, materialsIn: (scene: Scene) => ReadonlySet<Material>): void {
    const { scene, applied } = this;
    if ((!defines && !this.defines) || scene.isDisposed) return;
    const materials = materialsIn(scene);
    if (defines === this.defines && this.covered.has(materials)) return;
    this.defines = defines;
    this.covered = new WeakSet([materials]);
    const stale = new Set<Material>();
    for (const material of materials) {
      if ((applied.get(material) ?? null) === defines) continue;
      applied.set(material, defines);
      if (this.plugin.host(material, this)) stale.add(material);
    }
    recompile(scene, stale);
  }
}
