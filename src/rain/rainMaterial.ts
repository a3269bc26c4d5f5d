import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Cleanup } from "../core/cleanup.js";
import { replaceMaterial, type GraphMesh } from "../render/graphMesh.js";

/** The `material` of a rain. One that the user has held or set outlasts the mesh, which a new quality rebuilds. */
export class RainMaterial {
  private drawn: GraphMesh | undefined;
  private wasHeld = false;
  private kept: NodeMaterial | null = null;
  private readonly leftovers = new Cleanup();

  public get(): NodeMaterial | null {
    this.wasHeld = this.drawn !== undefined;
    return this.drawn?.material ?? null;
  }

  public set(material: NodeMaterial | null): void {
    replaceMaterial("RainSystem", this.drawn, material);
  }

  /** Stands for the material of `drawn`, until `cleanup` runs. */
  public follow(drawn: GraphMesh, cleanup: Cleanup): void {
    this.drawn = drawn;
    if (this.kept) drawn.mesh.material = this.kept;
    cleanup.add(() => {
      const { material, ownMaterial, mesh } = drawn;
      const isOwn = material === ownMaterial;
      this.kept = mesh.material === material && (this.wasHeld || !isOwn) ? material : null;
      drawn.materialIsKept = isOwn && this.kept !== null;
      if (drawn.materialIsKept) this.leftovers.own(material);
      this.drawn = undefined;
    });
  }

  /** For when the rain is detached. */
  public dispose(): void {
    this.leftovers.run();
    this.kept = null;
    this.wasHeld = false;
  }
}
