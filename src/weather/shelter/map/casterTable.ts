import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { MeshFilter } from "../../../core/meshFilter.js";
import { FilterWatch } from "../../../engine/meshes/changes/filterWatch.js";
import { MeshTable } from "../../../engine/meshes/changes/meshTable.js";
import { drawnBoxOf } from "../../../engine/meshes/drawnBox.js";
import { sourceOf } from "../../../engine/meshes/sourceMesh.js";
import { skyCandidatesOf } from "../../../render/sky/skyBoxes.js";
import { leavesNoDrySpot, shelters, showsSurface } from "../shelterCasters.js";
import { signatureOf } from "../shelterChanges.js";

/** A mesh that has changed in this many frames is on the move. Fewer may be its being put in place. */
const MOVING_FRAMES = 8;
/** In draw calls: what an instance costs, and each index of a mesh. */
const COST = { instance: 0.2, index: 1 / 30_000 };

/** A mesh that keeps rain off. Each change makes a new one. */
export interface ICaster {
  readonly mesh: AbstractMesh;
  readonly signature: number;
  readonly changes: number;
  /** See `drawnBoxOf`. */
  readonly box: readonly number[] | null;
  /** Of drawing it, in draw calls. */
  readonly cost: number;
  readonly hasLevels: boolean;
  readonly leavesDrySpot: boolean;
}

/** What keeps rain off for one camera. All its maps share this. */
export class CasterTable {
  private readonly table: MeshTable<ICaster>;
  private readonly filter: FilterWatch;
  private exclude: MeshFilter | null = null;
  private layers: number;

  public constructor(
    private readonly camera: Camera,
    onChange: (before: ICaster | undefined, caster: ICaster | undefined) => void,
  ) {
    this.table = new MeshTable(camera.getScene(), (mesh, before) => this.casterOf(mesh, before), onChange);
    this.filter = new FilterWatch(camera.getScene(), (mesh) => showsSurface(mesh, camera.layerMask));
    this.layers = camera.layerMask;
  }

  public get all(): Iterable<ICaster> {
    return this.table.rows.values();
  }

  public update(exclude: MeshFilter | null): void {
    const { camera, table } = this;
    const scene = camera.getScene();
    this.filter.update((this.exclude = exclude));
    table.update().revisit(this.layers === camera.layerMask ? skyCandidatesOf(scene).keys() : scene.meshes);
    this.layers = camera.layerMask;
  }

  private casterOf(mesh: AbstractMesh, before: ICaster | undefined): ICaster | undefined {
    if (!shelters(mesh, this.exclude, this.camera.globalPosition, this.camera.layerMask)) return undefined;
    const signature = signatureOf(mesh);
    const changes = (before?.changes ?? 0) + Number(signature !== before?.signature);
    const leavesDrySpot = !leavesNoDrySpot(mesh, changes > MOVING_FRAMES);
    if (signature === before?.signature && leavesDrySpot === before.leavesDrySpot) return before;
    const source = sourceOf(mesh);
    const cost = (mesh.isAnInstance ? COST.instance : mesh.subMeshes.length) + COST.index * source.getTotalIndices();
    return { mesh, signature, changes, box: drawnBoxOf(mesh), cost, hasLevels: source.hasLODLevels, leavesDrySpot };
  }
}
