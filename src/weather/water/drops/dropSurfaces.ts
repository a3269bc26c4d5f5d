import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../../../core/lists.js";
import { perScene } from "../../../core/perScene.js";
import type { IPluginSource } from "../../../render/plugins/surfacePlugin.js";
import { bindTexture } from "../../../render/shader/bindTexture.js";
import type { ShaderDefines } from "../../../render/shader/shaderVariant.js";
import { viewOf, type View } from "../../../render/view.js";
import { dropPlugin } from "./dropPlugin.js";
import { DropState } from "./dropUniforms.js";

/** A behavior that puts drops on meshes. */
export interface IDropSource {
  /** Null for a mesh that it leaves alone. */
  definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null;
  bind(effect: Effect, mesh: AbstractMesh, material: Material, view: View): void;
}

/** Decides whose drops a mesh gets. It has those of one behavior only. */
class DropSurfaces implements IPluginSource {
  private readonly sources: IDropSource[] = [];
  /** Whose drops each mesh's shaders were made for. */
  private readonly chosen = new WeakMap<AbstractMesh, WeakMap<Material, IDropSource | undefined>>();
  private readonly none = DropState.create().value;

  public constructor(private readonly scene: Scene) {}

  /** Counts `source` in, before or after the others, until the returned function is called. */
  public add(source: IDropSource, comesFirst: boolean): () => void {
    this.sources.splice(comesFirst ? 0 : Infinity, 0, source);
    return () => removeFrom(this.sources, source);
  }

  /** Gives a material the plugin, to show once it has been recompiled. False if it cannot have one. */
  public host(material: Material): boolean {
    return !material.useVertexPulling && dropPlugin.host(material, this);
  }

  public definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null {
    const source = this.sources.find((each) => each.definesOf(mesh, material));
    this.chosen.set(mesh, (this.chosen.get(mesh) ?? new WeakMap()).set(material, source));
    return source?.definesOf(mesh, material) ?? null;
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material): void {
    const source = this.chosen.get(mesh)?.get(material);
    const view = viewOf(this.scene);
    // A shader may outlast its source while the next compiles.
    for (const name of ["cbDropShelter", "cbDropWipes", "cbBackdrop"]) bindTexture(effect, name, null);
    effect.setMatrix("cbDropState", this.none);
    if (source && view && this.sources.includes(source)) source.bind(effect, mesh, material, view);
  }
}

export const dropSurfacesOf = /* @__PURE__ */ perScene((scene) => new DropSurfaces(scene));
