import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { describeValue } from "../core/optionRules.js";
import { isNodeMaterial } from "../engine/materials/materialKinds.js";
import { discardShaders, recompile } from "../engine/materials/recompile.js";
import { followRenderModes } from "../engine/materials/renderModes.js";
import { overridesOf } from "../engine/overrides.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import { createEffectMesh, type IEffectMeshOptions } from "./effectMesh.js";
import { GraphInputs } from "./graph/graphInputs.js";
import { createGraphMaterial, type IGraphOutputs } from "./graph/graphMaterial.js";
import { meshVariants, type ShaderDefines } from "./shader/shaderVariant.js";
import { viewOf, type View } from "./view.js";

export interface IGraphMeshOptions extends IEffectMeshOptions {
  /** Or a material that was made from one. That stays its maker's to dispose of, and other meshes may have it too. */
  readonly graph: IGraphOutputs | NodeMaterial;
  /** Sets the graph's inputs for the view that is being drawn. False skips the draw. Its overrides last for that draw. */
  prepare(view: View, subMesh: SubMesh): boolean;
  /** The material that was given knows what it has to bind again when it draws twice in a row. */
  readonly bindsChanges?: boolean;
  /** The variant of the shader for each submesh. */
  defines?(subMesh: SubMesh): ShaderDefines;
  onError(message: string): void;
}

const inputsOf = /* @__PURE__ */ new WeakMap<NodeMaterial, GraphInputs>();

/** One draw of an effect: a mesh, and its node material, which the user may edit or replace with an edited copy. */
export class GraphMesh {
  public readonly mesh: Mesh;
  /** The material that the effect made. */
  public readonly ownMaterial: NodeMaterial;

  /** Someone else will dispose of `ownMaterial`. */
  public materialIsKept: boolean;

  private readonly inputs: GraphInputs;
  private readonly materialHooks = new Cleanup();

  public constructor(
    name: string,
    private readonly scene: Scene,
    private readonly options: IGraphMeshOptions,
  ) {
    const mesh = (this.mesh = createEffectMesh(name, scene, options));
    const { graph } = options;
    const material = graph instanceof NodeMaterial ? graph : createGraphMaterial(name, scene, graph, options.onError);
    this.ownMaterial = material;
    this.materialIsKept = material === graph;
    material.backFaceCulling = false;
    this.inputs = inputsOf.get(material) ?? new GraphInputs(material);
    inputsOf.set(material, this.inputs);
    if (options.defines) meshVariants.set(mesh, options.defines);
    mesh.onMaterialChangedObservable.add(() => this.followMaterial());
    mesh.material = material;
    wrapMethod(
      mesh,
      "render",
      (render) => (subMesh, enableAlphaMode, replacement) =>
        overridesOf(scene).during(() => (this.prepare(subMesh) ? render(subMesh, enableAlphaMode, replacement) : mesh)),
    );
  }

  /** The graph that it is drawn with. */
  public get material(): NodeMaterial {
    return isNodeMaterial(this.mesh.material) ? this.mesh.material : this.ownMaterial;
  }

  /** Starts the compiles. Once a user has disposed of the mesh or the material, there is nothing to wait for. */
  public isReady(): boolean {
    const { mesh, material } = this;
    if (mesh.isDisposed() || mesh.material !== material || !mesh.subMeshes) return true;
    // Babylon looks at the defines once for each render id, and calls a material ready while it draws with its last shader.
    this.scene.incrementRenderId();
    const isCurrent = (part: SubMesh): boolean =>
      material.isReadyForSubMesh(mesh, part) && (material.isFrozen || !part.materialDefines?.isDirty);
    return mesh.subMeshes.map(isCurrent).every(Boolean);
  }

  /** For when `defines` gives something new. */
  public recompile(): void {
    recompile(this.scene, new Set([this.material]), [this.mesh]);
  }

  public dispose(): void {
    this.mesh.dispose();
    if (!this.materialIsKept) this.ownMaterial.dispose();
    this.materialHooks.run();
  }

  private followMaterial(): void {
    const { mesh, material, materialHooks } = this;
    materialHooks.run();
    if (mesh.material !== material) return;
    if (material !== this.ownMaterial) materialHooks.add(followRenderModes(material));
    // A material that a fast scene has frozen would go on with the shader from before an edit.
    materialHooks.observe(material.onBuildObservable, () => material.isFrozen && discardShaders(mesh));
  }

  private prepare(subMesh: SubMesh): boolean {
    const { mesh, material, scene } = this;
    // Any other material would draw the raw vertices, which only a bounded mesh can show.
    if (mesh.material !== material) return mesh.material !== null && this.options.bounded === true;
    // A shader that is not needed yet is compiled all the same. The engine would never ask again for a frozen one.
    if (!subMesh.effect || material.isFrozen) material.isReadyForSubMesh(mesh, subMesh);
    const view = viewOf(scene);
    if (!view || !this.options.prepare(view, subMesh)) return false;
    if (material !== this.ownMaterial) this.inputs.copyTo(material);
    // The inputs differ for each view, even if this material was the last to draw.
    if (!this.options.bindsChanges || material !== this.ownMaterial) scene.resetCachedMaterial();
    return true;
  }
}

/** The setter of a behavior's `material`. Null stands for the behavior's own. */
export function replaceMaterial(owner: string, drawn: GraphMesh | undefined, material: NodeMaterial | null): void {
  if (!drawn) throw new Error(`${owner}: attach it before setting material.`);
  if (material !== null && !(material instanceof NodeMaterial && material.getScene() === drawn.mesh.getScene())) {
    throw new TypeError(
      `${owner}: material must be a NodeMaterial of its scene, or null, not ${describeValue(material)}.`,
    );
  }
  drawn.mesh.material = material ?? drawn.ownMaterial;
}
