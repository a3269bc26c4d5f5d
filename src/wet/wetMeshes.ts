import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../core/lists.js";
import { matchesFilter, type MeshFilter } from "../core/meshFilter.js";
import { perScene } from "../core/perScene.js";
import type { Quality } from "../core/quality.js";
import { viewpointOf } from "../engine/cameras.js";
import { isNodeMaterial, isPhysical, isUnlit } from "../engine/materials/materialKinds.js";
import { editBeforeCompiling, isRecompiled, recompile } from "../engine/materials/recompile.js";
import { FilterWatch } from "../engine/meshes/changes/filterWatch.js";
import { meshRecordOf } from "../engine/meshes/changes/meshRecord.js";
import { selectMeshes, type MeshTable } from "../engine/meshes/changes/meshTable.js";
import { detailMasterOf } from "../engine/meshes/meshState.js";
import { originalOf } from "../engine/meshes/proxies.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { isWaterMirrorPass } from "../engine/sidePasses.js";
import { isEffectMesh } from "../render/effectMesh.js";
import type { IPluginSource } from "../render/plugins/surfacePlugin.js";
import { bindTexture } from "../render/shader/bindTexture.js";
import type { ShaderDefines } from "../render/shader/shaderVariant.js";
import { isSkyBox, skyCandidatesOf } from "../render/sky/skyBoxes.js";
import { viewOf } from "../render/view.js";
import { isOpenWater } from "../weather/shelter/openWater.js";
import { hasSurface } from "../weather/shelter/shelterCasters.js";
import { dropSurfacesOf } from "../weather/water/drops/dropSurfaces.js";
import { createWetNoise } from "../weather/water/wetNoise.js";
import { CubeFilterFix } from "./cubeFilterFix.js";
import { hostInTerrainMaterial } from "./terrainMaterials.js";
import type { WetInputs } from "./wetInputs.js";
import { wetPlugin } from "./wetPlugin.js";
import { WET_SURFACE } from "./wetSurfaceChunk.js";
import { WetState } from "./wetUniforms.js";

/** Little detail shows in water's small mirror, for which Babylon compiles a physical material apart in any case. */
const MIRRORED: ShaderDefines = { CB_NO_DETAIL: true, CB_NO_MIRROR: true };

/** One attached `WetSurfaces`. */
export interface IWetScope {
  readonly settings: { readonly enabled: boolean; readonly exclude: MeshFilter | null; readonly quality: Quality };
  /** Null for the whole scene. */
  readonly root: Node | null;
  readonly inputs: WetInputs;
  warn(message: string): void;
}

/** Whether the scope's `exclude` is asked about the mesh. Levels of detail and shards go by their originals. */
function isFiltered(mesh: AbstractMesh, { root, settings }: IWetScope): boolean {
  if (!settings.enabled || !mesh.subMeshes?.length || isEffectMesh(mesh)) return false;
  return detailMasterOf(originalOf(mesh)) === mesh && (!root || root === mesh || mesh.isDescendantOf(root));
}

/** Decides for each mesh of a scene which `WetSurfaces` wets it, and gives its materials the plugin. */
class WetMeshes implements IPluginSource {
  /** There while any scope is. */
  public noise: Texture | null = null;

  private readonly scopes: IWetScope[] = [];
  private readonly watches = new Map<IWetScope, { readonly filter: FilterWatch; defines: ShaderDefines | null }>();
  private wet: MeshTable<true> | null = null;
  private readonly stale = new Set<Material>();
  private readonly scopeOf = new WeakMap<AbstractMesh, IWetScope | null>();
  private readonly variants = new WeakMap<AbstractMesh, ShaderDefines | null>();
  private readonly hosts = new WeakMap<Material, boolean>();
  private readonly dry = WetState.create().value;

  private readonly warnedKinds = new Set<string>();
  private viewpoint = Vector3.Zero();
  /** That of the last draw. */
  private bound: IWetScope | null | undefined;
  private isShared = false;
  private scannedFrame = -1;
  private readonly cubeFix: CubeFilterFix;

  public constructor(private readonly scene: Scene) {
    this.cubeFix = new CubeFilterFix(scene);
  }

  /** Counts `scope` in, until the returned function is called. */
  public add(scope: IWetScope): () => void {
    this.scopes.push(scope);
    this.watches.set(scope, { filter: new FilterWatch(this.scene, (mesh) => isFiltered(mesh, scope)), defines: null });
    this.noise ??= createWetNoise(this.scene, scope.settings.quality);
    const stopEditing = editBeforeCompiling(this.scene, () => this.scan());
    return () => {
      stopEditing();
      removeFrom(this.scopes, scope);
      this.watches.delete(scope);
      if (!this.scene.isDisposed) this.scan();
      if (this.scopes.length > 0) return;
      this.noise?.dispose();
      this.noise = this.wet = this.bound = null;
    };
  }

  /** Catches up with new meshes, new materials and changed filters. */
  public scanOnceAFrame(): void {
    if (this.scannedFrame === this.scene.getFrameId()) return;
    this.scannedFrame = this.scene.getFrameId();
    let isSame = true;
    for (const [scope, { filter, defines }] of this.watches) {
      filter.update(scope.settings.exclude);
      isSame &&= defines === scope.inputs.defines;
    }
    if (isSame) this.apply();
    else this.scan();
  }

