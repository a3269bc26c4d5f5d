import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { FunctionBlock } from "../render/graph/functionBlock.js";
import { uniform } from "../render/graph/nodeGraph.js";
import { wetMeshesOf } from "./wetMeshes.js";
import { WET_SURFACE } from "./wetSurfaceChunk.js";

/**
 * What `WetSurfaces` does to a material, as a step of a NodeMaterial. It follows the `WetSurfaces` that covers the mesh
 * being drawn, and passes its inputs through where there is none.
 */
export class WetSurfaceBlock extends FunctionBlock<typeof WET_SURFACE> {
  /** Lets `NodeMaterial.Parse` find the class. Constructing one does it too. */
  public static register(): void {
    RegisterClass("BABYLON.WetSurfaceBlock", WetSurfaceBlock);
  }

  public constructor(name?: string) {
    super(WET_SURFACE, name);
    WetSurfaceBlock.register();
  }

  /** The surface's position in world space. */
  public get worldPosition(): NodeMaterialConnectionPoint {
    return this.inputs[0];
  }

  /** The mesh's normal in world space. */
  public get worldNormal(): NodeMaterialConnectionPoint {
    return this.inputs[1];
  }

  /** The normal after any normal map. Default: `worldNormal`. */
  public get perturbedNormal(): NodeMaterialConnectionPoint {
    return this.inputs[2];
  }

  /** The dry colour, in linear space. */
  public get color(): NodeMaterialConnectionPoint {
    return this.inputs[3];
  }

  /** The dry roughness, 0 to 1. Default 0.8. */
  public get roughness(): NodeMaterialConnectionPoint {
    return this.inputs[4];
  }

  /** 0 to 1. Metal does not darken. Default 0. */
  public get metallic(): NodeMaterialConnectionPoint {
    return this.inputs[5];
  }

  /** From 0 on top of a stone to 1 at the bottom of a joint, where water stands first. Default 0. */
  public get cavity(): NodeMaterialConnectionPoint {
    return this.inputs[6];
  }

  /** The darkened colour. */
  public get wetColor(): NodeMaterialConnectionPoint {
    return this.outputs[0];
  }

  /** The lowered roughness. */
  public get wetRoughness(): NodeMaterialConnectionPoint {
    return this.outputs[1];
  }

  /** The normal, with rings and trickles. */
  public get wetNormal(): NodeMaterialConnectionPoint {
    return this.outputs[2];
  }

  /** How wet this point is, 0 to 1. */
  public get wetness(): NodeMaterialConnectionPoint {
    return this.outputs[3];
  }

  /** How much water stands or runs on this point, 0 to 1. */
  public get water(): NodeMaterialConnectionPoint {
    return this.outputs[4];
  }

  /** How far something above keeps the rain off this point now, 0 to 1. */
  public get cover(): NodeMaterialConnectionPoint {
    return this.outputs[5];
  }

  /** How deep this point lies in a wet joint, whose sides hide the sky from it, 0 to 1. */
  public get sunk(): NodeMaterialConnectionPoint {
    return this.outputs[6];
  }

  /** The name of the class, also in a minified bundle. */
  public override getClassName(): string {
    return WET_SURFACE.className;
  }

  /** Called by the material: connects the inputs that may be left open. */
  public override autoConfigure(): void {
    if (!this.perturbedNormal.isConnected) this.worldNormal.connectedPoint?.connectTo(this.perturbedNormal);
    if (!this.roughness.isConnected) uniform("roughness", 0.8).output.connectTo(this.roughness);
    if (!this.metallic.isConnected) uniform("metallic", 0).output.connectTo(this.metallic);
  }

  /** Called by the material for each draw. */
  public override bind(effect: Effect, material?: NodeMaterial, mesh?: Mesh): void {
    if (material && mesh) wetMeshesOf(material.getScene()).bind(effect, mesh, material);
  }
}
