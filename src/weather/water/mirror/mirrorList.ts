import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector4, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { haveSameItems } from "../../../core/lists.js";
import { matchesFilter, type MeshFilter } from "../../../core/meshFilter.js";
import { isUnbounded } from "../../../engine/meshes/changes/meshBoxes.js";
import { meshRecordOf } from "../../../engine/meshes/changes/meshRecord.js";
import { mix } from "../../../engine/meshes/changes/signatures.js";
import { showsInMirrors } from "../../../render/effectMesh.js";
import { skyOf } from "../../../render/sky/sky.js";
import { MARGIN_X, MARGIN_Y, screenRectToRef } from "./mirrorMath.js";
import { rankByMirrorSize } from "./mirrorRanking.js";
import type { IVisibleSurface } from "./mirrorSurface.js";

/** While nothing moves, the meshes are chosen anew after this many frames, since something may have begun to glow. */
const FRAMES_LISTED = 15;
/** A full list is a choice among many, and stands this long in any case, unless the view has jumped. */
export const FRAMES_FULL = 4;

/** What a pass looks at. */
export interface IMirrorShot {
  readonly viewProjection: Matrix;
  readonly rect: Vector4;
  /** What ends under this world height cannot show. */
  readonly lowest: number;
  readonly budget: number;
  readonly surfaces: readonly IVisibleSurface[];
  /** The camera has been cut to another view. */
  readonly hasJumped: boolean;
}

/** The meshes that one pass draws: the largest on screen, up to its budget. */
export class MirrorList {
  /** Whether it has used up its budget. */
  public isFull = false;

  private meshes: AbstractMesh[] = [];
  private stamp: number[] = [];
  private frame = -Infinity;
  private readonly meshRect = new Vector4();

  public constructor(private readonly camera: Camera) {}

  /** Changes when one of them moves, changes its shape, or is hidden. */
  public get signature(): number {
    const record = meshRecordOf(this.camera.getScene()).update();
    return this.meshes.reduce((all, mesh) => mix(all, record.shownSignatureOf(mesh)), 0);
  }

  public mayShow(mesh: AbstractMesh): boolean {
    return mesh.subMeshes?.length > 0 && (mesh.layerMask & this.camera.layerMask) !== 0 && showsInMirrors(mesh);
  }

  public update(shot: IMirrorShot): AbstractMesh[] {
    const { camera } = this;
    const { viewProjection, budget, surfaces, hasJumped } = shot;
    const scene = camera.getScene();
    const filters = surfaces.map(({ surface }) => surface.reflectionExclude).filter((filter) => filter !== null);
    const age = scene.getFrameId() - this.frame;
    const stamp = [
      camera.layerMask,
      scene.meshes.length,
      skyOf(scene).hiddenFrom(camera).length,
      budget,
      meshRecordOf(scene).update().version,
      ...viewProjection.asArray(),
    ];
    for (const { rect } of surfaces) stamp.push(rect.x, rect.y, rect.z, rect.w);
    if (filters.length === 0 && age < FRAMES_LISTED && haveSameItems(stamp, this.stamp)) return this.meshes;
    const hasSameMeshes = haveSameItems(stamp.slice(0, 3), this.stamp.slice(0, 3));
    if (filters.length === 0 && age < FRAMES_FULL && this.isFull && !hasJumped && hasSameMeshes)
      return (this.meshes = this.meshes.filter((mesh) => meshRecordOf(scene).has(mesh)));
    this.stamp = stamp;
    this.frame = filters.length === 0 ? scene.getFrameId() : -Infinity;
    return (this.meshes = this.choose(shot, filters));
  }

  private choose(shot: IMirrorShot, filters: readonly MeshFilter[]): AbstractMesh[] {
    const { camera } = this;
    const { viewProjection, rect, lowest, budget } = shot;
    const meshes: AbstractMesh[] = [];
    // Instances are drawn with their source, so the largest of them speaks for all.
    const kept = new Set<AbstractMesh>();
    const hidden = skyOf(camera.getScene()).hiddenFrom(camera);
    let draws = 0;
    let hasInstances = false;
    for (const { mesh, source } of rankByMirrorSize(camera.getScene(), viewProjection, rect, lowest)) {
      if (draws >= budget && !hasInstances) break;
      const isKept = kept.has(source);
      if (!isKept && (draws >= budget || draws + mesh.subMeshes?.length > budget)) continue;
      const isShown = isKept ? mesh.layerMask & camera.layerMask : this.mayShow(mesh) && mesh.visibility > 0;
      if (!isShown || !mesh.isVisible || !mesh.isEnabled() || hidden.includes(mesh)) continue;
      if (filters.some((filter) => matchesFilter(filter, mesh)) || !(isKept || this.shows(mesh, shot))) continue;
      if (!isKept) draws += mesh.subMeshes.length;
      hasInstances ||= source.instances?.length > 0;
      kept.add(source);
      meshes.push(mesh);
    }
    this.isFull = draws >= budget;
    return meshes;
  }

  private shows(mesh: AbstractMesh, { viewProjection, surfaces }: IMirrorShot): boolean {
    const { meshRect } = this;
    if (isUnbounded(mesh)) return true;
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
    return (
      screenRectToRef(minimumWorld, maximumWorld, viewProjection, meshRect) &&
      surfaces.some(
        ({ rect }) =>
          Math.max(meshRect.x - rect.z, rect.x - meshRect.z) < MARGIN_X &&
          Math.max(meshRect.y - rect.w, rect.y - meshRect.w) < MARGIN_Y,
      )
    );
  }
}