  /** Looks at every mesh, as is due when a scope has changed. */
  public scan(): void {
    for (const [scope, watch] of this.watches) watch.defines = scope.inputs.defines;
    meshRecordOf(this.scene).update().reportAll();
    this.apply();
  }

  public isReady(): boolean {
    this.scan();
    return isRecompiled(this.scene);
  }

  public definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null {
    const source = sourceOf(mesh);
    // A new mesh may prepare its shader before the next scan.
    if (!this.variants.has(source) && !isEffectMesh(source))
      this.variants.set(source, this.choose(source)?.inputs.defines ?? null);
    const variant = this.variants.get(source) ?? null;
    return variant && isWaterMirrorPass(this.scene) && isPhysical(material) ? MIRRORED : variant;
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material, repeats = false): void {
    // With one scope for all, a mesh that has the wet shader has that scope.
    const scope = repeats && this.isShared ? this.bound : this.scopeOf.get(sourceOf(mesh));
    if (repeats && scope && scope === this.bound) return scope.inputs.meshes.bind(effect, mesh, material, true);
    const view = viewOf(this.scene);
    bindTexture(effect, "cbWetNoise", this.noise);
    this.bound = view && scope;
    this.isShared = this.scopes.length === 1 && Boolean(scope && !scope.root && !scope.settings.exclude);
    if (scope && view) {
      scope.inputs.bind(effect, view);
      return scope.inputs.meshes.bind(effect, mesh, material, false);
    }
    // A wet shader may outlast its scope while the dry one compiles.
    for (const name of ["cbWetShelter", "cbWetGroundMap", "cbWetMirrorMap"]) bindTexture(effect, name, null);
    effect.setMatrix("cbWetState", this.dry);
  }

  /** The scope on the nearest ancestor wins, and the scene's comes last. */
  public choose(drawn: AbstractMesh): IWetScope | null {
    const { scopes } = this;
    const mesh = detailMasterOf(originalOf(drawn));
    for (let node: Node | null = mesh; scopes.length > 0; node = node.parent) {
      for (const scope of scopes) {
        const { root, settings } = scope;
        if (root !== node || !settings.enabled || matchesFilter(settings.exclude, mesh)) continue;
        return isSkyBox(mesh, this.viewpoint) ? null : scope;
      }
      if (!node) break;
    }
    return null;
  }

  private apply(): void {
    const { scene, stale } = this;
    this.viewpoint = viewpointOf(scene);
    this.wet ??= selectMeshes(scene, (mesh) => this.examine(mesh));
    const { rows } = this.wet.update().revisit(skyCandidatesOf(scene).keys());
    recompile(scene, stale);
    stale.clear();
    this.cubeFix.update(rows.size > 0);
  }

  /** Gives the mesh its scope and its materials the plugin, and says whether it is wet. */
  private examine(mesh: AbstractMesh): boolean {
    if (!mesh.subMeshes?.length || isEffectMesh(mesh)) return false;
    const scope = this.choose(mesh);
    const before = this.scopeOf.get(mesh);
    if (scope !== before) this.scopeOf.set(mesh, scope);
    if (mesh.isAnInstance) {
      if (scope !== before && scope !== this.choose(sourceOf(mesh))) this.warnOfInstance(mesh, scope);
      // Its source may have stayed in its container.
      return this.examine(sourceOf(mesh));
    }
    const variant = (scope && this.watches.get(scope)!.defines) ?? null;
    const switched = variant !== (this.variants.get(mesh) ?? null);
    this.variants.set(mesh, variant);
    for (let part = 0; (scope || switched) && part < mesh.subMeshes.length; part++) {
      const material = mesh.subMeshes[part].getMaterial();
      if (!material) continue;
      const isNew = scope && !this.hosts.has(material);
      if (isNew) this.hosts.set(material, wetPlugin.host(material, this) || hostInTerrainMaterial(material, this));
      if (isNew) dropSurfacesOf(this.scene).host(material);
      if (isNew && !this.hosts.get(material)) this.warnOfMaterial(mesh, material, scope);
      if ((isNew || switched) && this.hosts.get(material)) this.stale.add(material);
    }
    return scope !== null;
  }

  /** One warning for each class of material that is lit, and so would be expected to get wet. */
  private warnOfMaterial(mesh: AbstractMesh, material: Material, scope: IWetScope): void {
    const isNode = isNodeMaterial(material);
    if (
      isNode &&
      (material.attachedBlocks.length === 0 ||
        material.attachedBlocks.some((block) => block.getClassName() === WET_SURFACE.className))
    )
      return;
    const kind = material.getClassName();
    if (isUnlit(material) || isOpenWater(mesh) || !hasSurface(mesh) || this.warnedKinds.has(kind)) return;
    this.warnedKinds.add(kind);
    const remedy = isNode
      ? "Add a WetSurfaceBlock to its graph"
      : "Use a Standard or PBR material, or a NodeMaterial with a WetSurfaceBlock";
    scope.warn(`"${mesh.name}" stays dry, since a ${kind} cannot be wetted. ${remedy}, or list the mesh in exclude.`);
  }

  private warnOfInstance(instance: AbstractMesh, scope: IWetScope | null): void {
    const { name } = sourceOf(instance);
    const message = `instances of "${name}" are drawn with it, and are as wet as it is. Use a clone for one that should differ.`;
    (scope ?? this.choose(sourceOf(instance)))?.warn(message);
  }
}

export const wetMeshesOf = /* @__PURE__ */ perScene((scene) => new WetMeshes(scene));
