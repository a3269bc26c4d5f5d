import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { haveSameItems } from "../../core/lists.js";
import { perMeshRecord } from "../../engine/meshes/changes/meshRecord.js";
import { MeshTable } from "../../engine/meshes/changes/meshTable.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { isEffectMesh } from "../effectMesh.js";

function materialsOfMesh(mesh: AbstractMesh): Material[] {
  const source = sourceOf(mesh);
  if (!mesh.subMeshes?.length || isEffectMesh(source)) return [];
  return source.subMeshes?.map((part) => part.getMaterial()).filter((material) => material !== null) ?? [];
}

/** The materials that the user's meshes are drawn with. */
export function materialsOf(scene: Scene): ReadonlySet<Material> {
  return new Set(scene.meshes.flatMap(materialsOfMesh));
}

class MaterialsInUse {
  private readonly users = new Map<Material, number>();
  private readonly table: MeshTable<readonly Material[]>;
  private known: ReadonlySet<Material> | null = null;

  public constructor(scene: Scene) {
    this.table = new MeshTable<readonly Material[]>(
      scene,
      (mesh, before) => {
        const materials = materialsOfMesh(mesh);
        return before && haveSameItems(before, materials) ? before : materials;
      },
      (before, materials) => {
        for (const material of materials ?? []) this.count(material, 1);
        for (const material of before ?? []) this.count(material, -1);
      },
    );
  }

  public get all(): ReadonlySet<Material> {
    this.table.update();
    return (this.known ??= new Set(this.users.keys()));
  }

  private count(material: Material, change: number): void {
    const before = this.users.get(material) ?? 0;
    if (before + change > 0) this.users.set(material, before + change);
    else this.users.delete(material);
    if (before === 0 || before + change === 0) this.known = null;
  }
}

const inUseOf = /* @__PURE__ */ perMeshRecord((scene) => new MaterialsInUse(scene));

/** The same, for each frame. It stays one object until a material comes or goes. */
export function frameMaterialsOf(scene: Scene): ReadonlySet<Material> {
  return inUseOf(scene).all;
}
