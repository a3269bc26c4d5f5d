import type { Material } from "@babylonjs/core/Materials/material.js";
import { haveSameItems } from "../../../core/lists.js";
import type { MeshEntry } from "./meshEntry.js";
import { materialSignatureOf } from "./signatures.js";

/** The materials of a scene's meshes, and which meshes have each. */
export class MaterialUsers {
  private readonly known = new Map<
    Material,
    { readonly material: Material; readonly users: Set<MeshEntry>; signature: number }
  >();

  /** Lists the entry under the materials that its mesh has now. */
  public list(entry: MeshEntry): void {
    const { mesh, materials: before } = entry;
    // Most meshes have one, and keep it. A `MultiMaterial` is listed with those of its parts.
    if (before.length === 1 && before[0] === mesh.material && mesh.subMeshes?.[0]?.getMaterial() === before[0]) return;
    const materials = mesh.material ? [mesh.material] : [];
    for (const part of mesh.subMeshes ?? []) {
      const material = part.getMaterial();
      if (material && !materials.includes(material)) materials.push(material);
    }
    if (haveSameItems(materials, before)) return;
    this.unlist(entry);
    entry.materials = materials;
    for (const material of materials) {
      if (!this.known.has(material))
        this.known.set(material, { material, users: new Set(), signature: materialSignatureOf(material) });
      this.known.get(material)!.users.add(entry);
    }
  }

  public unlist(entry: MeshEntry): void {
    for (const material of entry.materials) {
      const { users } = this.known.get(material)!;
      if (users.delete(entry) && users.size === 0) this.known.delete(material);
    }
  }

  /** The users of the materials that have changed. */
  public poll(): MeshEntry[] {
    const changed: MeshEntry[] = [];
    for (const state of this.known.values()) {
      const signature = materialSignatureOf(state.material);
      if (signature !== state.signature) for (const user of state.users) changed.push(user);
      state.signature = signature;
    }
    return changed;
  }
}
