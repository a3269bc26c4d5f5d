import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { meshRecordOf } from "./meshRecord.js";

/** Something that is worked out for each of a scene's meshes, and again only for those that change. */
export class MeshTable<Row> {
  public readonly rows = new Map<AbstractMesh, Row>();
  /** Changes whenever a row comes, goes or is replaced. */
  public version = 0;

  /** False after an update in which the user's filter has thrown. */
  private isWhole = true;

  /** `rowOf` gives undefined for a mesh that has no row, and the row `before` if that still holds. */
  public constructor(
    private readonly scene: Scene,
    private readonly rowOf: (mesh: AbstractMesh, before: Row | undefined) => Row | undefined,
    private readonly onChange?: (before: Row | undefined, row: Row | undefined) => void,
  ) {}

  public update(): this {
    const changed = meshRecordOf(this.scene).update().changesFor(this);
    if (this.isWhole && changed?.length === 0) return this;
    const due = (this.isWhole && changed) || new Set([...this.scene.meshes, ...this.rows.keys()]);
    this.isWhole = false;
    this.revisit(due).isWhole = true;
    return this;
  }

  /** For meshes whose rows depend on more than the meshes themselves. */
  public revisit(meshes: Iterable<AbstractMesh>): this {
    const { rows } = this;
    const record = meshRecordOf(this.scene);
    for (const mesh of meshes) {
      const before = rows.get(mesh);
      const row = record.has(mesh) ? this.rowOf(mesh, before) : undefined;
      if (row === before) continue;
      if (row === undefined) rows.delete(mesh);
      else rows.set(mesh, row);
      this.version++;
      this.onChange?.(before, row);
    }
    return this;
  }
}

/** The meshes that pass a test. */
export function selectMeshes(scene: Scene, test: (mesh: AbstractMesh) => boolean): MeshTable<true> {
  return new MeshTable(scene, (mesh) => test(mesh) || undefined);
}
